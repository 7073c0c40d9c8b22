"""The page of the full report, which a helper process can make ahead for the screen or for paper."""

from collections.abc import Callable
from importlib import import_module
from threading import Thread

from unconfuse.render.renderer import Renderer


def report_html(renderer: Renderer, paper: bool = False) -> str:
    from unconfuse.render.views.report import ReportView

    return renderer.page("report.html", report=ReportView(renderer.results, paper), paper=paper)


def begin_report(renderer: Renderer, paper: bool) -> Callable[[], str]:
    if paper not in renderer.pages:
        renderer.pages[paper] = renderer.begin(report_html, paper)
    return renderer.pages[paper]


def warm_up(with_charts: bool) -> None:
    """What a helper can do before there are results."""
    import_module("unconfuse.render.views.report")
    import_module("unconfuse.render.templating").compile_ahead()
    if with_charts:
        expect_charts()


def expect_charts() -> None:
    """Load matplotlib in a thread, so that a report that turns out to have no chart does not wait for it."""
    Thread(target=import_module("unconfuse.render.charts.drawing").load_matplotlib, daemon=True).start()
