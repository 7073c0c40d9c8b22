"""The quick proof that a block of delimited text holds only ordinary records.

Each kind of byte becomes a bitmap, so that one numpy operation looks at 64 bytes.
"""

import numpy as np
from numpy.typing import NDArray

from unconfuse.model.observations import Flags

Bitmap = NDArray[np.uint64]
NEWLINE, RETURN, QUOTE = b'\n\r"'


def ordinary_records(block: bytes, separator: int, width: int, quoted: bool) -> tuple[int, int] | None:
    """The numbers of records and of lines, or None if a record may be blank, ragged or badly quoted."""
    data = np.frombuffer(block, np.uint8)
    ends, separators = _bitmap(data == NEWLINE), _bitmap(data == separator)
    filler, lines = _bitmap(data <= ord(" ")) | separators, _count(ends)
    if b'"' in block:
        quotes = _bitmap(data == QUOTE)
        filler |= quotes
        if quoted:
            inside, edges = _between(quotes), separators | ends | quotes
            opens_mid_field = quotes & inside & ~_next(edges, first=1)
            closes_mid_field = _next(quotes & ~inside) & ~(edges | _bitmap(data == RETURN))
            if (opens_mid_field | closes_mid_field).any():
                return None
            ends, separators = ends & ~inside, separators & ~inside
    starts = _next(ends, first=1)
    may_be_blank = (starts & ends) | (_next(starts & filler) & filler)
    if may_be_blank.any() or not _evenly_spread(separators, ends, width - 1):
        return None
    return _count(ends), lines


def _bitmap(flags: Flags) -> Bitmap:
    packed = np.packbits(flags, bitorder="little")
    return np.concatenate([packed, np.zeros(-len(packed) % 8, np.uint8)]).view("<u8")


def _count(bits: Bitmap) -> int:
    return int(np.bitwise_count(bits).sum())


def _next(bits: Bitmap, first: int = 0) -> Bitmap:
    """The positions that follow those that are set."""
    moved: Bitmap = bits << np.uint64(1)
    moved[1:] |= bits[:-1] >> 63
    moved[0] |= first
    return moved


def _between(quotes: Bitmap) -> Bitmap:
    """From each opening quote up to, but without, its closing one."""
    inside = quotes.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        inside ^= inside << shift
    inside[1:] ^= -np.bitwise_xor.accumulate(inside[:-1] >> 63)
    return inside


def _evenly_spread(separators: Bitmap, ends: Bitmap, each: int) -> bool:
    """Whether every record has `each` separators. A round checks the next record end in every word."""
    surplus = np.bitwise_count(separators) - each * np.bitwise_count(ends).astype(np.int32)
    due = surplus - np.cumsum(surplus, dtype=np.int32)  # within a word, before its next record end
    while ends.any():
        due += each
        before = ends - 1
        if ((np.bitwise_count(separators & (before ^ ends)) != due) & (ends != 0)).any():
            return False
        ends = ends & before
    return True
