"""CSV, TSV and text with one label a line."""

import csv
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_COLUMNS
from unconfuse.model.observations import Ints
from unconfuse.readers.formats.layout import (
    HEAD_ROWS,
    Hints,
    is_blank,
    known_header,
    lone_column_has_header,
    widest_header,
)
from unconfuse.readers.formats.shape import Checked, Shape, StrayQuoteError
from unconfuse.readers.formats.text import as_utf8, check_blank_lines, decoded, line_blocks, rest_of_line
from unconfuse.readers.sources import Source
from unconfuse.readers.table import ROW, SOLE_COLUMN, Part, header_names, numbered

_SEPARATORS = ",\t;|"
_HEAD_BYTES = 1 << 22
_LONGEST_SPACED_LINE = 100_000


@dataclass(frozen=True)
class _Head:
    """The first records of a file, as one separator splits them."""

    separator: str
    rows: list[list[str]]
    last_lines: list[int]

    @classmethod
    def split(cls, lines: list[str], separator: str) -> "_Head":
        head = cls(separator, [], [])
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")
        with suppress(csv.Error):  # Only the header is wanted here; the shape check reports a broken row.
            for row in reader:
                head.rows.append(row)
                head.last_lines.append(reader.line_num)
        return head

    @property
    def split_rows(self) -> int:
        return sum(len(row) > 1 for row in self.rows)


def read_delimited(source: Source, hints: Hints) -> Part | None:
    source = as_utf8(source, hints.settings.encoding)
    lines, whole_file = _first_lines(source)
    if whole_file and is_blank(lines):
        return None
    head = _choose_separator([line + "\n" for line in lines], source, hints)
    if head is None:
        _check_for_spaced_fields(lines, source.name, hints)
        return _read_lines(source, lines, hints)
    if head.separator == " " and any(re.search("  |^ | \r?$", line) and line.strip() for line in lines):
        aligned = re.sub(rb"(?m)^ +| +(?= |\r?$)", b"", source.read())
        return read_delimited(replace(source, content=aligned), hints)
    known, at = known_header(head.rows, hints)
    at = at if known else widest_header(head.rows)
    if hints.settings.header is False:
        header, first_line = [""] * len(head.rows[at]), head.last_lines[at - 1] if at else 0
    else:
        header, first_line = _fitted(head.rows[at], head.rows[at + 1 :]), head.last_lines[at]
    checked = _checked(Shape(source, head.separator, len(header), first_line))
    shape, blanks = checked.shape, checked.blanks
    skipped = sum(not is_blank(row) for row in head.rows[:at])
    notes = (f"Text above the header on line {first_line} of {source.name} was skipped.",) if skipped else ()
    part = Part(
        source.name,
        header_names(header),
        _scan(shape, blanks),
        shape.locate,
        head.separator == ",",
        notes=notes,
        is_text=True,
        parse=partial(_scan, shape, blanks),
        pieces=lambda: (
            partial(_scan, piece, piece.check().blanks if len(blanks) else blanks) for piece in shape.pieces()
        ),
    )
    return _with_sentences(part, blanks) if head.separator in " \t" else part


def _with_sentences(part: Part, blanks: Ints) -> Part:
    """In a CoNLL file a row is a token, and a blank line ends a sentence."""
    has_tokens = any(map(part.positions, ("token", "tokens", "word", "form", "column 1")))
    if not has_tokens or np.count_nonzero(np.diff(blanks) > 1) < 2 or part.positions("sentence_id"):
        return part
    ends = pl.Series(blanks)
    sentence = pl.col(ROW).map_batches(
        lambda rows: ends.search_sorted(rows.cast(pl.Int64)), pl.get_index_type(), is_elementwise=True
    )
    return part.with_column("sentence_id", sentence)


