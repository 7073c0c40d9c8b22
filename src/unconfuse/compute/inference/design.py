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
_PLENTY = 2_000  # of them, for which one term of t's series is right to a millionth
_SLAB = 1 << 18


def widening(df: Floats | float) -> Floats:
    """Of an interval, from z to t."""
    if np.all(np.asarray(df) >= _PLENTY):  # Loading scipy would take longer than all the rest.
        return np.asarray(1 + (Z * Z + 1) / 4 / np.asarray(df))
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


def mean_sums(figure: Codes, unit: Codes, values: Floats, amounts: Amounts) -> UnitSums:
    """Of several figures, each the mean of some records' values."""
    key, entry = _numbered(figure.codes.astype(np.int64) * unit.size + unit.codes, figure.size * unit.size)
    top, size = sum_by(entry, len(key), values * amounts.mass), sum_by(entry, len(key), amounts.mass)
    squares = [sum_by(figure.codes, figure.size, values**power * amounts.squares) for power in range(3)]
    return _centred(key // unit.size, top, size, 1.0, squares)


def _centred(figure: Ints, top: Floats, size: Floats, alike: Floats | float, squares: list[Floats]) -> UnitSums:
    """`squares` has each figure's sums of the squared weight times the values' powers 0, 1 and 2."""
    (size_squares, first, second), figures = squares, len(squares[0])
    total = sum_by(figure, figures, size * alike)
    mean = divide(sum_by(figure, figures, top), total, 0.0)
    variance = np.maximum(second - 2 * mean * first + mean**2 * size_squares, 0) * (second > 0)
    variance *= variance > second * 1e-12
    events, scale = divide(variance * total**2, size_squares**2, 0.0), divide(1, total, 0.0)
    return UnitSums(
        figure, (top - mean[figure] * size) * scale[figure], size, alike, variance * scale**2, size_squares, events
    )


@shared
def _unit_tables(sample: Sample) -> tuple[Ints, Ints, Floats]:
    """Each class and unit that meet, and the mass of their hits, misses and false alarms."""
    units, (record, class_, actual, predicted) = sample.design.units, sample.outcomes.entries
    assert units
    key, entry = _numbered(class_.astype(np.int64) * units.size + units.codes[record], sample.size * units.size)
    entry += len(key) * (2 * ~actual + ~predicted)
    class_, unit = np.divmod(key, units.size)
    return (
        class_,
        unit,
        np.bincount(entry, sample.amounts.mass[record], 3 * len(key)).astype(float, copy=False).reshape(3, -1),
    )


def class_sums(sample: Sample, is_hit: Floats, is_within: Floats) -> UnitSums:
    """Of a share in each class's table. The flags are for its hits, misses, false alarms and true negatives."""
    (class_, unit, mass), units, squares = _unit_tables(sample), sample.design.units, sample.counted.squares
    assert units
    counts = np.abs(is_hit - is_hit[3])[:3] * is_within[:3]  # Measured from a true negative, those need no entry.
    by_kind = np.array([squares.tp, squares.fn, squares.fp])
    top, top_squares = counts @ mass, counts @ by_kind
    if not is_within[3]:
        return _centred(class_, top, is_within[:3] @ mass, 1.0, [is_within[:3] @ by_kind, top_squares, top_squares])
    unit_mass, outside = sum_by(units.codes, units.size, sample.amounts.mass), 1 - is_within[:3]
    rest, rest_squares = (
        np.maximum((unit_mass**power).sum() - sum_by(class_, sample.size, unit_mass[unit] ** power), 0)
        for power in (1, 2)
    )
    one = divide(rest_squares, rest, 0.0) * (rest > unit_mass.sum() * 1e-12)  # The untouched units, as equal ones.
    return _centred(
        np.append(class_, np.arange(sample.size)),
        np.append(top, np.zeros(sample.size)),
        np.append(unit_mass[unit] - outside @ mass, one),
        np.append(np.ones(len(class_)), divide(rest, one, 0.0)),
        [sample.counted.amounts.squares.sum() - outside @ by_kind, top_squares, top_squares],
    )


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
    class_, _, mass = _unit_tables(sample)
    return divide(sum_by(class_, sample.size, (mass[0] + mass[1]) ** 2), sample.counted.squares.support, 1.0)


def stretched(sample: Sample, factor: float, clump_sizes: Floats | None = None) -> Sample:
    """Independent rows that vary as much as the design makes these vary."""
    further = np.ones(sample.size) if clump_sizes is None else np.maximum(clump_sizes / factor, 1)
    design, stretch = Design(strata=sample.design.strata), Stretch(factor, sample, further)
    return replace(sample, amounts=sample.amounts.stretched(factor), design=design, stretch=stretch)
