"""The files that a run reads, which it must never write or move."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from unconfuse.errors import UnconfuseError
from unconfuse.run import Run

if TYPE_CHECKING:
    from unconfuse.config.loading import Job

_SETTINGS_THAT_NAME_FILES = ("predictions", "truth", "classes", "matrix", "hierarchy")


def identity(path: Path) -> tuple[int, int] | None:
    """The same under any name or link."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def protect(paths: Iterable[Path], run: Run) -> None:
    run.inputs.update(filter(None, map(identity, paths)))


def refuse_input(path: Path, run: Run) -> None:
    if identity(path) in run.inputs and path.is_file():
        hint = " To make documents from results, use `unconfuse render`." if path.name == "results.json" else ""
        raise UnconfuseError(f"{path} is an input, and would be overwritten. Write somewhere else.{hint}")


def inputs_of(job: Job) -> Iterator[Path]:
    from unconfuse.readers.sources import find_sources

    config = job.config
    yield from (job.folder / job.name,) if job.name else ()
    yield from (job.path(config.branding.logo),) if config.branding.logo else ()
    yield from job.path(config.templates).rglob("*") if config.templates else ()
    named = {pattern for each in config.experiments for pattern in (*(each.predictions or ()), *(each.truth or ()))}
    values = (getattr(each, key, None) for each in config.experiments for key in _SETTINGS_THAT_NAME_FILES)
    for pattern in named | {value for value in values if isinstance(value, str)}:
        with suppress(UnconfuseError, OSError):  # Reading will report it.
            path = job.path(pattern)
            if path.exists() and not path.is_dir():  # perhaps a pipe, which can be read only once
                yield path
            else:
                yield from (source.path for source in find_sources([pattern], job.folder, "predictions"))
