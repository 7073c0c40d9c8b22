"""The metrics of a model that may leave a case to someone else."""

import numpy as np

from unconfuse.compute.inference.estimators.counts import Estimator, Proportion
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.metrics.yardsticks import always_largest
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats


def _answered_rows(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    return sample.answered(outcomes), np.ones(len(outcomes))


def _right_answers(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    return outcomes.right.astype(float), sample.answered(outcomes)


def _largest_of_the_answered(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    return always_largest(estimator, sample[sample.answered(sample.outcomes) > 0])


def _may_abstain(sample: Sample) -> bool:
    return sample.task.abstention is not None


SELECTIVE_ACCURACY = Metric(
    id="selective_accuracy",
    name="Accuracy when it answers",
    question="Of the cases that it answers, how many does it get right?",
    formula="right answers over answered cases",
    use_when="it may abstain; also called selective accuracy, and read beside coverage",
    estimator=Proportion(_right_answers),
    applies=_may_abstain,
    leads=_may_abstain,
    suits=_may_abstain,
    why="To abstain is not to be wrong. Read it beside coverage, since answering less is an easy way to raise it.",
    worked_from="answered cases",
    yardstick=_largest_of_the_answered,
    undefined_when="it answered no case",
)
COVERAGE = Metric(
    id="coverage",
    name="Coverage",
    question="How many cases does it answer, and not abstain on?",
    formula="answered cases over n",
    use_when="someone else must handle whatever it abstains on",
    estimator=Proportion(_answered_rows),
    applies=_may_abstain,
    leads=_may_abstain,
    worked_from="answered cases",
    yardstick=None,
)
ABSTENTION_METRICS = [SELECTIVE_ACCURACY, COVERAGE]
