"""A confusion matrix that was saved to a file: reading its counts, and knowing one when it is given as predictions."""

import csv
import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from unconfuse.config.models import Columns
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_MATRIX_FILE_BYTES
from unconfuse.model.observations import Floats
from unconfuse.readers.columns.numbers import as_count, as_number
from unconfuse.readers.formats.layout import Hints, is_blank
from unconfuse.readers.formats.opening import is_delimited, open_table
from unconfuse.readers.formats.text import as_utf8, decoded
from unconfuse.readers.sources import Source
from unconfuse.readers.table import ROW, SOLE_COLUMN, Table, column_key, frame_part
from unconfuse.spelling import cleaned, whole_number
from unconfuse.wording.phrases import quoted

Grid = list[list[str]]
COLUMNS = Columns.model_validate({role: role for role in ("actual", "predicted", "count")})

_AXES = {
    "actual": r"y_?true|actuals?|true|truth|ground.?truth|gold|reference|observed|obs|targets?",
    "predicted": r"y_?pred|predicted|predictions?|pred",
}
_AXIS = re.compile("|".join(rf"(?<![a-z])(?P<{axis}>{words})(?![a-z])" for axis, words in _AXES.items()), re.IGNORECASE)
_TOTAL = re.compile(r"(grand|row|col|column)?(totals?|sum)|all")
_OUTCOMES = {
    "tn": "tn|truenegatives?", "fp": "fp|falsepositives?", "fn": "fn|falsenegatives?", "tp": "tp|truepositives?"
}  # fmt: skip


@dataclass(frozen=True)
class _Matrix:
    cells: Grid
    rows: list[str] | None
    columns: list[str] | None
    captions: tuple[str, str] = ("", "")  # what stands by the rows, and above the columns


def read_matrix(sources: list[Source], hints: Hints, classes: list[str] | None) -> Table:
    """A row for each cell. `classes` name the rows of a matrix that has no labels."""
    if len(sources) > 1:
        raise UnconfuseError(f"`matrix` takes one file, not {len(sources):,}.", setting="matrix")
    name, grid = sources[0].name, _grid(sources[0], hints)
    _refuse_outcome_totals(grid, name)
    matrix = _without_totals(_parted(grid, name), name)
    counts = _counts(matrix.cells, name)
    if (matrix.rows is None or matrix.columns is None) and counts.shape[0] != counts.shape[1]:
        raise _not_a_matrix(name)
    matrix, said = _axis_of_rows(matrix)
    given = hints.settings.matrix_rows
    if not (said or given):
        raise UnconfuseError(
            f"{name} is a confusion matrix, but does not say which axis is which. Add `matrix_rows: actual` if each "
            "row is a true class, as scikit-learn writes it, or `matrix_rows: predicted`, as caret does.",
            setting="matrix",
        )
    if said and given and said != given:
        raise UnconfuseError(f"{name} says that its rows are {said}. Remove `matrix_rows`.", setting="matrix_rows")
    numbers = [str(position) for position in range(len(counts))]
    rows, columns = matrix.rows or matrix.columns or numbers, matrix.columns or matrix.rows or numbers
    if (
        classes
        and rows == columns == numbers
        and len(classes) == len(numbers)
        and not (matrix.rows and set(classes) == set(numbers))
    ):
        rows = columns = classes
    at_row, at_column = np.nonzero(counts)
    if not len(at_row):
        raise UnconfuseError(f"{name}: every count is 0.", setting="matrix")
    axis = said or given or ""
    frame = pl.LazyFrame(
        {
            axis: pl.Series(rows).gather(at_row),
            "predicted" if axis == "actual" else "actual": pl.Series(columns).gather(at_column),
            "count": counts[at_row, at_column],
        }
    )
    part = frame_part(name, frame, lambda cells: [f"row {at_row[cell] + 1} of the counts" for cell in cells])
    return Table([replace(part, notes=(f"The counts were read as a matrix, with {axis} classes in rows.",))])


