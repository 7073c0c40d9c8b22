"""Excel workbooks."""

from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.readers.formats.layout import HEAD_ROWS, Hints, known_header, widest_header
from unconfuse.readers.sources import Source
from unconfuse.readers.table import ROW, Part, frame_part, header_names, numbered
from unconfuse.wording.phrases import names, quoted

if TYPE_CHECKING:
    from fastexcel import ExcelReader


def read_workbook(source: Source, hints: Hints) -> Part | None:
    import fastexcel

    try:
        return _read(fastexcel.read_excel(source.read()), source.name, hints)
    except fastexcel.FastExcelError as error:
        raise UnconfuseError(
            f"Cannot read {source.name} as a workbook: it is damaged, protected by a password, or a zip of other "
            "files. Save it again as .xlsx or CSV."
        ) from error


def _head(book: "ExcelReader", sheet: str) -> list[list[str]]:
    rows = book.load_sheet(sheet, header_row=None, skip_rows=0, n_rows=HEAD_ROWS, dtypes="string").to_polars().rows()
    return [[cell or "" for cell in row] for row in rows]


def _read(book: "ExcelReader", name: str, hints: Hints) -> Part | None:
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
        header, at = [""] * len(header), at - 1
    # Typed cells, because text would round scores to nine decimals.
    rows = book.load_sheet(sheet, header_row=None, skip_rows=at + 1, schema_sample_rows=None).to_polars()
    if rows.is_empty():
        return None
    part = frame_part(name, rows.lazy(), numbered(f"sheet {quoted(sheet)}, row", at + 2))
    filled = pl.any_horizontal(pl.exclude(ROW).cast(pl.String).str.strip_chars().fill_null("") != "")
    notes = (f"The sheet {quoted(sheet)} of {name} was read.",) if len(book.sheet_names) > 1 else ()
    return replace(part, header=header_names(header), frame=part.frame.filter(filled), notes=notes)
