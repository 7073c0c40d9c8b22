"""A column as categories, bins or words, holding nothing that could not be printed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from math import floor, log10

import numpy as np
import polars as pl

from unconfuse.model.context import FEWEST_GROUPS, FEWEST_ROWS, Bins, Categories, Words
from unconfuse.model.observations import Flags, Floats, Ints, sum_by
from unconfuse.model.results import Aspect
from unconfuse.readers.columns.numbers import as_number
from unconfuse.readers.context.times import UnclearOrderError, as_times, holds_dates
from unconfuse.readers.rows.records import factorised
from unconfuse.spelling import cleaned, in_default_order, is_missing, whole_number

_MOST_BINS = 200
_MOST_VALUES = 5_000  # of categories or words: the commonest
_MOST_NUMBERS_AS_CATEGORIES = 12
_LONGEST_VALUE = 60  # Anything longer is a row's text, however many rows share it.
_MOST_STRAY_WORDS = 0.02  # in a column of numbers
_SAMPLE_ROWS = 1_000
_WORD = r"\p{Han}|[\w&&\P{Han}]+(?:['’]\p{L}+)?"  # Chinese has no spaces, so each character counts as a word.
_WITH_A_UNIT = r"^\s*(?<before>\p{Sc})? ?(?<number>[-−]?\d(?:[\d.,]*\d)?) ?(?<after>[\p{L}\p{Sc}°/]{1,8})?\s*$"
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True)
class Crowd:
    """The cases' rows and groups, by which a value is common enough to print."""

    rows: Floats
    groups: Ints | None

    def commonest(self, codes: Ints, size: int, cases: Ints | slice = slice(None)) -> Ints:
        rows = sum_by(codes, size, self.rows[cases])
        is_common: Flags = rows >= FEWEST_ROWS
        if self.groups is not None:
            pairs = pl.Series(self.groups[cases].astype(np.int64) * size + codes).unique().to_numpy()
            is_common &= np.bincount(pairs % size, minlength=size) >= FEWEST_GROUPS
        common = np.flatnonzero(is_common)
        return np.sort(common[np.argsort(-rows[common], kind="stable")[:_MOST_VALUES]])


def attributes_of(column: pl.Series, name: str, crowd: Crowd) -> Iterator[Categories | Bins | Words]:
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Null):
        return
    if isinstance(column.dtype, pl.Duration):
        column = column.dt.total_milliseconds() / 1000
    if not (column.dtype.is_numeric() or isinstance(column.dtype, pl.Date | pl.Datetime)):
        column = column.cast(pl.String)
    if holds_dates(column):
        try:
            yield from _of_times(as_times(column), name, crowd)
            return
        except UnclearOrderError:
            pass  # Each date can still be a category.
    if (numbers := _numbers(column)) is not None:
        yield _of_numbers(numbers, name, crowd)
    elif _is_text(column):
        yield _words(column, name, crowd)
        lengths = column.str.strip_chars().str.len_chars().replace(0, None)
        yield _bins(lengths.cast(pl.Float64).to_numpy(), name, "length")
    else:
        yield _categories(column, name, None, crowd)


