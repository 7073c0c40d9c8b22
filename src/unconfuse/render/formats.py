"""Every output format, by name."""

from collections.abc import Callable, Iterable

from unconfuse.render.document import Document
from unconfuse.render.junit import junit_report
from unconfuse.render.markdown import markdown_summary
from unconfuse.render.report import html_report, pdf_report
from unconfuse.render.tables import csv_tables
from unconfuse.results import Results

FORMATS: dict[str, Callable[[Results], Iterable[Document]]] = {
    "html": html_report,
    "pdf": pdf_report,
    "markdown": markdown_summary,
    "junit": junit_report,
    "csv": csv_tables,
}
BY_FILE_ENDING = {".html": "html", ".htm": "html", ".pdf": "pdf", ".md": "markdown", ".xml": "junit"}
