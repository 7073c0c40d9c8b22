"""What groups and runs do to a figure's noise.

Each figure gets a stretch: its variance under the design, over its variance for independent rows of one run. The
methods for independent rows then do the rest, on rows whose squared weights are multiplied by it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np

from unconfuse.compute.arithmetic import divide, mean_where_defined
from unconfuse.compute.inference.shares import Z
from unconfuse.compute.sample import Codes, Design, Sample, Stretch, shared
from unconfuse.model.observations import Amounts, Floats, Ints, grouped, sum_by
from unconfuse.model.results import ALPHA
from unconfuse.threads import in_threads

MANY = 1e9  # degrees of freedom
_TRAINING = 2  # times the variance between repeats. Stumps, nearest neighbours and centroids need 0.4 to 2.1.
_SLAB = 1 << 18


def widening(df: Floats | float) -> Floats:
    """Of an interval, from z to t."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(df, 1 - ALPHA / 2) / Z)


def df_for(widened: Floats) -> Floats:
    """The degrees of freedom with that widening."""
    from scipy.special import stdtridf

    df = stdtridf(1 - ALPHA / 2, Z * np.maximum(widened, 1 + 1e-4))
    return np.where(widened > 1 + 1e-4, np.maximum(df, 1), MANY)


@dataclass(frozen=True)
class UnitSums:
    """For some figures, each unit's summed pull, and what independent rows would give."""

    figure: Ints  # These four have an entry for each figure and unit.
    pull: Floats
    size: Floats  # how much of the figure rests on the unit, whatever its outcomes
    alike: Floats | float  # how many units the entry stands for
    variance: Floats  # These three have one for each figure.
    size_squares: Floats  # summed over rows
    events: Floats  # how many rows the variance comes from
    are_shares: bool = True

    def total(self, values: Floats) -> Floats:
        return sum_by(self.figure, len(self.variance), values * self.alike)


@dataclass(frozen=True)
class Allowance:
    stretch: Floats  # includes the widening from z to t
    df: Floats
    from_runs: Floats  # the part of the stretch that more cases would not shrink
    reach_of_runs: Floats  # the half of an interval that this part alone would give

    @property
    def of_units(self) -> Floats:
        return self.stretch * (1 - self.from_runs)

    @classmethod
    def of(cls, sums: UnitSums, by_run: Sequence[Floats] = (), repeats: float = 0) -> "Allowance":
        """`by_run` has, for each side, a table of runs by figures. `repeats` is the stretch of one cross-validation."""
        runs = np.array([len(each) for each in by_run] or [1])
        floor = 1 / runs.max()
        ratio, df = _across_units(sums, floor)
        of_units = np.maximum(ratio * widening(df) ** 2, floor)
        # A case also trains the models that answer the others. That adds the more variance, the more a learner's
        # answers change from one repeat to the next, and the mean over the repeats hides it.
        of_training = _TRAINING * np.maximum(repeats - ratio, 0)
        if runs.max() == 1:
            return cls(of_units + of_training, df, np.zeros(len(df)), np.zeros(len(df)))
        ratio, (run_variance, run_df) = np.maximum(ratio, floor), _across_runs(by_run)
        run_ratio = divide(run_variance, sums.variance, 0.0)
        # Runs differ in part by the luck of each case, which the variance across units has counted.
        counted = np.maximum(1 - ratio, 0) * (1 / runs).sum() / (1 - 1 / runs).sum()
        # Each part has its own t (Banerjee 1961). Pooling their degrees of freedom trusts two runs that happen to
        # agree.
        of_runs = np.maximum(run_ratio * widening(run_df) ** 2 - counted, 0)
        df = df_for(np.sqrt((of_units + of_runs) / (ratio + np.maximum(run_ratio - counted, 0))))
        of_units += np.maximum(of_training - of_runs, 0)
        return cls(of_units + of_runs, df, of_runs / (of_units + of_runs), Z * np.sqrt(of_runs * sums.variance))


def t_tails(p: Floats, df: Floats) -> Floats:
    """A normal test on stretched rows is right at 5%. Further out, t has the longer tails."""
    from scipy.special import ndtri, stdtr

    return np.asarray(2 * stdtr(df, ndtri(p / 2) * widening(df)))


