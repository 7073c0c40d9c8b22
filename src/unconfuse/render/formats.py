"""Every output format, by name."""

from collections.abc import Callable, Iterable

from unconfuse.render.document import Document
from unconfuse.render.report import html_report, pdf_report
from unconfuse.results import Results

FORMATS: dict[str, Callable[[Results], Iterable[Document]]] = {
    "html": html_report,
    "pdf": pdf_report,
}
BY_FILE_ENDING = {".html": "html", ".htm": "html", ".pdf": "pdf"}
