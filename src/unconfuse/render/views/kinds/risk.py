"""Net benefit against acting on all or none, and each label's calibration."""

from collections.abc import Iterator
from functools import partial

from unconfuse.model.results import Definition, ExperimentResult
from unconfuse.render.charts.lines import Line, line_chart
from unconfuse.render.views.tables.grid import Entry, Grid, with_range
from unconfuse.wording.kinds import risk as words
from unconfuse.wording.numbers import amount
from unconfuse.wording.phrases import shortened

_MOST_LABELS = 8


def grids(result: ExperimentResult, definitions: dict[str, Definition]) -> Iterator[Grid]:
    yield from _net_benefit(result)
    ratios = result.calibration.by_label if result.calibration else {}
    # Only those whose whole range is on one side of 1, the furthest first.
    off = {name: gap for name, each in ratios.items() if (gap := each.times_from_one) > 1}
    if shown := sorted(off, key=off.__getitem__, reverse=True)[:_MOST_LABELS]:
        yield Grid(
            "Labels whose probabilities are off",
            ["Label", definitions["observed_to_expected"].name],
            [[Entry(shortened(name)), with_range(ratios[name], "amount")] for name in shown],
            len(off) - len(shown),
            note="Under 1, the label is rarer than the model expects.",
        )


def _net_benefit(result: ExperimentResult) -> Iterator[Grid]:
    curve, own = result.decision_curve, result.metrics.get("net_benefit")
    if curve is None or own is None or own.value is None:
        return

    def of_all(risk: float) -> float:
        return curve.prevalence - (1 - curve.prevalence) * risk / (1 - risk)

    lines = [
        Line("The model", curve.points, (curve.risk, own.value)),
        Line("All", [(risk, of_all(risk)) for risk, _ in curve.points]),
        Line("None", [(risk, 0) for risk, _ in curve.points]),
    ]
    limits = -0.15 * curve.prevalence, 1.05 * curve.prevalence
    chart = partial(line_chart, lines, "Risk from which to act", "Net benefit", limits, False)
    yield Grid(
        "Whether acting on it pays",
        ["Act on", "Net benefit"],
        [
            [Entry("What the model flags"), with_range(own, "number")],
            [Entry(f"All {result.noun.many}"), Entry(amount(of_all(curve.risk)))],
            [Entry("None"), Entry("0")],
        ],
        note=words.net_benefit(result, curve, own.value - max(of_all(curve.risk), 0)),
        chart=chart if curve.points else None,
    )
