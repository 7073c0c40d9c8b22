"""Whether two experiments can be compared, and whether row by row."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import lcm
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison import mix
from unconfuse.compute.inference.differences import side_by_side
from unconfuse.compute.outcomes import LabelSets
from unconfuse.compute.sample import SMALL_SAMPLE, Design, Sample
from unconfuse.config.models import SWITCHED_OFF
from unconfuse.model.observations import Flags, Floats, Ints, distinct_keys, matching_order
from unconfuse.model.results import EarlierRun
from unconfuse.spelling import Spellings

_RELABELLED_AGAINST_CHANCE = 0.1
_FEW_ROWS = 0.02
_ALIKE_MIX = 0.15


@dataclass(frozen=True)
class Pair:
    old: Evaluated
    new: Evaluated
    run: EarlierRun | None = None  # that `old` comes from
    left_out: int = 0  # rows that only one side has

    @classmethod
    def of(cls, old: Evaluated, new: Evaluated, run: EarlierRun | None = None) -> "Pair":
        whole = cls.spelled_alike(old, new, run)
        if not whole.same_task:
            return whole
        runs = [side.result.n_runs or 1 for side in (old, new)]
        even = whole
        if runs[0] != runs[1] and run is None:
            even = cls(whole.old.repeated(lcm(*runs) // runs[0]), new.repeated(lcm(*runs) // runs[1]))
        return even if even.alignment else even._on_shared_rows() or whole

    def _on_shared_rows(self) -> "Pair | None":
        """If most ids of the smaller side are on both, with the same truth."""
        if self.shared_ids is None:
            return None
        old, new = self.old.rows[self.shared_ids[0]], self.new.rows[self.shared_ids[1]]
        agrees = self._agreement(old, new)
        smaller, larger = sorted(len(side.rows.outcomes) for side in (self.old, self.new))
        if agrees is None or 2 * agrees.sum() <= (smaller if smaller >= SMALL_SAMPLE else larger):
            return None
        # Unrelated test sets that are both numbered from 0 agree by chance, and often if one class dominates.
        by_chance = self._agreement(old, new[np.random.default_rng(0).permutation(len(agrees))])
        assert by_chance is not None
        if np.count_nonzero(~agrees) > _RELABELLED_AGAINST_CHANCE * np.count_nonzero(~by_chance):
            return None
        sides = [side.restricted(own[agrees]) for side, own in zip((self.old, self.new), self.shared_ids, strict=True)]
        left_out = self.old.result.n + self.new.result.n - old.n - sides[1].result.n
        return Pair(sides[0], sides[1], self.run, left_out)

    @cached_property
    def shared_ids(self) -> tuple[Ints, Ints] | None:
        """The records of each side whose id the other has too."""
        if self.old.ids is None or self.new.ids is None:
            return None
        keys = distinct_keys(self.old.ids), distinct_keys(self.new.ids)
        _, old, new = np.intersect1d(*keys, assume_unique=True, return_indices=True)
        return (old, new) if len(old) else None

    @classmethod
    def spelled_alike(cls, old: Evaluated, new: Evaluated, run: EarlierRun | None) -> "Pair":
        """With the old classes spelled as the new ones are: 1 as True, Spam as spam, a code as its name."""
        known = new.result.per_class
        if all(name in known for name in old.result.classes):
            return cls(old, new, run)
        spellings, by_code = Spellings({name: index for index, name in enumerate(known)}), Spellings(_codes(new))
        names = list(old.result.classes)
        for label, index in (*((name, index) for index, name in enumerate(old.result.classes)), *_codes(old).items()):
            match = next((found for each in (spellings, by_code) if (found := each.find(label)) is not None), None)
            if (
                match is not None
                and names[index] not in known
                and new.result.classes[match] not in old.result.per_class
            ):
                names[index] = new.result.classes[match]
        return cls(
            old.renamed(names) if names != old.result.classes and len(set(names)) == len(names) else old, new, run
        )

    @property
    def _sizes(self) -> tuple[Floats, Floats]:
        """The rows in each class, on each side, for the old classes."""
        old, new = self.old.rows.counted.rows.support, self.new.rows.counted.rows.support
        return old, np.append(new, 0)[self.new_classes]

    @property
    def seems_one_test_set(self) -> bool:
        """Even if the rows cannot be paired: they were shuffled or counted, or a few are missing."""
        if not self.same_task:
            return False
        old, new = self.old.result, self.new.result
        if self.alignment or (old.dropped + new.dropped and old.n + old.dropped == new.n + new.dropped):
            return True
        before, after = self._sizes
        has_other_ids = self.old.ids is not None and self.new.ids is not None and self.shared_ids is None
        return not has_other_ids and bool(np.abs(before - after).sum() + abs(old.n - new.n) <= _FEW_ROWS * old.n)

    @property
    def looks_alike(self) -> bool:
        """Two unrelated tasks may both have the classes 0 and 1, but seldom in the same mix."""
        before, after = self._sizes
        mixes = before / before.sum(), after / self.new.rows.counted.rows.support.sum()
        return self.same_task and bool(np.abs(mixes[0] - mixes[1]).sum() / 2 <= _ALIKE_MIX)

    @cached_property
    def new_classes(self) -> Ints:
        """For each of the old classes, its number among the new ones, or -1."""
        numbers = {name: index for index, name in enumerate(self.new.result.classes)}
        return np.array([numbers.get(name, -1) for name in self.old.result.classes], np.int32)

    @property
    def same_task(self) -> bool:
        old, new = self.old.rows.counted, self.new.rows.counted
        if old.task.multilabel != new.task.multilabel:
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
            if np.array_equal(old.ids, new.ids):
                return ("id", None) if self._same_truths(new.rows) else None
            order = matching_order(distinct_keys(old.ids), distinct_keys(new.ids))
            return ("id", order) if order is not None and self._same_truths(new.rows[order]) else None
        is_in_step = old.in_row_order and new.in_row_order and self._same_truths(new.rows) and self._same_slices()
        return ("order", None) if is_in_step else None

    def _same_slices(self) -> bool:
        """Two test sets that are sorted by class can have the same truths, and other rows."""
        sides = ((self.old.slicings[name], own) for name, own in self.new.slicings.items() if name in self.old.slicings)
        return all(
            np.array_equal(np.array([[*new.values, value].index(value) for value in old.values])[old.codes], new.codes)
            for old, new in sides
        )

    def _same_truths(self, new: Sample) -> bool:
        agrees = self._agreement(self.old.rows, new)
        return agrees is not None and bool(agrees.all())

    def _agreement(self, old: Sample, new: Sample) -> Flags | None:
        """Whether each record has the same truth and weight on both sides."""
        if not old.task.multilabel:
            same: Flags = self.new_classes[old.outcomes.actual] == new.outcomes.actual
        elif old.size == new.size and (self.new_classes >= 0).all():
            same = np.diff((old.outcomes.actual != new.outcomes.actual[:, self.new_classes]).indptr) == 0
        else:
            return None
        unweighted = old.amounts.one_each and new.amounts.one_each
        return same if unweighted else same & np.isclose(old.amounts.mass, new.amounts.mass, 1e-6, 0)

    @cached_property
    def shifted_column(self) -> str | None:
        return None if self.alignment else mix.shifted_column(self.old.result, self.new.result)

    def at_old_mix(self, with_scores: bool = False) -> tuple[Sample, Sample] | None:
        """Different rows, reweighted so that a change of the mix is no change in the model. None if none is needed."""
        old, new, column = self.old, self.new, self.shifted_column
        if column:
            values = [value for value in new.result.slices[column] if value in old.result.slices[column]]
            if (first := mix.by_slice(old, column, values)) and (second := mix.by_slice(new, column, values)):
                return mix.at_old_mix(first[0], second[0], self.new_classes, (first[1], second[1]))
        if self.alignment or self.same_class_sizes or old.rows.task.multilabel:
            return None
        return mix.at_old_mix(old.rows.condensed, new.rows if with_scores else new.rows.condensed, self.new_classes)

    def beside_old(self, of_new_records: NDArray[Any]) -> NDArray[Any]:
        assert self.alignment
        return of_new_records if self.alignment[1] is None else of_new_records[self.alignment[1]]

    @cached_property
    def aligned(self) -> tuple[Sample, Sample]:
        """Both sides over the same records, in the old side's order. Groups that either side knows of hold for both."""
        assert self.alignment
        old, new = self.old.rows, self.new.rows
        new = new if self.alignment[1] is None else new[self.alignment[1]]
        if old.task.multilabel:
            new = replace(
                new, task=old.task, outcomes=LabelSets(old.outcomes.actual, new.outcomes.predicted[:, self.new_classes])
            )
        units = min(filter(None, (old.design.units, new.design.units)), key=lambda each: each.size, default=None)
        first, second = (
            replace(side, amounts=old.amounts, design=Design(units, side.design.runs)) for side in (old, new)
        )
        return first, second

    @cached_property
    def joint(self) -> tuple[Sample, Sample]:
        return self.joint_within(None)

    def joint_within(self, chosen: Flags | None) -> tuple[Sample, Sample]:
        """The same in as few records as a matrix metric needs. `chosen` picks among the new side's records."""
        old, new = (side if chosen is None else side[self.beside_old(chosen)] for side in self.aligned)
        return side_by_side(old, new, Design(old.design.units))


