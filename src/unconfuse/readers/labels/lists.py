"""Multi-label input with a list of labels in each row."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Ints
from unconfuse.readers.columns.numbers import as_number_list, holds_number_lists
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.wrappers import unescaped
from unconfuse.readers.rows.records import Labels, Records, factorised
from unconfuse.readers.table import Table
from unconfuse.spelling import cleaned, number
from unconfuse.wording.phrases import quoted

_JOINER = "\x1f"
_DELIMITERS = ";|,"


def holds_a_value_per_label(table: Table, name: str) -> bool:
    """Rows such as [0, 1, 0] or [0.2, 0.9, 0.1], as opposed to lists of label numbers such as [0, 1]."""
    sample = table.sample(name)
    if not holds_number_lists(sample):
        return False
    lists = sample.to_frame().select(as_number_list(pl.first(), sample).cast(pl.List(pl.Float64))).to_series()
    values = lists.explode().drop_nulls().drop_nans()
    if lists.list.len().n_unique() > 1 or not len(values):
        return False
    repeats = (lists.list.n_unique() < lists.list.len()).any()
    return bool(
        isinstance(sample.dtype, pl.Array)
        or (values != values.floor()).any()
        or (repeats and values.is_in([0.0, 1.0]).all())
    )


@dataclass(frozen=True)
class ListColumn:
    """The distinct cells of a column, and which of them each record holds."""

    records: Records
    name: str
    cells: list[str | None]
    codes: Ints
    typed: bool  # real lists, in which null is missing and not empty

    @classmethod
    def read(cls, records: Records, name: str) -> "ListColumn":
        frame = records.table.select({"cell": name})
        typed = frame.collect_schema()["cell"].is_nested()
        cell = pl.col("cell").cast(pl.List(pl.String)).list.join(_JOINER) if typed else pl.col("cell")
        distinct, codes = factorised(frame.select(cell).collect().to_series())
        return cls(records, name, distinct.to_list(), codes if records.order is None else codes[records.order], typed)


@dataclass(frozen=True)
class Items:
    """Every label of every distinct cell, in the form that the label rules work on."""

    column: ListColumn
    labels: Labels
    cell_of_item: Ints

    def table(self, classes: Ints, size: int) -> Any:
        """Records by classes, from each item's class number. Negative numbers are left out."""
        known, shape = classes >= 0, (len(self.column.cells), size)
        by_cell = csr_array((np.ones(known.sum(), bool), (self.cell_of_item[known], classes[known])), shape)
        return by_cell.astype(np.int8)[self.column.codes]

    def records_with(self, items: Any) -> Any:
        return np.isin(self.column.codes, self.cell_of_item[items])


def split_cells(columns: list[ListColumn], declared: Classes | None) -> list[Items]:
    texts = [cell for column in columns if not column.typed for cell in column.cells if cell]
    delimiter = next((mark for mark in _DELIMITERS if any(mark in text for text in texts)), None)
    delimiter = delimiter or _space_or_nothing(texts, columns[0], declared)
    result = []
    for column in columns:
        lists = [_items(cell, column.typed, delimiter) for cell in column.cells]
        flat = [label for labels in lists for label in labels]
        numbers = {label: index for index, label in enumerate(dict.fromkeys(flat))}
        cell_of_item = np.repeat(np.arange(len(lists)), [len(labels) for labels in lists])

        def place(item: int, column: ListColumn = column, cell_of_item: Ints = cell_of_item) -> str:
            return column.records.place(int((column.codes == cell_of_item[item]).argmax()))

        codes = np.array([numbers[label] for label in flat], np.int32)
        result.append(
            Items(column, Labels(column.name, column.records.table.name, list(numbers), codes, place), cell_of_item)
        )
    return result


def _space_or_nothing(texts: list[str], column: ListColumn, declared: Classes | None) -> str:
    """Without another delimiter, a space may part two labels or lie inside one."""
    spaced = [text.strip("[] ") for text in texts if " " in text.strip() and not re.search("['\"]", text)]
    if declared:
        return _JOINER if any(" " in name for name in (*declared.names, *declared.codes)) else " "
    if all(number(word) is not None or word.startswith("__label__") for text in spaced for word in text.split()):
        return " "
    raise UnconfuseError(
        f"{column.records.table.name}: a space in `{column.name}` may part two labels or be part of one. "
        "List the labels in `classes`, or separate them with semicolons.",
        private=f"One such value is {quoted(spaced[0])}.",
    )


def _items(cell: str | None, typed: bool, delimiter: str) -> list[str]:
    if cell is None:
        return ["null"] if typed else []
    text = cell.strip()
    if not typed and (text[:1] + text[-1:] in ("[]", "()", "{}") or text == "set()"):
        if re.search("['\"]", text):  # as Python, numpy or JSON prints a list
            items = re.findall(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"", text)
            return [cleaned(unescaped(item)) for item in items]
        text, delimiter = text.removeprefix("set")[1:-1], "," if "," in text else delimiter
    return [label for item in text.split(_JOINER if typed else delimiter) if (label := cleaned(item))]
