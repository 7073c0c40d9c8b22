"""A column's slices as a dot-and-interval chart, worst first."""

from dataclasses import dataclass, replace

from unconfuse.model.results import ERROR_RATES, Definition, ExperimentResult
from unconfuse.render.views.tables.figures import Gauge, gauges, span
from unconfuse.wording.numbers import figure
from unconfuse.wording.phrases import quoted, shortened

_MOST_ON_PAPER, _MOST_ON_SCREEN = 12, 60


@dataclass(frozen=True)
class SliceFigure:
    value: str
    span: str
    worse: bool


@dataclass(frozen=True)
class SliceRow:
    name: str
    n: int
    figures: list[SliceFigure]
    gauge: Gauge | None
    worse: bool
    too_small: bool


@dataclass(frozen=True)
class SliceTable:
    column: str
    headings: list[str]
    scale: str
    rows: list[SliceRow]
    left_out: int


def slice_table(
    experiment: ExperimentResult, column: str, definitions: dict[str, Definition], paper: bool
) -> SliceTable:
    slices, headline = experiment.slices[column], experiment.headline.metric
    # A slice with a real gap is never among those left out.
    kept = set(
        sorted(slices, key=lambda name: not slices[name].worse_in)[: _MOST_ON_PAPER if paper else _MOST_ON_SCREEN]
    )
    shown = {name: each for name, each in slices.items() if name in kept}
    metrics = experiment.shown["slices"]
    headings = {name: definitions[name].name for name in metrics}
    if experiment.positive is None:
        missed = zip(ERROR_RATES, experiment.classes[1::-1], strict=True)
        headings |= {rate: f"{quoted(shortened(name, 20))} missed" for rate, name in missed if rate in headings}
    estimates = [each.metrics[headline] for each in shown.values()]
    drawn, scale = gauges(estimates, definitions[headline].unit, experiment.metrics[headline].value)
    rows = [
        SliceRow(
            name,
            each.n,
            [
                SliceFigure(
                    figure(each.metrics[metric].value, unit), span(each.metrics[metric], unit), metric in each.worse_in
                )
                for metric in metrics
                for unit in [definitions[metric].unit]
            ],
            gauge and replace(gauge, alarming=headline in each.worse_in),
            bool(each.worse_in),
            each.too_small,
        )
        for (name, each), gauge in zip(shown.items(), drawn, strict=True)
    ]
    return SliceTable(column, list(headings.values()), scale, rows, len(slices) - len(shown))
