"""How much a metric differs between two samples, with an interval and a test."""

from math import hypot, isnan
from typing import NamedTuple

import numpy as np

from unconfuse.compute.estimators import Estimator, FromCounts, strongest
from unconfuse.compute.intervals import Measurement, Z, divide, effective_size, proportion_bounds, unseen_share
from unconfuse.compute.metric import Metric
from unconfuse.compute.sample import Sample
from unconfuse.compute.significance import holm, mcnemar, two_proportions, two_sided
from unconfuse.model.observations import Amounts, Floats
from unconfuse.model.results import Difference, Estimate


class Differences(NamedTuple):
    """The fields of `Difference`, for many classes at once. NaN stands for undefined."""

    value: Floats
    low: Floats
    high: Floats
    p: Floats
    before: Floats
    after: Floats

    def each(self, p_holm: Floats | None = None) -> list[Difference]:
        columns = {**self._asdict(), **({} if p_holm is None else {"p_holm": p_holm})}
        rows = zip(*(np.atleast_1d(column).tolist() for column in columns.values()), strict=True)
        return [
            Difference(**{key: None if isnan(item) else item for key, item in zip(columns, row, strict=True)})
            for row in rows
        ]


def corrected(family: list[Difference]) -> list[Difference]:
    adjusted = holm([np.nan if each.p is None else each.p for each in family]).tolist()
    return [
        each.model_copy(update={"p_holm": None if isnan(p) else p}) for each, p in zip(family, adjusted, strict=True)
    ]


def _from_distances(metric: Metric, before: float, after: float, down: float, up: float) -> Difference:
    """The test is the interval's own: p is under 0.05 exactly when 0 lies outside it."""
    value, limit = after - before, metric.largest_difference
    towards_zero = down if value > 0 else up
    p = two_sided(Z * value / towards_zero) if towards_zero else float(value == 0)
    return Difference(
        value=value, low=max(value - down, -limit), high=min(value + up, limit), p=p, before=before, after=after
    )


def paired_shares(
    before: Floats, gained: Floats, lost: Floats, changed_squares: Floats, total: Floats, squares: Floats
) -> Differences:
    """Bonett and Price's interval, which adds one row each way, and McNemar's test."""
    size = effective_size(total, squares)
    one_row, net = divide(total, size), gained - lost
    centre = divide(net, total + 2 * one_row)
    half = Z * divide(
        np.sqrt(np.maximum(changed_squares + 2 * one_row**2 - net**2 / (size + 2), 0)), total + 2 * one_row
    )
    value = divide(net, total)
    p = np.where(total > 0, mcnemar(gained, lost, changed_squares), np.nan)
    low, high = np.clip(np.minimum(centre - half, value), -1, 1), np.clip(np.maximum(centre + half, value), -1, 1)
    return Differences(value, low, high, p, divide(before, total), np.clip(divide(before + net, total), 0, 1))


def unpaired_shares(before: Floats, before_size: Floats, after: Floats, after_size: Floats) -> Differences:
    """Newcombe's interval, which combines the two Wilson intervals."""
    (old_low, old_high), (new_low, new_high) = (
        proportion_bounds(before, before_size),
        proportion_bounds(after, after_size),
    )
    value = after - before
    low, high = (
        value - np.hypot(after - new_low, old_high - before),
        value + np.hypot(new_high - after, before - old_low),
    )
    p = np.where(np.isnan(value), np.nan, two_proportions(before, before_size, after, after_size))
    return Differences(value, low, high, p, before, after)


def paired(metric: Metric, old: Sample, new: Sample) -> Difference:
    """The two samples hold the same records in the same order."""
    estimator, amounts = metric.estimator, old.amounts
    before, after = estimator.value(old), estimator.value(new)
    if isnan(before) or isnan(after):
        return Difference(value=None, before=None if isnan(before) else before, after=None if isnan(after) else after)
    if proportion := estimator.as_proportion():
        (old_hits, scope), (new_hits, new_scope) = (proportion.parts(side, side.outcomes) for side in (old, new))
        if np.array_equal(scope, new_scope) and (proportion.value(old), proportion.value(new)) == (before, after):
            gained, lost = new_hits > old_hits, new_hits < old_hits
            sums = [
                old_hits @ amounts.mass,
                gained @ amounts.mass,
                lost @ amounts.mass,
                (gained | lost) @ amounts.squares,
            ]
            return paired_shares(*np.array([*sums, scope @ amounts.mass, scope @ amounts.squares])).each()[0]
    assert isinstance(estimator, FromCounts)
    unseen = _unseen_changes(estimator, old, new)
    return paired_measurements(metric, estimator.measure(old), estimator.measure(new), amounts, unseen)


