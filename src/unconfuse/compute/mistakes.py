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
    wrong = np.flatnonzero(~outcomes.right)
    if not len(wrong):
        return []
    certainty, sureness = _certainty(rows, wrong)
    order = np.argsort(-np.nan_to_num(sureness, nan=-np.inf), kind="stable")[:most]

    def labels(side: Ints, record: int) -> str:
        indices = np.sort(side[[record]].indices) if outcomes.multilabel else [side[record]]  # type: ignore[attr-defined]
        return ", ".join(rows.task.classes[index] for index in indices)

    return [
        Mistake(
            row=name,
            actual=labels(outcomes.actual, record),
            predicted=labels(outcomes.predicted, record),
            certainty=None if np.isnan(sure) else sure,
        )
        for name, record, sure in zip(
            identify(wrong[order]), wrong[order].tolist(), certainty[order].tolist(), strict=True
        )
    ]


def _certainty(rows: Sample, wrong: Ints) -> tuple[Floats, Floats]:
    """The figure to show for each wrong row, and how sure it makes the answer."""
    scores, unknown = rows.scores, np.full(len(wrong), np.nan)
    if rows.outcomes.multilabel:
        return unknown, unknown
    answers = rows.outcomes.predicted[wrong]
    if scores.score is not None:
        score = scores.score[wrong]
        return score, np.abs(score - (0.5 if scores.threshold is None else scores.threshold))
    if scores.probabilities is not None:
        known = answers < scores.probabilities.shape[1]
        unknown[known] = scores.probabilities[wrong[known], answers[known]]
    elif scores.confidence is not None:
        return scores.confidence[wrong], scores.confidence[wrong]
    return unknown, unknown
