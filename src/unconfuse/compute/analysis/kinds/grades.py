"""How far off the grades are, and in which direction."""

import numpy as np

from unconfuse.compute.inference.estimators.counts import Quantity, Ratio
from unconfuse.compute.inference.intervals import interval
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats, sum_by
from unconfuse.model.results import Grading


def _directions(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    graded = (outcomes.predicted < sample.task.real_classes).astype(float)
    return np.sign(outcomes.predicted.astype(float) - outcomes.actual) * graded, graded


LEAN = Quantity(estimator=Ratio(_directions), unit="coefficient")


def grading(rows: Sample) -> Grading | None:
    if not rows.task.ordered:
        return None
    sample, size = rows.counted, rows.task.real_classes
    graded = sample[sample.outcomes.predicted < size]
    offsets = graded.outcomes.predicted.astype(int) - graded.outcomes.actual
    distances = np.abs(offsets)
    low, high = (
        sample.plain(sum_by(distances, size, graded.amounts.mass * side)[1:]) for side in (offsets < 0, offsets > 0)
    )
    return Grading(too_low=low, too_high=high, lean=interval(LEAN, rows))
