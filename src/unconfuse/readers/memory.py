"""Lists, arrays and data frames from Python, as the same table that a file would give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.readers.formats.arrays import to_series
from unconfuse.readers.table import IN_MEMORY, Table, frame_part, numbered
from unconfuse.threads import refuse_forked_child


def is_in_an_engine(data: Any) -> bool:
    return type(data).__module__.lstrip("_").startswith(("pyspark", "duckdb", "sqlframe"))


def is_frame(value: Any) -> bool:
    return isinstance(value, Mapping | pl.LazyFrame) or hasattr(value, "columns")


def _frame_columns(frame: Any) -> dict[str, Any]:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, Mapping) and not hasattr(frame, "iloc"):
        frame = pl.DataFrame(frame).to_dict()
    columns = [(str(name), values) for name, values in frame.items()]
    if len(dict(columns)) < len(columns):
        raise UnconfuseError("The data frame has two columns with one name. Rename one.")
    return dict(columns)


@dataclass
class InMemory:
    """Gathers the arguments of `evaluate` into one table, and the names under which they ended up."""

    data: Any
    columns: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        refuse_forked_child()

    def add(self, role: str, values: Any) -> str | list[str]:
        if isinstance(values, str):
            if self.data is None:
                raise UnconfuseError(
                    f"`{role}` is text, so it must name a column of the data frame in `data`. For files, use `build`."
                )
            return values
        if (
            self.data is not None
            and role == "probabilities"
            and isinstance(values, list)
            and all(isinstance(name, str) for name in values)
        ):
            return values
        _check_shape(role, getattr(values, "shape", ()), getattr(values, "dtype", None))
        if is_frame(values) and len(named := _frame_columns(values)) > 1:
            self.columns |= {f"{role}:{name}": column for name, column in named.items()}
            return f"{role}:"
        if not hasattr(values, "__iter__") and not hasattr(values, "__array__"):
            raise UnconfuseError(f"`{role}` must be a list, an array or a column, not {type(values).__name__}.")
        self.columns[role] = next(iter(_frame_columns(values).values())) if is_frame(values) else values
        return role

    def add_slices(self, slices: Any) -> list[str]:
        columns = _frame_columns(slices)
        if taken := columns.keys() & self.columns.keys():
            raise UnconfuseError(f"A slice cannot be named `{taken.pop()}`. Rename it.")
        self.columns |= columns
        return list(columns)

    def table(self) -> Table:
        if isinstance(self.data, pl.DataFrame | pl.LazyFrame) and not self.columns:
            frame = self.data.lazy()
        else:
            columns = ({} if self.data is None else _frame_columns(self.data)) | self.columns
            _check_same_index(columns)
            series = {name: to_series(values) for name, values in columns.items()}
            if len({len(column) for column in series.values()}) > 1:
                lengths = {len(column): name for name, column in reversed(series.items())}
                sizes = " and ".join(f"`{name}` has {length:,}" for length, name in reversed(lengths.items()))
                raise UnconfuseError(f"The columns differ in length: {sizes}. Give one value per case in each.")
            frame = pl.LazyFrame(series)
        return Table([frame_part(IN_MEMORY, frame, numbered("index", 0))])


def _check_shape(role: str, shape: tuple[int, ...], dtype: object) -> None:
    if role in ("score", "confidence") and len(shape) == 2 and shape[1] > 1:
        raise UnconfuseError(f"`{role}` has {shape[1]} values a row, and takes one. Pass them as `probabilities`.")
    if role == "probabilities" and len(shape) == 1 and str(dtype).lower().startswith("float"):
        raise UnconfuseError(
            "`probabilities` takes a value for each class. Pass the positive class's alone as `score`."
        )


def _check_same_index(columns: Mapping[str, Any]) -> None:
    """pandas would match these by index and scikit-learn by position, so neither can be assumed."""
    indexed = [(name, values.index) for name, values in columns.items() if hasattr(values, "iloc")]
    for name, index in indexed[1:]:
        first_name, first = indexed[0]
        if len(index) == len(first) and not index.equals(first) and index.isin(first).all() and first.isin(index).all():
            raise UnconfuseError(
                f"`{first_name}` and `{name}` have the same pandas index in different orders. Match them by index with "
                ".reindex(), or by position with .to_numpy()."
            )
