"""The full report for the screen and for paper, and the brief that can stand in for it on paper."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.pdf import print_pdf
from unconfuse.render.press import Press
from unconfuse.render.views.brief import ever_shorter
from unconfuse.render.views.report import ReportView

_PDF = "report.pdf"
_MOST_PAGES_IN_A_BRIEF = 2


def report_html(press: Press, *, paper: bool = False) -> str:
    return press.page("report.html", report=ReportView(press.results, paper), paper=paper)


def html_report(press: Press) -> Iterator[Document]:
    yield Document("report.html", report_html(press).encode())


def pdf_report(press: Press) -> Iterator[Document]:
    if _PDF not in press.printed:
        is_brief = press.results.presentation.audience == "stakeholder"
        press.printed[_PDF] = (
            _brief(press) if is_brief else print_pdf(_PDF, report_html(press, paper=True), press.results)
        )
    yield press.printed[_PDF]


def _brief(press: Press) -> Document:
    for view in ever_shorter(press.results):
        document = print_pdf(_PDF, press.page("brief.html", brief=view, paper=True), press.results)
        if document.pages <= _MOST_PAGES_IN_A_BRIEF:
            break
    return document
