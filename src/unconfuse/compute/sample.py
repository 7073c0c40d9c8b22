"""Records of actual and predicted classes, and the per-class sums that every matrix metric is made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from unconfuse.compute.intervals import divide, effective_size
from unconfuse.model.observations import Amounts, Costs, Flags, Floats, Ints, Observations, Scores, grouped

T = TypeVar("T")


class Entries(NamedTuple):
    """Each time that a record has a class as its truth, as its answer, or as both."""

    record: Ints
    class_: Ints
    actual: Flags
    predicted: Flags


@dataclass(frozen=True)
class Outcomes:
    """Class numbers by record or, in a multi-label task, sparse 0/1 tables of records by classes."""

    actual: Any
    predicted: Any

    def __len__(self) -> int:
        return int(self.actual.shape[0])

    @property
    def multilabel(self) -> bool:
        return bool(self.actual.ndim == 2)

    @cached_property
    def entries(self) -> Entries:
        if self.multilabel:
            both = (self.actual + 2 * self.predicted).tocoo()
            return Entries(both.row, both.col, both.data % 2 == 1, both.data >= 2)
        right = self.actual == self.predicted
        wrong = np.flatnonzero(~right)
        return Entries(
            np.concatenate([np.arange(len(self)), wrong]),
            np.concatenate([self.actual, self.predicted[wrong]]),
            np.arange(len(self) + len(wrong)) < len(self),
            np.concatenate([right, np.ones(len(wrong), bool)]),
        )

    @cached_property
    def truths(self) -> tuple[Ints, Ints, Flags]:
        """Each true label's record and class, and whether it was found. The order depends on the truth alone."""
        record, class_, actual, predicted = self.entries
        chosen = np.flatnonzero(actual)
        if self.multilabel:
            chosen = chosen[np.lexsort((class_[chosen], record[chosen]))]
        return record[chosen], class_[chosen], predicted[chosen]

    @cached_property
    def right(self) -> Flags:
        if not self.multilabel:
            return np.asarray(self.actual == self.predicted)
        entries = self.entries
        right = np.ones(len(self), bool)
        right[entries.record[entries.actual != entries.predicted]] = False
        return right


class Quadrants(NamedTuple):
    """One class against the rest. A row with no answer is a miss, but is neither a false alarm nor a true negative."""

    tp: Floats
    fn: Floats
    fp: Floats
    tn: Floats
    negatives: Floats
    called_negative: Floats

    @classmethod
    def of(cls, tp: Floats, fn: Floats, fp: Floats, total: float, unanswered: Floats) -> Quadrants:
        """`unanswered` is the weight of each class's rows that got no answer."""

        def rest(part: Floats) -> Floats:
            return np.where(total - part > total * 1e-15, total - part, 0.0)

        silent = unanswered.sum() * (np.arange(len(tp)) < len(tp) - unanswered.any())  # The last class is no answer.
        return cls(tp, fn, fp, rest(tp + fn + fp + silent - unanswered), rest(tp + fn), rest(tp + fp + silent))

    @property
    def support(self) -> Floats:
        return self.tp + self.fn

    @property
    def called(self) -> Floats:
        return self.tp + self.fp


@dataclass(frozen=True)
class Task:
    """What the class numbers mean."""

    classes: list[str]
    positive: int | None = None
    costs: Costs | None = None
    no_answer: int | None = None  # the class, always the last, that stands for a missing answer
    prevalence: float | None = None  # of the positive class in production, the rate at which costs are counted

    @property
    def real_classes(self) -> int:
        return len(self.classes) - (self.no_answer is not None)

    @property
    def negative(self) -> int | None:
        return 1 - self.positive if self.positive is not None and self.real_classes == 2 else None