def _first_lines(source: Source) -> tuple[list[str], bool]:
    """Enough to find the header in, and whether that is the whole file."""
    start, count = bytearray(), 0
    with source.open() as file:
        while count < HEAD_ROWS and (count < 3 or len(start) < _HEAD_BYTES):
            start += rest_of_line(file, source.name)
            count += 1
        whole_file = not file.read(1)
    lines = decoded(bytes(start), source.name).split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) >= MAX_COLUMNS and max(map(re.sub(r'"[^"]*"', "", line).count, _SEPARATORS)) >= MAX_COLUMNS:
            raise UnconfuseError(
                f"{source.name}, line {number}: more than {MAX_COLUMNS:,} columns, the limit. Write each row on a "
                "line of its own, and leave out columns that are not needed."
            )
    return lines, whole_file


def _choose_separator(lines: list[str], source: Source, hints: Hints) -> _Head | None:
    """The separator that splits a line into known column names, or None for one label a line."""
    if hints.settings.separator:
        head = _Head.split(lines, hints.settings.separator)
        return head if head.split_rows else None
    heads = [_Head.split(lines, separator) for separator in _SEPARATORS]
    known = [known_header(head.rows, hints) for head in heads]
    named = [(count, head) for head, (count, at) in zip(heads, known, strict=True) if count and len(head.rows[at]) > 1]
    if named:
        return max(named, key=lambda pair: (pair[0], pair[1].split_rows))[1]
    if any(count for count, _ in known):
        return None
    spaced = _Head.split([line[:_LONGEST_SPACED_LINE] for line in lines], " ")
    count, at = known_header(spaced.rows, hints)
    if count > 1 and any(len(row) == len(spaced.rows[at]) for row in spaced.rows[at + 1 :]):
        return spaced
    # In a .txt file a comma may be part of a label.
    best = heads[1] if source.suffix == ".txt" else max(heads, key=lambda head: head.split_rows)
    return best if best.split_rows > sum(not is_blank(row) for row in best.rows) / 2 else None


def _check_for_spaced_fields(lines: list[str], name: str, hints: Hints) -> None:
    """Lines that nearly all differ, but end in one of a few words, are rows and not labels."""
    rows = [words for line in lines if (words := line.split())]
    if (
        hints.settings.separator
        or len(rows) < 4
        or len(widths := set(map(len, rows))) > 1
        or (width := widths.pop()) < 2
    ):
        return
    kinds, endings = len(set(map(tuple, rows))), len({row[-1] for row in rows})
    are_pairs = {row[-2] for row in rows} & {row[-1] for row in rows}
    if (
        kinds > endings
        and (kinds >= 2 * endings > 2 or are_pairs)
        and (width > 2 or are_pairs or kinds > len(rows) / 2)
    ):
        columns = f"{{actual: column {width - 1}, predicted: column {width}}}"
        raise UnconfuseError(
            f"{name}: each line seems to hold {width} fields, parted by spaces, with no header. If so, set `separator: "
            f"space` and `header: false`, and name the columns by number, as in `columns: {columns}`. If each line is "
            "one label, set `separator: tab`."
        )


def _fitted(header: list[str], rows: list[list[str]]) -> list[str]:
    """Allow for R's unnamed row numbers, and for a separator that ends only the header or only the rows."""
    rows = [row for row in rows if not is_blank(row)]
    widths = {len(row) for row in rows}
    if widths == {len(header) + 1}:
        if all(not row[-1].strip() for row in rows):
            return [*header, ""]
        if [row[0] for row in rows] == [str(number + 1) for number in range(len(rows))]:
            return ["", *header]
    return header[:-1] if widths == {len(header) - 1} and not header[-1].strip() else header


def _checked(shape: Shape) -> Checked:
    """Writers that never quote leave marks such as 5" in the text. If every line then fits, that is what happened."""
    try:
        quoted = shape.check()
    except StrayQuoteError:
        return _spark_quoted(shape) or _as_unquoted(shape) or _requoted(shape)
    except UnconfuseError:
        if found := _spark_quoted(shape) or _as_unquoted(shape):
            return found
        raise
    # Two such marks would swallow the rows between them. With commas, one real line break may fit by chance.
    return (quoted.quoted_breaks > (shape.separator in ",;") and _as_unquoted(shape)) or quoted


