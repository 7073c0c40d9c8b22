"""The shapes that matrix metrics take. A metric states its arithmetic in one of them, and gets its interval free."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.inference.shares import Part, Z, proportion_bounds, unseen_share, weighted_bounds
from unconfuse.compute.inference.weights import heaviest
from unconfuse.compute.outcomes import Outcomes, Quadrants
from unconfuse.compute.sample import SMALL_SAMPLE, Sample
from unconfuse.model.observations import Amounts, Flags, Floats, Ints
from unconfuse.wording.numbers import Unit

_RANGES: dict[Unit, tuple[float, float]] = {
    "share": (0, 1),
    "area": (0, 1),
    "coefficient": (-1, 1),
    "amount": (0, inf),
    "number": (-inf, inf),
}
# An outcome that was never seen may still be worth Z² rows, as in Wilson's interval for 0 of n.
# They are handed out in doses, each to the class where it matters most.
_DOSES = 4
_BIAS_MARGIN = 1.5  # The jackknife sees only part of the bias when classes have a few rows each.
_STRAY_ANSWERS = 3
_ROUNDING = 1e-12
ONE_OF_EACH = Quadrants(*np.vstack([np.eye(4), [0, 0, 1, 1], [0, 1, 0, 1]]))  # four tables, each of a single row


class Estimator(ABC):
    """A value and its pulls, for independent rows. intervals.py and differences.py allow for any other design."""

    needs_rows = False  # with their scores; the cells of the matrix are not enough
    has_a_long_tail = False  # A few rows, such as a rare class's, may make most of its variance.

    @abstractmethod
    def value(self, sample: Sample) -> float:
        """NaN where undefined."""

    @abstractmethod
    def measure(self, sample: Sample) -> Measurement: ...

    def sums(self, sample: Sample) -> tuple[float, float]:
        """The top and bottom of the worked formula."""
        return self.value(sample), 1.0

    def if_guessing(self, sample: Sample) -> float:
        """The value if the model's own answers were dealt to the rows at random."""
        return np.nan

    def as_proportion(self) -> "Proportion | None":
        """The share of rows that this metric is, or rises with."""
        return None

    def bounds(self, sample: Sample) -> tuple[float, float]:
        measurement = self.measure(sample)
        return bounds_of(measurement, measurement.moments(sample.amounts), sample.counted.effective_n)


@dataclass(frozen=True, kw_only=True)
class Quantity:
    """What inference needs to know of a metric."""

    estimator: Estimator
    unit: Unit = "share"

    @property
    def needs_rows(self) -> bool:
        return self.estimator.needs_rows

    @property
    def largest_difference(self) -> float:
        lowest, highest = _RANGES[self.unit]
        return highest - lowest

    def clipped(self, value: float) -> float:
        lowest, highest = _RANGES[self.unit]
        return min(max(value, lowest), highest) + 0.0

    def input_from(self, rows: Sample) -> Sample:
        return rows if self.needs_rows else rows.condensed


def bounds_of(measurement: Measurement, moments: tuple[float, float], size: float) -> tuple[float, float]:
    down, up = measurement.distances(*moments)
    least = 0.0 if down or up else unseen_share(size)
    return measurement.value - max(down, least), measurement.value + max(up, least)


class FromCounts(Estimator):
    @abstractmethod
    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        """For each of the outcomes alone, the value once the sample has `change` more weight of it."""

    def if_guessing(self, sample: Sample) -> float:
        actual, predicted = (each.ravel() for each in np.meshgrid(sample.present, np.flatnonzero(sample.mass.called)))
        mass = sample.mass.support[actual] * sample.mass.called[predicted] / sample.total
        return self.value(Sample(sample.task, Outcomes(actual, predicted), Amounts.counted(mass)))

    def measure(self, sample: Sample) -> Measurement:
        """The jackknife. Rows in one cell are alike, so it takes a step per cell and not per row."""
        value, amounts = self.value(sample), sample.amounts
        one_row = divide(amounts.squares, amounts.mass, 0.0)
        step = np.minimum(amounts.mass, np.maximum(one_row, sample.total * 1e-8))
        pull = np.nan_to_num(divide(value - self.after(sample, sample.outcomes, -step), step))
        drift = float(pull @ amounts.mass)
        if strata := sample.design.strata:
            pulled, mass, rows = (
                np.bincount(strata.codes, each) for each in (pull * amounts.mass, amounts.mass, amounts.rows)
            )
            # A thin stratum shows too little spread about its own mean, and a single row none.
            pull -= np.where(rows > 1.5, divide(pulled, mass, 0.0), drift / sample.total)[strata.codes]
            pull *= np.where((rows > 1.5) & (rows < SMALL_SAMPLE), np.sqrt(divide(rows, rows - 1, 1.0)), 1)[
                strata.codes
            ]
        else:
            pull -= drift / sample.total
        counts, present = sample.mass, sample.present
        never_missed, never_raised, never_found = (_never_seen(sample, kind) for kind in ("fn", "fp", "tp"))
        if not sample.task.multilabel:  # For these two, the imagined false alarm is the other's imagined miss.
            first, second = sample.two_largest
            for one, other in ((first, second), (second, first)):
                never_raised[one] &= not (never_missed[other] and counts.tp[other] > 0)
        unseen = self.doses(
            sample,
            misses=present[never_missed[present]],
            false_alarms=present[never_raised[present]],
            hits=present[never_found[present]],
        )
        return Measurement(value, pull, -drift * _BIAS_MARGIN, (strongest(-unseen), strongest(unseen)))

    def doses(
        self, sample: Sample, misses: Ints, false_alarms: Ints, hits: Ints, weight: Floats | None = None
    ) -> Floats:
        """The effect of each successive dose (rows) of each imagined outcome (columns), at its class's `weight`."""
        classes = np.concatenate([misses, false_alarms, hits])
        if not len(classes):
            return np.zeros((_DOSES, 0))
        outcomes = sample.with_rows_in(misses, false_alarms, hits)
        weights = heaviest(sample) if weight is None else Quadrants(*[weight] * 6)
        dose = np.concatenate([weights.fn[misses], weights.fp[false_alarms], weights.tp[hits]]) * Z * Z / _DOSES
        dose *= sample.stretch.clumps[classes] if sample.stretch else 1
        values = [self.after(sample, outcomes, dose * (number + 1)) for number in range(_DOSES)]
        effects: Floats = np.nan_to_num(np.diff(values, axis=0, prepend=self.value(sample)))
        return effects


