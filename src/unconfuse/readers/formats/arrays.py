"""Arrays, lists and data frames, from .npy files or from Python."""

from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.readers.formats.layout import Hints
from unconfuse.readers.sources import Source
from unconfuse.readers.table import SOLE_COLUMN, Part, frame_part, numbered


def read_npy(source: Source, _: Hints) -> Part:
    try:
        array = (
            np.load(source.path, allow_pickle=False, mmap_mode="r")
            if source.content is None
            else np.load(source.open_raw(), allow_pickle=False)
        )
    except ValueError as error:
        raise UnconfuseError(
            f"{source.name} is cut short or holds Python objects, which need a pickle, and pickles are never loaded. "
            "Save labels as numbers, or as text with `array.astype(str)`."
        ) from error
    array = _as_rows(array, source.name)
    columns = {name: array[name] for name in array.dtype.names} if array.dtype.names else {SOLE_COLUMN: array}
    frame = pl.LazyFrame({name: to_series(values) for name, values in columns.items()})
    return frame_part(source.name, frame, numbered("index", 0))


def _as_rows(array: Any, name: str) -> Any:
    """One value or one row of values a case. A stack of label images has a row of pixels for each."""
    if array.ndim > 1:
        array = array.reshape(len(array), *(length for length in array.shape[1:] if length != 1))
    if array.ndim > 2 and (array.dtype.kind in "biu" or (array.dtype.kind == "f" and not (array % 1).any())):
        return array.reshape(len(array), -1) if len(array) > 1 else _as_rows(array[0], name)
    if array.ndim not in (1, 2):
        raise UnconfuseError(
            f"{name} has the shape {array.shape}. Give one label, or one row of probabilities, per case. For scores of "
            "each pixel or token, take the argmax over the classes' axis first."
        )
    return array


def to_series(values: Any) -> pl.Series:
    """One column from any sequence, without letting the first value's type change a later value."""
    if isinstance(values, pl.Series):
        return values
    if hasattr(values, "isna") and values.ndim == 1:  # pandas, whose own conversion needs pyarrow
        is_numpy = isinstance(values.dtype, np.dtype) and values.dtype.kind != "O"
        values = values.to_numpy() if is_numpy else values.to_numpy(dtype=object, na_value=None)
    if hasattr(values, "toarray"):  # a SciPy sparse matrix
        values = values.toarray()
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        array = _as_rows(array, "An array")
        if array.dtype.kind in "biuf":
            native = np.dtype(np.float32) if array.dtype == np.float16 else array.dtype.newbyteorder("=")
            return pl.Series(array.astype(native, copy=False))
        if array.dtype.kind == "S":
            array = np.strings.decode(array, "utf-8", "replace")
        values = array.astype(str) if array.dtype.kind == "M" else array
        values = values.tolist()
    return _from_list(values if isinstance(values, list) else list(values))


def _from_list(values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {list} and (items := [item for row in values for item in row or ()]) and {*map(type, items)} == {dict}:
        fields = {str(key): _from_list([row and [item.get(key) for item in row] for row in values]) for key in items[0]}
        if fields:
            return pl.DataFrame(fields).to_struct()
    if kinds and all(issubclass(kind, list | tuple | set | frozenset | np.ndarray) for kind in kinds):
        return pl.Series(
            [None if row is None else [_text(item) for item in row] for row in values], dtype=pl.List(pl.String)
        )
    if kinds == {bytes}:
        return pl.Series(values, dtype=pl.Binary)
    if kinds == {dict}:
        keys = dict.fromkeys(key for row in values for key in row or ())
        fields = {str(key): _from_list([(row or {}).get(key) for row in values]) for key in keys}
        if fields:
            return pl.DataFrame(fields).to_struct()
    if kinds in ({str}, {int}, {float}, {bool}):
        with suppress(OverflowError, TypeError, UnicodeError):
            return pl.Series(values)
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str | None:
    return None if value is None else str(value).encode(errors="replace").decode()
