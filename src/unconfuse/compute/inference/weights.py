"""How heavy a row that was never seen could be."""

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.outcomes import Quadrants
from unconfuse.compute.sample import Sample, shared
from unconfuse.model.observations import Floats, Ints


@shared
def heaviest(sample: Sample) -> Quadrants:
    """For each class, the typical weight of the rows among which an outcome of each kind would turn up.

    An audit weights rows by the model's answer, so a miss hides among the heavy rows that were not flagged. A
    case-control sample weights them by the truth, so a miss weighs what a hit does.
    """
    mass, squares = sample.mass, sample.squares
    overall = sample.total / sample.effective_n

    def typical(own_squares: Floats, own_mass: Floats) -> Floats:
        return divide(own_squares, own_mass, overall)

    own = typical(squares.support, mass.support)
    if not sample.amounts.weighted or sample.task.multilabel or sample.design.strata:
        return Quadrants(*[own] * 6)
    others, called = typical(squares.negatives, mass.negatives), typical(squares.called, mass.called)
    denied = typical(squares.called_negative, mass.called_negative)
    by_truth, by_answer = np.array([own, own, others, others]), np.array([called, denied, called, denied])
    left_by_truth, left_by_answer = (
        _unexplained(sample, sample.outcomes.actual),
        _unexplained(sample, sample.outcomes.predicted),
    )
    if abs(left_by_truth - left_by_answer) < 1e-9:
        tp, fn, fp, tn = np.maximum(by_truth, by_answer)
    else:
        tp, fn, fp, tn = by_truth if left_by_truth < left_by_answer else by_answer
    return Quadrants(tp, fn, fp, tn, np.maximum(fp, tn), np.maximum(fn, tn))


def _unexplained(sample: Sample, classes: Ints) -> float:
    """The variance of the records' log weights within these classes."""
    rows = sample.amounts.rows * (sample.amounts.mass > 0)
    logs = np.log(np.where(rows > 0, divide(sample.amounts.mass, rows, 1.0), 1))
    means = divide(np.bincount(classes, rows * logs), np.bincount(classes, rows), 0.0)
    return float(rows @ (logs - means[classes]) ** 2 / rows.sum())
