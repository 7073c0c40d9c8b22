"""For libraries that take a setting only from an environment variable."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def defaulting(name: str, value: str) -> Iterator[None]:
    """Set for a while, unless the user has set it, so that the rest of their program is left as it was."""
    if name in os.environ:
        yield
        return
    os.environ[name] = value
    try:
        yield
    finally:
        os.environ.pop(name, None)