def _across_units(sums: UnitSums, floor: float) -> tuple[Floats, Floats]:
    """The ratio of variances, by the bias-reduced sandwich of Bell and McCaffrey (2002), and its degrees of freedom."""
    leverage = divide(sums.size, sums.total(sums.size)[sums.figure], 0.0)
    inflation = divide(1, 1 - leverage, 0.0) * (leverage < 1 - 1e-9)
    seen = divide(sums.total(sums.pull**2 * inflation), sums.variance, 0.0)
    # A few mistakes cannot show whether mistakes come in clumps, so they are taken to until more are seen.
    if_clumped = np.maximum(divide(sums.total(sums.size**2), sums.size_squares, 1.0), floor)
    events = sums.events * (sums.total(leverage**2) < 1 - 1e-9)  # One unit alone shows nothing.
    ratio = seen + (if_clumped - seen) / (1 + events + events**2 / 30)
    clumped = np.clip(divide((ratio - 1) * if_clumped, (if_clumped - 1) * ratio, 0.0), 0, 1)
    df = np.where(events > 0, _degrees_of_freedom(sums, leverage, inflation, clumped), MANY)
    if sums.are_shares:  # At worst each unit is all right or all wrong, and then it is one row, which needs no t.
        ratio = np.minimum(ratio, if_clumped)
        capped = ratio * widening(df) ** 2 > if_clumped
        df[capped] = df_for(np.sqrt(if_clumped[capped] / ratio[capped]))
    return ratio, df


def _degrees_of_freedom(sums: UnitSums, leverage: Floats, inflation: Floats, clumped: Floats) -> Floats:
    """Satterthwaite's, if that share of the variance grows with the square of a unit's size (Imbens and Kolesár 2016).

    The residuals' covariance is diag(variance) + leverage × rest' + rest × leverage', so its traces are sums.
    """
    squares = leverage * leverage
    variance = (1 - clumped)[sums.figure] * leverage + divide(clumped, sums.total(squares), 0.0)[sums.figure] * squares
    rest = leverage / 2 - variance
    own, cross = inflation * variance, inflation * leverage * rest
    of_square = sums.total(own * (own + 4 * cross)) + 2 * sums.total(cross) ** 2
    of_square += 2 * sums.total(inflation * squares) * sums.total(inflation * rest * rest)
    return np.maximum(divide(sums.total(own + 2 * cross) ** 2, of_square, 1.0), 1)


