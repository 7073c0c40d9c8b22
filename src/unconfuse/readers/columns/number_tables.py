"""Many numbers a row, from a column each or from one column of lists, as a numpy array."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Floats
from unconfuse.readers.columns.numbers import as_number, as_number_list
from unconfuse.readers.columns.sequences import as_list
from unconfuse.readers.rows.records import Records, factorised
from unconfuse.readers.table import ROW, Part, Piece, Table
from unconfuse.spelling import cleaned
from unconfuse.threads import in_threads
from unconfuse.wording.phrases import quoted

_VALUES_PER_BATCH = 2_000_000
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 50, 200


class _Numbers:
    """How a table's first rows say that some columns are written, for applying to any piece of it."""

    def __init__(self, table: Table, columns: list[str]) -> None:
        self.wanted = {str(position): name for position, name in enumerate(columns)}
        head = table.select(self.wanted).drop(ROW).head(_SAMPLE_ROWS).collect()
        texts = [column for column in head if column.dtype == pl.String][:_SAMPLE_COLUMNS]
        self.sample = pl.concat(texts) if texts else pl.Series(dtype=pl.String)
        self.are_plain = not self.sample.cast(pl.Float64, strict=False).has_nulls()

    def of(self, table: Table) -> pl.LazyFrame:
        frame = table.select(self.wanted).drop(ROW)
        dtypes = dict.fromkeys(frame.collect_schema().dtypes())
        samples = {dtype: self.sample if dtype == pl.String else pl.Series(dtype=dtype) for dtype in dtypes}
        return frame.select(as_number(pl.col(dtype), sample) for dtype, sample in samples.items()).select(*self.wanted)

    def batches(self, part: Part) -> Iterator[Floats]:
        columns = [part.column(name) for name in self.wanted.values()]

        def parsed(piece: Piece) -> Floats:
            # Parsing straight to numbers takes half the time, and leaves a null wherever the text needs a closer look.
            if self.are_plain:
                values = piece(dict.fromkeys(columns, pl.Float64())).select(*dict.fromkeys(columns)).collect()
                if values.width == len(columns) and not any(values.null_count().row(0)):
                    return values.to_numpy()
            return self.of(Table([replace(part, frame=piece({}))])).collect().to_numpy()

        if part.pieces:
            return in_threads(parsed, part.pieces())
        rows = max(1, _VALUES_PER_BATCH // len(columns))
        return (batch.to_numpy() for batch in self.of(Table([part])).collect_batches(chunk_size=rows))


def number_columns(table: Table, columns: list[str]) -> pl.LazyFrame:
    return _Numbers(table, columns).of(table)


def read_columns(records: Records, columns: list[str], dtype: type[np.floating[Any]] = np.float64) -> Floats:
    """Filled a batch at a time, so that the text and a second copy of the numbers are never all in memory."""
    table, rows = records.table, records.table_rows
    values, numbers = np.empty((rows, len(columns)), dtype, order="F"), _Numbers(table, columns)
    start = 0
    for part in table.parts:
        for batch in numbers.batches(part):
            values[start : start + len(batch)] = batch[: rows - start]
            start += len(batch)
    if start != rows:
        raise UnconfuseError(f"{table.name} changed while it was being read. Run again once it is complete.")
    return records.aligned(values)


def list_width(table: Table, name: str) -> int:
    sample = table.sample(name).head(1)
    lists = sample.to_frame().select(as_number_list(pl.first(), sample)).to_series()
    return len(lists[0]) if len(lists) else 0


def listed_classes(table: Table, name: str) -> list[str]:
    lists = table.select({"lists": name}).select(as_list(pl.col("lists"), table.sample(name)).explode().cast(pl.String))
    return sorted({cleaned(label) for label in lists.unique().collect(engine="streaming").to_series().drop_nulls()})


def read_by_class(records: Records, find: Callable[[str], int | None], size: int) -> Floats:
    """Scores that each row lists beside their classes. A class that a row leaves out has 0."""
    table, names = records.table, {role: records.roles[role] for role in ("classes", "probabilities")}
    classes, scores = (
        table.select(names)
        .select(
            as_list(pl.col("classes"), table.sample(names["classes"])),
            as_number_list(pl.col("probabilities"), table.sample(names["probabilities"])).cast(pl.List(pl.Float64)),
        )
        .collect()
    )
    lengths = scores.list.len().fill_null(0)
    usable = (classes.list.len().fill_null(0) == lengths) & (lengths > 0)
    labels, codes = factorised(classes.filter(usable).explode())
    numbers = [find(cleaned(label)) for label in labels]
    if None in numbers:
        raise UnconfuseError(
            f"{table.name}: `{names['classes']}` names a class that is not in `classes`. Add it.",
            private=f"It is {quoted(cleaned(labels[numbers.index(None)]))}.",
            setting="classes",
        )
    values = np.zeros((len(scores), size))
    values[~usable.to_numpy()] = np.nan
    rows = np.repeat(usable.arg_true().to_numpy(), lengths.filter(usable).to_numpy())
    values[rows, np.array(numbers)[codes]] = scores.filter(usable).explode().to_numpy()
    return records.aligned(values)


def read_lists(records: Records, name: str) -> Floats:
    table = records.table
    width = list_width(table, name)
    frame = table.select({"lists": name}).select(as_number_list(pl.col("lists"), table.sample(name)))
    if isinstance(frame.collect_schema()["lists"], pl.Array):
        return records.aligned(frame.collect().to_series().to_numpy())
    values = np.empty((records.table_rows, width))
    start = 0
    for batch in frame.collect_batches(chunk_size=max(1, _VALUES_PER_BATCH // max(width, 1))):
        lists = batch.to_series()
        if len(uneven := (lists.list.len() != width).arg_true()):
            place = table.places([table.origins()[start + uneven[0]]])[0]
            raise UnconfuseError(
                f"{place}: `{name}` holds {len(lists[uneven[0]])} values, where the first "
                f"row has {width}. Give one probability per class in every row."
            )
        values[start : start + batch.height] = lists.list.to_array(width).to_numpy()
        start += batch.height
    return records.aligned(values)
