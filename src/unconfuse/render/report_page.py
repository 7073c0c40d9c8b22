"""The page of the full report, which a second process can make ahead for the screen or for paper."""

from collections.abc import Callable

from unconfuse.render.renderer import Renderer


def report_html(renderer: Renderer, paper: bool = False) -> str:
    from unconfuse.render.templating import script
    from unconfuse.render.views.report import ReportView

    view = ReportView(renderer.results, paper)
    return renderer.page("report.html", report=view, paper=paper, script=script(*["explorer.js"] * view.lists_rows))


def begin_report(renderer: Renderer, paper: bool) -> Callable[[], str]:
    if paper not in renderer.pages:
        renderer.pages[paper] = renderer.begin(report_html, paper)
    return renderer.pages[paper]
