"""Excel workbooks."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.readers.formats.layout import HEAD_ROWS, Hints, known_header, widest_header
from unconfuse.readers.formats.sheet_xml import hidden_in
from unconfuse.readers.sources import Source
from unconfuse.readers.table import Part, frame_part, header_names, numbered
from unconfuse.wording.phrases import names, quoted

if TYPE_CHECKING:
    from fastexcel import ExcelReader, ExcelSheet


def read_workbook(source: Source, hints: Hints) -> Part | None:
    import fastexcel

    try:
        content = source.read()
        return _read(fastexcel.read_excel(content), content, source.name, hints)
    except fastexcel.FastExcelError as error:
        raise UnconfuseError(
            f"Cannot read {source.name} as a workbook: it is damaged, protected by a password, or a zip of other "
            "files. Save it again as .xlsx or CSV."
        ) from error


def _head(book: "ExcelReader", sheet: str) -> list[list[str]]:
    rows = book.load_sheet(sheet, header_row=None, skip_rows=0, n_rows=HEAD_ROWS, dtypes="string").to_polars().rows()
    return [[cell or "" for cell in row] for row in rows]


def _read(book: "ExcelReader", content: bytes, name: str, hints: Hints) -> Part | None:
    chosen = hints.settings.sheet
    if chosen and chosen not in book.sheet_names:
        raise UnconfuseError(
            f"{name} has no sheet {quoted(chosen)}.",
            private=f"It has {names(book.sheet_names, 10)}.{did_you_mean(chosen, book.sheet_names)}",
            setting="sheet",
        )
    heads = {sheet: head for sheet in ([chosen] if chosen else book.sheet_names) if (head := _head(book, sheet))}
    if not heads:
        return None
    known = {sheet: known_header(head, hints) for sheet, head in heads.items()}
    enough = min(2, max(count for count, _ in known.values()))
    candidates = [sheet for sheet, (count, _) in known.items() if count >= enough]
    if len(candidates) > 1:
        raise UnconfuseError(
            f"{name}: several sheets may be meant. Choose one with `sheet`.",
            private=f"They are {names(candidates, 10)}.",
        )
    sheet = candidates[0]
    at = known[sheet][1] if enough else widest_header(heads[sheet])
    header = heads[sheet][at]
    if hints.settings.header is False:
        header, at = [""] * len(header), -1 if hints.whole_sheet else at - 1
    rows, first_column = _typed_rows(book, sheet, at + 1)
    if rows.is_empty():
        return None
    hidden = hidden_in(content, sheet, at + 1)
    rows = _unmerged(rows, hidden.merged, at + 1, first_column) if not hints.whole_sheet else rows
    faults = {
        column - first_column: f"{name}, sheet {quoted(sheet)}, row {row + 1}: a column holds formulas that were never "
        "calculated. Open the workbook in a spreadsheet and save it, or write values."
        for column, row in hidden.uncalculated.items()
    }
    part = frame_part(name, rows.lazy(), numbered(f"sheet {quoted(sheet)}, row", at + 2))
    has_value = [
        pl.nth(at).str.strip_chars().fill_null("") != "" if dtype == pl.String else pl.nth(at).is_not_null()
        for at, dtype in enumerate(rows.dtypes, 1)
    ]
    notes = (f"The sheet {quoted(sheet)} of {name} was read.",) if len(book.sheet_names) > 1 else ()
    frame = part.frame.filter(pl.any_horizontal(has_value))
    return replace(part, header=header_names(header), frame=frame, notes=notes, faults=faults)


def _typed_rows(book: "ExcelReader", sheet: str, skipped: int) -> tuple[pl.DataFrame, int]:
    """The cells, and the number of their first column. They are typed, as text would round scores to nine decimals."""
    import fastexcel

    def load(**options: Any) -> "ExcelSheet":
        loaded: ExcelSheet = book.load_sheet(
            sheet, header_row=None, skip_rows=skipped, schema_sample_rows=None, **options
        )
        return loaded

    try:
        loaded = load()
    except fastexcel.UnsupportedColumnTypeCombinationError:  # such as dates among booleans, in a column of any use
        mixed = {}
        for column in load(dtypes="string").selected_columns:
            try:
                load(use_columns=[column.absolute_index])
            except fastexcel.UnsupportedColumnTypeCombinationError:
                mixed[column.name] = "string"
        loaded = load(dtypes=mixed)
    return loaded.to_polars(), min((column.absolute_index for column in loaded.selected_columns), default=0)


def _unmerged(rows: pl.DataFrame, merged: list[tuple[range, range]], first_row: int, first_column: int) -> pl.DataFrame:
    """Only the first of merged cells holds their value. Cells merged across columns alone may be a heading."""
    origins: dict[int, Any] = {}
    for lines, columns in merged:
        at = columns[0] - first_column
        if len(lines) > 1 and lines[0] >= first_row and 0 <= at < rows.width:
            own = origins[at] = origins[at] if at in origins else np.arange(rows.height)
            own[lines.start - first_row : lines.stop - first_row] = lines[0] - first_row
    return rows.with_columns(rows.to_series(at).gather(own) for at, own in origins.items())
