"""What groups and runs do to a figure's noise.

Each figure gets a stretch: its variance under the design, over its variance for independent rows of one run. The
methods for independent rows then do the rest, on rows whose squared weights are multiplied by it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unconfuse.compute.arithmetic import divide, mean_where_defined
from unconfuse.compute.inference.shares import Z
from unconfuse.compute.sample import Codes, Design, Sample, Stretch, shared
from unconfuse.model.observations import Amounts, Floats, Ints, sum_by
from unconfuse.model.results import ALPHA

_MANY = 1e9  # degrees of freedom


def t_quantile(df: Floats | float) -> Floats:
    from scipy.special import stdtrit

    return np.asarray(stdtrit(df, 1 - ALPHA / 2))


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

    def total(self, values: Floats) -> Floats:
        return sum_by(self.figure, len(self.variance), values * self.alike)


@dataclass(frozen=True)
class Allowance:
    stretch: Floats  # includes the widening from z to t
    df: Floats
    from_runs: Floats  # the part of the stretch that more cases would not shrink

    @classmethod
    def of(cls, sums: UnitSums, by_run: Sequence[Floats] = ()) -> "Allowance":
        """`by_run` has, for each side with runs, a table of runs by figures."""
        from scipy.special import stdtridf

        runs = max((len(each) for each in by_run), default=1)
        ratio, df = _across_units(sums, floor=1 / runs)
        of_units = ratio * (t_quantile(df) / Z) ** 2
        if runs == 1:
            return cls(of_units, df, np.zeros(len(df)))
        run_variance, run_df = _across_runs(by_run)
        run_ratio = divide(run_variance, sums.variance, 0.0)
        # Runs differ in part by the luck of each case, which the variance across units has counted.
        counted = np.maximum(1 - ratio, 0) / (runs - 1)
        # Each part has its own t (Banerjee 1961). Pooling their degrees of freedom trusts two runs that happen to
        # agree.
        of_runs = np.maximum(run_ratio * (t_quantile(run_df) / Z) ** 2 - counted, 0)
        widening = np.sqrt((of_units + of_runs) / (ratio + np.maximum(run_ratio - counted, 0)))
        df = np.clip(np.nan_to_num(stdtridf(1 - ALPHA / 2, Z * widening), nan=_MANY), 1, _MANY)
        return cls(of_units + of_runs, df, of_runs / (of_units + of_runs))

    def p(self, stretched: Floats) -> Floats:
        """A test on stretched rows is right at 5%. Further out, t has the longer tails."""
        from scipy.special import ndtri, stdtr

        return np.asarray(2 * stdtr(self.df, ndtri(stretched / 2) * t_quantile(self.df) / Z))


def _across_units(sums: UnitSums, floor: float) -> tuple[Floats, Floats]:
    """The ratio of variances, and its degrees of freedom, both allowing for uneven units (Bell and McCaffrey 2002)."""
    leverage = divide(sums.size, sums.total(sums.size)[sums.figure], 0.0)
    squares = leverage * leverage
    seen = divide(sums.total(divide(sums.pull**2, 1 - leverage, 0.0)), sums.variance, 0.0)
    # A few mistakes cannot show whether mistakes come in clumps, so one more is imagined that does.
    if_clumped = np.maximum(divide(sums.total(sums.size**2), sums.size_squares, 1.0), floor)
    concentration = sums.total(squares)
    is_one_unit = concentration > 1 - 1e-9
    events = sums.events * ~is_one_unit
    ratio = np.maximum((events * seen + if_clumped) / (events + 1), floor)
    df = divide(concentration**2, sums.total(squares * squares), _MANY) - 1
    return ratio, np.where(events > 0, np.maximum(df, 1), _MANY)


def _across_runs(by_run: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The variance of the mean over runs, or of the difference of two such, and Welch's degrees of freedom."""
    counts = [np.count_nonzero(~np.isnan(each), axis=0) for each in by_run]
    variances = [
        divide(np.nansum((each - mean_where_defined(each)) ** 2, axis=0), count * (count - 1), 0.0)
        for each, count in zip(by_run, counts, strict=True)
    ]
    total = np.sum(variances, axis=0)
    doubt = np.sum([divide(each**2, count - 1, 0.0) for each, count in zip(variances, counts, strict=True)], axis=0)
    return total, divide(total**2, doubt, _MANY)


def pull_sums(sample: Sample, pull: Floats, scope: Floats | None = None) -> UnitSums:
    """Of one figure. `scope` says which records it is a share of, if it is one."""
    units, amounts = sample.design.units, sample.amounts
    assert units
    spread = np.square(pull, dtype=float)
    spread *= amounts.squares
    if scope is None and sample.task.multilabel:
        scope = np.ones(len(pull))
    elif scope is None:  # A row matters as much as the rows of its class do on average.
        actual = sample.outcomes.actual
        scope = np.sqrt(divide(sum_by(actual, sample.size, spread), sample.counted.squares.support, 0.0))[actual]
        scope = scope if scope.any() else np.ones(len(pull))
    variance = spread.sum()
    events = divide(variance**2, divide(spread**2, amounts.rows, 0.0).sum(), 0.0)
    summed = (sum_by(units.codes, units.size, each * amounts.mass) for each in (pull, scope))
    per_figure = np.atleast_1d(variance, (scope * scope * amounts.squares).sum(), events)
    return UnitSums(np.zeros(units.size, np.int8), next(summed), next(summed), 1.0, *per_figure)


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
    counts, values = ~np.isnan(values), np.nan_to_num(values)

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
    first, second = (by_figure(values**power * amounts.squares) for power in (1, 2))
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
