"""What the mistakes cost, beside the cheapest constant answer."""

from dataclasses import replace

from unconfuse.compute.metrics.cost import COST, cheapest_answer, cheapest_labels
from unconfuse.compute.sample import Sample
from unconfuse.model.results import CostSummary, Estimate
from unconfuse.wording import analysis as words


def times(estimate: Estimate, factor: float) -> Estimate:
    value, low, high = (
        None if each is None else each * factor for each in (estimate.value, estimate.low, estimate.high)
    )
    return Estimate(value=value, low=low, high=high)


def as_tested(sample: Sample) -> Sample:
    """With costs counted at the test set's own rate."""
    return replace(sample, task=replace(sample.task, prevalence=None))


def cost_summary(rows: Sample) -> CostSummary:
    sample, task = rows.counted, rows.task
    assert task.costs
    if task.multilabel:
        labels, constant_total = cheapest_labels(sample)
        answer = ", ".join(task.classes[each] for each in labels) or "no label"
        prices = words.label_prices(dict(zip(task.classes, task.costs.by_label, strict=True)))
    else:
        cheapest, names = cheapest_answer(sample), task.classes
        answer, constant_total = names[cheapest], COST.estimator.sums(sample.always(cheapest))[0]
        listed = {(names[row], names[column]): cost for (row, column), cost in task.costs.listed.items()}
        prices = words.prices(
            listed, task.costs.default, *map(task.name, (task.positive, task.negative, task.abstention))
        )
    return CostSummary(
        total=COST.estimator.sums(sample)[0],
        per_thousand=times(COST.estimate(rows, with_yardstick=False), 1000),
        constant_answer=answer,
        constant_total=constant_total,
        constant_per_thousand=1000 * constant_total / sample.total,
        prices=prices,
    )
