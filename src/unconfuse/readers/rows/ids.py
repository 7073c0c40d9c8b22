"""Row ids as 64-bit hashes that are the same in every format, run and release."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from unconfuse.model.observations import mixed

EMPTY = np.uint64(0)


def hashed(ids: pl.Series) -> NDArray[np.uint64]:
    """7, "7" and 7.0 hash alike, and "007" differently. polars' own hash changes between its versions."""
    text = ids.cast(pl.String)
    if not ids.dtype.is_integer():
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
