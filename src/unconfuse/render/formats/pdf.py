"""The report on paper or, for stakeholders, the brief that stands in for it."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.press import Press
from unconfuse.render.printing import load_weasyprint, print_pdf
from unconfuse.render.report import begin_report

ENDINGS = (".pdf",)
_NAME = "report.pdf"
_MOST_PAGES_IN_A_BRIEF = 2


def documents(press: Press) -> Iterator[Document]:
    if _NAME not in press.printed:
        load_weasyprint()  # before waiting for the page
        if press.results.presentation.audience == "stakeholder":
            press.printed[_NAME] = _brief(press)
        else:
            press.printed[_NAME] = print_pdf(_NAME, begin_report(press, paper=True)(), press.results)
    yield press.printed[_NAME]


def _brief(press: Press) -> Document:
    from unconfuse.render.views.brief import ever_shorter

    for view in ever_shorter(press.results):
        document = print_pdf(_NAME, press.page("brief.html", brief=view, paper=True), press.results)
        if document.pages <= _MOST_PAGES_IN_A_BRIEF:
            break
    return document
