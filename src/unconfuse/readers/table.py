"""A table of predictions in one or more parts, whatever format they came in."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from math import inf

import polars as pl
from polars import selectors
from polars.io.plugins import register_io_source

from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.readers.formats.typed_values import bytes_as_text, dense_vectors
from unconfuse.wording.phrases import listed, plural, shortened

ROW = "row"
SOLE_COLUMN = "(the only column)"
IN_MEMORY = "the data"  # the name of a table that was passed from Python
_ROWS_PER_PART = 1 << 40
_PARTS_AT_ONCE = 32
_SAMPLE_ROWS = 1_000
_MOST_COLUMNS_SAMPLED_AT_ONCE = 64

Locator = Callable[[Sequence[int]], list[str]]


def column_key(name: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def numbered(word: str, first: int = 1) -> Locator:
    return lambda rows: [f"{word} {row + first}" for row in rows]


# Gives a stretch of a frame. The columns named to it are parsed as plain numbers, and are null where they hold none.
Piece = Callable[[Mapping[str, pl.DataType]], pl.LazyFrame]


@dataclass(frozen=True)
class Part:
    """One file. Its frame's columns are named by position, since headers may repeat, plus ROW."""

    name: str
    header: list[str]
    frame: pl.LazyFrame
    locate: Locator
    comma_is_separator: bool = False
    diagnose: Callable[[], object] | None = None  # raises a precise error once polars has failed
    notes: tuple[str, ...] = ()
    size: float = inf  # in bytes, if it is a file
    is_text: bool = False
    parse: Piece | None = None  # the whole frame
    faults: Mapping[int, str] = field(default_factory=dict)  # by position: an error only if that column is used
    pieces: Callable[[], Iterator[Piece]] | None = None  # of delimited text, in stretches that bound the memory

    @cached_property
    def schema(self) -> pl.Schema:
        return self.frame.collect_schema()

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.header):
            positions.setdefault(f"={name}", []).append(position)
            positions.setdefault(column_key(name) or name, []).append(position)
        return positions

    def positions(self, name: str) -> list[int]:
        return self._positions.get(f"={name}") or self._positions.get(column_key(name) or name, [])

    def column(self, name: str) -> str:
        positions = self.positions(name)
        if len(positions) > 1:
            raise UnconfuseError(f"{self.name} has {len(positions)} columns named `{name}`. Rename all but one.")
        if not positions:
            raise UnconfuseError(
                f"{self.name} has no column `{name}`.",
                private=f"{describe_columns(self.header)}{did_you_mean(name, self.header)}",
            )
        if positions[0] in self.faults:
            raise UnconfuseError(self.faults[positions[0]], private=f"It is `{name}`.")
        return str(positions[0])

    def keeping(self, test: pl.Expr) -> "Part":
        return replace(self, frame=self.frame.filter(test), pieces=None, parse=None)

    def with_column(self, name: str, values: pl.Expr) -> "Part":
        frame = self.frame.with_columns(values.alias(str(len(self.header))))
        return replace(self, header=[*self.header, name], frame=frame, pieces=None, parse=None)


def header_names(cells: Sequence[object]) -> list[str]:
    return [str(cell or "").strip() or f"column {position}" for position, cell in enumerate(cells, 1)]


def describe_columns(header: Sequence[str]) -> str:
    return f"Its columns are {listed([f'`{shortened(name)}`' for name in header], 12)}."


def frame_part(name: str, frame: pl.LazyFrame, locate: Locator) -> Part:
    """A part from a typed frame. Nested records become columns such as `result.label`."""
    fields = enumerate(frame.collect_schema().items())
    columns = [pair for position, (column, dtype) in fields for pair in _flattened(column, pl.nth(position), dtype)]
    frame = frame.select(value.alias(str(position)) for position, (_, value) in enumerate(columns))
    return Part(name, header_names([column for column, _ in columns]), frame.with_row_index(ROW), locate)