@dataclass(frozen=True)
class Sample:
    task: Task
    outcomes: Outcomes
    amounts: Amounts
    scores: Scores = field(default_factory=Scores)
    fixed_mix: bool = False  # the size of each class is given, so it adds no noise

    @classmethod
    def of(cls, observations: Observations, prevalence: float | None = None) -> Sample:
        task = Task(observations.classes, observations.positive, observations.costs, observations.no_answer, prevalence)
        return cls(
            task, Outcomes(observations.actual, observations.predicted), observations.amounts, observations.scores
        )

    @classmethod
    def from_cells(cls, task: Task, cells: Sequence[tuple[int, int, float]], size: float) -> Sample:
        """From results.json. Weighted cells are taken to hold rows of equal weight, `size` in all."""
        actual, predicted, mass = np.array(cells, float).T
        one_row = mass.sum() / size
        amounts = Amounts.counted(mass) if one_row == 1 else Amounts(mass / one_row, mass, mass * one_row)
        return cls(task, Outcomes(actual.astype(int), predicted.astype(int)), amounts)

    def __getitem__(self, chosen: Ints | Flags) -> Sample:
        outcomes = Outcomes(self.outcomes.actual[chosen], self.outcomes.predicted[chosen])
        return replace(self, outcomes=outcomes, amounts=self.amounts[chosen], scores=self.scores[chosen])

    @cached_property
    def counted(self) -> Sample:
        """One record for each cell of the matrix."""
        if self.outcomes.multilabel:
            return self
        cells, amounts = grouped([self.outcomes.actual, self.outcomes.predicted], [self.size] * 2, self.amounts)
        return Sample(self.task, Outcomes(*cells), amounts, fixed_mix=self.fixed_mix)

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
        if self.task.no_answer is not None and not self.outcomes.multilabel:
            silent = self.outcomes.predicted == self.task.no_answer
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
        return self._quadrants(self.amounts.rows) if self.amounts.weighted else self.mass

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
    def recalls(self) -> Floats:
        return divide(self.mass.tp, self.mass.support)

    @cached_property
    def _remembered(self) -> dict[object, Any]:
        return {}

    def once(self, work: Callable[[Sample], T]) -> T:
        """For work that several metrics share, such as sorting the scores."""
        if work not in self._remembered:
            self._remembered[work] = work(self)
        return cast(T, self._remembered[work])

    def plain(self, amounts: Floats | float) -> Any:
        """As Python numbers, which are whole unless there are weights."""
        array = np.asarray(amounts)
        return (array if self.amounts.weighted else array.round().astype(np.int64)).tolist()

    def cells(self) -> list[tuple[int, int, int | float]]:
        if self.outcomes.multilabel:
            return []
        filled = self.amounts.mass > 0
        actual, predicted = self.outcomes.actual[filled].tolist(), self.outcomes.predicted[filled].tolist()
        return list(zip(actual, predicted, self.plain(self.amounts.mass[filled]), strict=True))

    def shuffled(self) -> Quadrants:
        """What the same answers would get if dealt to the rows at random."""
        support, called = self.mass.support, self.mass.called
        tp = support * called / self.total
        unanswered = support * called[self.task.real_classes :].sum() / self.total * (not self.outcomes.multilabel)
        return Quadrants.of(tp, support - tp, called - tp, self.total, unanswered)

    def with_class_sizes(self, sizes: Floats) -> Sample:
        """Reweighted. Classes whose wanted size is 0 drop out."""
        factors = divide(sizes, self.counted.mass.support, 0.0)[self.outcomes.actual]
        return replace(self, amounts=self.amounts.scaled(factors), fixed_mix=True)[factors > 0]

    def always(self, answer: int) -> Sample:
        return replace(self, outcomes=Outcomes(self.outcomes.actual, np.full(len(self.outcomes), answer)))

    def with_rows_in(self, misses: Ints, false_alarms: Ints, hits: Ints) -> Outcomes:
        """Imagined records: a miss of each class in `misses`, and so on. A mistake's other class is the largest."""
        if self.outcomes.multilabel:
            from scipy.sparse import csr_array

            classes = np.concatenate([misses, false_alarms, hits])
            kind = np.repeat([0, 1, 2], [len(misses), len(false_alarms), len(hits)])
            place, shape = (np.arange(len(classes)), classes), (len(classes), self.size)
            return Outcomes(*(csr_array(((kind != absent).astype(np.int8), place), shape) for absent in (1, 0)))
        first, second = self.two_largest
        instead, sources = (np.where(classes == first, second, first) for classes in (misses, false_alarms))
        return Outcomes(np.concatenate([misses, sources, hits]), np.concatenate([instead, false_alarms, hits]))


def shared(work: Callable[[Sample], T]) -> Callable[[Sample], T]:
    """A function that runs once for each sample."""
    return wraps(work)(lambda sample: sample.once(work))
