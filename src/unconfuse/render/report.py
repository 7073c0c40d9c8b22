"""The full report, for the screen and for paper."""

from collections.abc import Iterator

from unconfuse.render.document import Document
from unconfuse.render.pdf import print_pdf
from unconfuse.render.templating import render_template
from unconfuse.render.views.report import ReportView
from unconfuse.results import Results


def report_html(results: Results, *, paper: bool = False) -> str:
    return render_template(
        "report.html",
        report=ReportView(results, paper),
        paper=paper,
        title=results.title,
        created=results.created,
        version=results.tool_version,
    )


def html_report(results: Results) -> Iterator[Document]:
    yield Document("report.html", report_html(results).encode())


def pdf_report(results: Results) -> Iterator[Document]:
    yield print_pdf("report.pdf", report_html(results, paper=True), results)
