"""index.html: every run, with relative links only."""

from dataclasses import dataclass

from unconfuse.compute.metrics import METRICS
from unconfuse.history.archive import Archive
from unconfuse.history.summary import RunSummary
from unconfuse.model.results import Presentation
from unconfuse.render.templating import render_template
from unconfuse.version import __version__
from unconfuse.wording.numbers import figure

_WIDTH, _HEIGHT, _MARGIN = 220, 36, 4
_RUNS_IN_A_SPARKLINE = 60


@dataclass(frozen=True)
class Sparkline:
    experiment: str
    metric: str
    latest: str
    extent: str
    runs: int
    line: str
    band: str
    end: tuple[float, float]


def _sparkline(name: str, runs: list[RunSummary]) -> Sparkline | None:
    own = [each.experiments[name] for each in runs if name in each.experiments][-_RUNS_IN_A_SPARKLINE:]
    metric = METRICS[own[-1].headline]
    figures = [each.figures[metric.id] for each in own if metric.id in each.figures]
    if not figures:
        return None
    values, lows, highs = zip(*figures, strict=True)
    lowest, reach = min(lows), (max(highs) - min(lows)) or 1

    def points(series: tuple[float, ...]) -> list[tuple[float, float]]:
        step = (_WIDTH - 2 * _MARGIN) / max(len(series) - 1, 1)
        heights = (_HEIGHT - _MARGIN - (value - lowest) / reach * (_HEIGHT - 2 * _MARGIN) for value in series)
        return [(round(_MARGIN + step * place, 1), round(height, 1)) for place, height in enumerate(heights)]

    line, band = (
        " ".join(f"{x:g},{y:g}" for x, y in each) for each in (points(values), points(lows) + points(highs)[::-1])
    )
    latest = figure(values[-1] if metric.id in own[-1].figures else None, metric.unit)
    extent = f"{figure(min(values), metric.unit)} to {figure(max(values), metric.unit)}"
    return Sparkline(name, metric.name, latest, extent, len(values), line, band, points(values)[-1])


def index_page(archive: Archive, look: Presentation) -> str:
    latest = archive.runs[-1]
    return render_template(
        "index.html",
        look=look,
        title=latest.title,
        created=latest.run.created,
        version=__version__,
        paper=False,
        runs=archive.runs[::-1],
        damaged=archive.damaged,
        sparklines=[line for name in latest.experiments if (line := _sparkline(name, archive.runs))],
        box=(_WIDTH, _HEIGHT),
    )
