"""Columns that hold a list a row: telling tags or pixels from one-hot rows, scores and sets of labels."""

import polars as pl

from unconfuse.readers.table import Table

_ROWS_TO_TELL = 200
_VALUES_TO_TELL = 200_000
_NARROWEST_MASK = 8
_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,\[\]]+"""


def as_list(column: pl.Expr, sample: pl.Series) -> pl.Expr:
    """Typed lists as they are, and text as Python, numpy or JSON prints a list, or as words."""
    if isinstance(sample.dtype, pl.List | pl.Array):
        return column.cast(pl.List(sample.dtype.inner))
    if not sample.cast(pl.String).str.contains(r"^\s*\[").all():
        return column.cast(pl.String).str.extract_all(r"\S+")
    return (
        column.cast(pl.String).str.extract_all(_ITEM).list.eval(pl.element().str.replace(r"""^['"](.*)['"]$""", "$1"))
    )


def first_lists(table: Table, name: str) -> pl.Series | None:
    """The first rows as lists, if any has several items."""
    sample = table.sample(name).head(_ROWS_TO_TELL)
    if isinstance(sample.dtype, pl.Array):
        sample = sample.head(max(2, _VALUES_TO_TELL // max(1, sample.dtype.size)))
    elif not isinstance(sample.dtype, pl.List) and not (
        sample.dtype == pl.String and sample.str.contains(r"[\s,]").any()
    ):
        return None
    lists = sample.to_frame().select(as_list(pl.first(), sample)).to_series()
    return lists if (lists.list.len() > 1).any() else None


def are_one_hot(lists: pl.Series) -> bool:
    rows = lists.cast(pl.List(pl.Float64), strict=False)
    is_hot = (rows.list.sum() == 1) & (rows.list.max() == 1) & (rows.list.min() == 0)
    return rows.list.len().n_unique() == 1 and bool(is_hot.all(ignore_nulls=False))


def are_rankings(lists: pl.Series) -> bool:
    """Whether they hold class numbers, none twice in a row, where scores would be fractions."""
    numbers = lists.cast(pl.List(pl.Float64), strict=False).explode()
    are_codes = ((numbers % 1 == 0) & (numbers >= 0)).all() and numbers.n_unique() > 2
    return bool(are_codes and (lists.list.n_unique() == lists.list.len()).all())


def hold_sequences(truth: tuple[Table, str], answers: tuple[Table, str]) -> bool:
    """Whether both have a label for each token or pixel: lists as long as each other, in which labels repeat."""
    true = first_lists(*truth)
    answered = None if true is None else first_lists(*answers)
    if true is None or answered is None or are_one_hot(true):
        return False
    lengths, own = true.list.len().to_numpy(), answered.list.len().to_numpy()
    size = min(len(lengths), len(own))
    in_step = (lengths[:size] == own[:size]).mean() >= 0.5
    if not (in_step or (truth[0] is not answers[0] and abs(lengths.mean() / own.mean() - 1) < 0.2)):
        return False
    items = pl.concat([each.explode().cast(pl.String) for each in (true, answered)]).drop_nulls()
    sample = truth[0].sample(truth[1]).head(_ROWS_TO_TELL)
    are_words = sample.dtype == pl.String and not sample.str.contains(r"^\s*\[").all()
    # Classes with long names have more words than names, whereas a few tags make many sentences.
    if are_words and items.n_unique() >= sample.n_unique() and not items.str.contains(r"^[BI]-\w").any():
        return False
    numbers = items.replace({"true": "1", "false": "0"}).cast(pl.Float64, strict=False)
    if (numbers % 1 != 0).any() or (true.list.n_unique() < true.list.len()).mean() < 0.1:  # type: ignore[operator]
        return False
    if len(set(lengths)) == 1 and numbers.is_in([0.0, 1.0]).all(ignore_nulls=False):
        # A mask is about as tall as it is wide, whereas cases far outnumber their labels.
        return bool(lengths[0] >= _NARROWEST_MASK and truth[0].height() <= 3 * lengths[0])
    return True
