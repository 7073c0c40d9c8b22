"""Classifier reports that say what the numbers mean, whether a change is real, and what to do."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from unconfuse.errors import UnconfuseError
from unconfuse.version import __version__

if TYPE_CHECKING:
    from unconfuse.api import Report, build, evaluate, load

__all__ = ["Report", "UnconfuseError", "__version__", "build", "evaluate", "load"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts without it.
    if name in __all__:
        return getattr(import_module("unconfuse.api"), name)
    raise AttributeError(f"module 'unconfuse' has no attribute {name!r}")
