"""Each group's rates, and their ratios to a reference group's. Only slices have these."""

from dataclasses import replace

import numpy as np

from unconfuse.compute.inference.estimators.counts import Proportion, Quantity
from unconfuse.compute.metrics.matrix import MATRIX_METRICS
from unconfuse.compute.metrics.record import Metric, no_task
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats
from unconfuse.model.results import ERROR_RATES


def _positive_rows(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    return (outcomes.actual == sample.task.positive).astype(float), np.ones(len(outcomes))


def _selected_rows(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    return (outcomes.predicted == sample.task.positive).astype(float), np.ones(len(outcomes))


BASE_RATE = Quantity(estimator=Proportion(_positive_rows))
_SELECTION_RATE = Metric(
    id="selection_rate",
    name="Selection rate",
    question="",
    formula="",
    use_when="",
    estimator=Proportion(_selected_rows),
)
COMPARED_RATES = [_SELECTION_RATE, *(each for each in MATRIX_METRICS if each.id in ERROR_RATES)]
RATIOS = [
    replace(
        rate,
        id=f"{rate.id}_ratio",
        name=f"{rate.name} ratio",
        question=f"How many times the reference group's {rate.in_a_sentence} has a group?",
        formula=f"the group's {rate.in_a_sentence} over the reference group's",
        use_when="a gate limits the gap between the groups that `fairness` names",
        applies=no_task,
        ratio_of=rate.id,
        unit="amount",
        ideal=1,
    )
    for rate in COMPARED_RATES
]
