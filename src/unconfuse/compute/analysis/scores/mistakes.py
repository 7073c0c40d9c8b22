"""How sure the model was of each mistake. A sure one is often a wrong label."""

from typing import NamedTuple

import numpy as np

from unconfuse.compute.inference.estimators.reliability import positive_probability
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Flags, Floats

SURE = 0.9


class Sureness(NamedTuple):
    """For each wrong record, with NaN where nothing tells."""

    certainty: Floats  # the figure to show
    margin: Floats  # by which the answer beat the truth
    is_sure: Flags


def _cut(rows: Sample) -> float:
    """Where the model's answers show that it cuts its scores, whatever their scale."""
    assert rows.scores.score is not None
    is_scored = ~np.isnan(rows.scores.score) & (rows.outcomes.predicted < rows.task.real_classes)
    scores = rows.scores.score[is_scored]
    if not len(scores):
        return 0.0
    denied = int(np.count_nonzero(rows.outcomes.predicted[is_scored] != rows.task.positive))
    around = [max(denied - 1, 0), min(denied, len(scores) - 1)]
    below, above = np.partition(scores, around)[around].tolist()
    return 0.5 if 0 <= below <= 0.5 <= above <= 1 else float(below + above) / 2


def sureness(rows: Sample) -> Sureness:
    scores, wrong = rows.scores, np.flatnonzero(rows.wrong)
    certainty, margin = np.full((2, len(wrong)), np.nan)
    if rows.task.multilabel:
        return Sureness(certainty, margin, certainty >= SURE)
    actual, answers = rows.outcomes.actual[wrong], rows.outcomes.predicted[wrong]
    is_answered = answers < rows.task.real_classes
    if scores.score is not None:
        score = scores.score[wrong]
        margin = np.abs(score - (_cut(rows) if scores.threshold is None else scores.threshold))
        is_sure = np.where(answers == rows.task.positive, score, 1 - score) >= SURE
        return Sureness(score, margin, is_sure & is_answered & (positive_probability(rows) is not None))
    if scores.probabilities is not None:
        known = answers < scores.probabilities.shape[1]
        certainty[known] = scores.probabilities[wrong[known], answers[known]]
        margin = certainty - scores.probabilities[wrong, actual]
    elif scores.confidence is not None:
        certainty = margin = scores.confidence[wrong]
    return Sureness(certainty, margin, (certainty >= SURE) & is_answered)
