"""The page of the full report, which a second process can make ahead for the screen or for paper."""

from collections.abc import Callable

from unconfuse.render.renderer import Renderer


def report_html(renderer: Renderer, paper: bool = False) -> str:
    from unconfuse.render.views.report import ReportView

    return renderer.page("report.html", report=ReportView(renderer.results, paper), paper=paper)


def begin_report(renderer: Renderer, paper: bool) -> Callable[[], str]:
    if paper not in renderer.pages:
        renderer.pages[paper] = renderer.begin(report_html, paper)
    return renderer.pages[paper]
