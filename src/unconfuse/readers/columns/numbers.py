"""Numbers from text as spreadsheets write it. What cannot be read becomes null, for the caller to report."""

import polars as pl

_DECIMAL_COMMA = r"^\s*[-+]?(0?,\d+|\d+,(\d{1,2}|\d{4,})|\d{1,3}([.'’\s]\d{3})+,\d+|\d+,\d+[eE][-+]?\d+)\s*%?\s*$"
_THOUSANDS = r"^[1-9]\d{0,2}([,.'’\s]\d{3})+$"
_SPACED_THOUSANDS = r"^-?\d{1,3}(['’\s]\d{3})+([.,]\d+)?$"
# A mark is a thousands separator beyond doubt when it repeats, or when the other mark follows it.
_MARKED_THOUSANDS = [
    (rf"^\s*-?\d{{1,3}}\{mark}\d{{3}}((\{mark}\d{{3}})+|(\{mark}\d{{3}})*\{other}\d+)\s*$", mark)
    for mark, other in ((",", "."), (".", ","))
]
_NUMBER_LIST = r"^\s*((tensor|array)\()?\[+[-+\d.eEnaifN,\s]*\d[-+\d.eEnaifN,\s]*\]+(,\s*\w+=.*)?\)?\s*$"


def as_number(column: pl.Expr, sample: pl.Series) -> pl.Expr:
    """The sample shows whether the column has decimal commas or percent signs. "1,234" alone shows nothing."""
    if sample.dtype.is_numeric() or sample.dtype == pl.Boolean:
        return column.cast(pl.Float64)
    if sample.dtype.is_nested():
        return pl.when(column.is_null()).then(pl.lit(None, pl.Float64))
    text, sample = column.cast(pl.String).str.strip_chars(), sample.cast(pl.String)
    if sample.str.contains(r"\d['’\s]\d{3}").any():
        text = pl.when(text.str.contains(_SPACED_THOUSANDS)).then(text.str.replace_all(r"['’\s]", "")).otherwise(text)
    for pattern, mark in _MARKED_THOUSANDS:
        if sample.str.contains(pattern).any():
            text = (
                pl.when(text.str.contains(pattern)).then(text.str.replace_all(mark, "", literal=True)).otherwise(text)
            )
    if sample.str.contains(_DECIMAL_COMMA).any():
        text = pl.when(~text.str.contains(r"^-?[1-9]\d{0,2}\.\d{3}$")).then(text.str.replace(",", ".", literal=True))
    if sample.str.contains(r"(?i)^\s*(true|false|yes|no)\s*$").any():
        text = text.str.to_lowercase().replace({"true": "1", "yes": "1", "false": "0", "no": "0"})
    if sample.str.contains("%", literal=True).any():
        # Moving the exponent keeps 35% exactly equal to a threshold of 0.35.
        text = text.str.replace(r"\s*%$", "e-2")
    if sample.str.contains("−", literal=True).any():
        text = text.str.replace("−", "-", literal=True)
    return text.cast(pl.Float64, strict=False)


def as_count(column: pl.Expr, sample: pl.Series, comma_is_separator: bool) -> pl.Expr:
    """A count is whole, so 1,234 and 1.234 can only be thousands. 1.000 may be either, and is refused."""
    if sample.dtype == pl.String:
        text = column.str.strip_chars()
        either = text.str.contains(r"^\d{1,3}\.\d{3}$" if comma_is_separator else r"^[1-9]\d{0,2}[.,]000$")
        grouped = text.str.contains(_THOUSANDS)
        plain = (
            pl.when(grouped).then(text.str.replace_all(r"\D", "")).otherwise(text.str.replace(",", ".", literal=True))
        )
        number = pl.when(~either).then(plain).cast(pl.Float64, strict=False)
    else:
        number = as_number(column, sample)
    return pl.when(number == number.floor()).then(number)


def holds_fractions(sample: pl.Series) -> bool:
    numbers = sample.to_frame("value").select(as_number(pl.col("value"), sample)).to_series().fill_nan(None)
    return numbers.null_count() < len(numbers) / 2 and bool((numbers != numbers.floor()).any())


def holds_number_lists(sample: pl.Series) -> bool:
    """Of several numbers, since [1] is a label in a wrapper."""
    if isinstance(sample.dtype, pl.Array):
        return sample.dtype.size > 1
    sample = sample.head(20)
    if isinstance(sample.dtype, pl.List):
        if sample.dtype.inner.is_nested():
            return False
        numbers = sample.cast(pl.List(pl.Float64), strict=False).list.drop_nulls()
        return bool((numbers.list.len() > 1).sum() > len(sample) / 2)
    if sample.dtype != pl.String:
        return False
    return bool(
        (sample.str.contains(_NUMBER_LIST) & sample.str.contains(r"[\d.naf][,\s]+[-+\d.niN]")).sum() > len(sample) / 2
    )


def as_number_list(column: pl.Expr, sample: pl.Series) -> pl.Expr:
    if isinstance(sample.dtype, pl.List | pl.Array) and sample.dtype.inner.is_float():
        return column
    if sample.dtype == pl.String and not sample.str.starts_with("[").all():  # as in tensor([0.1, 0.9])
        column = column.str.extract(r"\[([^\[\]]*)\]")
    items = column.str.extract_all(r"[^\[\],\s]+") if sample.dtype == pl.String else column
    return items.cast(pl.List(pl.Float64), strict=False)


def is_continuous(sample: pl.Series) -> bool:
    """Whether it holds numbers that rarely repeat, so that finding the distinct ones would be wasted work."""
    return sample.n_unique() > max(500, len(sample) / 2) and holds_fractions(sample)
