"""What the command line says."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Timer
from typing import TYPE_CHECKING

from unconfuse.errors import UnconfuseError
from unconfuse.run import Run
from unconfuse.wording.numbers import figure
from unconfuse.wording.phrases import in_a_sentence, plural, quoted, shortened

if TYPE_CHECKING:
    from unconfuse.model.results import Results

_SECONDS_BEFORE_PROGRESS = 1.0
_MOST_LINES = 12


def _harmless(text: str) -> str:
    """A label must not be able to send escape codes to the terminal."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def say(text: str) -> None:
    with suppress(OSError):  # A full or closed log changes neither what is written nor the exit status.
        print(_harmless(text), file=sys.stderr)


def output(content: bytes) -> None:
    if sys.stdout is None:
        raise UnconfuseError("Standard output is closed.")
    try:
        unwritten = memoryview(content)
        while unwritten:  # With PYTHONUNBUFFERED, a pipe that closes takes a part and reports no error.
            unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
        sys.stdout.flush()
    except OSError as error:
        raise UnconfuseError(f"Cannot write to standard output: {error.strerror}.") from error


@contextmanager
def progress() -> Iterator[Callable[[str], object]]:
    """A spinner with the current step, only on a terminal and only once a run turns out to be long."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    status = Console(stderr=True).status("Starting")
    delay = Timer(_SECONDS_BEFORE_PROGRESS, status.start)
    delay.start()
    try:
        yield lambda step: status.update(Text(_harmless(shortened(step))))
    finally:
        delay.cancel()
        delay.join()
        status.stop()


def list_failed_gates(results: Results) -> None:
    for gate in results.gates:
        if not gate.passed:
            say(f"gate failed for {quoted(gate.experiment)}: {gate.gate}. {gate.message}")


def summarise(results: Results) -> None:
    say(f"{results.verdict.title}\n{results.verdict.text}")
    for each in results.experiments[:_MOST_LINES]:
        definition, estimate = results.definitions[each.headline.metric], each.metrics[each.headline.metric]
        value, low, high = (figure(end, definition.unit) for end in (estimate.value, estimate.low, estimate.high))
        codes = ", ".join(finding.code for finding in each.findings)
        span = "" if estimate.value is None else f" ({low} to {high})"
        say(f"  {shortened(each.name)}: {in_a_sentence(definition.name)} {value}{span}{f'; {codes}' if codes else ''}")
    if len(results.experiments) > _MOST_LINES:
        say(f"  and {len(results.experiments) - _MOST_LINES} more")
    list_failed_gates(results)


def list_files(run: Run) -> None:
    written = run.written
    many = len(written) > _MOST_LINES
    for path in written if not many else [path for path in written if not {"tables", "cards"} & set(path.parts[-3:])]:
        short = Path(os.path.normpath(path))  # The same file, unless the way there is through a link.
        say(f"wrote {short if short.resolve() == path.resolve() else path}")
    if many:
        say(f"wrote {len(written)} files in all")
    if moved := [path for path in run.set_aside if path.exists()]:
        say(f"set aside {plural(len(moved), 'file')} of an earlier run: {os.path.commonpath(moved)}")
