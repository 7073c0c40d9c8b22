"""Which files a setting means, and what results.json records about them."""

import glob
import gzip
import hashlib
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import zstandard

from unconfuse.errors import UnconfuseError, similar_file
from unconfuse.model.results import InputFile

_BYTES_HASHED_AT_ONCE = 1 << 23  # Each block waits its turn for the interpreter, which is busy loading polars.
_COMPRESSED = (".gz", ".gzip", ".zst", ".zstd")
_BOOKKEEPING = ("_", ".", "~$")  # Spark's markers and checksums, and Excel's lock files


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # safe to show in a document
    partitions: tuple[tuple[str, str], ...] = ()  # columns that Spark moved into folder names
    content: bytes | None = None  # when the bytes differ from the file's, or it can be read only once

    @property
    def suffix(self) -> str:
        path = self.path.with_suffix("") if self.path.suffix.lower() in _COMPRESSED else self.path
        return path.suffix.lower()

    @property
    def scannable(self) -> Path | bytes:
        return self.path if self.content is None else self.content

    def open_raw(self) -> IO[bytes]:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def open(self) -> IO[bytes]:
        """The bytes, decompressed."""
        with self.open_raw() as file:
            magic = file.read(4)
        if magic.startswith(b"\x1f\x8b"):
            return cast(IO[bytes], gzip.open(self.path if self.content is None else self.open_raw()))
        if magic == b"\x28\xb5\x2f\xfd":
            reader = zstandard.ZstdDecompressor().stream_reader(self.open_raw(), read_across_frames=True)
            return io.BufferedReader(cast(io.RawIOBase, reader))
        return self.open_raw()

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def version(self) -> tuple[int, int] | None:
        """Differs once the file has been written to."""
        if self.content is not None or not self.path.exists():
            return None
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def fingerprint(self, role: str) -> InputFile:
        size = self.path.stat().st_size if self.content is None else len(self.content)
        digest, block = hashlib.sha256(), memoryview(bytearray(min(size + 1, _BYTES_HASHED_AT_ONCE)))
        with self.open_raw() as file:
            while filled := cast(io.BufferedReader, file).readinto(block):
                digest.update(block[:filled])
        return InputFile(name=self.name, role=role, size=size, sha256=digest.hexdigest())


def find_sources(patterns: list[str], folder: Path, setting: str) -> list[Source]:
    sources: dict[Path, Source] = {}
    for pattern in patterns:
        for match in _matches(pattern, folder, setting):
            for path in _parts(match, folder, setting) if match.is_dir() else [match]:
                name = _safe_name(path, folder)
                if path.resolve() in sources:
                    raise UnconfuseError(
                        f"`{setting}` names {name} twice, which would count it twice.", setting=setting
                    )
                levels = path.relative_to(match).parent.parts
                partitions = tuple((level.split("=")[0], level.split("=", 1)[1]) for level in levels if "=" in level)
                sources[path.resolve()] = Source(path, name, partitions, None if path.is_file() else path.read_bytes())
    return list(sources.values())


def _matches(pattern: str, folder: Path, setting: str) -> list[Path]:
    typed = Path(pattern).expanduser()
    path = folder / typed
    if path.exists():  # A name such as run[1].csv is a file before it is a glob.
        return [path]
    found = [folder / match for match in glob.glob(str(typed), root_dir=folder, recursive=True)]  # noqa: PTH207
    if found := [match for match in found if not match.name.startswith(_BOOKKEEPING)]:
        return sorted(found, key=_part_order)
    if "://" in pattern:
        raise UnconfuseError(
            f"`{setting}` is a URL, and unconfuse never uses the network. Download it.", setting=setting
        )
    raise UnconfuseError(
        f"{_safe_name(path, folder)}: no such file.",
        private=f"Looked for {path.absolute()}.{similar_file(path)}",
        setting=setting,
    )


def _parts(root: Path, folder: Path, setting: str) -> list[Path]:
    files = [
        path
        for path in root.rglob("*")
        if path.is_file() and not any(level.startswith(_BOOKKEEPING) for level in path.relative_to(root).parts)
    ]
    if not files:
        raise UnconfuseError(f"The folder {_safe_name(root, folder)} holds no prediction files.", setting=setting)
    if (root / "_temporary").is_dir() and not (root / "_SUCCESS").exists():
        raise UnconfuseError(
            f"The folder {_safe_name(root, folder)} holds _temporary and no _SUCCESS, so the job that writes it has "
            "not finished. Wait for it, or run it again.",
            setting=setting,
        )
    return sorted(files, key=_part_order)


def _part_order(path: Path) -> list[str | int]:
    """part-2 before part-10, since joining by row depends on the order."""
    return [int(piece) if index % 2 else piece for index, piece in enumerate(re.split(r"([0-9]+)", path.as_posix()))]


def _safe_name(path: Path, folder: Path) -> str:
    """The path from the config's folder, or the bare name where that would give away the machine's layout."""
    path, folder = path.absolute(), folder.absolute()
    if not path.is_relative_to(folder) or not folder.name:
        return path.name
    relative = path.relative_to(folder)
    return path.name if Path.home().name in relative.parts[:-1] else relative.as_posix()
