"""What the results become where positives are rarer, or commoner, than in the test set."""

from math import exp

from unconfuse.compute.analysis.costs import as_tested, cost_summary, times
from unconfuse.compute.inference.estimators.ratios import ratio_distances
from unconfuse.compute.sample import Sample
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Estimate, Production, Rates


def _ends(estimate: Estimate) -> tuple[float, float, float]:
    assert estimate.value is not None and estimate.low is not None and estimate.high is not None
    return estimate.value, estimate.low, estimate.high


def production(sample: Sample, metrics: dict[str, Estimate], prevalence: float | None) -> Production | None:
    if prevalence is None:
        return None
    task = sample.task
    if task.positive is None:
        raise UnconfuseError("`prevalence` is the share of the positive class. Set `positive`.", setting="prevalence")
    if metrics["recall"].value is None or metrics["false_positive_rate"].value is None:
        return None
    share = float(sample.counted.mass.support[task.positive]) / sample.counted.total
    tested, expected, costs = _rates(metrics, share), _rates(metrics, prevalence), None
    tested = tested.model_copy(update={"precision": metrics["precision"]})
    if task.costs:
        costs = cost_summary(sample)
        tested = tested.model_copy(update={"cost_per_thousand": cost_summary(as_tested(sample)).per_thousand})
        expected = expected.model_copy(update={"cost_per_thousand": costs.per_thousand})
    return Production(tested=tested, expected=expected, costs=costs)


def _rates(metrics: dict[str, Estimate], prevalence: float) -> Rates:
    recall, alarms = metrics["recall"], metrics["false_positive_rate"]
    return Rates(
        prevalence=prevalence,
        precision=_precision(_ends(recall), _ends(alarms), prevalence),
        found_per_thousand=times(recall, 1000 * prevalence),
        misses_per_thousand=times(metrics["false_negative_rate"], 1000 * prevalence),
        false_alarms_per_thousand=times(alarms, 1000 * (1 - prevalence)),
    )


def _precision(recall: tuple[float, float, float], alarms: tuple[float, float, float], prevalence: float) -> Estimate:
    """Bayes' rule. It depends on the ratio of the two rates, whose intervals combine on the log scale."""

    def at(found: float, false: float) -> float:
        return found * prevalence / (found * prevalence + false * (1 - prevalence))

    (found, found_low, found_high), (false, false_low, false_high) = recall, alarms
    if not found and not false:
        return Estimate(value=None, reason="the class is never predicted")
    if not found or not false:
        return Estimate(value=at(found, false), low=at(found_low, false_high), high=at(found_high, false_low))
    down, up = ratio_distances(recall, alarms)
    return Estimate(value=at(found, false), low=at(found * exp(-down), false), high=at(found * exp(up), false))
