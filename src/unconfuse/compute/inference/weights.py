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
    if not _has_weights(sample) or sample.task.multilabel or sample.design.strata:
        return Quadrants(*[own] * 6)
    others, called = typical(squares.negatives, mass.negatives), typical(squares.called, mass.called)
    denied = typical(squares.called_negative, mass.called_negative)
    by_truth, by_answer = np.array([own, own, others, others]), np.array([called, denied, called, denied])
    left = _unexplained(sample, sample.outcomes.actual), _unexplained(sample, sample.outcomes.predicted)
    tp, fn, fp, tn = _likelier((by_truth, by_answer), left, np.maximum(by_truth, by_answer))
    return Quadrants(tp, fn, fp, tn, np.maximum(fp, tn), np.maximum(fn, tn))


def heaviest_changes(old: Sample, new: Sample) -> Floats:
    """The same for a row that the new model fixes, and for one that it breaks, in each of the old classes.

    In an audit of the old model's alarms, each row that only the new one finds lies among the heavy rows.
    """
    before = heaviest(old.counted)
    by_old = np.array([before.fn, before.tp])
    if not _has_weights(old) or old.task.multilabel:
        return by_old
    after, classes = heaviest(new.counted), new_classes(old, new)
    by_new = np.array([after.tp[classes], after.fn[classes]])
    left = _unexplained(old, old.outcomes.predicted), _unexplained(new, new.outcomes.predicted)
    return _likelier((by_old, by_new), left, np.minimum(by_old, by_new))


def new_classes(old: Sample, new: Sample) -> Ints:
    """The new side's number for each of the old side's classes that have rows."""
    numbers = np.zeros(old.size, int)
    numbers[old.outcomes.truths[1]] = new.outcomes.truths[1]
    return numbers


def _has_weights(sample: Sample) -> bool:
    return (sample.stretch.original if sample.stretch else sample).amounts.weighted


def _likelier(accounts: tuple[Floats, Floats], unexplained: tuple[float, float], otherwise: Floats) -> Floats:
    """Whichever account of the weights leaves far less unexplained."""
    return accounts[int(np.argmin(unexplained))] if 2 * min(unexplained) + 1e-9 < max(unexplained) else otherwise


def _unexplained(sample: Sample, classes: Ints) -> float:
    """The variance of the records' log weights within these classes."""
    rows = sample.amounts.rows * (sample.amounts.mass > 0)
    logs = np.log(np.where(rows > 0, divide(sample.amounts.mass, rows, 1.0), 1))
    means = divide(np.bincount(classes, rows * logs), np.bincount(classes, rows), 0.0)
    return float(rows @ (logs - means[classes]) ** 2 / rows.sum())
