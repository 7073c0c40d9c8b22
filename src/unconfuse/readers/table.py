"""A table of predictions in one or more parts, whatever format they came in."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl
from polars.io.plugins import register_io_source

from unconfuse.errors import UnconfuseError, did_you_mean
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
Piece = Callable[[Collection[str]], pl.LazyFrame]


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
        return str(positions[0])

    def with_constant(self, name: str, value: str | None) -> "Part":
        frame = self.frame.with_columns(pl.lit(value, pl.String).alias(str(len(self.header))))
        return replace(self, header=[*self.header, name], frame=frame, pieces=None)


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
    if not isinstance(dtype, pl.Struct):
        return [(name, value)]
    if [field.name for field in dtype.fields] == ["type", "size", "indices", "values"]:  # a Spark ML vector
        return [(name, pl.when(value.struct["indices"].is_null()).then(value.struct["values"]))]
    return [
        pair
        for position, field in enumerate(dtype.fields)
        for pair in _flattened(f"{name}.{field.name}", value.struct[position], field.dtype)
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
        first, *others = self.parts
        if not first.pieces or len(first.header) > _MOST_COLUMNS_SAMPLED_AT_ONCE:
            return self
        return Table([replace(first, frame=first.frame.head(_SAMPLE_ROWS).collect().lazy()), *others])

    def sample(self, name: str) -> pl.Series:
        if name not in self._samples:
            rows = self._start.select({"value": name}).head(_SAMPLE_ROWS)
            self._samples[name] = rows.collect()["value"].drop_nulls()
        return self._samples[name]

    def places(self, origins: Sequence[int]) -> list[str]:
        found: dict[int, str] = {}
        for number in {origin // _ROWS_PER_PART for origin in origins}:
            part, own = self.parts[number], [origin for origin in origins if origin // _ROWS_PER_PART == number]
            lines = part.locate([origin % _ROWS_PER_PART for origin in own])
            found |= {origin: f"{part.name}, {line}" for origin, line in zip(own, lines, strict=True)}
        return [found[origin] for origin in origins]


def _column(part: Part, name: str, dtype: pl.DataType) -> pl.Expr:
    column = part.column(name)
    return pl.col(column) if part.schema[column] == dtype else pl.col(column).cast(dtype)
