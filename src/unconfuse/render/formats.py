"""Every output format, by name. Each is loaded only when it is asked for."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pkgutil import resolve_name

from unconfuse.render.document import Document
from unconfuse.render.press import Press
from unconfuse.render.report import begin_report

_FORMATS = {
    "pdf": "report:pdf_report",  # first, since a helper makes the others' pages while it prints
    "html": "report:html_report",
    "markdown": "markdown:markdown_summary",
    "junit": "junit:junit_report",
    "csv": "tables:csv_tables",
    "email": "mail:email_message",
    "card": "card:cards",
    "mistakes": "tables:mistake_lists",
}
BY_FILE_ENDING = {".html": "html", ".htm": "html", ".pdf": "pdf", ".md": "markdown", ".xml": "junit", ".eml": "email"}


def producer(name: str) -> Callable[[Press], Iterable[Document]]:
    found: Callable[[Press], Iterable[Document]] = resolve_name(f"unconfuse.render.{_FORMATS[name]}")
    return found


def in_working_order(press: Press, wanted: Collection[str]) -> Iterator[str]:
    if {"pdf", "email"} & set(wanted) and press.results.presentation.audience != "stakeholder":
        begin_report(press, paper=True)
    if "html" in wanted:
        begin_report(press, paper=False)
    has_lists = any(each.method.settings.get("mistakes") for each in press.results.experiments)
    return (name for name in _FORMATS if name in wanted or (name == "mistakes" and has_lists))
