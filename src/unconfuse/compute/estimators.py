"""The shapes that matrix metrics take. A metric states its arithmetic in one of them, and gets its interval free."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from unconfuse.compute.intervals import Measurement, Z, divide, effective_size, proportion_bounds, unseen_share
from unconfuse.compute.sample import Outcomes, Quadrants, Sample
from unconfuse.model.observations import Floats, Ints

# An outcome that was never seen may still be worth Z² rows, as in Wilson's interval for 0 of n.
# They are handed out in doses, each to the class where it matters most.
_DOSES = 4
_BIAS_MARGIN = 1.5  # The jackknife sees only part of the bias when classes have a few rows each.
_STRAY_ANSWERS = 3
_ROUNDING = 1e-12


class Estimator(ABC):
    @abstractmethod
    def value(self, sample: Sample) -> float:
        """NaN where undefined."""

    @abstractmethod
    def measure(self, sample: Sample) -> Measurement: ...

    def as_proportion(self) -> "Proportion | None":
        """The share of rows that this metric is, or rises with."""
        return None

    def bounds(self, sample: Sample) -> tuple[float, float]:
        return bounds_of(self.measure(sample), sample)


def bounds_of(measurement: Measurement, sample: Sample) -> tuple[float, float]:
    down, up = measurement.distances(sample.amounts)
    least = 0.0 if down or up else unseen_share(sample.effective_n)
    return measurement.value - max(down, least), measurement.value + max(up, least)


class FromCounts(Estimator):
    @abstractmethod
    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        """For each of the outcomes alone, the value once the sample has `change` more weight of it."""

    def measure(self, sample: Sample) -> Measurement:
        """The jackknife. Rows in one cell are alike, so it takes a step per cell and not per row."""
        value, amounts = self.value(sample), sample.amounts
        one_row = divide(amounts.squares, amounts.mass, 0.0)
        step = np.minimum(amounts.mass, np.maximum(one_row, sample.total * 1e-8))
        pull = np.nan_to_num(divide(value - self.after(sample, sample.outcomes, -step), step))
        drift = float(pull @ amounts.mass)
        if sample.fixed_mix:
            actual = sample.outcomes.actual
            pull -= divide(np.bincount(actual, pull * amounts.mass, sample.size), sample.mass.support, 0.0)[actual]
        else:
            pull -= drift / sample.total
        counts, present = sample.mass, sample.present
        never_raised = counts.fp == 0
        if not sample.outcomes.multilabel:  # For these two, the imagined false alarm is the other's imagined miss.
            first, second = sample.two_largest
            for one, other in ((first, second), (second, first)):
                never_raised[one] &= not counts.fn[other] == 0 < counts.tp[other]
        unseen = self.doses(
            sample,
            misses=present[counts.fn[present] == 0],
            false_alarms=present[never_raised[present]],
            hits=present[counts.tp[present] == 0],
        )
        return Measurement(value, pull, -drift * _BIAS_MARGIN, (strongest(-unseen), strongest(unseen)))

    def doses(self, sample: Sample, misses: Ints, false_alarms: Ints, hits: Ints) -> Floats:
        """The effect of each successive dose (rows) of each imagined outcome (columns)."""
        classes = np.concatenate([misses, false_alarms, hits])
        if not len(classes):
            return np.zeros((_DOSES, 0))
        outcomes = sample.with_rows_in(misses, false_alarms, hits)
        dose = divide(sample.squares.support, sample.mass.support)[classes] * Z * Z / _DOSES
        values = [self.after(sample, outcomes, dose * (number + 1)) for number in range(_DOSES)]
        effects: Floats = np.nan_to_num(np.diff(values, axis=0, prepend=self.value(sample)))
        return effects


def strongest(effects: Floats) -> float:
    return float(np.sort(np.maximum(effects, 0), axis=None)[-_DOSES:].sum())


def _left(before: Floats | float, change: Floats) -> Floats:
    """A sum after a change, with exactly 0 where the last weight has gone."""
    after = before + change
    return np.where(after > before * _ROUNDING, after, 0.0)


@dataclass(frozen=True)
class Ratio(FromCounts):
    """One sum over the rows divided by another."""

    parts: Callable[[Sample, Outcomes], tuple[Floats, Floats]]

    def sums(self, sample: Sample) -> tuple[float, float]:
        top, bottom = self.parts(sample, sample.outcomes)
        return float((top * sample.amounts.mass).sum()), float((bottom * sample.amounts.mass).sum())

    def value(self, sample: Sample) -> float:
        return float(divide(*self.sums(sample)))

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        (top, bottom), (own_top, own_bottom) = self.sums(sample), self.parts(sample, outcomes)
        return divide(top + own_top * change, _left(bottom, own_bottom * change))


@dataclass(frozen=True)
class Proportion(Ratio):
    """A share of some of the rows."""

    def as_proportion(self) -> "Proportion":
        return self

    def share_and_size(self, sample: Sample) -> tuple[float, float]:
        top, bottom = self.sums(sample)
        squares = (self.parts(sample, sample.outcomes)[1] * sample.amounts.squares).sum()
        return float(divide(top, bottom)), float(effective_size(bottom, squares))

    def bounds(self, sample: Sample) -> tuple[float, float]:
        low, high = proportion_bounds(*self.share_and_size(sample))
        return float(low[0]), float(high[0])


def _unchanged(share: Floats) -> Floats:
    return share


@dataclass(frozen=True)
class OneClass(FromCounts):
    """A share within one class's 2×2 table, or an increasing function of one."""

    parts: Callable[[Quadrants], tuple[Floats, Floats]]
    scale: Callable[[Floats], Floats] = _unchanged

    def values(self, quadrants: Quadrants) -> Floats:
        return self.scale(np.minimum(divide(*self.parts(quadrants)), 1))

    def with_bounds(self, mass: Quadrants, squares: Quadrants) -> tuple[Floats, Floats, Floats]:
        top, bottom = self.parts(mass)
        low, high = proportion_bounds(divide(top, bottom), effective_size(bottom, self.parts(squares)[1]))
        return self.values(mass), self.scale(low), self.scale(high)

    def as_proportion(self) -> Proportion:
        return Proportion(lambda sample, outcomes: self.parts(_positive_quadrants(sample, outcomes)))

    def value(self, sample: Sample) -> float:
        return float(self.scale(np.array(self.as_proportion().value(sample))))

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        return self.scale(self.as_proportion().after(sample, outcomes, change))

    def bounds(self, sample: Sample) -> tuple[float, float]:
        low, high = self.scale(np.array(self.as_proportion().bounds(sample)))
        return float(low), float(high)


