"""What the mistakes cost."""

import numpy as np

from unconfuse.compute.estimators import Estimator, Ratio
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


def _cheapest_answer(sample: Sample) -> int:
    costs, support = sample.task.costs, sample.mass.support
    assert costs
    totals = costs.default * (sample.total - support)
    for (actual, predicted), cost in costs.listed.items():
        totals[predicted] += (cost - costs.default * (actual != predicted)) * support[actual]
    return int(totals[: sample.task.real_classes].argmin())


def _always_cheapest(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    return always(estimator, sample, _cheapest_answer(sample))


_AVERAGE_COST = Ratio(_cost_of_rows)
COST = Metric(
    id="cost_per_row",
    name="Cost per case",
    question="What do its mistakes cost, on average?",
    formula="sum of each cell's count × cost over n",
    use_when="each kind of mistake has a known price",
    estimator=_AVERAGE_COST,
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


def cost_summary(sample: Sample, per_case: Estimate) -> CostSummary:
    answer = _cheapest_answer(sample)
    constant_total = _AVERAGE_COST.sums(sample.always(answer))[0]
    return CostSummary(
        total=_AVERAGE_COST.sums(sample)[0],
        per_thousand=times(per_case, 1000),
        constant_answer=sample.task.classes[answer],
        constant_total=constant_total,
        constant_per_thousand=1000 * constant_total / sample.total,
        prices=_prices(sample.task),
    )
