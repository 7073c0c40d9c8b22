"""The results at each level of a hierarchy."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from unconfuse.model.results import Definition, ExperimentResult, Level
from unconfuse.render.views.tables.classes import class_table
from unconfuse.render.views.tables.grid import Entry, Grid, with_range
from unconfuse.render.views.tables.matrix import (
    MOST_CLASSES_DRAWN_WHOLE,
    MOST_CLASSES_IN_A_TABLE,
    matrix_picture,
    matrix_table,
)
from unconfuse.wording.numbers import count
from unconfuse.wording.phrases import plural, sentences, shortened

_FROM_PROBABILITIES = {"accuracy": "Likeliest parent right", "log_loss": "Log loss"}


def as_an_experiment(result: ExperimentResult, level: Level) -> ExperimentResult:
    """So that the tables and charts of classes serve parents too."""
    own = {key: getattr(level, key) for key in ("classes", "cells", "per_class", "confusions")}
    return result.model_copy(update=own | {"positive": None, "grading": None})


def drawn_level(result: ExperimentResult) -> Level | None:
    """Where the classes are too many to draw whole, the heatmap is of the nearest parents that are not."""
    if len(result.real_classes) <= MOST_CLASSES_DRAWN_WHOLE or not result.levels:
        return None
    return next((each for each in result.levels if each.size <= MOST_CLASSES_DRAWN_WHOLE), result.levels[-1])


def _heatmap(parents: ExperimentResult, key: str) -> Markup:
    return matrix_picture(parents, key).svg


def grids(result: ExperimentResult, definitions: dict[str, Definition]) -> Iterator[Grid]:
    if not result.levels:
        return
    metrics, summed = (
        list(result.levels[0].metrics),
        [each for each in _FROM_PROBABILITIES if each in result.levels[0].from_probabilities],
    )
    own = [with_range(result.metrics[name]) for name in metrics]
    rows = [[Entry(plural(len(result.real_classes), "class", "classes")), *own, *[Entry("")] * (1 + len(summed))]]
    rows += [
        [
            Entry(plural(level.size, "parent")),
            *(with_range(level.metrics[name]) for name in metrics),
            with_range(level.kept_within),
            *(with_range(level.from_probabilities[name], definitions[name].unit) for name in summed),
        ]
        for level in result.levels
    ]
    header = ["Level", *(definitions[name].name for name in metrics), "Mistakes within a parent"]
    note = sentences(
        "At each level, a class counts as its parent.", bool(summed) and "The last two sum each parent's probabilities."
    )
    yield Grid("At each level", header + [_FROM_PROBABILITIES[name] for name in summed], rows, note=note)
    for level in result.levels:
        parents, is_drawn_above = as_an_experiment(result, level), level is drawn_level(result)
        table, is_small = class_table(parents, 0), level.size <= MOST_CLASSES_IN_A_TABLE
        yield Grid(
            f"Among the {plural(level.size, 'parent')}{', those it finds least' * bool(table.left_out)}",
            ["Parent", "Found", "Recall", "Precision", "F1"],
            [
                [
                    Entry(shortened(row.name)),
                    Entry(f"{count(row.result.tp)} of {count(row.result.support)}"),
                    *map(with_range, (row.result.recall, row.result.precision, row.result.f1)),
                ]
                for row in table.rows
            ],
            table.left_out,
            matrix=matrix_table(parents, names_cells=False) if is_small and not is_drawn_above else None,
            heatmap=None if is_small or is_drawn_above else partial(_heatmap, parents),
        )
