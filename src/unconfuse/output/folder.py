"""An output folder, whose ledger says which files unconfuse wrote, and from which results.

Only a file that is still as unconfuse wrote it is ever overwritten. Any other that is in the way is set aside for good,
under a name of its own. A document of another run is set aside until one of that name is written again, which is when
it would have been overwritten; so a nightly job sets aside at most one of each.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from unconfuse.errors import UnconfuseError
from unconfuse.output import signatures
from unconfuse.output.files import Access, access_to, followed, is_archived, refuse_archived, write_atomically
from unconfuse.output.inputs import identity, refuse_input
from unconfuse.run import Run

NO_RESULTS = "none"  # what a notice of failure is made from
_LEDGER = ".written-by-unconfuse"
_ASIDE = "set-aside"


class _Entry(BaseModel):
    sha256: str
    results: str | None  # their hash; None for a file that stays whichever results the folder holds


class _Ledger(BaseModel):
    files: dict[str, _Entry] = {}
    access: dict[str, Access] = {}  # of files that were set aside, for those that take their place


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _place_aside(name: str, mark: str = "") -> str:
    # With another ending, so that a CI job's **/junit.xml does not find it.
    return f"{_ASIDE}/{name}{mark}.old"


class Folder:
    def __init__(self, path: Path, run: Run, start_ledger: bool) -> None:
        self.path, self._run = path, run
        self._written: set[tuple[int, int] | None] = set()
        try:
            self._ledger, self._keeps_ledger = _Ledger.model_validate_json((path / _LEDGER).read_bytes()), True
        except (OSError, ValidationError):
            self._ledger, self._keeps_ledger = _Ledger(), start_ledger
        self._ledger.files = {
            name: entry
            for name, entry in self._ledger.files.items()
            if not Path(name).anchor and ".." not in Path(name).parts
        }
        self._as_found = self._ledger.model_dump_json()

    def write(self, name: str, content: bytes, results: str | None) -> None:
        path = self.path / name
        refuse_archived(path)
        refuse_input(path, self._run)
        with self._explaining(name):
            if self._is_in_the_way(name, content, results):
                self._set_aside(name)
        write_atomically(path, content, self._ledger.access.get(name))
        self._ledger.access.pop(name, None)
        self._ledger.files[name] = _Entry(sha256=digest(content), results=results)
        self._run.written.append(path)
        self._written.add(identity(path))
        with suppress(OSError):
            if results != NO_RESULTS and self._is_untouched(_place_aside(name)):
                self._remove(_place_aside(name))

    def set_aside(self, names: Iterable[str]) -> None:
        """Those of them that are unconfuse's. Other people's files may share the folder, even under our names."""
        ours, spared = [], self._run.inputs | self._written
        for name in dict.fromkeys(names):
            path = self.path / name
            with suppress(OSError):
                is_movable = path.is_file() and identity(path) not in spared and not is_archived(path)
                ours += [name] if is_movable and (name in self._ledger.files or signatures.is_signed(path)) else []
        for name in ours:
            with self._run.carrying_on(), self._explaining(name):
                self._set_aside(name)

    def made_from_others(self, results: str | None) -> list[str]:
        return [name for name, entry in self._ledger.files.items() if entry.results not in (None, results)]

    def unlisted(self) -> list[str]:
        with suppress(OSError):
            return [name for name in signatures.with_usual_names(self.path) if name not in self._ledger.files]
        return []

    def _is_untouched(self, name: str) -> bool:
        entry, path = self._ledger.files.get(name), self.path / name
        return entry is not None and path.is_file() and _digest_of(path) == entry.sha256

    def _is_in_the_way(self, name: str, content: bytes, results: str | None) -> bool:
        path = self.path / name
        if not path.is_file() or not path.stat().st_size or self._is_untouched(name):
            return False
        # A file that stands alone often has no ledger beside it, and its copies would pile up.
        stands_alone = name not in self._ledger.files and (results is None or not self._keeps_ledger)
        return not (stands_alone and signatures.is_signed(path)) and _digest_of(path) != digest(content)

    def _set_aside(self, name: str) -> None:
        path, entry = self.path / name, self._ledger.files.get(name)
        if access := access_to(path):
            self._ledger.access[name] = access
        content, place = _digest_of(path), _place_aside(name)
        is_untouched = entry is not None and entry.sha256 == content
        if is_untouched and entry and entry.results == NO_RESULTS:
            self._remove(name)
            return
        is_for_good = not is_untouched or ((self.path / place).exists() and not self._is_untouched(place))
        place = _place_aside(name, f".{content[:12]}") if is_for_good else place
        is_news = not is_untouched and (entry is not None or not signatures.is_signed(path))
        (self.path / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(followed(path), self.path / place)  # A link stays, and leads to the next file of that name.
        self._forget(name)
        if not is_for_good:
            self._ledger.files[place] = _Entry(sha256=content, results=None)
        if is_news:
            why = "has changed since unconfuse wrote it" if entry else "was not written by unconfuse"
            self._run.warnings.append(f"{path} {why}, so it was moved to {self.path / place}.")
        else:
            self._run.set_aside.append(self.path / place)

    def _remove(self, name: str) -> None:
        followed(self.path / name).unlink()
        self._forget(name)

    def _forget(self, name: str) -> None:
        self._ledger.files.pop(name, None)
        with suppress(OSError):
            for emptied in Path(name).parents[:-1]:
                (self.path / emptied).rmdir()

    @contextmanager
    def _explaining(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UnconfuseError(f"Cannot set aside the earlier {self.path / name}: {error.strerror}.") from error

    def save_ledger(self) -> None:
        # If it cannot be saved, the next build only sets aside more than it need.
        with suppress(UnconfuseError, OSError):
            files = self._ledger.files
            self._ledger.files = {name: entry for name, entry in files.items() if (self.path / name).exists()}
            if self._keeps_ledger and (content := self._ledger.model_dump_json()) != self._as_found:
                write_atomically(self.path / _LEDGER, content.encode())


@contextmanager
def opened(path: Path, run: Run, *, start_ledger: bool = True) -> Iterator[Folder]:
    """Builds take turns in it, where the file system has locks. It is not created until something is written."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
                held.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        folder = Folder(path, run, start_ledger)
        try:
            yield folder
        finally:
            folder.save_ledger()
