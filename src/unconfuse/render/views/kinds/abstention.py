"""Accuracy against coverage."""

from collections.abc import Iterator
from functools import partial

from unconfuse.model.results import Definition, ExperimentResult
from unconfuse.render.charts.lines import Line, line_chart
from unconfuse.render.views.tables.grid import Entry, Grid, with_range
from unconfuse.wording.kinds import abstention as words
from unconfuse.wording.numbers import count, exactly, percent


def grids(result: ExperimentResult, _: dict[str, Definition]) -> Iterator[Grid]:
    if (selection := result.selection) is None:
        return
    rows = [
        [
            Entry("As now" if each.confidence is None else exactly(each.confidence)),
            Entry(percent(each.coverage), f"{count(each.wrong)} wrong"),
            with_range(each.accuracy),
        ]
        for each in selection.points
    ]
    held = next((each for each in selection.points if each.code == "min-accuracy"), None)
    marked = held or selection.points[0]
    lines = [Line("The model", selection.curve, (marked.coverage, marked.accuracy.value or 0))]
    if selection.floor is not None:
        lines.append(Line("Wanted", [(coverage, selection.floor) for coverage, _ in selection.curve]))
    lowest = min(accuracy for line in lines for _, accuracy in line.points)
    room = max(1 - lowest, 0.001) / 10
    chart = partial(line_chart, lines, "Coverage", "Accuracy when it answers", (lowest - room, 1 + room / 2), True)
    yield Grid(
        "From which confidence to answer",
        ["From", "Coverage", "Accuracy"],
        rows,
        note=words.cut_off(result.noun, selection, held),
        chart=chart if len(selection.curve) > 1 else None,
    )
