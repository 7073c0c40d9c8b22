"""Accuracy against coverage, if the model answered only from some confidence."""

from dataclasses import replace

import numpy as np

from unconfuse.compute.analysis.scores.thresholds import shortest_between
from unconfuse.compute.inference.estimators.ranking import Ranking
from unconfuse.compute.inference.estimators.reliability import positive_probability
from unconfuse.compute.inference.guarantees import boldest, independent_shares, rows_to_show
from unconfuse.compute.inference.intervals import interval
from unconfuse.compute.metrics.kinds.abstention import SELECTIVE_ACCURACY
from unconfuse.compute.metrics.matrix import PRECISION
from unconfuse.compute.outcomes import Outcomes, Quadrants
from unconfuse.compute.sample import Sample
from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Floats, Scores
from unconfuse.model.results import CutOff, Selection
from unconfuse.model.task import Task

_POINTS = 60
_FEWEST_ROWS_DRAWN = 20
_SHARES = (0.9, 0.75, 0.5)  # of the cases that it answers now


def _confidences(rows: Sample) -> Floats | None:
    """In each row's answer, or NaN where it gave none."""
    scores, predicted, size = rows.scores, rows.outcomes.predicted, rows.task.real_classes
    if scores.confidence is not None:
        confidence = scores.confidence
    elif scores.probabilities is not None:
        confidence = scores.probabilities[np.arange(len(predicted)), np.minimum(predicted, size - 1)]
    elif (probability := positive_probability(rows)) is not None:
        confidence = np.where(predicted == rows.task.positive, probability, 1 - probability)
    else:
        return None
    return np.where(predicted < size, confidence, np.nan)


def _holding(rows: Sample, ranking: Ranking, confidence: Floats, floor: float) -> tuple[int | None, int | None]:
    """The lowest level that is shown to hold the floor, or else the rows that could show one.

    To answer is to call a row right, so the accuracy of the answers is the precision of that call.
    """
    calls = Outcomes(rows.outcomes.right.view(np.int8), (~np.isnan(confidence)).view(np.int8))
    as_calls = Sample(Task(["wrong", "right"], 1), calls, rows.amounts, design=rows.design)
    mass, squares = (
        Quadrants(tp, 0 * tp, fp, 0 * tp, fp, 0 * tp) for tp, fp in map(ranking.at_or_above, ("mass", "squares"))
    )
    shares, sizes = independent_shares(PRECISION.estimator, as_calls, (mass, squares), 1)
    at = boldest(shares[::-1], sizes[::-1], floor, sizes[0] * shares[0])
    return (None, rows_to_show(shares, sizes, floor, rows.n)) if at is None else (len(shares) - 1 - at, None)


def selection(rows: Sample, settings: Experiment) -> Selection | None:
    floor = settings.min_accuracy
    if rows.task.abstention is None and floor is None:
        return None
    if (confidence := _confidences(rows)) is None:
        if floor is not None:
            raise UnconfuseError(
                "`min_accuracy` needs a confidence or probabilities. Name them with `columns`.", setting="min_accuracy"
            )
        return None
    if (
        floor is None
        and settings.headline in (None, SELECTIVE_ACCURACY.id)
        and not (rows.task.costs or rows.task.ordered)
    ):
        floor = settings.target
    ranking = Ranking.of(confidence, rows.outcomes.right, rows.amounts).coarse
    if not len(ranking.levels):
        return None
    right, wrong = ranking.at_or_above()
    coverage = (right + wrong) / rows.total
    task = replace(rows.task, classes=[*rows.task.classes, ""], abstention=rows.size, no_answer=None)

    def cut_off(code: str, at: int | None) -> CutOff:
        own, lowest = rows, None
        if at is not None:
            lowest = shortest_between(float(ranking.next_lower[at]), float(ranking.levels[at]))
            answers = np.where(confidence >= ranking.levels[at], rows.outcomes.predicted.astype(np.int32), rows.size)
            own = replace(rows, task=task, outcomes=Outcomes(rows.outcomes.actual, answers), scores=Scores())
        correct, answered = SELECTIVE_ACCURACY.estimator.sums(own.counted)
        return CutOff.model_validate(
            {
                "code": code,
                "confidence": lowest,
                "answered": rows.plain(answered),
                "wrong": rows.plain(answered - correct),
                "coverage": answered / rows.total,
                "accuracy": interval(SELECTIVE_ACCURACY, own),
            }
        )

    def places(shares: Floats) -> list[int]:
        """The highest levels that answer these shares of all rows."""
        return list(dict.fromkeys(np.maximum(np.searchsorted(-coverage, -shares, "right") - 1, 0).tolist()))

    at, needed = (None, None) if floor is None else _holding(rows, ranking, confidence, floor)
    others = [] if floor is not None and at is not None else places(np.array(_SHARES) * coverage[0])
    points = [cut_off("current", None), *[cut_off("min-accuracy", at) for _ in range(at is not None)]]
    points += [cut_off("share", each) for each in others if each]
    drawn = places(np.linspace(coverage[0], min(max(_FEWEST_ROWS_DRAWN / rows.n, 0.05), coverage[0]), _POINTS))
    curve = list(zip(coverage[drawn].round(4).tolist(), ranking.precisions[drawn].round(5).tolist(), strict=True))
    return Selection(curve=curve, points=points, floor=floor, rows_needed=needed)