def _as_unquoted(shape: Shape) -> Checked | None:
    with suppress(UnconfuseError):
        return replace(shape, quoted=False).check()
    return None


def _spark_quoted(shape: Shape) -> Checked | None:
    """Spark writes a quote inside a value as \\", where others double it."""
    with suppress(UnconfuseError, StrayQuoteError), shape.source.open() as file:
        if any(b'\\"' in block for block in line_blocks(file, shape.source.name)):
            content = re.sub(rb'\\([\\"])', lambda pair: pair[1] * (1 + (pair[1] == b'"')), shape.source.read())
            checked = replace(shape, source=replace(shape.source, content=content)).check()
            return None if checked.quoted_breaks and _as_unquoted(shape) else checked
    return None


def _requoted(shape: Shape) -> Checked:
    source = shape.source
    lines = io.StringIO(decoded(source.read(), source.name), newline="\n")
    repaired = io.StringIO()
    repaired.writelines(islice(lines, shape.first_line))
    reader = csv.reader(lines, delimiter=shape.separator, skipinitialspace=True, strict=True)
    writer, line = csv.writer(repaired, delimiter=shape.separator, lineterminator="\n"), 0
    try:
        for row in reader:
            writer.writerow(row)
            line = reader.line_num
    except csv.Error as error:
        raise UnconfuseError(
            f"{source.name}, line {shape.first_line + line + 1}: a double quote opens a value and does not end it. "
            'Close it, and write a quote inside a value as "".'
        ) from error
    return replace(shape, source=replace(source, content=repaired.getvalue().encode())).check()


def _scan(shape: Shape, blanks: Ints, numbers: Mapping[str, pl.DataType] = {}) -> pl.LazyFrame:
    frame = pl.scan_csv(
        shape.source.scannable,
        glob=False,
        has_header=False,
        skip_lines=shape.first_line,
        separator=shape.separator,
        quote_char='"' if shape.quoted else None,
        schema={str(position): pl.String for position in range(shape.width)} | dict(numbers),
        ignore_errors=bool(numbers),
        # Only blank rows are still ragged here.
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )
    if not shape.quoted:
        frame = frame.with_columns(_unquoted(pl.col(pl.String)))
    frame = frame.with_row_index(ROW)
    return (
        frame.filter(~pl.col(ROW).is_in(pl.Series(blanks, dtype=pl.get_index_type()).implode()))
        if len(blanks)
        else frame
    )


def _unquoted(text: pl.Expr) -> pl.Expr:
    return text.str.replace(r'^\s*"(.*)"\s*$', "$1")


def _blank_lines_in(block: bytes) -> int:
    ends = np.frombuffer(b"\n" + block.translate(None, b" \t\r"), np.uint8) == ord("\n")
    return int(np.count_nonzero(ends[1:] & ends[:-1]))


def _read_lines(source: Source, head: list[str], hints: Hints) -> Part:
    """One value a line. A blank line between values is a missing one: skipping it would shift every later row."""
    blocks, blanks = [], 0
    with source.open() as file:
        for block in line_blocks(file, source.name):
            blocks.append(block)
            blanks += _blank_lines_in(block)
            check_blank_lines(blanks, source.name)
    has_header = lone_column_has_header(head, source.name, hints, header_is_usual=source.suffix in (".csv", ".tsv"))
    lines = pl.read_lines(decoded(b"".join(blocks), source.name).rstrip().encode(), name="0").lazy().with_row_index(ROW)
    first = next((number for number, line in enumerate(head) if line.strip()), 0)
    name = head[first].strip().strip('"') if has_header and head[first].strip() != "0" else SOLE_COLUMN
    frame = lines.slice(first + has_header).with_columns(_unquoted(pl.col("0")))
    return Part(source.name, [name], frame, numbered("line"))