def paired_measurements(
    metric: Metric, old: Measurement, new: Measurement, amounts: Amounts, unseen: tuple[float, float] | None = None
) -> Difference:
    unseen = unseen or (hypot(new.unseen[0], old.unseen[1]), hypot(new.unseen[1], old.unseen[0]))
    change = Measurement(new.value - old.value, new.pull - old.pull, new.bias - old.bias, unseen)
    spread = Z * change.variance(amounts) ** 0.5
    down, up = change.widened(spread, spread)
    least = 0.0 if down or up else unseen_share(float(effective_size(amounts.mass.sum(), amounts.squares.sum())))
    return _from_distances(metric, old.value, new.value, max(down, least), max(up, least))


def class_changes(old: Sample, new: Sample) -> tuple[Floats, Floats, Floats]:
    """For each of the old sample's classes: the weight fixed, the weight broken, and the squared weight of both."""
    record, class_, was_found = old.outcomes.truths
    is_found = new.outcomes.truths[2]
    kinds = [
        (is_found & ~was_found, old.amounts.mass),
        (was_found & ~is_found, old.amounts.mass),
        (was_found != is_found, old.amounts.squares),
    ]
    fixed, broken, squares = (
        np.bincount(class_[chosen], amounts[record[chosen]], old.size).astype(float) for chosen, amounts in kinds
    )
    return fixed, broken, squares


def _unseen_changes(estimator: FromCounts, old: Sample, new: Sample) -> tuple[float, float]:
    """A class in which no row happened to be fixed, or none broken, may still differ between the models."""
    present, none = old.present, old.present[:0]
    as_misses, as_hits = np.split(estimator.doses(old, misses=present, false_alarms=none, hits=present), 2, axis=1)
    gain = as_hits - as_misses
    fixed, broken, _ = class_changes(old, new)
    effects = np.hstack([gain[:, fixed[present] == 0], -gain[:, broken[present] == 0]])
    return strongest(-effects), strongest(effects)


def unpaired_estimates(metric: Metric, old: Estimate, new: Estimate) -> Difference:
    """From two intervals alone. A short side is lengthened to the mean of both: skew in a few rows is no guide."""
    if old.value is None or new.value is None:
        return Difference(value=None, before=old.value, after=new.value)

    def distances(estimate: Estimate) -> tuple[float, float]:
        assert estimate.value is not None and estimate.low is not None and estimate.high is not None
        mean = (estimate.high - estimate.low) / 2
        down, up = max(estimate.value - estimate.low, mean), max(estimate.high - estimate.value, mean)
        low, high = metric.clipped(estimate.value - down), metric.clipped(estimate.value + up)
        return estimate.value - low, high - estimate.value

    (old_down, old_up), (new_down, new_up) = distances(old), distances(new)
    return _from_distances(metric, old.value, new.value, hypot(new_down, old_up), hypot(new_up, old_down))


def unpaired(
    metric: Metric, old: Sample, new: Sample, estimates: tuple[Estimate, Estimate] | None = None
) -> Difference:
    before, after = estimates or (metric.estimate(side, with_yardstick=False) for side in (old, new))
    proportion = metric.estimator.as_proportion()
    if proportion is None or old.outcomes.multilabel or before.value is None or after.value is None:
        return unpaired_estimates(metric, before, after)
    assert before.low is not None and before.high is not None and after.low is not None and after.high is not None
    down = hypot(after.value - after.low, before.high - before.value)
    up = hypot(after.high - after.value, before.value - before.low)
    p = two_proportions(*np.array([*proportion.share_and_size(old), *proportion.share_and_size(new)]))
    return _from_distances(metric, before.value, after.value, down, up).model_copy(update={"p": float(p)})


def at_class_mix(metric: Metric, sample: Sample, wanted_sizes: Floats) -> Estimate:
    reweighted = sample.with_class_sizes(wanted_sizes)
    if metric.needs_rows or isnan(metric.estimator.value(reweighted)):
        return metric.estimate(reweighted, with_yardstick=False)
    # Not Wilson on an effective size, which is too narrow when the mistakes lie in a class that was weighted up.
    low, high = Estimator.bounds(metric.estimator, reweighted)
    return Estimate(value=metric.estimator.value(reweighted), low=metric.clipped(low), high=metric.clipped(high))