def _across_runs(by_run: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The variance of the mean over runs, or of the difference of two such, and Welch's degrees of freedom.

    A side with a single run is taken to have had as much luck as a run of the other side.
    """
    counts = np.array([np.count_nonzero(~np.isnan(each), axis=0) for each in by_run])
    squares = np.array([np.nansum((each - mean_where_defined(each)) ** 2, axis=0) for each in by_run])
    variances = divide(squares, counts - 1, 0.0) * (divide(1, counts, 0.0) + (counts == 1).sum(axis=0))
    total = variances.sum(axis=0)
    return total, divide(total**2, divide(variances**2, counts - 1, 0.0).sum(axis=0), MANY)


def pull_sums(sample: Sample, pull: Floats, scope: Floats | None = None) -> UnitSums:
    """Of one figure. `scope` says which records it is a share of, if it is one."""
    units, amounts = sample.design.units, sample.amounts
    assert units
    actual = None if sample.task.multilabel else sample.outcomes.actual

    def weighed(values: Floats, kind: str, part: slice) -> Floats:
        return values if amounts.one_each else values * getattr(amounts, kind)[part]

    def of_slab(part: slice) -> tuple[Any, ...]:
        own = pull[part].astype(float, copy=False)
        spread = weighed(own * own, "squares", part)
        per_row = spread if amounts.one_each else divide(spread, amounts.rows[part], 0.0)
        by_class = (
            np.zeros(1) if scope is not None or actual is None else np.bincount(actual[part], spread, sample.size)
        )
        by_unit = np.bincount(units.codes[part], weighed(own, "mass", part), units.size)
        return by_unit, by_class, np.array([spread.sum(), np.einsum("i,i", spread, per_row)])

    step = max(_SLAB, 4 * units.size)
    slabs = (slice(start, start + step) for start in range(0, len(pull), step))
    pulls, by_class, (variance, fourth) = reduce(
        lambda one, other: tuple(map(iadd, one, other)), in_threads(of_slab, slabs)
    )
    if scope is not None:
        sizes = sum_by(units.codes, units.size, weighed(scope, "mass", slice(None)))
        size_squares = np.einsum("i,i,i", scope, scope, amounts.squares)
    else:  # A row matters as much as the rows of its class do on average.
        unit, class_, held = _classes_in_units(sample)
        matters = np.ones(sample.size)
        if actual is not None and by_class.any():
            matters = np.sqrt(divide(by_class, sample.counted.squares.support, 0.0))
        sizes = sum_by(unit, units.size, matters[class_] * held.mass)
        size_squares = sum_by(class_, sample.size, held.squares) @ matters**2
    variance, size_squares, events = np.atleast_1d(variance, size_squares, divide(variance**2, fourth, 0.0))
    return UnitSums(np.zeros(units.size, np.int8), pulls, sizes, 1.0, variance, size_squares, events, scope is not None)


@shared
def _classes_in_units(sample: Sample) -> tuple[Ints, Ints, Amounts]:
    """How much of each true class each unit holds. With several labels a row, all rows are of one class."""
    units = sample.design.units
    assert units
    classes = np.zeros(len(units.codes), np.int8) if sample.task.multilabel else sample.outcomes.actual
    (unit, class_), held = grouped([units.codes, classes], [units.size, sample.size], sample.amounts)
    return unit, class_, held


def mean_sums(
    figure: Codes, unit: Codes, values: Floats, amounts: Amounts, others: tuple[Floats, float] | None = None
) -> UnitSums:
    """Of several figures, each the mean of some records' values.

    `others` is for a figure that covers nearly every row, so that only the exceptions are listed: each unit's mass,
    and the squared weight of all rows. The rows that are not listed then count, with a value of 0. A listed record
    with the value NaN does not count.
    """
    key, entry = _numbered(figure.codes.astype(np.int64) * unit.size + unit.codes, figure.size * unit.size)
    of_figure, of_unit = np.divmod(key, unit.size)
    counts = ~np.isnan(values)
    values = np.where(counts, values, 0.0)

    def by_figure(each: Floats) -> Floats:
        return sum_by(figure.codes, figure.size, each)

    top, size = (sum_by(entry, len(key), each * amounts.mass) for each in (values, counts))
    size_squares, alike = by_figure(counts * amounts.squares), np.ones(len(key))
    if others:
        unit_mass, all_squares = others
        size += unit_mass[of_unit] - sum_by(entry, len(key), amounts.mass)
        size_squares += all_squares - by_figure(amounts.squares)
        mass, squares = (
            np.maximum((unit_mass**power).sum() - sum_by(of_figure, figure.size, unit_mass[of_unit] ** power), 0)
            for power in (1, 2)
        )
        one = divide(squares, mass, 0.0) * (mass > unit_mass.sum() * 1e-12)  # The untouched units, as equal ones.
        of_figure, top = np.append(of_figure, np.arange(figure.size)), np.append(top, np.zeros(figure.size))
        size, alike = np.append(size, one), np.append(alike, divide(mass, one, 0.0))
    total = sum_by(of_figure, figure.size, size * alike)
    mean = divide(sum_by(of_figure, figure.size, top), total, 0.0)
    weighed = values * amounts.squares
    first, second = by_figure(weighed), by_figure(weighed * values)
    variance = np.maximum(second - 2 * mean * first + mean**2 * size_squares, 0) * (second > 0)
    variance *= variance > second * 1e-12
    events = divide(variance * total**2, size_squares**2, 0.0)
    scale = divide(1, total, 0.0)
    pull = (top - mean[of_figure] * size) * scale[of_figure]
    return UnitSums(of_figure, pull, size, alike, variance * scale**2, size_squares, events)


def _numbered(keys: Ints, space: int) -> tuple[Ints, Ints]:
    """The distinct keys, and each one's place among them."""
    if space > 8 * len(keys):
        return np.unique(keys, return_inverse=True)
    occurs = np.zeros(space, bool)
    occurs[keys] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[keys]


@shared
def clumps(sample: Sample) -> Floats:
    """For each class, how many of its rows a typical unit holds."""
    units, (record, class_, _) = sample.design.units, sample.outcomes.truths
    assert units
    sums = mean_sums(Codes(class_, sample.size), units[record], np.zeros(len(record)), sample.amounts[record])
    return divide(sums.total(sums.size**2), sums.size_squares, 1.0)


def stretched(sample: Sample, factor: float, clump_sizes: Floats | None = None) -> Sample:
    """Independent rows that vary as much as the design makes these vary."""
    amounts = Amounts(sample.amounts.rows, sample.amounts.mass, sample.amounts.squares * factor)
    further = np.ones(sample.size) if clump_sizes is None else np.maximum(clump_sizes / factor, 1)
    return replace(
        sample, amounts=amounts, design=Design(strata=sample.design.strata), stretch=Stretch(factor, sample, further)
    )
