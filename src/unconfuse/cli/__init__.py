"""The command line's entry point, which turns whatever happens into an exit status."""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress

from unconfuse.errors import UnconfuseError

DONE, GATE_FAILED, FAILED, INTERRUPTED = 0, 1, 2, 130


class GateFailedError(Exception):
    """The one way to status 1, which Python and several libraries give to failures of their own."""


def main() -> None:
    # Nothing here multiplies large matrices, and OpenBLAS's idle threads would compete with the file readers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package.
    # Imports and PDF layout make objects by the million and free few, so frequent collections only cost time.
    gc.set_threshold(500_000, 20, 100)
    atexit.register(gc.freeze)
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115 - if it was closed
    status, message = _outcome()
    if message:
        from unconfuse.cli.terminal import say

        say(message)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it ends, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _outcome() -> tuple[int, str]:
    interrupts: list[int] = []

    def interrupt(number: int, _: object) -> None:
        interrupts.append(number)  # Libraries turn a KeyboardInterrupt into errors of their own.
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with suppress(ValueError):  # outside the main thread
            signal.signal(signal.SIGINT, interrupt)
    try:
        from unconfuse.cli.commands import app

        app(prog_name="unconfuse")
    except BaseException as error:  # noqa: BLE001 - A panic in polars is no Exception.
        return (INTERRUPTED, "interrupted") if interrupts or isinstance(error, KeyboardInterrupt) else _meaning(error)
    return DONE, ""


def _meaning(error: BaseException) -> tuple[int, str]:
    if isinstance(error, GateFailedError):
        return GATE_FAILED, ""
    if isinstance(error, SystemExit):
        return DONE if not error.code else INTERRUPTED if error.code == INTERRUPTED else FAILED, ""
    if isinstance(error, UnconfuseError | OSError):
        return FAILED, f"error: {error}"
    if isinstance(error, MemoryError):
        return FAILED, "error: out of memory. Use fewer experiments in one config, or a larger machine."
    from traceback import format_exception

    trace = "".join(format_exception(error))
    return FAILED, f"{trace}error: this is a fault in unconfuse, not in your input. Please report it."
