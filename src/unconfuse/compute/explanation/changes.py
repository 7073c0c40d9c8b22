"""Paired experiments, case by case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.arithmetic import divide
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.explanation.cases import Cases
from unconfuse.model.observations import Flags, Floats, Ints, sum_by

_ROUNDING = 1e-9


def _records(side: Evaluated) -> Ints:
    return np.arange(len(side.rows.outcomes)) if side.records is None else side.records


@dataclass(frozen=True)
class Change:
    pair: Pair
    cases: Cases  # all of the candidate's, of which the pair may hold only some
    baseline: str  # in words

    @cached_property
    def case_of(self) -> Ints:
        """For each of the baseline's records, the candidate's case."""
        return np.asarray(self.pair.beside_old(_records(self.pair.new)) % len(self.cases))

    @cached_property
    def was_wrong(self) -> Floats:
        """The share of the baseline's runs that got each case wrong, or NaN if it lacks the case."""
        wrong = sum_by(self.case_of, len(self.cases), self.pair.old.rows.wrong)
        return divide(wrong, sum_by(self.case_of, len(self.cases)))

    @cached_property
    def loss(self) -> Floats:
        loss = np.nan_to_num(self.cases.wrong - self.was_wrong)
        return np.where(np.abs(loss) > _ROUNDING, loss, 0.0)

    @cached_property
    def _a_mistake(self) -> Ints:
        wrong, record = np.flatnonzero(self.pair.old.rows.wrong), np.zeros(len(self.cases), np.int64)
        record[self.case_of[wrong]] = wrong
        return record

    def answer(self, case: int) -> str:
        """The baseline's wrong one."""
        rows = self.pair.old.rows
        return ", ".join(rows.task.classes[index] for index in rows.outcomes.classes_of(self._a_mistake[case])[1])

    @property
    def agrees(self) -> Flags:
        """For each of the baseline's records, whether the candidate gave the same answer."""
        old, new = (side.outcomes.predicted for side in self.pair.aligned)
        if self.pair.old.rows.task.multilabel:
            return np.asarray(np.diff((old != new).indptr) == 0)
        return np.asarray(self.pair.new_classes[old] == new)


def wrong_alike(baseline: Cases, changes: list[Change]) -> list[Flags]:
    """The cases that every run of a baseline and its candidates gets wrong in one way: its own, then each one's."""
    own = [_records(change.pair.old) % len(baseline) for change in changes]
    alike = baseline.wrong_in_one_way.copy()
    for change, cases in zip(changes, own, strict=True):
        differing = sum_by(cases, len(baseline), ~(change.agrees & change.cases.wrong_in_one_way[change.case_of]))
        alike &= (differing == 0) & (sum_by(cases, len(baseline)) > 0)
    theirs = (sum_by(each.case_of, len(each.cases), alike[cases]) > 0 for each, cases in zip(changes, own, strict=True))
    return [alike, *theirs]
