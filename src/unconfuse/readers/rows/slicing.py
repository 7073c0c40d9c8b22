"""A slice column as named groups: its values, or ranges of them."""

from itertools import pairwise

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_LABEL_LENGTH, MAX_SLICE_VALUES
from unconfuse.model.observations import Amounts, Flags, Floats, Ints, Slicing
from unconfuse.readers.columns.numbers import as_number, is_continuous
from unconfuse.readers.rows.records import factorised
from unconfuse.spelling import cleaned, in_default_order, is_missing, whole_number
from unconfuse.wording.numbers import count

EMPTY = "(empty)"
_MOST_UNBINNED_NUMBERS = 12
_BINS = 5
_FEWEST_TELLING_VALUES = 8


def slicing(column: pl.Series, name: str, table_name: str, amounts: Amounts) -> Slicing:
    is_measured = not isinstance(column.dtype, pl.Categorical) and is_continuous(column.head(1000).drop_nulls())
    distinct, codes = (column, np.arange(len(column))) if is_measured else factorised(column)
    numbers = distinct.to_frame("value").select(as_number(pl.col("value"), distinct.head(1000))).to_series().to_numpy()
    is_number = np.isfinite(numbers)
    words = distinct.filter(~is_number).unique().cast(pl.String).head(MAX_SLICE_VALUES)
    # Leading zeros mark codes, such as postcodes.
    numeric = all(is_missing(cleaned(word)) or word == "None" for word in words) and (
        is_measured or not distinct.str.contains(r"^\s*0\d").any()
    )
    if numeric:
        rows = amounts.summed(codes, len(numbers)).rows
        is_number &= rows > 0  # The values of dropped rows are still among the distinct ones.
        if is_measured or len(np.unique(numbers[is_number])) > _MOST_UNBINNED_NUMBERS:
            return _binned(numbers, is_number, rows, codes)
    # Trimming may merge spellings, so only a far larger number is refused unseen.
    texts = [cleaned(value) for value in distinct.head(5 * MAX_SLICE_VALUES).cast(pl.String)]
    if numeric:
        texts = [(whole_number(text) or text) if known else "" for text, known in zip(texts, is_number, strict=True)]
    values = in_default_order(set(texts) - {"", "NaN", "nan"})
    if len(values) > MAX_SLICE_VALUES or len(texts) < len(distinct):
        raise UnconfuseError(
            f"{table_name}: the slice `{name}` has more than {MAX_SLICE_VALUES:,} different values, the limit. "
            "Slice by a coarser column.",
            setting="slices",
        )
    if max(map(len, texts)) > MAX_LABEL_LENGTH:
        raise UnconfuseError(
            f"{table_name}: a value of the slice `{name}` is over the limit of {MAX_LABEL_LENGTH:,} characters."
        )
    values = [value for value in values if value != EMPTY]
    position = {value: index for index, value in enumerate(values)}
    return Slicing([*values, EMPTY], np.array([position.get(text, len(values)) for text in texts], np.int16)[codes])


def check_names_no_rows(slices: Slicing, name: str, table_name: str, amounts: Amounts, is_id: bool, runs: int) -> None:
    """A slice's values are printed, so a column that all but identifies the rows cannot be one."""
    cases = amounts.summed(slices.codes, len(slices.values)).rows[:-1] / runs
    rare = cases[(cases > 0) & (cases <= 2)]
    if is_id or (len(rare) >= _FEWEST_TELLING_VALUES and rare.sum() > cases.sum() / 2):
        raise UnconfuseError(
            f"{table_name}: the slice `{name}` {'is the id' if is_id else 'has a value for every row or two'}, so "
            "the report would name single rows. Slice by a coarser column; to list rows, set `mistakes`.",
            setting="slices",
        )


def _binned(numbers: Floats, known: Flags, rows: Floats, codes: Ints) -> Slicing:
    """Ranges of about equal size, cut at round numbers."""
    order = np.flatnonzero(known)[np.argsort(numbers[known])]
    ascending = numbers[order]
    cumulative = np.cumsum(rows[order])
    # Each cut lies just above a quantile, so that a value which most rows share gets a range of its own.
    quantiles = ascending[np.searchsorted(cumulative, cumulative[-1] * np.arange(1, _BINS) / _BINS)]
    above = np.minimum(np.searchsorted(ascending, quantiles, side="right"), len(ascending) - 1)
    cuts = np.unique(ascending[above])
    spacing = np.diff([ascending[0], *cuts]).min()
    decimals = int(1 - np.floor(np.log10(spacing)))
    cuts = np.unique(np.floor(np.round(cuts * 10.0**decimals, 6)) / 10.0**decimals).round(max(decimals, 0))
    texts = [count(cut) if abs(cut) >= 10_000 and cut.is_integer() else f"{cut:.15g}" for cut in cuts.tolist()]
    values = [f"under {texts[0]}", *(f"{low} to under {high}" for low, high in pairwise(texts)), f"{texts[-1]} or more"]
    bins = np.where(known, np.searchsorted(cuts, numbers, side="right"), len(values))
    return Slicing([*values, EMPTY], bins.astype(np.int8)[codes])