def _sample(column: pl.Series) -> pl.Series:
    known = column.drop_nulls()
    return known.gather_every(max(len(known) // _SAMPLE_ROWS, 1))


def _without_a_unit(column: pl.Series, sample: pl.Series) -> pl.Series:
    """Measurements such as $12.50 or 70 kg, if all are in one unit."""
    if sample.n_unique() <= _MOST_NUMBERS_AS_CATEGORIES:
        return column
    units = sample.filter(sample.str.contains(r"\d")).str.replace(_WITH_A_UNIT, "${before}${after}").unique()
    if len(units) != 1 or not units[0] or not sample.str.contains(_WITH_A_UNIT).any():
        return column
    return column.str.replace(_WITH_A_UNIT, "${number}")


def _numbers(column: pl.Series) -> Floats | None:
    """With NaN where one is missing. Leading zeros mark codes, and true and false keep their names."""
    if column.dtype != pl.String:
        return column.cast(pl.Float64).to_numpy()
    sample = _sample(column)
    if sample.str.contains(r"(?i)^\s*(0\d|(true|false|yes|no)\s*$)").any():
        return None
    if not sample.cast(pl.Float64, strict=False).has_nulls():
        numbers = column.cast(pl.Float64, strict=False)
        if numbers.null_count() == column.null_count():
            return numbers.to_numpy()
    if not sample.str.contains(r"^\W*\d").any():
        return None
    column, sample = _without_a_unit(column, sample), _without_a_unit(sample, sample)
    number = as_number(pl.col("value"), sample)
    unread = sample.filter(sample.to_frame("value").select(number).to_series().is_null())
    if sum(not is_missing(cleaned(text)) for text in unread) > _MOST_STRAY_WORDS * len(sample):
        return None
    return column.to_frame("value").select(number).to_series().to_numpy()


def _of_numbers(numbers: Floats, name: str, crowd: Crowd) -> Categories | Bins:
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    column = pl.Series(numbers, nan_to_null=True)
    if all(each.drop_nulls().n_unique() <= _MOST_NUMBERS_AS_CATEGORIES for each in (column.head(_SAMPLE_ROWS), column)):
        return _categories(column, name, None, crowd)
    return _bins(numbers, name, None)


def _of_times(times: pl.Series, name: str, crowd: Crowd) -> Iterator[Categories | Bins]:
    days = times.dt.date().to_physical().cast(pl.Float64).to_numpy()
    yield _bins(days, name, "date", lambda day: date(1970, 1, 1) + timedelta(day))
    yield _bins(times.dt.hour().cast(pl.Float64).to_numpy(), name, "hour")
    yield _categories(pl.Series(_WEEKDAYS).gather(times.dt.weekday() - 1), name, "weekday", crowd)


def _is_text(column: pl.Series) -> bool:
    sample = _sample(column).str.strip_chars()
    if not len(sample) or sample.str.contains(r"\s|\p{Han}").sum() < len(sample) / 3:
        return False
    return sample.n_unique() > len(sample) / 2 or (sample.str.len_chars() > _LONGEST_VALUE).sum() > len(sample) / 10


def _categories(column: pl.Series, name: str, aspect: Aspect | None, crowd: Crowd) -> Categories:
    written, codes = factorised(column.cast(pl.String))
    # Only a value that repeats can be common, which spares cleaning a column of ids.
    repeats = np.flatnonzero(sum_by(codes, len(written), crowd.rows) > 1)
    texts = [whole_number(text) or text for text in map(cleaned, written.gather(repeats))]
    texts = ["" if text in ("NaN", "nan") else text for text in texts]
    values = in_default_order({text for text in texts if len(text) <= _LONGEST_VALUE})
    place = {value: at for at, value in enumerate(values)}
    merged = np.full(len(written), len(values))
    merged[repeats] = [place.get(text, len(values)) for text in texts]
    common = crowd.commonest(merged[codes], len(values) + 1)
    common = common[common < len(values)]
    renumbered = np.full(len(values) + 1, len(common), np.uint8 if len(common) < 255 else np.uint16)
    renumbered[common] = np.arange(len(common))
    return Categories(name, aspect, [values[at] or None for at in common], renumbered[merged][codes])


def _roundest(lower: float, upper: float) -> float:
    """The number with the fewest digits in (lower, upper]. A step as wide as that has at most one multiple there."""
    widest = floor(log10(upper - lower)) + 1
    for power in (widest, widest - 1):
        if lower < (number := round(floor(upper / 10.0**power + 1e-9) * 10.0**power, -power)) <= upper:
            return number
    return upper


def _bins(numbers: Floats, name: str, aspect: Aspect | None, shown: Callable[[float], float | date] = float) -> Bins:
    """Of about equal size. They are cut at round numbers, so that an end gives away no row's value."""
    ascending = np.sort(numbers[~np.isnan(numbers)])
    most = min(_MOST_BINS, len(ascending) // (FEWEST_ROWS // 2))
    marks = np.unique(ascending[np.linspace(0, len(ascending) - 1, most + 1).astype(int)]).tolist() if most else []
    cuts = np.array([_roundest(lower, upper) for lower, upper in pairwise(marks)])
    first = np.searchsorted(ascending, cuts)
    usable = (first >= FEWEST_ROWS) & (first <= len(ascending) - FEWEST_ROWS)
    cuts, first = cuts[usable], first[usable]
    are_whole = bool((ascending == ascending.round()).all())
    ends = [
        cut - 1 if are_whole else cut if above > cut else -_roundest(-cut, -below)
        for cut, below, above in zip(
            cuts.tolist(), ascending[first - 1].tolist(), ascending[first].tolist(), strict=True
        )
    ]
    codes = np.where(np.isnan(numbers), len(cuts) + 1, np.searchsorted(cuts, numbers, "right")).astype(np.uint8)
    return Bins(name, aspect, [None, *map(shown, cuts.tolist())], [*(shown(end + 0.0) for end in ends), None], codes)


def _words(column: pl.Series, name: str, crowd: Crowd) -> Words:
    from scipy.sparse import csr_array

    found = column.fill_null("").str.normalize("NFC").str.to_lowercase().str.extract_all(_WORD)
    entries = found.to_frame("word").with_row_index("case").explode("word").drop_nulls()
    words, codes = factorised(entries["word"].str.replace("’", "'", literal=True))
    place = (entries["case"].to_numpy(), codes)
    table = csr_array((np.ones(len(codes), bool), place), (len(column), len(words)))  # Repeats merge.
    cases = np.repeat(np.arange(len(column)), np.diff(table.indptr))
    common = crowd.commonest(table.indices, len(words), cases) if len(words) else cases
    common = common[words.gather(common).str.len_chars().to_numpy() <= _LONGEST_VALUE]
    common = common[words.gather(common).arg_sort().to_numpy()]
    return Words(name, None, words.gather(common).to_list(), table[:, common])
