"""Whether values repeat, and whether stretches of rows are the same cases over again."""

from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from unconfuse.model.observations import Flags, Floats, Ints, sum_by
from unconfuse.readers.rows.ids import EMPTY, Hashes, quickly_hashed
from unconfuse.readers.table import Table

ROWS_TO_TELL = 1_000
_FEWEST_CHANGES = 20


class Watch:
    """Finds out whether a column repeats, in the same pass as the labels. While values rise, none need be kept."""

    def __init__(self, table: Table, name: str) -> None:
        self.table, self.name, sample = table, name, table.sample(name)
        self.is_whole = sample.dtype == pl.String and not sample.cast(pl.Int64, strict=False).has_nulls()
        keys = sample.cast(pl.Int64) if self.is_whole else sample
        orders = [_span_by_length, _span] if keys.dtype == pl.String else [_span] * keys.dtype.is_numeric()
        self._span = next((span for span in orders if len(keys) and span(keys)), None)
        self._seen: list[Any] = []

    @property
    def rises(self) -> bool:
        return self._span is not None

    def over(self, column: str) -> pl.Expr:
        """Flags that mean nothing. The query must return something of them, or polars leaves the watching out."""

        def look(batch: pl.Series) -> pl.Series:
            if len(batch):
                self._seen.append(self._span(batch) if self._span else batch.to_numpy())
            return batch.is_null()

        if self._span:
            keys = pl.col(column).cast(pl.Int64, strict=False) if self.is_whole else pl.col(column)
        else:
            keys = quickly_hashed(pl.col(column), self.table.sample(self.name), len(self.table.parts))
        return keys.map_batches(look, pl.Boolean, is_elementwise=True)

    def saw_repeats(self) -> bool:
        seen, self._seen = self._seen, []
        if not self._span:
            return has_repeats(np.concatenate([*seen, np.zeros(0, np.uint64)]), may_reorder=True)
        if all(seen) and all(one[1] < other[0] for one, other in pairwise(sorted(seen))):
            return False
        self._span = None
        return self.repeats()

    def repeats(self) -> bool:
        """In a pass of its own."""
        self.table.select({"value": self.name}).select(self.over("value").any()).collect(engine="streaming")
        return self.saw_repeats()


def _span(values: pl.Series) -> tuple[Any, Any] | None:
    """The first value and the last, if each is above the one before it."""
    if values.has_nulls():
        return None
    ordered: Any = values.to_numpy() if values.dtype.is_integer() or values.dtype.is_float() else values
    return (values[0], values[-1]) if (ordered[1:] > ordered[:-1]).all() else None


def _span_by_length(texts: pl.Series) -> tuple[Any, Any] | None:
    """The same, with case9 before case10."""
    if texts.has_nulls():
        return None
    lengths = texts.str.len_bytes().to_numpy().astype(np.int32)
    steps = np.diff(lengths)
    rises = ((steps > 0) | ((steps == 0) & (texts[1:] > texts[:-1]).to_numpy())).all()
    return ((lengths[0], texts[0]), (lengths[-1], texts[-1])) if rises else None


def has_repeats(hashes: Hashes, *, may_reorder: bool = False) -> bool:
    """Empty values are no repeats."""
    ordered = hashes if may_reorder else hashes.copy()
    ordered.sort()
    ordered = ordered[np.searchsorted(ordered, EMPTY, side="right") :]
    return bool((ordered[1:] == ordered[:-1]).any())


def numbered(keys: NDArray[Any]) -> tuple[Ints, int]:
    """A number for each distinct key, in the order in which they first occur, and how many there are."""
    column = pl.Series(keys)
    distinct = column.unique(maintain_order=True)
    numbers = pl.int_range(len(distinct), dtype=pl.Int32, eager=True)
    return column.replace_strict(distinct, numbers, return_dtype=pl.Int32).to_numpy(), len(distinct)


def combined(*columns: NDArray[Any]) -> Hashes:
    frame = pl.DataFrame({str(position): column for position, column in enumerate(columns)})
    return frame.hash_rows().to_numpy()


def positions_within(codes: Ints) -> Ints:
    """For each record, how many before it have its code."""
    order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
    positions = np.empty(len(codes), np.int64)
    positions[order] = np.arange(len(codes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return positions


def differing(cases: Ints, size: int, truths: Ints) -> Flags:
    """The records whose truth is not that of the first record of their case."""
    first = np.empty(size, truths.dtype)
    first[cases[::-1]] = truths[::-1]
    return np.asarray(first[cases] != truths)


def are_one_sequence(one: NDArray[Any], other: NDArray[Any]) -> bool:
    """Whether two stretches of truths start alike beyond doubt: sorted or alternating ones may do so by design."""
    size = min(len(one), len(other), ROWS_TO_TELL)
    if not np.array_equal(one[:size], other[:size]):
        return False
    distinct, codes = np.unique(one[:size], return_inverse=True)
    is_sorted = np.count_nonzero(np.diff(codes)) < max(_FEWEST_CHANGES, len(distinct))
    if is_sorted and (len(distinct) < _FEWEST_CHANGES or len(distinct) < size / 2 or (np.diff(codes) >= 0).all()):
        return False
    text = "".join(map(chr, codes.tolist()))
    return text.find(text[: size // 2], 1) < 0


def have_equal_totals(codes: Ints, truths: Ints, rows: Floats) -> bool:
    """Whether every code has the same number of rows of each truth, of which there are several."""
    (codes, size), (truths, classes) = numbered(codes), numbered(truths)
    if classes < 2 or size * classes > len(codes):
        return False
    totals = sum_by(codes.astype(np.int64) * classes + truths, size * classes, rows).reshape(size, classes)
    return bool((totals == totals[0]).all())
