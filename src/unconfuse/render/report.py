"""The full report for the screen and for paper, and the brief that can stand in for it on paper."""

from collections.abc import Callable, Iterator
from importlib import import_module
from threading import Thread

from unconfuse.render.document import Document
from unconfuse.render.pdf import load_weasyprint, print_pdf
from unconfuse.render.press import Press

_PDF = "report.pdf"
_MOST_PAGES_IN_A_BRIEF = 2


def report_html(press: Press, paper: bool = False) -> str:
    from unconfuse.render.views.report import ReportView

    return press.page("report.html", report=ReportView(press.results, paper), paper=paper)


def begin_report(press: Press, paper: bool) -> Callable[[], str]:
    if paper not in press.pages:
        press.pages[paper] = press.begin(report_html, paper)
    return press.pages[paper]


def warm_up(with_charts: bool) -> None:
    """What a helper can do before there are results."""
    import_module("unconfuse.render.views.report")
    import_module("unconfuse.render.templating").compile_ahead()
    if with_charts:
        expect_charts()


def expect_charts() -> None:
    """Load matplotlib in a thread, so that a report that turns out to have no chart does not wait for it."""
    Thread(target=import_module("unconfuse.render.drawing").load_matplotlib, daemon=True).start()


def html_report(press: Press) -> Iterator[Document]:
    yield Document("report.html", begin_report(press, paper=False)().encode())


def pdf_report(press: Press) -> Iterator[Document]:
    if _PDF not in press.printed:
        load_weasyprint()  # before waiting for the page
        is_brief = press.results.presentation.audience == "stakeholder"
        press.printed[_PDF] = (
            _brief(press) if is_brief else print_pdf(_PDF, begin_report(press, paper=True)(), press.results)
        )
    yield press.printed[_PDF]


def _brief(press: Press) -> Document:
    from unconfuse.render.views.brief import ever_shorter

    for view in ever_shorter(press.results):
        document = print_pdf(_PDF, press.page("brief.html", brief=view, paper=True), press.results)
        if document.pages <= _MOST_PAGES_IN_A_BRIEF:
            break
    return document
