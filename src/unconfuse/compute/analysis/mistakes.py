"""A list of misclassified rows, for the engineer who asks for one."""

from collections.abc import Callable

import numpy as np

from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats, Ints
from unconfuse.model.results import Mistake


def list_mistakes(rows: Sample, identify: Callable[[Ints], list[str]] | None, most: int) -> list[Mistake]:
    """The surest mistakes first, as those are often wrong labels. Without scores, in the file's order."""
    if not most or identify is None:
        return []
    outcomes = rows.outcomes
    wrong = np.flatnonzero(rows.wrong)
    if not len(wrong):
        return []
    certainty, sureness = _certainty(rows, wrong)
    order = np.argsort(-np.nan_to_num(sureness, nan=-np.inf), kind="stable")[:most]

    def labels(record: int, side: int) -> str:
        return ", ".join(rows.task.classes[index] for index in outcomes.classes_of(record)[side])

    return [
        Mistake(
            row=name,
            actual=labels(record, 0),
            predicted=labels(record, 1),
            certainty=None if np.isnan(sure) else sure,
        )
        for name, record, sure in zip(
            identify(wrong[order]), wrong[order].tolist(), certainty[order].tolist(), strict=True
        )
    ]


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


def _certainty(rows: Sample, wrong: Ints) -> tuple[Floats, Floats]:
    """The figure to show for each wrong row, and how sure it makes the answer."""
    scores, unknown = rows.scores, np.full(len(wrong), np.nan)
    if rows.task.multilabel:
        return unknown, unknown
    answers = rows.outcomes.predicted[wrong]
    if scores.score is not None:
        score = scores.score[wrong]
        return score, np.abs(score - (_cut(rows) if scores.threshold is None else scores.threshold))
    if scores.probabilities is not None:
        known = answers < scores.probabilities.shape[1]
        unknown[known] = scores.probabilities[wrong[known], answers[known]]
    elif scores.confidence is not None:
        return scores.confidence[wrong], scores.confidence[wrong]
    return unknown, unknown
