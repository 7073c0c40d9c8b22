"""Every interval and test of a difference, and the correction for making many."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, isnan
from typing import NamedTuple

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size, mean_where_defined
from unconfuse.compute.inference.design import Allowance, mean_sums, pull_sums, stretched
from unconfuse.compute.inference.estimators import FromCounts, Quantity, strongest
from unconfuse.compute.inference.intervals import interval, measure
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.inference.shares import Z, unseen_share
from unconfuse.compute.inference.significance import holm, mcnemar, two_proportions, two_sided
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Codes, Design, Sample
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

    def each(self) -> list[Difference]:
        rows = zip(*(np.atleast_1d(column).tolist() for column in self), strict=True)
        return [
            Difference(**{key: None if isnan(item) else item for key, item in zip(self._fields, row, strict=True)})
            for row in rows
        ]


def corrected(family: Sequence[Difference], chosen_among: int | None = None) -> list[Difference]:
    """By Holm's method. If the leader of so many was picked by looking, every pair of them counts as a test."""
    p = np.array([np.nan if each.p is None else each.p for each in family])
    adjusted = holm(p) if chosen_among is None else np.minimum(p * chosen_among * (chosen_among - 1) / 2, 1)
    return [
        each.model_copy(update={"p_holm": None if isnan(p) else p})
        for each, p in zip(family, adjusted.tolist(), strict=True)
    ]


def _from_distances(
    before: Floats | float, after: Floats | float, down: Floats | float, up: Floats | float, limit: float
) -> Differences:
    """The test is the interval's own: p is under 0.05 exactly when 0 lies outside it."""
    value = np.subtract(after, before)
    p = two_sided(divide(Z * value, np.where(value > 0, down, up), np.inf) * np.where(value == 0, np.nan, 1))
    p = np.where(value == 0, 1, np.where(np.isnan(value), np.nan, p))
    low, high = np.maximum(value - down, -limit), np.minimum(value + up, limit)
    return Differences(value, low, high, p, np.asarray(before), np.asarray(after))


def _paired_shares(
    before: Floats,
    gained: Floats,
    lost: Floats,
    changed_squares: Floats,
    total: Floats,
    squares: Floats,
    *,
    exact: bool,
) -> Differences:
    """Bonett and Price's interval, which adds one row each way, and McNemar's test."""
    size = effective_size(total, squares)
    one_row, net = divide(total, size), gained - lost
    centre = divide(net, total + 2 * one_row)
    half = Z * divide(
        np.sqrt(np.maximum(changed_squares + 2 * one_row**2 - net**2 / (size + 2), 0)), total + 2 * one_row
    )
    value = divide(net, total)
    p = np.where(total > 0, mcnemar(gained, lost, changed_squares, exact), np.nan)
    low, high = np.clip(np.minimum(centre - half, value), -1, 1), np.clip(np.maximum(centre + half, value), -1, 1)
    return Differences(value, low, high, p, divide(before, total), np.clip(divide(before + net, total), 0, 1))


def paired(
    quantity: Quantity, old: Sample, new: Sample, measured: tuple[Measurement, Measurement] | None = None
) -> Difference:
    """The two samples hold the same records in the same order. `measured` stands in for scores that are gone."""
    estimator = quantity.estimator
    if not measured:
        before, after = estimator.value(old), estimator.value(new)
        if isnan(before) or isnan(after):
            return Difference(
                value=None, before=None if isnan(before) else before, after=None if isnan(after) else after
            )
        measured = (measure(estimator, old), measure(estimator, new)) if estimator.needs_rows else None
    if not old.design.units:
        return _paired_rows(quantity, old, new, measured)
    first, second = measured or (measure(estimator, old), measure(estimator, new))
    share = estimator.as_proportion()
    scope = np.maximum(*(share.parts(side, side.outcomes)[1] for side in (old, new))) if share else None
    by_run = [np.array(each.by_run)[:, None] for each in (first, second) if each.by_run]
    allowance = Allowance.of(pull_sums(old, second.pull - first.pull, scope), by_run)
    old, new = (
        stretched(side, allowance.stretch[0]) for side in ((old, new) if measured else side_by_side(old, new, Design()))
    )
    rows = _paired_rows(quantity, old, new, measured)
    pooled = Differences(*np.array([[getattr(rows, key)] for key in Differences._fields]))
    (difference,) = _under(allowance, pooled, np.array([first.value]), np.array([second.value])).each()
    return difference.model_copy(update={"from_runs": round(allowance.from_runs[0], 3) if by_run else None})


