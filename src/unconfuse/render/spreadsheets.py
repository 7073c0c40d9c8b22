"""CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from unconfuse.model.results import Results
from unconfuse.render.document import Document, file_names


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts with = + - or @ as a formula. An apostrophe keeps it text."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")):
        return cell if cell[1:].isascii() and cell[1:].isdigit() and cell[0] == "-" else f"'{cell}"
    return cell


def csv_document(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Document:
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons cannot start a new cell inside a label.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in (header, *rows))
    return Document(f"tables/{name}.csv", text.getvalue().encode("utf-8-sig"))  # Excel needs the BOM.


def mistake_lists(results: Results) -> Iterator[Document]:
    """Written whenever `mistakes` is set, whatever the formats."""
    for name, experiment in zip(file_names(results), results.experiments, strict=True):
        if experiment.method.settings.get("mistakes"):
            rows = [
                (each.row, each.actual, each.predicted, each.certainty, *each.shown) for each in experiment.mistakes
            ]
            shown = experiment.listing.columns if experiment.listing else []
            yield csv_document(f"{name}-mistakes", ("row", "actual", "predicted", "score", *shown), rows)
