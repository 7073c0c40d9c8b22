"""The report on paper or, for stakeholders, the brief that stands in for it."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.printing import load_weasyprint, printer
from unconfuse.render.renderer import Renderer
from unconfuse.render.report_page import begin_report

ENDINGS = (".pdf",)
_NAME = "report.pdf"
_MOST_PAGES_IN_A_BRIEF = 2


def documents(renderer: Renderer) -> Iterator[Document]:
    if _NAME not in renderer.printed:
        load_weasyprint()  # before waiting for the page
        is_brief = renderer.results.presentation.audience == "stakeholder"
        renderer.printed[_NAME] = _brief(renderer) if is_brief else _report(renderer)
    yield renderer.printed[_NAME]


def _report(renderer: Renderer) -> Document:
    page = begin_report(renderer, paper=True)()
    with printer() as printing:
        return printing.pdf(_NAME, page, renderer.results)


def _brief(renderer: Renderer) -> Document:
    from unconfuse.render.views.brief import ever_shorter

    with printer() as printing:
        for view in ever_shorter(renderer.results):
            document = printing.pdf(_NAME, renderer.page("brief.html", brief=view, paper=True), renderer.results)
            if document.pages <= _MOST_PAGES_IN_A_BRIEF:
                break
    return document