def _under(allowance: Allowance, pooled: Differences, before: Floats, after: Floats) -> Differences:
    """Moved from the pooled runs to their means, and with the test's tails lengthened."""
    shift = after - before - pooled.value
    return Differences(after - before, pooled.low + shift, pooled.high + shift, allowance.p(pooled.p), before, after)


def side_by_side(old: Sample, new: Sample, design: Design) -> tuple[Sample, Sample]:
    """The same two sides in fewer records: one for each truth, old answer and new answer, within the design."""
    if old.task.multilabel:
        return old, new
    runs = [side.design.runs for side in (old, new) if side.design.runs and design.units]
    truth_and_answers = zip(
        (old.outcomes.actual, old.outcomes.predicted, new.outcomes.predicted),
        (old.size, old.size, new.size),
        strict=True,
    )
    columns, amounts, design = design.merging([*(Codes(*each) for each in truth_and_answers), *runs], old.amounts)
    actual, before, after, *run_codes = columns
    renumbered = np.zeros(old.size, int)
    renumbered[old.outcomes.actual] = new.outcomes.actual

    def side(whole: Sample, outcomes: Outcomes) -> Sample:
        own = Codes(run_codes.pop(0), whole.design.runs.size) if whole.design.runs and runs else None
        return Sample(whole.task, outcomes, amounts, design=replace(design, runs=own))

    return side(old, Outcomes(actual, before)), side(new, Outcomes(renumbered[actual], after))


def _paired_rows(
    quantity: Quantity, old: Sample, new: Sample, measured: tuple[Measurement, Measurement] | None
) -> Difference:
    estimator, amounts = quantity.estimator, old.amounts
    if measured:
        return _paired_measurements(quantity, *measured, amounts)
    if proportion := estimator.as_proportion():
        (old_hits, scope), (new_hits, new_scope) = (proportion.parts(side, side.outcomes) for side in (old, new))
        if np.array_equal(scope, new_scope) and all(
            proportion.value(side) == estimator.value(side) for side in (old, new)
        ):
            gained, lost = new_hits > old_hits, new_hits < old_hits
            sums = [each @ amounts.mass for each in (old_hits, gained, lost)]
            sums += [(gained | lost) @ amounts.squares, scope @ amounts.mass, scope @ amounts.squares]
            return _paired_shares(*np.array(sums), exact=not old.stretch).each()[0]
    assert isinstance(estimator, FromCounts)
    unseen = _unseen_changes(estimator, old, new)
    return _paired_measurements(quantity, estimator.measure(old), estimator.measure(new), amounts, unseen)


def _paired_measurements(
    quantity: Quantity, old: Measurement, new: Measurement, amounts: Amounts, unseen: tuple[float, float] | None = None
) -> Difference:
    unseen = unseen or (hypot(new.unseen[0], old.unseen[1]), hypot(new.unseen[1], old.unseen[0]))
    change = Measurement(new.value - old.value, new.pull - old.pull, new.bias - old.bias, unseen)
    spread = Z * change.variance(amounts) ** 0.5
    down, up = change.widened(spread, spread)
    least = 0.0 if down or up else unseen_share(float(effective_size(amounts.mass.sum(), amounts.squares.sum())))
    return _from_distances(old.value, new.value, max(down, least), max(up, least), quantity.largest_difference).each()[
        0
    ]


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


