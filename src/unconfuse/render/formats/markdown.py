"""A short summary for a pull request or a CI job."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer
from unconfuse.render.views.report import ReportView

ENDINGS = (".md",)


def documents(renderer: Renderer) -> Iterator[Document]:
    yield Document("summary.md", renderer.page("summary.md", report=ReportView(renderer.results, paper=True)).encode())