def _never_seen(sample: Sample, kind: str) -> Flags:
    """The classes with no outcome of that kind, or with only far lighter ones than there could be."""
    mass, squares, weight = (getattr(each, kind) for each in (sample.mass, sample.squares, heaviest(sample)))
    return np.asarray(mass == 0 if sample.design.strata or sample.task.multilabel else 2 * squares <= weight * mass)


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

    def bounds(self, sample: Sample) -> tuple[float, float]:
        amounts, (hit, within) = sample.amounts, self.parts(sample, sample.outcomes)
        if amounts.weighted:
            weight = divide(within @ amounts.squares, within @ amounts.mass)
            sides = (Part(each @ amounts.mass, each @ amounts.squares, weight) for each in (hit, within - hit))
            low, high = weighted_bounds(*sides)
        else:
            low, high = proportion_bounds(self.value(sample), self.sums(sample)[1])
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

    def table_bounds(self, mass: Quadrants, squares: Quadrants, weights: Quadrants | None) -> tuple[Floats, Floats]:
        """For many tables at once. `weights` are those of unseen rows, and None if every row counts once."""
        top, bottom = self.parts(mass)
        if weights is None:
            low, high = proportion_bounds(divide(top, bottom), bottom)
            return self.scale(low), self.scale(high)
        top_squares, bottom_squares = self.parts(squares)
        is_hit, is_within = self.parts(ONE_OF_EACH)
        hit_weight, miss_weight = (
            np.array(weights[:4])[kinds > 0].max(axis=0) for kinds in (is_hit, is_within - is_hit)
        )
        rest = bottom - top > bottom * _ROUNDING
        misses = Part((bottom - top) * rest, np.maximum(bottom_squares - top_squares, 0) * rest, miss_weight)
        low, high = weighted_bounds(Part(top, top_squares, hit_weight), misses)
        return self.scale(low), self.scale(high)

    def if_guessing(self, sample: Sample) -> float:
        return float(self.values(sample.shuffled())[sample.task.positive])

    def as_proportion(self) -> Proportion:
        return Proportion(lambda sample, outcomes: self.parts(_positive_quadrants(sample, outcomes)))

    def value(self, sample: Sample) -> float:
        return float(self.scale(np.array(self.as_proportion().value(sample))))

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        return self.scale(self.as_proportion().after(sample, outcomes, change))

    def bounds(self, sample: Sample) -> tuple[float, float]:
        tables = sample.mass, sample.squares, heaviest(sample)
        mass, squares, weights = (Quadrants(*(each[[sample.task.positive or 0]] for each in table)) for table in tables)
        low, high = self.table_bounds(mass, squares, weights if sample.amounts.weighted else None)
        return float(low[0]), float(high[0])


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

    def _of_classes(self, sample: Sample, counts: Quadrants) -> Quadrants:
        """Abstaining is no class, and must not count as one that scores 0."""
        if not self.counts_absent_classes or sample.task.abstention is None:
            return counts
        return counts._replace(fp=counts.fp * (np.arange(sample.size) != sample.task.abstention))

    def of(self, counts: Quadrants, total: float) -> float:
        return float(
            self.combine(total, *(term.sum() for term in self.terms(counts.tp, counts.support, counts.called)))
        )

    def value(self, sample: Sample) -> float:
        return self.of(self._of_classes(sample, sample.mass), sample.total)

    def if_guessing(self, sample: Sample) -> float:
        return self.of(self._of_classes(sample, sample.shuffled()), sample.total)

    def bounds(self, sample: Sample) -> tuple[float, float]:
        low, high = super().bounds(sample)
        counts = self._of_classes(sample, sample.mass)
        if self.counts_absent_classes:
            # A class that is answered once or twice and has no rows counts as 0, but its real score is unknown.
            kept = (counts.support > 0) | (sample.rows.called > _STRAY_ANSWERS)
            without_them = self.of(Quadrants(*(each[kept] for each in counts)), sample.total) if kept.any() else 1.0
            high += without_them - self.value(sample)
        return low, high

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        counts, (record, class_, actual, predicted) = self._of_classes(sample, sample.mass), outcomes.entries
        if self.counts_absent_classes and sample.task.abstention is not None:
            predicted = predicted & (class_ != sample.task.abstention)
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