def _grid(source: Source, hints: Hints) -> Grid:
    if source.size > MAX_MATRIX_FILE_BYTES:
        raise UnconfuseError(
            f"{source.name} is over the limit of {MAX_MATRIX_FILE_BYTES // 10**6} MB for a matrix. Write a row for "
            "each pair of classes, and give it as `predictions` with `columns: {count: ...}`."
        )
    if is_delimited(source):
        lines = decoded(as_utf8(source, hints.settings.encoding).read(), source.name).splitlines()
        last = next((line for line in reversed(lines) if line.strip(" \t,;|")), "")
        separator = hints.settings.separator or next((mark for mark in "\t;|," if mark in last), " ")
        if separator == " ":  # as numpy and R print one
            lines = [" ".join(line.replace("[", " ").replace("]", " ").split()) for line in lines]
        grid = list(csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t"))
    else:
        part = open_table(
            [source], replace(hints, settings=hints.settings.model_copy(update={"header": False}), whole_sheet=True)
        ).parts[0]
        rows = part.frame.drop(ROW).collect().rows()
        grid = [
            ["" if cell is None else str(cell) for cell in (row[0] if isinstance(row[0], list) else row)]
            for row in rows
        ]
        if part.header != [SOLE_COLUMN] and not part.header[0].startswith("column "):
            grid.insert(0, part.header)
    return [[cleaned(cell) for cell in row] for row in grid if not is_blank(row)]


def _is_count(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\.?\d[\d.,'’\s]*(e[-+]?\d+)?\s*%?|[-.]?", cell, re.IGNORECASE))


def _parted(grid: Grid, name: str) -> _Matrix:
    """The counts are the block at the bottom right; labels and captions stand above it and to its left."""
    width = max((at + 1 for row in grid[-2:] for at, cell in enumerate(row) if cell), default=0)
    grid = [row[:width] for row in grid]
    for row in [row for row in grid if len(row) == width and any(row[1:])][1:]:
        odd = [cell for cell in row[2:] or row[1:] if not _is_count(cell) and not _TOTAL.fullmatch(column_key(cell))]
        if len(odd) == 1 and sum(bool(cell) and _is_count(cell) for cell in row[1:]) >= max(1, width - 2):
            raise UnconfuseError(
                f"{name}: a cell among the counts is not a number. Correct it.", private=f"It is {quoted(odd[0])}."
            )
    is_counts = [len(row) == width > 1 and any(row[1:]) and all(map(_is_count, row[2:] or row[1:])) for row in grid]
    start = len(grid) - [*reversed(is_counts), False].index(False)
    if len(grid) - start < 2:
        raise _not_a_matrix(name)
    left = max((at + 1 for at in (0, 1) if not all(_is_count(row[at]) for row in grid[start + 1 :])), default=0)
    if not any(sum(map(bool, row)) >= max(2, width - 2) for row in grid[:start]) or (not grid[start][0] and left < 2):
        corner = grid[start][0]  # Classes that are numbers make a header that looks like counts.
        start += left < 2 and (
            not corner or (not left and not _is_count(corner)) or len(grid) - start == width - left + 1
        )
    above, body = grid[:start], grid[start:]
    at = max(range(start), key=lambda at: (sum(map(bool, above[at][1:])), at), default=None)
    header = above[at] if at is not None and sum(map(bool, above[at])) >= max(2, width - 2) else None
    if (
        header
        and len(header) == width
        and not _is_count(header[0] or "blank")
        and (not header[0] or _is_count(header[1]))
    ):
        left = max(left, 1)
    left = left or int(width == len(body) + 1)
    size = width - left
    if size < 2 or (header and len(header) < size):
        raise _not_a_matrix(name)
    captions = ("", "")
    if header and at is not None:
        corner, over = " ".join(header[:-size]), " ".join(above[at - 1]) if at else ""
        by_rows = " ".join([*(row[0] for row in body if left == 2), *(cell for row in above[at + 1 :] for cell in row)])
        over = over if len(_AXIS.findall(over)) == 1 else ""
        captions = (by_rows, corner or over) if by_rows.strip() else (corner, over)
    rows = [row[left - 1] for row in body] if left else None
    return _Matrix([row[left:] for row in body], rows, header[-size:] if header else None, captions)


def _axis_in(text: str) -> str | None:
    return match.lastgroup if (match := _AXIS.search(text)) else None


def _axis_of_rows(matrix: _Matrix) -> tuple[_Matrix, str | None]:
    """From the captions, or from labels such as "Actual cat", which are then trimmed."""
    said = [_axis_in(caption) for caption in matrix.captions]
    labels = [matrix.rows, matrix.columns]
    for side, own in enumerate(labels):
        trimmed = [_AXIS.sub("", label, count=1).strip(" _:.=-") for label in own or ()]
        if own and all(trimmed) and len(axes := set(map(_axis_in, own))) == 1 and (axis := axes.pop()):
            said[side], labels[side] = axis, trimmed
    if said[0] == said[1]:
        said = [None, None]
    opposite = {"actual": "predicted", "predicted": "actual", None: None}[said[1]]
    return replace(matrix, rows=labels[0], columns=labels[1]), said[0] or opposite


def _numbers(cells: Grid) -> Floats:
    flat = pl.Series("cell", [cell if cell.strip("-.") else "0" for row in cells for cell in row])
    parsed = flat.to_frame().select(as_count(pl.first(), flat, False).fill_null(as_number(pl.first(), flat)))
    return parsed.to_series().to_numpy().reshape(len(cells), -1)


def _without_totals(matrix: _Matrix, name: str) -> _Matrix:
    values = _numbers(matrix.cells)
    adds_up = [np.allclose(each[:-1].sum(axis=0), each[-1], atol=0.02) for each in (values, values.T)]
    is_named = [bool(own and _TOTAL.fullmatch(column_key(own[-1]))) for own in (matrix.rows, matrix.columns)]
    if any(is_named) and not any(adds_up) and is_named != [True, True]:
        raise UnconfuseError(f"{name}: the totals are not the sums of the counts. Correct or remove them.")
    # Sums under another name, such as support, have no class of that name across from them.
    is_extra = [
        bool(own and other and len(own) == len(other) + 1 and list(map(_bare, own[:-1])) == list(map(_bare, other)))
        for own, other in ((matrix.rows, matrix.columns), (matrix.columns, matrix.rows))
    ]
    is_named = [named or extra for named, extra in zip(is_named, is_extra, strict=True)]
    has_both = all(adds_up) and min(values.shape) > 2 and (matrix.rows is None or not matrix.rows[-1])
    height, width = (
        -1 if has_both or (named and fits) else None for named, fits in zip(is_named, adds_up, strict=True)
    )
    return replace(
        matrix,
        cells=[row[:width] for row in matrix.cells[:height]],
        rows=matrix.rows and matrix.rows[:height],
        columns=matrix.columns and matrix.columns[:width],
    )


def _counts(cells: Grid, name: str) -> Floats:
    counts, written = _numbers(cells), {cell for row in cells for cell in row}
    if {"", "0"} <= written:
        raise UnconfuseError(f"{name}: a cell among the counts is empty, where others hold 0. Fill it in.")
    if np.isnan(counts).any() or (counts < 0).any():
        raise _not_a_matrix(name)
    is_share = (re.fullmatch(r".*%|0[.,]\d*[1-9]\d*", cell) for row in cells for cell in row)
    if (counts % 1).any() or any(is_share):
        raise UnconfuseError(
            f"{name} holds shares, not counts, and shares do not say how many cases there were. Save the matrix "
            "without normalising it, and give that to `matrix`.",
            setting="matrix",
        )
    return counts


def _not_a_matrix(name: str) -> UnconfuseError:
    return UnconfuseError(
        f"{name} is not a confusion matrix, with a row and a column of counts for each class. Give a row for each "
        "case as `predictions`; for a row for each pair of classes, add `columns: {count: ...}`.",
        setting="matrix",
    )


def _refuse_outcome_totals(grid: Grid, name: str) -> None:
    """TP, FP, FN and TN, each beside its count or above it."""
    keys = {cell: column_key(cell) for row in grid[:20] for cell in row[:20]}
    found = {}
    for outcome, spellings in _OUTCOMES.items():
        pattern = re.compile(f"({spellings})({outcome})?")
        places = [
            (row, at)
            for row, cells in enumerate(grid[:20])
            for at, cell in enumerate(cells[:20])
            if pattern.fullmatch(keys[cell])
        ]
        if len(places) == 1:
            (row, at), *_ = places
            beside, below = grid[row][at + 1 : at + 2], grid[1][at : at + 1] if len(grid) == 2 else []
            found[outcome] = next(filter(None, map(whole_number, beside + below)), outcome.upper())
    if len(found) == len(_OUTCOMES):
        tn, fp, fn, tp = (found[outcome] for outcome in _OUTCOMES)
        raise UnconfuseError(
            f"{name} holds totals of true and false positives and negatives. Write them in the config, as `matrix: "
            f"[[{tn}, {fp}], [{fn}, {tp}]]` with `classes: [negative, positive]`."
        )


def check_is_no_matrix(table: Table) -> None:
    """Its rows would pass for one case of each class, with that class's probabilities."""
    header = table.header
    if len(table.parts) > 1 or len(header) < 2 or not table.has_throughout(header[0]):
        return
    first = table.sample(header[0])
    if not 1 <= len(first) <= max(len(header) + 2, 12):
        return
    rows = table.parts[0].frame.drop(ROW).head(len(first) + 2).collect().rows() if table.is_narrow else []
    grid = [header, *([cleaned(None if cell is None else str(cell)) for cell in row] for row in rows)]
    _refuse_outcome_totals(grid, table.name)
    labels = [_bare(cleaned(label)) for label in first.cast(pl.String)]
    shared = set(labels) & {_bare(name) for name in header[1:]}
    if (
        len(set(labels)) == len(labels)
        and len(shared) >= max(2, len(header) - 2, len(labels) - 2)
        and _holds_numbers(table)
    ):
        raise UnconfuseError(
            f"{table.name} has a row and a column for each class, so it seems to be a confusion matrix and not a row "
            f"for each case. If it holds counts, write `matrix: {table.name}` in a config, in place of `predictions`. "
            "If it holds shares, save the counts. If it does hold cases, name `probabilities` under `columns`."
        )


def _holds_numbers(table: Table) -> bool:
    samples = (table.sample(name) for name in table.header[1:5] if table.has_throughout(name))
    return all(_is_count(cleaned(cell)) for sample in samples for cell in sample.head(5).cast(pl.String))


def _bare(label: str) -> str:
    return whole_number(label) or column_key(re.sub(r"(?i)^(actual|true|pred|predicted)[\s:_]+(?=.)", "", label))
