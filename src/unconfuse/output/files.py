"""Writing a file so that a reader never sees half of it, and never inside an archived run."""

import os
import re
import secrets
import stat
import sys
from contextlib import suppress
from pathlib import Path

from unconfuse.errors import UnconfuseError

RUN_ID = r"\d{4}-\d\d-\d\dT\d{6}Z-[0-9a-f]{6}"
Access = tuple[int, int]  # a file's mode and group


def followed(path: Path) -> Path:
    """Where its links lead, whether or not anything is there."""
    return Path(os.path.realpath(path))


def is_archived(path: Path) -> bool:
    return bool(re.search(rf"/runs/{RUN_ID}(/|$)", followed(path).as_posix()))


def refuse_archived(path: Path) -> None:
    if is_archived(path):
        raise UnconfuseError(f"{path} is in an archived run, which is never changed. Write somewhere else.")


def access_to(path: Path) -> Access | None:
    if not path.is_file():
        return None
    status = path.stat()
    return stat.S_IMODE(status.st_mode), status.st_gid


def write_atomically(path: Path, content: bytes, access: Access | None = None) -> None:
    """It writes through a link, and keeps the file's mode and group. `access` gives those for a new file."""
    refuse_archived(path)
    target = followed(path)
    draft = target.parent / f".unconfuse-{secrets.token_hex(6)}.tmp"
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            path.write_bytes(content)  # A pipe or device must be written to, not replaced.
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if access := access_to(target) or access:
                    _grant(draft, access)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UnconfuseError(f"Cannot write {path}: {error.strerror}. No earlier version was lost.") from error


def _grant(path: Path, access: Access) -> None:
    mode, group = access
    if sys.platform != "win32":
        with suppress(OSError):  # Only a member of the group may, and some file systems have neither.
            os.chown(path, -1, group)
        with suppress(OSError):
            path.chmod(mode)
