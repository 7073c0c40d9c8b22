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

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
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


def _refusing(kind: str) -> Reader:
    def refuse(source: Source, _: Hints) -> Part:
        raise UnconfuseError(f"{source.name} is {kind} file, which is not read. Save the table as Parquet or CSV.")

    return refuse


_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys((".pkl", ".pickle", ".joblib", ".pt", ".pth", ".npz"), _refuse_pickle),
    **dict.fromkeys((".rds", ".rda", ".rdata"), _refusing("an R data")),
    ".parquet": _read_parquet,
    ".orc": _refusing("an ORC"),
}
_BY_FIRST_BYTES: dict[bytes, Reader] = {
    b"PAR1\x15": _read_parquet,
    **{b"ORC%c" % byte: _refusing("an ORC") for byte in range(32) if byte not in b"\t\r\n"},
    b"Obj\x01": _refusing("an Avro"),
    b"\x89HDF": _refusing("an HDF5"),
    b"SQLite f": _refusing("an SQLite"),
    b"ARROW1": _read_arrow,
    b"\xff\xff\xff\xff": _read_arrow_stream,
    b"\x93NUMPY": read_npy,
    b"PK\x03\x04": read_workbook,
    b"\xd0\xcf\x11\xe0": read_workbook,
}


def _reader(source: Source) -> Reader:
    with source.open_raw() as file:
        start = file.read(8)
    by_content = (reader for magic, reader in _BY_FIRST_BYTES.items() if start.startswith(magic))
    return _BY_SUFFIX.get(source.suffix) or next(by_content, read_delimited)


def is_delimited(source: Source) -> bool:
    return _reader(source) is read_delimited


def open_table(sources: list[Source], hints: Hints) -> Table:
    parts = [part for source in sources if (part := _open_part(source, hints))]
    if not parts:
        raise UnconfuseError(f"{sources[0].name} is empty. Check the job that writes it.")
    return Table(parts)


def _open_part(source: Source, hints: Hints) -> Part | None:
    try:
        if source.decompressor() in (bz2.open, lzma.open):  # polars reads gzip and zstd itself
            source = replace(source, content=source.read())
        part = _reader(source)(source, hints)
    except (OSError, *DECOMPRESSION_ERRORS, pl.exceptions.PolarsError) as error:
        raise unreadable(source.name, error) from error
    if part is None:
        return None
    for column, value in source.partitions:
        if not part.positions(column):  # polars keeps the column in the files as well.
            part = part.with_column(column, pl.lit(None if value == _NO_PARTITION else unquote(value), pl.String))
    return replace(part, size=source.size)


def unreadable(name: str, error: Exception) -> UnconfuseError:
    if isinstance(error, OSError) and error.strerror:
        return UnconfuseError(f"Cannot read {name}: {error.strerror}.")
    return UnconfuseError(
        f"Cannot read {name}: it is damaged, cut short or not in the format that its name says. Write it again.",
        private=f"({str(error).splitlines()[0]})",
    )