def paired_recalls(old: Sample, new: Sample) -> Differences:
    """For each of the old classes."""
    fixed, broken, changed = class_changes(old, new)
    mass, squares, units = old.counted.mass, old.counted.squares.support, old.design.units
    if not units:
        return _paired_shares(mass.tp, fixed, broken, changed, mass.support, squares, exact=True)
    record, class_, was_found = old.outcomes.truths
    moves = new.outcomes.truths[2].astype(float) - was_found
    new_classes = np.zeros(old.size, int)
    new_classes[class_] = new.outcomes.truths[1]
    by_run = [
        np.array([each.counted.recalls[classes] for each in side.each_run])
        for side, classes in ((old, np.arange(old.size)), (new, new_classes))
    ]
    sums = mean_sums(Codes(class_, old.size), units[record], moves, old.amounts[record])
    allowance = Allowance.of(sums, [each for each in by_run if len(each) > 1])
    changed, squares = changed * allowance.stretch, squares * allowance.stretch
    pooled = _paired_shares(mass.tp, fixed, broken, changed, mass.support, squares, exact=False)
    return _under(allowance, pooled, mean_where_defined(by_run[0]), mean_where_defined(by_run[1]))


def unpaired_shares(
    old: Sequence[Estimate], new: Sequence[Estimate], rows: tuple[Floats, Floats] | None
) -> Differences:
    """Newcombe's interval, which combines the two. Where they are shares of so many plain `rows`, a test of its own."""
    (before, old_low, old_high), (after, new_low, new_high) = (
        np.array([(each.value, each.low, each.high) for each in side], float).reshape(-1, 3).T for side in (old, new)
    )
    down, up = np.hypot(after - new_low, old_high - before), np.hypot(new_high - after, before - old_low)
    differences = _from_distances(before, after, down, up, 1)
    return differences._replace(p=two_proportions(before, rows[0], after, rows[1])) if rows else differences


def _unpaired_estimates(quantity: Quantity, old: Estimate, new: Estimate) -> Difference:
    """From two intervals alone. A short side is lengthened to the mean of both: skew in a few rows is no guide."""
    if old.value is None or new.value is None:
        return Difference(value=None, before=old.value, after=new.value)

    def distances(estimate: Estimate) -> tuple[float, float]:
        assert estimate.value is not None and estimate.low is not None and estimate.high is not None
        mean = (estimate.high - estimate.low) / 2
        down, up = max(estimate.value - estimate.low, mean), max(estimate.high - estimate.value, mean)
        low, high = quantity.clipped(estimate.value - down), quantity.clipped(estimate.value + up)
        return estimate.value - low, high - estimate.value

    (old_down, old_up), (new_down, new_up) = distances(old), distances(new)
    down, up = hypot(new_down, old_up), hypot(new_up, old_down)
    return _from_distances(old.value, new.value, down, up, quantity.largest_difference).each()[0]


def _given(quantity: Quantity, rows: Sample | None, estimate: Estimate | None) -> Estimate:
    return estimate or (interval(quantity, rows) if rows else Estimate(value=None))


def unpaired(
    quantity: Quantity,
    old: Sample | None,
    new: Sample | None,
    estimates: tuple[Estimate | None, Estimate | None] = (None, None),
) -> Difference:
    """Each side is given by its rows, by its estimate, or by both."""
    before, after = _given(quantity, old, estimates[0]), _given(quantity, new, estimates[1])
    share = quantity.estimator.as_proportion()
    if not (share and old and new) or old.task.multilabel or new.design.strata or None in (before.value, after.value):
        difference = _unpaired_estimates(quantity, before, after)
    else:
        (difference,) = unpaired_shares([before], [after], None).each()
        if old.is_plain and new.is_plain:
            sides = ((share.value(side.counted), share.sums(side.counted)[1]) for side in (old, new))
            difference = difference.model_copy(update={"p": float(two_proportions(*np.ravel(list(sides))))})
    from_runs = [each.from_runs for each in (before, after) if each.from_runs is not None]
    return difference.model_copy(update={"from_runs": max(from_runs)}) if from_runs else difference