def _codes(experiment: Evaluated) -> dict[str, int]:
    """From a `classes` map."""
    result = experiment.result
    given, numbers = result.method.settings.get("classes"), {name: index for index, name in enumerate(result.classes)}
    return {code: numbers[name] for code, name in given.items() if name in numbers} if isinstance(given, dict) else {}


def _could_share_rows(one: Evaluated, other: Evaluated) -> bool:
    have_ids = one.ids is not None and other.ids is not None
    return have_ids or one.result.n < 2 * other.result.n < 4 * one.result.n


def choose_baselines(experiments: list[Evaluated], baseline: str | None) -> list[Pair]:
    """Each experiment beside the named baseline if it has the same task, else beside the first on its test set."""
    named = next((each for each in experiments if each.result.name == baseline), None)
    pairs: list[Pair] = []
    firsts: list[Evaluated] = []
    for each in experiments if named or baseline != SWITCHED_OFF else ():
        if each is named:
            continue
        if named and (pair := Pair.of(named, each)).same_task:
            pairs.append(pair)
            continue
        near = (first for first in firsts if _could_share_rows(first, each))
        if match := next((pair for first in near if (pair := Pair.of(first, each)).seems_one_test_set), None):
            pairs.append(match)
        else:
            firsts.append(each)
    return pairs
