"""The command line's entry point, which turns whatever happens into an exit status."""

import atexit
import gc
import os
import sys

from unconfuse.cli import terminal
from unconfuse.cli.commands import app
from unconfuse.errors import UnconfuseError


def main() -> None:
    # Nothing here multiplies large matrices, and OpenBLAS's idle threads would compete with the file readers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package.
    # Imports and PDF layout make objects by the million and free few, so frequent collections only cost time.
    gc.set_threshold(500_000, 20, 100)
    atexit.register(gc.freeze)
    try:
        app(prog_name="unconfuse")
    except (UnconfuseError, OSError) as error:
        terminal.say(f"error: {error}")
        sys.exit(2)
    except MemoryError:
        print("error: out of memory. Use fewer experiments in one config, or a larger machine.", file=sys.stderr)
        sys.exit(2)
    except Exception:  # noqa: BLE001 - Python's own status, 1, would read as a failed gate.
        import traceback

        traceback.print_exc()
        print("error: this is a fault in unconfuse, not in your input. Please report it.", file=sys.stderr)
        sys.exit(2)
