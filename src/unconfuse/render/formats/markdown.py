"""A short summary for a pull request or a CI job."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.press import Press
from unconfuse.render.views.report import ReportView

ENDINGS = (".md",)


def documents(press: Press) -> Iterator[Document]:
    yield Document("summary.md", press.page("summary.md", report=ReportView(press.results, paper=True)).encode())
