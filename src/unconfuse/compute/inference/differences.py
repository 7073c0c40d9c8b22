"""Every interval and test of a difference, and the correction for making many."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, isnan
from typing import NamedTuple

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size, mean_where_defined
from unconfuse.compute.inference.design import (
    MANY,
    Allowance,
    df_for,
    mean_sums,
    pull_sums,
    stretched,
    t_tails,
    widening,
)
from unconfuse.compute.inference.estimators.counts import FromCounts, Quantity, strongest
from unconfuse.compute.inference.intervals import interval, measure
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.inference.shares import Part, Z, unseen_share
from unconfuse.compute.inference.significance import holm, mcnemar, two_proportions, two_sided
from unconfuse.compute.inference.weights import heaviest_changes, new_classes
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Codes, Design, Sample
from unconfuse.model.observations import Amounts, Flags, Floats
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


def _paired_shares(before: Floats, gained: Part, lost: Part, total: Floats, squares: Floats) -> Differences:
    """Bonett and Price's interval, which adds one row each way, and McNemar's test."""
    size, changed = effective_size(total, squares), gained.squares + lost.squares
    one_row, net = divide(total, size), gained.mass - lost.mass
    centre = divide(net, total + 2 * one_row)
    half = Z * divide(np.sqrt(np.maximum(changed + 2 * one_row**2 - net**2 / (size + 2), 0)), total + 2 * one_row)
    value = divide(net, total)
    p = np.where(total > 0, mcnemar(gained.mass, lost.mass, changed), np.nan)
    # Both take the rows that changed to weigh alike, seen or not.
    down, up = (divide(each.hidden(np.minimum(gained.one_row, lost.one_row)), total) for each in (lost, gained))
    low, high = np.minimum(centre - half, value) - down, np.maximum(centre + half, value) + up
    p = np.where(down + up > 0, np.maximum(p, _from_distances(0, value, value - low, high - value, 1).p), p)
    after = np.clip(divide(before + net, total), 0, 1)
    return Differences(value, np.clip(low, -1, 1), np.clip(high, -1, 1), p, divide(before, total), after)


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
    by_run = [np.array(each.by_run or [each.value])[:, None] for each in (first, second)]
    allowance = Allowance.of(pull_sums(old, second.pull - first.pull, scope), by_run, old.design.units.repeats)
    sides = (old, new) if measured else side_by_side(old, new, Design())
    old, new = (stretched(side, allowance.of_units[0]) for side in sides)
    rows = _paired_rows(quantity, old, new, measured)
    pooled = Differences(*np.array([[getattr(rows, key)] for key in Differences._fields]))
    means = np.array([first.value]), np.array([second.value])
    (difference,) = _under(allowance, pooled, *means, quantity.largest_difference).each()
    has_runs = first.by_run or second.by_run
    return difference.model_copy(update={"from_runs": round(allowance.from_runs[0], 3) if has_runs else None})


def _under(allowance: Allowance, pooled: Differences, before: Floats, after: Floats, limit: float = 1) -> Differences:
    """Moved from the pooled runs to their means, and widened by their spread. The test is the interval's own."""
    down, up = np.hypot([pooled.value - pooled.low, pooled.high - pooled.value], allowance.reach_of_runs)
    moved = _from_distances(before, after, down, up, limit)
    # An interval that was cut off at the limit is longer than it looks.
    low, high = np.where(pooled.low > -limit, moved.low, -limit), np.where(pooled.high < limit, moved.high, limit)
    return moved._replace(low=low, high=high, p=t_tails(moved.p, allowance.df))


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

    def side(whole: Sample, outcomes: Outcomes) -> Sample:
        own = Codes(run_codes.pop(0), whole.design.runs.size) if whole.design.runs and runs else None
        return Sample(whole.task, outcomes, amounts, design=replace(design, runs=own))

    return side(old, Outcomes(actual, before)), side(new, Outcomes(new_classes(old, new)[actual], after))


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
            none, present = old.present[:0], old.present
            right_is_hit, is_within = proportion.parts(old, old.with_rows_in(none, none, present))
            weights = heaviest_changes(old, new)[:, present]
            weights = (np.where(right_is_hit, weights, weights[::-1]) * is_within).max(axis=1)
            gained, lost = (
                Part(each @ amounts.mass, each @ amounts.squares, weight)
                for each, weight in zip((new_hits > old_hits, new_hits < old_hits), weights, strict=True)
            )
            total, squares = scope @ amounts.mass, scope @ amounts.squares
            return _paired_shares(old_hits @ amounts.mass, gained, lost, total, squares).each()[0]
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
    if (
        amounts.weighted or quantity.estimator.has_a_long_tail
    ):  # A few heavy rows skew a difference, but are too few to shorten its other side.
        down, up = np.maximum((down, up), change.distances(*change.moments(amounts)))
    least = 0.0 if down or up else unseen_share(float(effective_size(amounts.mass.sum(), amounts.squares.sum())))
    return _from_distances(old.value, new.value, max(down, least), max(up, least), quantity.largest_difference).each()[
        0
    ]


