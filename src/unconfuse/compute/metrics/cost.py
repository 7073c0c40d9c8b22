"""What the mistakes cost."""

from dataclasses import dataclass

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.estimators.counts import Estimator, Ratio
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.metrics.yardsticks import always
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats, Ints, sum_by


def _cost_of_rows(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    assert sample.task.costs
    if sample.task.multilabel:
        record, label, actual, predicted = outcomes.entries
        prices = np.array(sample.task.costs.by_label)[label, predicted.view(np.int8)] * (actual != predicted)
        return sum_by(record, len(outcomes), prices), np.ones(len(outcomes))
    return sample.task.costs.of(outcomes.actual, outcomes.predicted), np.ones(len(outcomes))


@dataclass(frozen=True)
class AtPrevalence(Ratio):
    """A mean. With a prevalence, the positives' mean and the others' are mixed at that rate, not the test set's."""

    def _among(self, positives: bool) -> Ratio:
        def parts(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
            within = (outcomes.actual == sample.task.positive) == positives
            return self.parts(sample, outcomes)[0] * within, within.astype(float)

        return Ratio(parts)

    def _strata(self, sample: Sample) -> list[tuple[float, Ratio]]:
        prevalence = sample.task.prevalence
        if prevalence is None:
            return [(1.0, Ratio(self.parts))]
        return [(prevalence, self._among(True)), (1 - prevalence, self._among(False))]

    def sums(self, sample: Sample) -> tuple[float, float]:
        if sample.task.prevalence is None:
            return super().sums(sample)
        return sum(share * each.value(sample) for share, each in self._strata(sample)) * sample.total, sample.total

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        return np.asarray(sum(share * each.after(sample, outcomes, change) for share, each in self._strata(sample)))


def cheapest_answer(sample: Sample) -> int:
    task, support = sample.task, sample.mass.support
    assert task.costs
    if task.prevalence is not None:
        is_positive = np.arange(sample.size) == task.positive
        stratum = np.where(is_positive, support[is_positive].sum(), support[~is_positive].sum())
        support = divide(support, stratum, 0.0) * np.where(is_positive, task.prevalence, 1 - task.prevalence)
    totals = task.costs.default * (support.sum() - support)
    for (actual, predicted), cost in task.costs.listed.items():
        totals[predicted] += (cost - task.costs.default * (actual != predicted)) * support[actual]
    return int(totals[: task.real_classes].argmin())


def cheapest_labels(sample: Sample) -> tuple[Ints, float]:
    """Those that are cheaper to give always than never, and what that constant answer costs."""
    assert sample.task.costs
    never, ever = np.array(sample.task.costs.by_label).T * [sample.mass.support, sample.mass.negatives]
    return np.flatnonzero(ever < never), float(np.minimum(never, ever).sum())


def _always_cheapest(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    if sample.task.multilabel:
        return cheapest_labels(sample)[1] / sample.total, "one fixed answer"
    return always(estimator, sample, cheapest_answer(sample))


def _has_costs(sample: Sample) -> bool:
    return sample.task.costs is not None


COST = Metric(
    id="cost_per_row",
    name="Cost per case",
    question="What do its mistakes cost, on average?",
    formula="sum of each cell's count × cost over n",
    use_when="each kind of mistake has a known price",
    estimator=AtPrevalence(_cost_of_rows),
    undefined_when="`prevalence` needs both positive and other rows",
    applies=_has_costs,
    leads=_has_costs,
    suits=_has_costs,
    why="The mistakes have prices, and their average is what using this model costs.",
    worked_from="costs",
    depends_on=lambda result: (result.positive, *map(result.method.settings.get, ("costs", "prevalence"))),
    yardstick=_always_cheapest,
    unit="amount",
    higher_is_better=False,
)
