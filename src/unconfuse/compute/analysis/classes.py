"""Each class against the rest, and what the classes are taken for."""

from math import isnan
from typing import Any

import numpy as np

from unconfuse.compute.inference.estimators.counts import OneClass
from unconfuse.compute.inference.estimators.ranking import has_ranking, rankings
from unconfuse.compute.inference.estimators.scores import OverRankings
from unconfuse.compute.inference.intervals import ranking_intervals, table_intervals
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.outcomes import Quadrants
from unconfuse.compute.sample import Sample
from unconfuse.model.results import ClassResult, Confusion

PER_CLASS = [metric for metric in METRICS.values() if metric.id in ClassResult.model_fields]
_MOST_CLASSES_RANKED_SINGLY = 1_000
_MOST_CONFUSIONS = 25
_FEWEST_MISTAKES_TO_RENUMBER = 15


def table_columns(
    rows: Sample, tables: tuple[Quadrants, Quadrants] | None = None, class_: int | None = None
) -> dict[str, list[Any]]:
    """The counts and metrics of each class's 2×2 table, or of other `tables` of one class, as plain values."""
    mass = tables[0] if tables else rows.counted.mass
    columns: dict[str, list[Any]] = {key: rows.plain(getattr(mass, key)) for key in ("tp", "fn", "fp", "tn")}
    for metric in PER_CLASS:
        if isinstance(metric.estimator, OneClass):
            undefined = {"value": None, "reason": metric.undefined_when}
            figures = zip(
                *(each.tolist() for each in table_intervals(metric.estimator, rows, tables, class_)), strict=True
            )
            columns[metric.id] = [
                undefined if isnan(value) else {"value": value, "low": low, "high": high}
                for value, low, high in figures
            ]
    return columns


def class_results(rows: Sample) -> dict[str, ClassResult]:
    sample, columns = rows.counted, table_columns(rows)
    columns["support"] = sample.plain(sample.mass.support)
    columns["rows"] = sample.rows.support.round().astype(np.int64).tolist()
    if has_ranking(rows) and 1 < len(rankings(rows)) <= _MOST_CLASSES_RANKED_SINGLY:
        for metric in PER_CLASS:
            if isinstance(metric.estimator, OverRankings):
                columns[metric.id] = list(map(ranking_intervals(metric.estimator, rows).get, range(sample.size)))
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return dict(zip(sample.task.classes, map(ClassResult.model_validate, records), strict=True))


def confusions(sample: Sample) -> list[Confusion]:
    if sample.task.multilabel:
        return []
    actual, predicted, mass = sample.outcomes.actual, sample.outcomes.predicted, sample.amounts.mass
    wrong = np.flatnonzero(sample.wrong & (mass > 0))
    shares = mass[wrong] / sample.mass.support[actual[wrong]]
    return [
        Confusion(
            actual=int(actual[wrong[at]]),
            predicted=int(predicted[wrong[at]]),
            count=sample.plain(mass[wrong[at]]),
            share=min(float(shares[at]), 1.0),
        )
        for at in np.lexsort((-shares, -mass[wrong]))[:_MOST_CONFUSIONS]
    ]


def best_renumbering(sample: Sample) -> tuple[dict[int, int], float] | None:
    """The class that each answer seems to stand for, and the weight then right, if that explains most mistakes.

    Each moved answer must find most of its class, and at least two must move, which no constant answer achieves.
    """
    counts, wrong = sample.mass, sample.total - sample.right
    if sample.task.multilabel or sample.n * wrong / sample.total < _FEWEST_MISTAKES_TO_RENUMBER:
        return None
    actual, predicted, mass = sample.outcomes.actual, sample.outcomes.predicted, sample.amounts.mass
    clear = np.flatnonzero((2 * mass > counts.support[actual]) & (predicted < sample.task.real_classes))
    meant: dict[int, int] = {}
    gain = 0.0
    for cell in clear[np.argsort(-mass[clear])].tolist():
        if (answer := int(predicted[cell])) not in meant:
            meant[answer] = int(actual[cell])
            gain += mass[cell] - counts.tp[answer]
    moved = {answer: truth for answer, truth in meant.items() if answer != truth}
    if len(moved) < 2 or 2 * gain <= wrong:
        return None
    return moved, sample.right + gain
