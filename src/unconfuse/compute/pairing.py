"""Which experiments can be compared, and whether row by row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from unconfuse.compute.experiment import Evaluated
from unconfuse.compute.sample import Outcomes, Sample
from unconfuse.observations import Flags, Ints, grouped, matching_order
from unconfuse.results import EarlierRun


@dataclass(frozen=True)
class Pair:
    old: Evaluated
    new: Evaluated
    run: EarlierRun | None = None  # that `old` comes from

    @cached_property
    def new_classes(self) -> Ints:
        """For each of the old classes, its number among the new ones, or -1."""
        numbers = {name: index for index, name in enumerate(self.new.result.classes)}
        return np.array([numbers.get(name, -1) for name in self.old.result.classes], np.int32)

    @property
    def same_task(self) -> bool:
        old, new = self.old.rows.counted, self.new.rows.counted
        if old.outcomes.multilabel != new.outcomes.multilabel:
            return False
        # Stray answers, which no row has as its truth, say nothing about the task.
        shared = np.count_nonzero(self.new_classes[old.present] >= 0)
        known = np.count_nonzero(np.isin(new.present, self.new_classes))
        return bool(shared > len(old.present) / 2 and known > len(new.present) / 2)

    @cached_property
    def same_class_sizes(self) -> bool:
        old, new = self.old.rows.counted, self.new.rows.counted
        if (
            not self.same_task
            or old.n != new.n
            or len(old.present) != len(new.present)
            or (self.new_classes[old.present] < 0).any()
        ):
            return False
        return bool(
            np.allclose(old.mass.support[old.present], new.mass.support[self.new_classes[old.present]], 1e-6, 0)
        )

    @cached_property
    def alignment(self) -> tuple[Literal["id", "order"], Ints | None] | None:
        """How the rows pair, and the order that puts the new ones beside the old, if they are not so already."""
        old, new = self.old, self.new
        if not self.same_class_sizes or len(old.rows.outcomes) != len(new.rows.outcomes):
            return None
        if old.ids is not None and new.ids is not None:
            if (order := matching_order(old.ids, new.ids)) is not None:
                return ("id", order) if self._same_truths(new.rows[order]) else None
            if not np.array_equal(old.ids, new.ids):  # Repeated ids, such as a patient's, may still be in step.
                return None
        return ("order", None) if old.in_row_order and new.in_row_order and self._same_truths(new.rows) else None

    def _same_truths(self, new: Sample) -> bool:
        old = self.old.rows
        if old.outcomes.multilabel:
            same_labels = old.size == new.size and (self.new_classes >= 0).all()
            same = same_labels and (old.outcomes.actual != new.outcomes.actual[:, self.new_classes]).nnz == 0
        else:
            same = np.array_equal(self.new_classes[old.outcomes.actual], new.outcomes.actual)
        unweighted = old.amounts.one_each and new.amounts.one_each
        return bool(same and (unweighted or np.allclose(old.amounts.mass, new.amounts.mass, 1e-6, 0)))

    @cached_property
    def joint(self) -> tuple[Sample, Sample]:
        return self.joint_within(None)

    def joint_within(self, chosen: Flags | None) -> tuple[Sample, Sample]:
        """Both sides over the same records: the counts of (truth, old answer, new answer). `chosen` picks new rows."""
        assert self.alignment
        old, new, order = self.old.rows, self.new.rows, self.alignment[1]
        answers = new.outcomes.predicted if order is None else new.outcomes.predicted[order]
        if chosen is not None:
            chosen = chosen if order is None else chosen[order]
            old, answers = old[chosen], answers[chosen]
        if old.outcomes.multilabel:
            return old, Sample(old.task, Outcomes(old.outcomes.actual, answers[:, self.new_classes]), old.amounts)
        columns = [old.outcomes.actual, old.outcomes.predicted, answers]
        (actual, before, after), amounts = grouped(columns, [old.size, old.size, new.size], old.amounts)
        return Sample(old.task, Outcomes(actual, before), amounts), Sample(
            new.task, Outcomes(self.new_classes[actual], after), amounts
        )


def choose_baselines(experiments: list[Evaluated], baseline: str | None) -> list[Pair]:
    """Each experiment beside the named baseline if it has the same task, else beside the first on the same rows."""
    named = next((each for each in experiments if each.result.name == baseline), None)
    pairs: list[Pair] = []
    firsts: list[Evaluated] = []
    for each in experiments:
        if each is named:
            continue
        if named and (pair := Pair(named, each)).same_task:
            pairs.append(pair)
        elif match := next(
            (pair for first in firsts if first.result.n == each.result.n and (pair := Pair(first, each)).alignment),
            None,
        ):
            pairs.append(match)
        else:
            firsts.append(each)
    return pairs
