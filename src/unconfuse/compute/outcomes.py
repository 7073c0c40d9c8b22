"""Each record's truth and answer, and the 2×2 table of each class."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from unconfuse.model.observations import Flags, Floats, Ints
from unconfuse.model.task import Task


class Entries(NamedTuple):
    """Each time that a record has a class as its truth, as its answer, or as both."""

    record: Ints
    class_: Ints
    actual: Flags
    predicted: Flags


@dataclass(frozen=True)
class Outcomes:
    """A class number on each side."""

    actual: Any
    predicted: Any

    @staticmethod
    def of(task: Task, actual: Any, predicted: Any) -> Outcomes:
        return (LabelSets if task.multilabel else Outcomes)(actual, predicted)

    def __len__(self) -> int:
        return int(self.actual.shape[0])

    def __getitem__(self, chosen: Ints | Flags) -> Self:
        return type(self)(self.actual[chosen], self.predicted[chosen])

    @cached_property
    def entries(self) -> Entries:
        wrong = np.flatnonzero(~self.right)
        return Entries(
            np.concatenate([np.arange(len(self)), wrong]),
            np.concatenate([self.actual, self.predicted[wrong]]),
            np.arange(len(self) + len(wrong)) < len(self),
            np.concatenate([self.right, np.ones(len(wrong), bool)]),
        )

    @cached_property
    def truths(self) -> tuple[Ints, Ints, Flags]:
        """Each true label's record and class, and whether it was found. The order depends on the truth alone."""
        return np.arange(len(self)), self.actual, self.right

    @cached_property
    def right(self) -> Flags:
        return np.asarray(self.actual == self.predicted)

    def members(self, class_: int) -> Flags:
        return np.asarray(self.actual == class_)

    def calls(self, class_: int) -> Flags:
        return np.asarray(self.predicted == class_)

    def classes_of(self, record: int) -> tuple[list[int], list[int]]:
        return [self.actual[record]], [self.predicted[record]]


@dataclass(frozen=True)
class LabelSets(Outcomes):
    """A multi-label task's: on each side, a sparse 0/1 table of records by classes."""

    @classmethod
    def with_one_label_each(cls, misses: Ints, false_alarms: Ints, hits: Ints, size: int) -> LabelSets:
        from scipy.sparse import csr_array

        classes = np.concatenate([misses, false_alarms, hits])
        kind = np.repeat([0, 1, 2], [len(misses), len(false_alarms), len(hits)])
        place, shape = (np.arange(len(classes)), classes), (len(classes), size)
        return cls(*(csr_array(((kind != absent).astype(np.int8), place), shape) for absent in (1, 0)))

    @cached_property
    def entries(self) -> Entries:
        both = (self.actual + 2 * self.predicted).tocoo()
        return Entries(both.row, both.col, both.data % 2 == 1, both.data >= 2)

    @cached_property
    def truths(self) -> tuple[Ints, Ints, Flags]:
        record, class_, actual, predicted = self.entries
        chosen = np.flatnonzero(actual)
        chosen = chosen[np.lexsort((class_[chosen], record[chosen]))]
        return record[chosen], class_[chosen], predicted[chosen]

    @cached_property
    def right(self) -> Flags:
        entries = self.entries
        right = np.ones(len(self), bool)
        right[entries.record[entries.actual != entries.predicted]] = False
        return right

    @cached_property
    def _by_label(self) -> Any:
        return self.actual.tocsc()

    def members(self, class_: int) -> Flags:
        flags, table = np.zeros(len(self), bool), self._by_label
        flags[table.indices[table.indptr[class_] : table.indptr[class_ + 1]]] = True
        return flags

    def calls(self, class_: int) -> Flags:
        return np.asarray(self.predicted[:, [class_]].toarray().ravel(), bool)

    def classes_of(self, record: int) -> tuple[list[int], list[int]]:
        return sorted(self.actual[[record]].indices), sorted(self.predicted[[record]].indices)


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

    def times(self, factors: Floats) -> Quadrants:
        return Quadrants(*(each * factors for each in self))
