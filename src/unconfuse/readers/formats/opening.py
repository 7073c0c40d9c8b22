"""Choosing the reader for a file."""

import bz2
import lzma
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote

import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.readers.formats.arrays import read_npy
from unconfuse.readers.formats.delimited import read_delimited
from unconfuse.readers.formats.json_files import read_json
from unconfuse.readers.formats.layout import Hints
from unconfuse.readers.formats.workbook import read_workbook
from unconfuse.readers.sources import DECOMPRESSION_ERRORS, Source
from unconfuse.readers.table import Part, Table, frame_part, numbered

Reader = Callable[[Source, Hints], Part | None]


def _read_parquet(source: Source, _: Hints) -> Part:
    frame = pl.scan_parquet(source.scannable, glob=False, hive_partitioning=False)
    return frame_part(source.name, frame, numbered("row"))


def _read_arrow(source: Source, _: Hints) -> Part:
    frame = pl.scan_ipc(source.scannable, glob=False, hive_partitioning=False)
    return frame_part(source.name, frame, numbered("row"))


def _read_arrow_stream(source: Source, _: Hints) -> Part:
    return frame_part(source.name, pl.read_ipc_stream(source.read()).lazy(), numbered("row"))


def _refuse_pickle(source: Source, _: Hints) -> Part:
    raise UnconfuseError(
        f"{source.name} is a pickle or an archive of arrays, which is never opened, as loading a pickle can run code. "
        "Save the predictions as CSV, Parquet or .npy."
    )


_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys((".pkl", ".pickle", ".joblib", ".pt", ".pth", ".npz"), _refuse_pickle),
    ".parquet": _read_parquet,
}
_BY_FIRST_BYTES: dict[bytes, Reader] = {
    b"PAR1\x15": _read_parquet,
    b"ARROW1": _read_arrow,
    b"\xff\xff\xff\xff": _read_arrow_stream,
    b"\x93NUMPY": read_npy,
    b"PK\x03\x04": read_workbook,
    b"\xd0\xcf\x11\xe0": read_workbook,
}


def open_table(sources: list[Source], hints: Hints) -> Table:
    parts = [part for source in sources if (part := _open_part(source, hints))]
    if not parts:
        raise UnconfuseError(f"{sources[0].name} is empty. Check the job that writes it.")
    return Table(parts)


def _open_part(source: Source, hints: Hints) -> Part | None:
    try:
        if source.decompressor() in (bz2.open, lzma.open):  # polars reads gzip and zstd itself
            source = replace(source, content=source.read())
        with source.open_raw() as file:
            start = file.read(8)
        by_content = (reader for magic, reader in _BY_FIRST_BYTES.items() if start.startswith(magic))
        part = (_BY_SUFFIX.get(source.suffix) or next(by_content, read_delimited))(source, hints)
    except (OSError, *DECOMPRESSION_ERRORS, pl.exceptions.PolarsError) as error:
        raise unreadable(source.name, error) from error
    if part is None:
        return None
    for column, value in source.partitions:
        part = part.with_constant(column, None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value))
    return part


def unreadable(name: str, error: Exception) -> UnconfuseError:
    if isinstance(error, OSError) and error.strerror:
        return UnconfuseError(f"Cannot read {name}: {error.strerror}.")
    return UnconfuseError(
        f"Cannot read {name}: it is damaged, cut short or not in the format that its name says. Write it again.",
        private=f"({str(error).splitlines()[0]})",
    )