def class_changes(old: Sample, new: Sample) -> tuple[Part, Part]:
    """For each of the old sample's classes, what was fixed and what was broken."""
    record, class_, was_found = old.outcomes.truths
    is_found = new.outcomes.truths[2]

    def part(chosen: Flags, weight: Floats) -> Part:
        amounts = old.amounts[record[chosen]].summed(class_[chosen], old.size)
        return Part(amounts.mass, amounts.squares, weight)

    weights = heaviest_changes(old, new)
    return part(is_found & ~was_found, weights[0]), part(was_found & ~is_found, weights[1])


def _unseen_changes(estimator: FromCounts, old: Sample, new: Sample) -> tuple[float, float]:
    """A class in which no row happened to be fixed, or none broken, may still differ between the models."""

    def gain(changed: Part) -> Floats:
        classes = old.present[(2 * changed.squares <= changed.heaviest * changed.mass)[old.present]]
        as_misses, as_hits = np.split(estimator.doses(old, classes, classes[:0], classes, changed.heaviest), 2, axis=1)
        return as_hits - as_misses

    fixed, broken = class_changes(old, new)
    effects = np.hstack([gain(fixed), -gain(broken)])
    return strongest(-effects), strongest(effects)


def paired_recalls(old: Sample, new: Sample) -> Differences:
    """For each of the old classes."""
    fixed, broken = class_changes(old, new)
    mass, squares, units = old.counted.mass, old.counted.squares.support, old.design.units
    if not units:
        return _paired_shares(mass.tp, fixed, broken, mass.support, squares)
    record, class_, was_found = old.outcomes.truths
    moves = new.outcomes.truths[2].astype(float) - was_found
    by_run = [
        np.array([each.counted.recalls[classes] for each in side.each_run])
        for side, classes in ((old, np.arange(old.size)), (new, new_classes(old, new)))
    ]
    allowance = Allowance.of(
        mean_sums(Codes(class_, old.size), units[record], moves, old.amounts[record]), by_run, units.repeats
    )
    stretch = allowance.of_units
    fixed, broken = (Part(each.mass, each.squares * stretch, each.heaviest * stretch) for each in (fixed, broken))
    pooled = _paired_shares(mass.tp, fixed, broken, mass.support, squares * stretch)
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
    return _under_designs(quantity, difference, (before, after))


def _under_designs(quantity: Quantity, difference: Difference, sides: tuple[Estimate, Estimate]) -> Difference:
    """With t's tails, and with the luck of a run granted to a side that has only one."""
    before, after, low, high = difference.before, difference.after, difference.low, difference.high
    if (
        before is None
        or after is None
        or low is None
        or high is None
        or not any(each.df or each.runs for each in sides)
    ):
        return difference
    doubts = np.array([((each.high or 0) - (each.low or 0)) ** 2 / 4 for each in sides])
    of_runs = doubts * [each.from_runs or 0 for each in sides]
    runs = np.array([len(each.runs or []) for each in sides])
    borrowed = of_runs * runs * (runs.min() == 0)
    doubts, widened = doubts + borrowed, widening(np.array([each.df or MANY for each in sides]))
    down, up = np.hypot([after - before - low, high - after + before], np.sqrt(borrowed.sum()))
    wider = _from_distances(before, after, down, up, quantity.largest_difference)
    df = df_for(np.sqrt(divide(doubts.sum(), (doubts / widened**2).sum(), 1.0)))
    from_runs = round(float(divide((of_runs + borrowed).sum(), doubts.sum(), 0.0)), 3) if runs.any() else None
    return wider._replace(p=t_tails(wider.p, df)).each()[0].model_copy(update={"from_runs": from_runs})
