"""Dates and times, as the clock showed them where they were written."""

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.model.context import Periods
from unconfuse.model.limits import MAX_PERIODS
from unconfuse.model.results import Period

_CLOCK = r"(?:[T ,_]+(?<hour>\d\d?)(?::\d\d)+(?:[.,]\d+)? ?(?<half>[ap]m)?.*)?$"
_YEAR_FIRST = r"(?i)^(?<year>\d{4})[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?" + _CLOCK
_YEAR_LAST = r"(?i)^(?<first>\d\d?)(?<mark>[-/.])(?<second>\d\d?)[-/.](?<year>\d{4}|\d\d)" + _CLOCK
_LOOKS_LIKE_A_DATE = r"^\s*(\d{4}-\d\d\b|\d{4}[/.]\d\d?[/.]\d|\d\d?([-/.])\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d\b)"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY, _MONTH = r"(?<day>\d\d?)(?:st|nd|rd|th)?", rf"(?<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_WITH_A_NAME = [
    rf"(?i)^\s*(?:[a-z]{{3,9}},? )?{one}[ -]{other},?[ -](?<year>\d{{4}}|\d\d)\b"
    for one, other in ((_DAY, _MONTH), (_MONTH, _DAY))
]
_EARLIEST_EPOCH, _LATEST_EPOCH = 1e8, 1e10  # in seconds: 1973 and 2286
_EVERY: dict[Period, str] = {"day": "1d", "week": "1w", "month": "1mo"}
_MOST_DAYS: dict[Period, int] = {"day": 42, "week": 420}


class UnclearOrderError(Exception):
    """Nothing shows whether 03/04 is in March or in April."""


def _in_digits(text: pl.Series) -> pl.Series:
    """7 Dec 2026 and December 7, 2026 as 7.12.2026."""
    for pattern in _WITH_A_NAME:
        if text.drop_nulls().head(1_000).str.contains(pattern).any():
            text = text.str.replace(pattern, "${day}.${month}.${year}").str.replace_many(
                [f".{name}." for name in _MONTHS], [f".{at}." for at in range(1, 13)], ascii_case_insensitive=True
            )
    return text


def holds_dates(column: pl.Series) -> bool:
    if column.dtype != pl.String:
        return isinstance(column.dtype, pl.Date | pl.Datetime)
    sample = column.drop_nulls().head(1_000)
    sample = sample.filter(sample.str.contains(r"\d"))
    matching = sum(sample.str.contains(each).sum() for each in (_LOOKS_LIKE_A_DATE, *_WITH_A_NAME))
    return 2 * matching > len(sample)


def as_times(column: pl.Series) -> pl.Series:
    """To the hour, with null for what cannot be read."""
    if isinstance(column.dtype, pl.Date | pl.Datetime):
        return (column.cast(pl.Datetime) if column.dtype == pl.Date else column).dt.replace_time_zone(None)
    text = column.cast(pl.String).str.strip_chars()
    if not holds_dates(text):
        return _from_numbers(text.cast(pl.Float64, strict=False))
    text = _in_digits(text)
    parts = text.str.extract_groups(_YEAR_FIRST).struct.unnest()
    if parts["year"].null_count() > text.null_count():
        parts = parts.select(pl.coalesce(name, other) for name, other in _with_the_year_last(text).items())
    year, month, day, hour = (pl.col(name).cast(pl.Int32) for name in ("year", "month", "day", "hour"))
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    year = pl.when(year >= 100).then(year).when(year < 69).then(year + 2000).otherwise(year + 1900)
    days = _from_digits(parts.select(year * 10_000 + month * 100 + day.fill_null(1)).to_series())
    return parts.select(days + pl.duration(hours=hour.fill_null(0).clip(0, 23))).to_series()


def _with_the_year_last(text: pl.Series) -> dict[str, pl.Series]:
    parts = text.str.extract_groups(_YEAR_LAST).struct.unnest()
    first, second = (parts[name].cast(pl.Int32) for name in ("first", "second"))
    is_day_first, is_month_first = (first > 12).any() or (parts["mark"] == ".").any(), (second > 12).any()
    if is_day_first == is_month_first and (first != second).any():
        raise UnclearOrderError
    day, month = ("first", "second") if is_day_first else ("second", "first")
    return {"day": parts[day], "month": parts[month], **{name: parts[name] for name in ("year", "hour", "half")}}


def _from_digits(digits: pl.Series) -> pl.Series:
    """Such as 20261207."""
    return digits.cast(pl.String).str.to_date("%Y%m%d", strict=False).cast(pl.Datetime("us"))


def _from_numbers(numbers: pl.Series) -> pl.Series:
    """Digits of a date, or time since 1970 in seconds or in thousandths, millionths or billionths of them."""
    numbers = numbers.fill_nan(None)
    if numbers.is_between(19000101, 29991231).all():
        return _from_digits(numbers.cast(pl.Int64))
    units = (numbers / 1000**power for power in range(4))
    seconds = max(units, key=lambda each: each.is_between(_EARLIEST_EPOCH, _LATEST_EPOCH).sum())
    seconds = seconds.set(~seconds.is_between(_EARLIEST_EPOCH, _LATEST_EPOCH).fill_null(False), None)
    return pl.Series(seconds * 1e6).cast(pl.Int64).cast(pl.Datetime("us"))


def periods_of(times: pl.Series, period: Period | None, name: str) -> Periods:
    """By default, the shortest period that keeps the points few."""
    days = times.dt.date()
    span = int(np.ptp(days.drop_nulls().to_physical().to_numpy()))
    period = period or next((each for each, most in _MOST_DAYS.items() if span < most), "month")
    starts = days.dt.truncate(_EVERY[period])
    distinct = starts.drop_nulls().unique().sort()
    if len(distinct) > MAX_PERIODS:
        raise UnconfuseError(
            f"`{name}` covers {len(distinct):,} {period}s, and the limit is {MAX_PERIODS:,}. Set a longer `period`.",
            setting="period",
        )
    codes = np.searchsorted(distinct.to_physical(), starts.to_physical().fill_null(np.iinfo(np.int32).max))
    return Periods(period, distinct.to_list(), codes.astype(np.int16))
