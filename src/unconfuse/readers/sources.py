"""Which files a setting means, and what results.json records about them."""

import bz2
import glob
import gzip
import hashlib
import io
import lzma
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import IO, Any, cast

from unconfuse.errors import UnconfuseError, similar_file
from unconfuse.model.limits import MAX_EXPANSION
from unconfuse.model.results import InputFile
from unconfuse.wording.phrases import listed

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

DECOMPRESSION_ERRORS = (EOFError, zlib.error, zstd.ZstdError, lzma.LZMAError)
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
COMPRESSED_ENDINGS = (".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz")
_BYTES_HASHED_AT_ONCE = 1 << 23  # Each block waits its turn for the interpreter, which is busy loading polars.
_BYTES_ALWAYS_EXPANDED = 100_000_000
_TABLE_FORMATS = {
    "_delta_log": ("a Delta", "polars.scan_delta(...)"),
    "metadata/*.metadata.json": ("an Iceberg", "polars.scan_iceberg(...)"),
    ".hoodie": ("a Hudi", "its Spark DataFrame"),
}
_BOOKKEEPING = ("_", ".", "~$")  # Spark's markers and checksums, and Excel's lock files


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # safe to show in a document, so without folders, which are often named after people
    partitions: tuple[tuple[str, str], ...] = ()  # columns that Spark moved into folder names
    content: bytes | None = None  # when the bytes differ from the file's, or it can be read only once

    @property
    def suffix(self) -> str:
        path = self.path.with_suffix("") if self.path.suffix.lower() in COMPRESSED_ENDINGS else self.path
        return path.suffix.lower()

    @property
    def scannable(self) -> Path | bytes:
        return self.path if self.content is None else self.content

    def open_raw(self) -> IO[bytes]:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.content is None else len(self.content)

    def decompressor(self) -> Callable[[Any], Any] | None:
        with self.open_raw() as file:
            start = file.read(8)
        return next((opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, start)), None)

    def open(self) -> IO[bytes]:
        """The bytes, decompressed."""
        opener = self.decompressor()
        return (
            cast(IO[bytes], opener(self.path if self.content is None else self.open_raw()))
            if opener
            else self.open_raw()
        )

    def read(self) -> bytes:
        if not self.decompressor():
            return self.path.read_bytes() if self.content is None else self.content
        content, most = io.BytesIO(), max(_BYTES_ALWAYS_EXPANDED, MAX_EXPANSION * self.size)
        with self.open() as file:
            while content.write(file.read(1 << 22)):
                if content.tell() > most:
                    raise UnconfuseError(
                        f"{self.name} expands to more than {MAX_EXPANSION:,} times its size, the limit. If it holds "
                        "what it should, decompress it first."
                    )
        return content.getvalue()

    def version(self) -> tuple[int, int] | None:
        """Differs once the file has been written to."""
        if self.content is not None or not self.path.exists():
            return None
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def fingerprint(self, role: str) -> InputFile:
        size = self.size
        digest, block = hashlib.sha256(), memoryview(bytearray(min(size + 1, _BYTES_HASHED_AT_ONCE)))
        with self.open_raw() as file:
            while filled := cast(io.BufferedReader, file).readinto(block):
                digest.update(block[:filled])
        return InputFile(name=self.name, role=role, size=size, sha256=digest.hexdigest())


def find_sources(patterns: list[str], folder: Path, setting: str) -> list[Source]:
    sources: dict[Path, Source] = {}
    for pattern in patterns:
        root, matches = _matches(pattern, folder, setting)
        paths = [path for match in matches for path in (_parts(match, setting) if match.is_dir() else [match])]
        if paths != [root]:
            _refuse_table_formats({path.parent for path in paths}, setting)
        for path in dict.fromkeys(paths):
            if (resolved := path.resolve()) in sources:
                raise UnconfuseError(
                    f"`{setting}` names {path.name} twice, which would count it twice.", setting=setting
                )
            levels = path.relative_to(root).parent.parts
            partitions = tuple((level.split("=")[0], level.split("=", 1)[1]) for level in levels if "=" in level)
            sources[resolved] = Source(path, path.name, partitions, None if path.is_file() else path.read_bytes())
    uses = Counter(source.name for source in sources.values())
    return [
        source if uses[source.name] == 1 else replace(source, name=f"{source.name} (file {number})")
        for number, source in enumerate(sources.values(), 1)
    ]


def legend(sources: list[Source]) -> str:
    """For the terminal only: the paths of files that share a name."""
    paths = [f"{source.name} is {source.path}" for source in sources if source.name != source.path.name]
    return f"Files are numbered in the order of their paths: {listed(paths, 10)}." if paths else ""


def _matches(pattern: str, folder: Path, setting: str) -> tuple[Path, list[Path]]:
    """The part of the path that was typed out, and what the whole matches."""
    typed = Path(pattern).expanduser()
    path = folder / typed
    if path.exists():  # A name such as run[1].csv is a file before it is a glob.
        return path, [path]
    found = [Path(match) for match in glob.glob(str(typed), root_dir=folder, recursive=True)]  # noqa: PTH207
    spelled_out = set(typed.parts)
    found = [
        match for match in found if not any(level.startswith(_BOOKKEEPING) for level in set(match.parts) - spelled_out)
    ]
    if found:
        root = folder.joinpath(*takewhile(lambda level: not glob.has_magic(level), typed.parts))
        return root, sorted((folder / match for match in found), key=_part_order)
    if "://" in pattern:
        raise UnconfuseError(
            f"`{setting}` is a URL, and unconfuse never uses the network. Download it.", setting=setting
        )
    raise UnconfuseError(
        f"{path.name}: no such file.", private=f"Looked for {path.absolute()}.{similar_file(path)}", setting=setting
    )


def _parts(root: Path, setting: str) -> list[Path]:
    files = [
        path
        for path in root.rglob("*")
        if path.is_file() and not any(level.startswith(_BOOKKEEPING) for level in path.relative_to(root).parts)
    ]
    if not files:
        raise _bad_folder(root, setting, "holds no prediction files.")
    if (root / "_temporary").is_dir() and not (root / "_SUCCESS").exists():
        raise _bad_folder(
            root,
            setting,
            "holds _temporary and no _SUCCESS, so its job has not finished. Wait for it, or run it again.",
        )
    return sorted(files, key=_part_order)


def _refuse_table_formats(folders: set[Path], setting: str) -> None:
    """Such a table keeps the files that it has replaced, and only its log says which those are."""
    for folder in {each for start in folders for each in [start.absolute(), *start.absolute().parents][:6]}:
        for marker, (kind, opener) in _TABLE_FORMATS.items():
            if any(folder.glob(marker)):
                raise _bad_folder(
                    folder,
                    setting,
                    f"is {kind} table, which also holds rows that were deleted or replaced. Export its current rows "
                    f"to Parquet, or pass {opener} to `unconfuse.evaluate` in Python.",
                )


def _bad_folder(root: Path, setting: str, problem: str) -> UnconfuseError:
    return UnconfuseError(f"The folder of `{setting}` {problem}", private=f"It is {root}.", setting=setting)


def _part_order(path: Path) -> list[str | int]:
    """part-2 before part-10, since joining by row depends on the order."""
    return [int(piece) if index % 2 else piece for index, piece in enumerate(re.split(r"([0-9]+)", path.as_posix()))]
