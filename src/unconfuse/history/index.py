"""index.html: every run, with relative links only."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from unconfuse.history.archive import Archive, FailedBuild
from unconfuse.history.summary import RunSummary
from unconfuse.model.results import Results
from unconfuse.render.templating import render_template
from unconfuse.version import __version__
from unconfuse.wording.numbers import figure

_WIDTH, _HEIGHT, _MARGIN = 220, 36, 4
_RUNS_IN_A_SPARKLINE = 60


@dataclass(frozen=True)
class Sparkline:
    metric: str
    first: str
    last: str
    worst: str | None  # if that was neither the first nor the last
    until: datetime
    runs: int
    line: str
    band: str
    end: tuple[float, float]


@dataclass(frozen=True)
class Trend:
    experiment: str
    was_evaluated: bool  # in the latest build
    sparkline: Sparkline | None


def _sparkline(name: str, runs: list[RunSummary], stored: Callable[[str], Results | None]) -> Sparkline | None:
    having = [each for each in runs if name in each.experiments][-_RUNS_IN_A_SPARKLINE:]
    metric = having[-1].experiments[name].headline if having else ""
    meanings = having[-1].experiments[name].meanings if having else None
    having = [each for each in having if metric in each.experiments[name].in_terms_of(meanings).figures]
    latest_first = filter(None, (stored(each.run.id) for each in reversed(having)))
    definition = next((each.definitions[metric] for each in latest_first if metric in each.definitions), None)
    if definition is None:
        return None
    values, lows, highs = zip(*(each.experiments[name].figures[metric] for each in having), strict=True)
    lowest, reach = min(lows), (max(highs) - min(lows)) or 1

    def points(series: tuple[float, ...]) -> list[tuple[float, float]]:
        step = (_WIDTH - 2 * _MARGIN) / max(len(series) - 1, 1)
        heights = (_HEIGHT - _MARGIN - (value - lowest) / reach * (_HEIGHT - 2 * _MARGIN) for value in series)
        return [(round(_MARGIN + step * place, 1), round(height, 1)) for place, height in enumerate(heights)]

    line, band = (
        " ".join(f"{x:g},{y:g}" for x, y in each) for each in (points(values), points(lows) + points(highs)[::-1])
    )
    ends = values[0], values[-1], min(values) if definition.higher_is_better else max(values)
    first, last, worst = (figure(value, definition.unit) for value in ends)
    dip, until = None if worst in (first, last) else worst, having[-1].run.created
    return Sparkline(definition.name, first, last, dip, until, len(values), line, band, points(values)[-1])


def index_page(archive: Archive, tonight: Results) -> str:
    @cache
    def stored(run_id: str) -> Results | None:
        return tonight if tonight.history and tonight.history.run.id == run_id else archive.results(run_id)

    builds = archive.builds()
    latest, names = builds[-1], []
    if archive.runs:
        results = stored(archive.runs[-1].run.id)
        names = [*archive.runs[-1].experiments, *(each.name for each in (results.failures if results else ()))]
    evaluated = () if isinstance(latest, FailedBuild) else latest.experiments
    return render_template(
        "index.html",
        look=tonight.presentation,
        title=(archive.runs or builds)[-1].title,
        created=latest.run.created,
        version=__version__,
        paper=False,
        runs=builds[::-1],
        damaged=archive.damaged,
        trends=[Trend(name, name in evaluated, _sparkline(name, archive.runs, stored)) for name in names],
        box=(_WIDTH, _HEIGHT),
    )