def _positive_quadrants(sample: Sample, outcomes: Outcomes) -> Quadrants:
    task = sample.task
    is_positive, called = outcomes.actual == task.positive, outcomes.predicted == task.positive
    denied = ~called & (outcomes.predicted < task.real_classes)
    flags = (
        is_positive & called,
        is_positive & ~called,
        ~is_positive & called,
        ~is_positive & denied,
        ~is_positive,
        denied,
    )
    return Quadrants(*(flag.astype(float) for flag in flags))


@dataclass(frozen=True)
class AcrossClasses(FromCounts):
    """A function of sums over the classes.

    `terms` maps each class's (tp, support, called) to the values to be summed; `combine` takes the total weight and
    those sums.
    """

    terms: Callable[[Floats, Floats, Floats], tuple[Floats, ...]]
    combine: Callable[..., Floats] = lambda _, top, bottom: divide(top, bottom)
    counts_absent_classes: bool = False

    def of(self, counts: Quadrants, total: float) -> float:
        return float(
            self.combine(total, *(term.sum() for term in self.terms(counts.tp, counts.support, counts.called)))
        )

    def value(self, sample: Sample) -> float:
        return self.of(sample.mass, sample.total)

    def bounds(self, sample: Sample) -> tuple[float, float]:
        low, high = super().bounds(sample)
        counts = sample.mass
        if self.counts_absent_classes:
            # A class that is answered once or twice and has no rows counts as 0, but its real score is unknown.
            kept = (counts.support > 0) | (sample.rows.called > _STRAY_ANSWERS)
            without_them = self.of(Quadrants(*(each[kept] for each in counts)), sample.total) if kept.any() else 1.0
            high += without_them - self.value(sample)
        return low, high

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        counts, (record, class_, actual, predicted) = sample.mass, outcomes.entries
        support, called, moved = counts.support, counts.called, change[record]
        before = self.terms(counts.tp, support, called)
        changed = self.terms(
            _left(counts.tp[class_], moved * (actual & predicted)),
            _left(support[class_], moved * actual),
            _left(called[class_], moved * predicted),
        )
        sums = (
            old.sum() + np.bincount(record, new - old[class_], len(outcomes))
            for old, new in zip(before, changed, strict=True)
        )
        return self.combine(sample.total + change, *sums)
