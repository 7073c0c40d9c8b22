"""The metric of classes that have parents."""

import numpy as np

from unconfuse.compute.inference.estimators.counts import Estimator, Proportion
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats


def _under_the_right_parent(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    parents = np.array([*(sample.task.parents or ()), -1, -1])  # Abstaining and no answer have none.
    return (parents[outcomes.actual] == parents[outcomes.predicted]).astype(float), np.ones(len(outcomes))


def _always_the_largest_parent(_: Estimator, sample: Sample) -> tuple[float, str]:
    sizes = np.bincount(sample.task.parents or (), sample.mass.support[: sample.task.real_classes])
    return float(sizes.max()) / sample.total, "the largest parent"


def _has_parents(sample: Sample) -> bool:
    return sample.task.parents is not None


PARENT_ACCURACY = Metric(
    id="parent_accuracy",
    name="Parent accuracy",
    question="How often is its answer under the right parent?",
    formula="answers under the right parent over n",
    use_when="taking a class for its sibling does little harm",
    estimator=Proportion(_under_the_right_parent),
    applies=_has_parents,
    leads=_has_parents,
    worked_from="hierarchy",
    depends_on=lambda result: result.levels and result.levels[0].fingerprint,
    yardstick=_always_the_largest_parent,
)
