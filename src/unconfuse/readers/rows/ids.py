"""Row ids as 64-bit hashes that are the same in every format, run and release."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from unconfuse.model.observations import mixed

Hashes = NDArray[np.uint64]
EMPTY = np.uint64(0)
_NO_VALUE = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "None"]


def hashed(ids: pl.Series) -> NDArray[np.uint64]:
    """7, "7" and 7.0 hash alike, and "007" differently. polars' own hash changes between its versions."""
    text = ids.cast(pl.String)
    if ids.dtype.is_decimal():
        text = text.str.replace(r"\.0*$|(\.\d*[1-9])0+$", "$1")
    elif not ids.dtype.is_integer():
        text = text.str.strip_chars()
        if text.str.ends_with(".0").any():
            text = text.str.replace(r"^(-?[0-9]+)\.0$", "$1")
    text = text.fill_null("")
    lengths = text.str.len_bytes().to_numpy()
    padded = (text + "\0" * 7).cast(pl.Binary)
    hashes = np.zeros(len(text), np.uint64)
    longer = np.arange(0)
    for offset in range(0, int(lengths.max(initial=0)), 8):
        everyone = lengths.min() > offset
        longer = longer if everyone else np.flatnonzero(lengths > offset)
        part = padded if everyone else padded.gather(longer)
        words = part.bin.slice(offset, 8).bin.reinterpret(dtype=pl.UInt64, endianness="little").to_numpy()
        chosen = slice(None) if everyone else longer
        hashes[chosen] = mixed(hashes[chosen] ^ words)
    return hashes


def quickly_hashed(column: pl.Expr, sample: pl.Series, parts: int) -> pl.Expr:
    """Several times as fast, for values that are only compared within one table."""
    blanks = pl.Series([None, float("nan")] if sample.dtype.is_float() else [None], dtype=sample.dtype)
    if not sample.dtype.is_numeric():
        column, blanks = column.cast(pl.String), pl.Series([None, *_NO_VALUE])
        if parts > 1 or sample.cast(pl.String).str.contains(r"^\s|\s$|\.0$").any():
            column = column.str.strip_chars().str.strip_suffix(".0")
    blank_hashes = blanks.hash().to_numpy()

    def with_empties(hashes: pl.Series) -> pl.Series:
        values = hashes.to_numpy()
        return pl.Series((values | np.uint64(1)) * ~np.isin(values, blank_hashes))

    return column.hash().map_batches(with_empties, pl.UInt64, is_elementwise=True)
