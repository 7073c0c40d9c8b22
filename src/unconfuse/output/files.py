"""Writing files so that a reader never sees half of one."""

import os
import secrets
from pathlib import Path

from unconfuse.errors import UnconfuseError


def write_atomically(path: Path, content: bytes) -> None:
    if path.exists() and not (path.is_file() or path.is_dir()):
        path.write_bytes(content)  # A pipe or device must be written to, not replaced.
        return
    draft = path.with_name(f".unconfuse-{secrets.token_hex(6)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UnconfuseError(f"Cannot write {path}: {error.strerror}. Any earlier version is untouched.") from error
