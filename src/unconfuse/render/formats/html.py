"""The full report, for the screen."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer
from unconfuse.render.report_page import begin_report

ENDINGS = (".html", ".htm")


def documents(renderer: Renderer) -> Iterator[Document]:
    yield Document("report.html", begin_report(renderer, paper=False)().encode())
