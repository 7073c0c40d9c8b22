"""What the mistakes cost."""

from dataclasses import dataclass, replace

import numpy as np

from unconfuse.compute.estimators import Estimator, Ratio
from unconfuse.compute.intervals import divide
from unconfuse.compute.metric import Metric
from unconfuse.compute.sample import Outcomes, Sample, Task
from unconfuse.compute.yardsticks import always
from unconfuse.model.observations import Floats
from unconfuse.model.results import CostSummary, Estimate
from unconfuse.wording.numbers import amount
from unconfuse.wording.phrases import listed, quoted, sentences

_MOST_PRICES = 6


def _cost_of_rows(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    assert sample.task.costs
    return sample.task.costs.of(outcomes.actual, outcomes.predicted), np.ones(len(outcomes))


AVERAGE_COST = Ratio(_cost_of_rows)


@dataclass(frozen=True)
class _CostInUse(Ratio):
    """With a prevalence, the positives' mean cost and the others' are mixed at that rate and not at the test set's."""

    def _strata(self, sample: Sample) -> list[tuple[float, Ratio]]:
        prevalence = sample.task.prevalence
        if prevalence is None:
            return [(1.0, AVERAGE_COST)]
        return [(prevalence, _COST_OF_POSITIVES), (1 - prevalence, _COST_OF_OTHERS)]

    def sums(self, sample: Sample) -> tuple[float, float]:
        if sample.task.prevalence is None:
            return AVERAGE_COST.sums(sample)
        return sum(share * each.value(sample) for share, each in self._strata(sample)) * sample.total, sample.total

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        return np.asarray(sum(share * each.after(sample, outcomes, change) for share, each in self._strata(sample)))


def _among(positives: bool) -> Ratio:
    def parts(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
        within = (outcomes.actual == sample.task.positive) == positives
        return _cost_of_rows(sample, outcomes)[0] * within, within.astype(float)

    return Ratio(parts)


_COST_OF_POSITIVES, _COST_OF_OTHERS = _among(True), _among(False)


def _cheapest_answer(sample: Sample) -> int:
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


def _always_cheapest(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    return always(estimator, sample, _cheapest_answer(sample))


_COST_IN_USE = _CostInUse(_cost_of_rows)
COST = Metric(
    id="cost_per_row",
    name="Cost per case",
    question="What do its mistakes cost, on average?",
    formula="sum of each cell's count × cost over n",
    use_when="each kind of mistake has a known price",
    estimator=_COST_IN_USE,
    undefined_when="`prevalence` needs both positive and other rows",
    applies=lambda sample: sample.task.costs is not None,
    yardstick=_always_cheapest,
    unit="amount",
    higher_is_better=False,
)


def times(estimate: Estimate, factor: float) -> Estimate:
    value, low, high = (
        None if each is None else each * factor for each in (estimate.value, estimate.low, estimate.high)
    )
    return Estimate(value=value, low=low, high=high)


def _prices(task: Task) -> str:
    costs, positive, negative = task.costs, task.positive, task.negative
    assert costs
    if positive is not None and negative is not None and all(row != column for row, column in costs.listed):
        miss, alarm = costs.of(np.array([positive, negative]), np.array([negative, positive])).tolist()
        return f"A miss costs {amount(miss)} and a false alarm {amount(alarm)}."
    dearest = sorted(costs.listed.items(), key=lambda item: -item[1])
    each = [
        f"{amount(cost)} for answering {quoted(task.classes[answer])} to {quoted(task.classes[actual])}"
        for (actual, answer), cost in dearest[: _MOST_PRICES + 1]
    ]
    given = f"It costs {listed(each, _MOST_PRICES, total=len(dearest))}." if each else None
    return sentences(given, f"Any {'other ' * bool(each)}mistake costs {amount(costs.default)}." * bool(costs.default))


def as_tested(sample: Sample) -> Sample:
    """With costs counted at the test set's own rate."""
    return replace(sample, task=replace(sample.task, prevalence=None))


def cost_summary(sample: Sample) -> CostSummary:
    answer = _cheapest_answer(sample)
    constant_total = _COST_IN_USE.sums(sample.always(answer))[0]
    return CostSummary(
        total=_COST_IN_USE.sums(sample)[0],
        per_thousand=times(COST.estimate(sample, with_yardstick=False), 1000),
        constant_answer=sample.task.classes[answer],
        constant_total=constant_total,
        constant_per_thousand=1000 * constant_total / sample.total,
        prices=_prices(sample.task),
    )