def _flattened(name: str, value: pl.Expr, dtype: object) -> list[tuple[str, pl.Expr]]:
    if dtype == pl.Binary:
        return [(name, value.map_batches(bytes_as_text, pl.String, is_elementwise=True))]
    if isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):  # a label and a score for each class, say
        members = enumerate(dtype.inner.fields)
        return [(f"{name}.{each.name}", value.list.eval(pl.element().struct[at])) for at, each in members] or [
            (name, value)
        ]
    if not isinstance(dtype, pl.Struct):
        return [(name, value)]
    if [each.name for each in dtype.fields] == ["type", "size", "indices", "values"]:  # a Spark ML vector
        return [(name, value.map_batches(dense_vectors, pl.List(pl.Float64), is_elementwise=True))]
    return [
        pair
        for position, each in enumerate(dtype.fields)
        for pair in _flattened(f"{name}.{each.name}", value.struct[position], each.dtype)
    ]


@dataclass(frozen=True)
class Table:
    parts: list[Part]

    @property
    def name(self) -> str:
        first = self.parts[0].name
        return first if len(self.parts) == 1 else f"{first} (and {plural(len(self.parts) - 1, 'more part')})"

    @cached_property
    def header(self) -> list[str]:
        """Every part's columns, so that one found in only some parts is an error and not ignored."""
        header = list(self.parts[0].header)
        known = set(map(column_key, header))
        for part in self.parts[1:]:
            header += [name for name in part.header if column_key(name) not in known]
            known.update(map(column_key, part.header))
        return header

    def has(self, name: str) -> bool:
        return any(part.positions(name) for part in self.parts)

    def has_throughout(self, name: str) -> bool:
        """Whether every part has it once, with one value a row, so that looking at it can raise no error."""
        is_sound = all(len(at := part.positions(name)) == 1 and at[0] not in part.faults for part in self.parts)
        return is_sound and not self.dtype(name).is_nested()

    def spelling(self, name: str) -> str:
        return self.parts[0].header[int(self.parts[0].column(name))]

    def select(self, columns: Mapping[str, str]) -> pl.LazyFrame:
        """The chosen columns under new names, and a column from which `places` can tell each row's file and line."""
        dtypes = {name: self.dtype(name) for name in columns.values()}

        def of(number: int) -> pl.LazyFrame:
            part = self.parts[number]
            return part.frame.select(
                *(_column(part, name, dtypes[name]).alias(alias) for alias, name in columns.items()),
                pl.col(ROW).cast(pl.Int64) + number * _ROWS_PER_PART,
            )

        def together(numbers: range) -> pl.LazyFrame:
            return pl.concat(map(of, numbers))

        numbers = range(len(self.parts))
        if len(numbers) <= _PARTS_AT_ONCE:
            return of(0) if len(numbers) == 1 else together(numbers)

        # polars starts every scan of a query at once, and with hundreds of them it can run out of threads and hang.
        def in_turn(
            wanted: list[str] | None, test: pl.Expr | None, rows: int | None, _: object
        ) -> Iterator[pl.DataFrame]:
            for start in numbers[::_PARTS_AT_ONCE]:
                frame = together(numbers[start : start + _PARTS_AT_ONCE])
                for batch in (frame if rows is None else frame.head(rows)).collect_batches():
                    rows = None if rows is None else rows - batch.height
                    yield (batch if test is None else batch.filter(test)).select(wanted or pl.all())
                if rows == 0:
                    return

        return register_io_source(in_turn, schema=of(0).collect_schema())

    def dtype(self, name: str) -> pl.DataType:
        """Text, where the parts differ."""
        if name not in self._dtypes:
            kinds = {part.schema[part.column(name)] for part in self.parts}
            mixed = pl.List(pl.String) if all(kind.is_nested() for kind in kinds) else pl.String()
            self._dtypes[name] = kinds.pop() if len(kinds) == 1 else mixed
        return self._dtypes[name]

    @cached_property
    def _dtypes(self) -> dict[str, pl.DataType]:
        return {}

    @cached_property
    def _samples(self) -> dict[str, pl.Series]:
        return {}

    @cached_property
    def _start(self) -> "Table":
        """Text is parsed by the chunk whichever column is wanted, so a narrow file's first rows are kept."""
        if not (self.is_narrow and self.parts[0].is_text):
            return self
        kept: list[Part] = []
        rows = 0
        while rows < _SAMPLE_ROWS and len(kept) < len(self.parts):
            start = self.parts[len(kept)].frame.head(_SAMPLE_ROWS - rows).collect(engine="streaming")
            kept.append(replace(self.parts[len(kept)], frame=start.lazy()))
            rows += start.height
        return Table(kept)

    def sample(self, name: str) -> pl.Series:
        if name not in self._samples:
            rows = self._start.select({"value": name}).head(_SAMPLE_ROWS)
            self._samples[name] = rows.collect(engine="streaming")["value"].cast(self.dtype(name)).drop_nulls()
        return self._samples[name]

    @property
    def size(self) -> float:
        return sum(part.size for part in self.parts)

    @property
    def is_narrow(self) -> bool:
        """Whether every column can be sampled at little cost."""
        return len(self.header) <= _MOST_COLUMNS_SAMPLED_AT_ONCE

    @cached_property
    def _distinct(self) -> dict[str, pl.Series]:
        return {}

    def distinct(self, name: str) -> pl.Series:
        """A column's values as text, in a pass of its own."""
        if name not in self._distinct:
            if self.dtype(name).is_nested():
                raise UnconfuseError(f"{self.name}: the column `{name}` holds lists. Give one value a row.")
            values = self.select({"value": name}).select("value").unique().collect(engine="streaming")
            self._distinct[name] = values.to_series().cast(pl.String).sort()
        return self._distinct[name]

    def first_texts(self) -> dict[str, str]:
        """What the first row holds in each column of text."""
        part = self._start.parts[0]
        row = (
            part.frame.select(selectors.string(include_categorical=True) | selectors.enum())
            .head(1)
            .collect(engine="streaming")
        )
        return {part.header[int(column.name)]: column[0] for column in row if len(column) and column[0]}

    def varies(self, name: str) -> bool:
        return self.sample(name).n_unique() > 1 or len(self.distinct(name)) > 1

    def origins(self) -> pl.Series:
        return self.select({}).collect()[ROW]

    def height(self) -> int:
        return int(self.select({}).select(pl.len()).collect().item())

    def keeping(self, name: str, values: Collection[str | None]) -> "Table":
        """The rows that hold one of these, as `distinct` spells them."""
        wanted, dtype = pl.Series(list(values), dtype=pl.String).implode(), self.dtype(name)
        return Table(
            [
                part.keeping(_column(part, name, dtype).cast(pl.String).is_in(wanted, nulls_equal=True))
                for part in self.parts
            ]
        )

    def only(self, origins: pl.Series) -> "Table":
        ends = origins.search_sorted(pl.int_range(len(self.parts) + 1, eager=True) * _ROWS_PER_PART)
        rows = (origins[start:end] % _ROWS_PER_PART for start, end in pairwise(ends))
        return Table(
            [
                part.keeping(pl.col(ROW).cast(pl.Int64).is_in(own.implode()))
                for part, own in zip(self.parts, rows, strict=True)
            ]
        )

    def parsing(self, types: Mapping[str, pl.DataType]) -> "Table":
        """Parsing text straight to numbers is faster, and leaves a null wherever the text needs a closer look."""
        part = self.parts[0]
        if len(self.parts) > 1 or not (part.parse and types):
            return self
        return Table([replace(part, frame=part.parse({part.column(name): kind for name, kind in types.items()}))])

    def in_memory(self) -> "Table":
        return Table([replace(part, frame=part.frame.collect().lazy(), pieces=None, parse=None) for part in self.parts])

    def places(self, origins: Sequence[int]) -> list[str]:
        found: dict[int, str] = {}
        for number in {origin // _ROWS_PER_PART for origin in origins}:
            part, own = self.parts[number], [origin for origin in origins if origin // _ROWS_PER_PART == number]
            lines = part.locate([origin % _ROWS_PER_PART for origin in own])
            found |= {origin: f"{part.name}, {line}" for origin, line in zip(own, lines, strict=True)}
        return [found[origin] for origin in origins]


def part_number(origin: pl.Expr) -> pl.Expr:
    return (origin // _ROWS_PER_PART).cast(pl.Int32)


def _column(part: Part, name: str, dtype: pl.DataType) -> pl.Expr:
    column = part.column(name)
    return pl.col(column) if part.schema[column] == dtype else pl.col(column).cast(dtype)
