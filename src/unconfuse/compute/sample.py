"""Records of a test set, how they were sampled, and the per-class sums that every matrix metric is made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.compute.outcomes import LabelSets, Outcomes, Quadrants
from unconfuse.model.observations import Amounts, Flags, Floats, Ints, Observations, Scores, Slicing, grouped, sum_by
from unconfuse.model.task import Task

T = TypeVar("T")
IMBALANCE_RATIO = 3
SMALL_SAMPLE = 30
MIN_ROWS_TO_JUDGE_A_CLASS = 5


@dataclass(frozen=True)
class Codes:
    """A number below `size` for each record."""

    codes: Ints
    size: int
    repeats: float = 0.0  # For units of a repeated cross-validation: the folds that test a case, over the runs.

    def __getitem__(self, chosen: Ints | Flags) -> Codes:
        return replace(self, codes=self.codes[chosen])


@dataclass(frozen=True)
class Design:
    """How records depart from independent rows of one model. Inference reads this, and a metric never does."""

    units: Codes | None = None  # what is independent: a group, or a case that several runs answered
    runs: Codes | None = None  # A record of one of R runs counts as 1/R of a row.
    strata: Codes | None = None  # whose sizes are given, and so add no noise

    @property
    def parts(self) -> dict[str, Codes]:
        return {name: codes for name, codes in vars(self).items() if codes}

    def __getitem__(self, chosen: Ints | Flags) -> Design:
        return Design(**{name: codes[chosen] for name, codes in self.parts.items()})

    def merging(self, columns: Sequence[Codes], amounts: Amounts) -> tuple[list[Ints], Amounts, Design]:
        """The records that are alike in these columns and in the design, merged."""
        keys = [*self.parts.values(), *columns]
        merged, amounts = grouped([each.codes for each in keys], [each.size for each in keys], amounts)
        parts = {
            name: replace(old, codes=codes) for (name, old), codes in zip(self.parts.items(), merged, strict=False)
        }
        return merged[len(parts) :], amounts, Design(**parts)


@dataclass(frozen=True)
class Sample:
    task: Task
    outcomes: Outcomes
    amounts: Amounts
    scores: Scores = field(default_factory=Scores)
    design: Design = field(default_factory=Design)
    stretch: Stretch | None = None

    @classmethod
    def of(cls, seen: Observations, task: Task) -> Sample:
        outcomes, amounts = Outcomes.of(task, seen.actual, seen.predicted), seen.amounts
        units, runs = Codes(seen.groups.codes, seen.groups.size) if seen.groups else None, None
        if seen.runs:
            cases = len(outcomes) // len(seen.runs)
            run, case = np.divmod(np.arange(len(outcomes)), cases)
            units, runs = units or Codes(case, cases), Codes(run, len(seen.runs))
            amounts = amounts.times(1 / runs.size)
        if units and seen.folds:
            units = replace(units, repeats=_folds_of_a_case(seen, units, seen.folds) / (len(seen.runs) or 1))
        return cls(task, outcomes, amounts, seen.scores, Design(units, runs))

    @classmethod
    def from_cells(cls, task: Task, cells: Sequence[tuple[int, int, float]], size: float) -> Sample:
        """From results.json. The cells are taken to hold independent rows of equal weight, `size` in all."""
        actual, predicted, mass = np.array(cells, float).T
        one_row = mass.sum() / size
        amounts = Amounts.counted(mass) if abs(one_row - 1) < 1e-12 else Amounts(mass / one_row, mass, mass * one_row)
        return cls(task, Outcomes(actual.astype(int), predicted.astype(int)), amounts)

    def __getitem__(self, chosen: Ints | Flags) -> Sample:
        return Sample(self.task, self.outcomes[chosen], self.amounts[chosen], self.scores[chosen], self.design[chosen])

    def _merged(self, design: Design) -> Sample:
        sides = [Codes(self.outcomes.actual, self.size), Codes(self.outcomes.predicted, self.size)]
        cells, amounts, design = design.merging(sides, self.amounts)
        return Sample(self.task, Outcomes(*cells), amounts, design=design).as_counted()

    def as_counted(self) -> Sample:
        """Marks records that are already merged and in order, so that they are not merged again."""
        vars(self)["condensed"] = self
        return self

    @cached_property
    def condensed(self) -> Sample:
        """The fewest records that give a matrix metric the same value and interval."""
        if self.task.multilabel:
            return self
        if self.stretch:
            cells = self.stretch.original.counted
            return replace(
                cells, amounts=cells.amounts.stretched(self.stretch.factor), stretch=self.stretch
            ).as_counted()
        return self._merged(self.design)

    @cached_property
    def counted(self) -> Sample:
        """One record for each cell of the matrix, in each stratum."""
        if not self.design.units:
            return self.condensed
        design = Design(strata=self.condensed.design.strata)
        return replace(self, design=design) if self.task.multilabel else self.condensed._merged(design)

    @cached_property
    def cell_of(self) -> Ints:
        """Each record's place in `counted`."""

        def keys(sample: Sample) -> Ints:
            stratum = sample.design.strata.codes.astype(np.int64) if sample.design.strata else np.int64(0)
            return np.asarray((stratum * self.size + sample.outcomes.actual) * self.size + sample.outcomes.predicted)

        if self.task.multilabel:
            return np.arange(len(self.outcomes))
        cells = keys(self.counted)
        return np.minimum(np.searchsorted(cells, keys(self)), len(cells) - 1)

    @cached_property
    def each_run(self) -> list[Sample]:
        runs = self.design.runs
        if runs is None:
            return [self]

        def alone(own: Sample) -> Sample:
            amounts = own.amounts.times(runs.size)
            is_plain = not amounts.weighted and np.allclose(amounts.rows, 1, 0, 1e-12)
            amounts = Amounts.ones(len(own.outcomes)) if is_plain else amounts
            return replace(own, amounts=amounts, design=replace(own.design, runs=None))

        return [alone(self[runs.codes == run]) for run in range(runs.size)]

    @property
    def unstretched(self) -> Sample:
        return self.stretch.original if self.stretch else self

    @property
    def is_plain(self) -> bool:
        """Independent rows of equal weight, for which exact tests exist."""
        return not self.design.units and not self.amounts.weighted

    @property
    def size(self) -> int:
        return len(self.task.classes)

    @cached_property
    def n(self) -> int:
        return round(float(self.amounts.rows.sum()))

    @cached_property
    def total(self) -> float:
        return float(self.amounts.mass.sum())

    @cached_property
    def effective_n(self) -> float:
        return float(effective_size(self.total, self.amounts.squares.sum()))

    @cached_property
    def right(self) -> float:
        return float(self.amounts.mass[self.outcomes.right].sum())

    def _quadrants(self, amounts: Floats) -> Quadrants:
        entries = self.outcomes.entries
        kind = entries.class_ * 3 + entries.actual + 2 * entries.predicted - 1
        fn, fp, tp = np.bincount(kind, amounts[entries.record], 3 * self.size).astype(float).reshape(-1, 3).T
        unanswered = np.zeros(self.size)
        if self.task.real_classes < self.size and not self.task.multilabel:
            silent = self.outcomes.predicted >= self.task.real_classes
            unanswered += np.bincount(self.outcomes.actual[silent], amounts[silent], self.size)
        return Quadrants.of(tp, fn, fp, float(amounts.sum()), unanswered)

    @cached_property
    def mass(self) -> Quadrants:
        return self._quadrants(self.amounts.mass)

    @cached_property
    def squares(self) -> Quadrants:
        return self._quadrants(self.amounts.squares) if self.amounts.weighted else self.mass

    @cached_property
    def rows(self) -> Quadrants:
        rows = self._quadrants(self.amounts.rows) if self.amounts.weighted else self.mass
        return Quadrants(*(each.round(6) for each in rows))  # Fractions of a row, from runs, must add up to whole ones.

    @cached_property
    def present(self) -> Ints:
        """The classes that have rows."""
        return np.flatnonzero(self.mass.support > 0)

    @cached_property
    def largest(self) -> int:
        return int(self.mass.support.argmax())

    @cached_property
    def two_largest(self) -> Ints:
        return np.argsort(-self.mass.support[: self.task.real_classes], kind="stable")[:2]

    @cached_property
    def smallest(self) -> int:
        return int(self.present[self.mass.support[self.present].argmin()])

    @cached_property
    def size_ratio(self) -> float:
        """The largest class to the smallest or, with several labels, the rarest label's absence to its presence."""
        rarest = self.mass.support[self.smallest]
        return float(self.total / rarest - 1 if self.task.multilabel else self.mass.support[self.largest] / rarest)

    @property
    def imbalanced(self) -> bool:
        return self.size_ratio >= IMBALANCE_RATIO - 1e-12

    @cached_property
    def recalls(self) -> Floats:
        return divide(self.mass.tp, self.mass.support)

    @cached_property
    def weakest_first(self) -> Ints:
        """Classes with enough rows to judge, by recall and then by size."""
        judged = self.present[self.rows.support[self.present] >= MIN_ROWS_TO_JUDGE_A_CLASS - 1e-9]
        return judged[np.lexsort((-self.mass.support[judged], self.recalls[judged]))]

    @cached_property
    def _remembered(self) -> dict[object, Any]:
        return {}

    def once(self, work: Callable[[Sample], T]) -> T:
        """For work that several metrics share, such as sorting the scores."""
        return self.once_for(work, lambda: work(self))

    def once_for(self, key: object, work: Callable[[], T]) -> T:
        if key not in self._remembered:
            self._remembered[key] = work()
        return cast(T, self._remembered[key])

    def plain(self, amounts: Floats | float) -> Any:
        """As Python numbers, which are whole unless there are weights or runs."""
        array = np.asarray(amounts)
        if self.amounts.weighted:
            return array.tolist()
        whole = array.round()
        return (whole.astype(np.int64) if np.allclose(array, whole, 1e-12, 1e-6) else array.round(6)).tolist()

    def cells(self) -> list[tuple[int, int, int | float]]:
        if self.task.multilabel:
            return []
        filled = self.amounts.mass > 0
        actual, predicted = self.outcomes.actual[filled].tolist(), self.outcomes.predicted[filled].tolist()
        return list(zip(actual, predicted, self.plain(self.amounts.mass[filled]), strict=True))

    def shuffled(self) -> Quadrants:
        """What the same answers would get if dealt to the rows at random."""
        support, called = self.mass.support, self.mass.called
        tp = support * called / self.total
        unanswered = support * called[self.task.real_classes :].sum() / self.total * (not self.task.multilabel)
        return Quadrants.of(tp, support - tp, called - tp, self.total, unanswered)

    def at_mix(self, strata: Ints, wanted: Floats) -> Sample:
        """Reweighted so that each stratum has the wanted mass. Those that are wanted at 0 drop out."""
        factors = divide(wanted, sum_by(strata, len(wanted), self.amounts.mass), 0.0)[strata]
        design = replace(self.design, strata=Codes(strata, len(wanted)))
        return replace(self, amounts=self.amounts.scaled(factors), design=design)[factors > 0]

    def with_positive(self, class_: int) -> Sample:
        return replace(self, task=replace(self.task, positive=class_))

    def answered(self, outcomes: Outcomes) -> Floats:
        """1 for each record, or 0 where the model abstained. An invalid answer is a wrong one."""
        abstention = self.task.abstention
        return np.ones(len(outcomes)) if abstention is None else (outcomes.predicted != abstention).astype(float)

    @property
    def wrong(self) -> Flags:
        """For each record. To abstain is not to be wrong."""
        wrong, abstention = ~self.outcomes.right, self.task.abstention
        return wrong if abstention is None else wrong & (self.outcomes.predicted != abstention)

    def always(self, answer: int) -> Sample:
        return replace(self, outcomes=Outcomes(self.outcomes.actual, np.full(len(self.outcomes), answer)))

    def with_rows_in(self, misses: Ints, false_alarms: Ints, hits: Ints) -> Outcomes:
        """Imagined records: a miss of each class in `misses`, and so on. A mistake's other class is the largest."""
        if self.task.multilabel:
            return LabelSets.with_one_label_each(misses, false_alarms, hits, self.size)
        first, second = self.two_largest
        instead, sources = (np.where(classes == first, second, first) for classes in (misses, false_alarms))
        return Outcomes(np.concatenate([misses, sources, hits]), np.concatenate([instead, false_alarms, hits]))


def _folds_of_a_case(seen: Observations, units: Codes, folds: Slicing) -> float:
    if seen.groups and seen.groups.column:  # A group holds several cases, which only their ids tell apart.
        if seen.ids is None:
            return 0.0
        distinct, codes = np.unique(seen.ids, return_inverse=True)
        units = Codes(codes, len(distinct))
    (tested, _), _ = grouped([units.codes, folds.codes], [units.size, len(folds.values)], seen.amounts)
    return len(tested) / units.size if len(tested) > units.size else 0.0


@dataclass(frozen=True)
class Stretch:
    """Marks a sample as independent rows that stand in for a design, with each variance multiplied by `factor`."""

    factor: float
    original: Sample
    clumps: Floats  # for each class, how many times that again a unit's worth of unseen rows would weigh


def shared(work: Callable[[Sample], T]) -> Callable[[Sample], T]:
    """A function that runs once for each sample."""
    return wraps(work)(lambda sample: sample.once(work))
