"""A short summary for a pull request or a CI job."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.templating import render_template
from unconfuse.render.views.report import ReportView
from unconfuse.results import Results


def markdown_summary(results: Results) -> Iterator[Document]:
    yield Document("summary.md", render_template("summary.md", report=ReportView(results, paper=True)).encode())
