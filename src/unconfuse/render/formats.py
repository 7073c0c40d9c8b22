"""Every output format, by name."""

from collections.abc import Callable, Iterable

from unconfuse.render.card import cards
from unconfuse.render.document import Document
from unconfuse.render.junit import junit_report
from unconfuse.render.mail import email_message
from unconfuse.render.markdown import markdown_summary
from unconfuse.render.press import Press
from unconfuse.render.report import html_report, pdf_report
from unconfuse.render.tables import csv_tables

FORMATS: dict[str, Callable[[Press], Iterable[Document]]] = {
    "html": html_report,
    "pdf": pdf_report,
    "markdown": markdown_summary,
    "junit": junit_report,
    "csv": csv_tables,
    "email": email_message,
    "card": cards,
}
BY_FILE_ENDING = {".html": "html", ".htm": "html", ".pdf": "pdf", ".md": "markdown", ".xml": "junit", ".eml": "email"}
