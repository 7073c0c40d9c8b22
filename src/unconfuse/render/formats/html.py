"""The full report, for the screen."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.press import Press
from unconfuse.render.report import begin_report

ENDINGS = (".html", ".htm")


def documents(press: Press) -> Iterator[Document]:
    yield Document("report.html", begin_report(press, paper=False)().encode())
