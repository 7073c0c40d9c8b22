"""One class's scores against the rest, reduced to what every curve and threshold needs.

Only a positive row's score can be a corner of a curve. Those scores are the levels, and they cut all scores into
bands: below the first level, at it, between it and the next, and so on. Sums over bands are exact under ties.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.compute.sample import Sample, shared
from unconfuse.model.observations import Amounts, Flags, Floats, Ints
from unconfuse.threads import in_threads

T = TypeVar("T")
_BATCHES = 8


class Column(NamedTuple):
    """A class's score in each row, and whether the row belongs to it."""

    class_: int
    scores: Floats
    is_member: Flags


@dataclass(frozen=True)
class Ranking:
    levels: Floats  # ascending
    positives: Amounts  # at each level
    negatives: Amounts  # in each band
    next_lower: Floats  # the highest score below each level

    @classmethod
    def of(cls, scores: Floats, is_positive: Flags, amounts: Amounts) -> "Ranking":
        usable = ~np.isnan(scores) if amounts.one_each else ~np.isnan(scores) & (amounts.mass > 0)
        chosen = np.flatnonzero(usable & is_positive)
        levels, level_of = np.unique(scores[chosen], return_inverse=True)
        positives = amounts[chosen].summed(level_of, len(levels))
        if amounts.one_each:  # Sorting every score and subtracting the positives is quicker than picking the negatives.
            ordered = np.sort(scores)[: np.count_nonzero(usable)]
        else:
            others = np.flatnonzero(usable & ~is_positive)
            others = others[np.argsort(scores[others])]
            ordered = scores[others]
        edges = np.column_stack([np.searchsorted(ordered, levels, side) for side in ("left", "right")]).ravel()
        sizes = np.diff(edges, prepend=0, append=len(ordered))
        if amounts.one_each:
            negatives = Amounts.counted(sizes.astype(float))
            negatives.rows[1::2] -= positives.rows
        else:
            negatives = amounts[others].summed(np.repeat(np.arange(len(sizes)), sizes), len(sizes))
        lower = np.where(edges[::2] > 0, ordered[edges[::2] - 1], -np.inf) if len(ordered) else -np.inf
        next_lower = np.maximum(lower, np.append(-np.inf, levels)[:-1])
        return cls(levels.astype(float), positives, negatives, next_lower.astype(float))

    def stretched(self, factor: float) -> "Ranking":
        positives, negatives = (
            Amounts(each.rows, each.mass, each.squares * factor) for each in (self.positives, self.negatives)
        )
        return Ranking(self.levels, positives, negatives, self.next_lower)

    @cached_property
    def totals(self) -> tuple[float, float]:
        return float(self.positives.mass.sum()), float(self.negatives.mass.sum())

    @cached_property
    def sizes(self) -> tuple[float, float]:
        first, second = (
            float(effective_size(side.mass.sum(), side.squares.sum())) for side in (self.positives, self.negatives)
        )
        return first, second

    @property
    def has_both(self) -> bool:
        return min(self.totals) > 0

    def at_or_above(self, kind: str = "mass") -> tuple[Floats, Floats]:
        """The true and the false positives with each level as the threshold."""
        tp, fp = (np.cumsum(getattr(side, kind)[::-1])[::-1] for side in (self.positives, self.negatives))
        return tp, fp[1::2]

    @cached_property
    def _placements(self) -> tuple[Floats, Floats]:
        """The share of negatives that each level beats, and of positives that beat each band. A tie counts half."""
        negatives, in_bands = self.negatives.mass, np.zeros(len(self.negatives.mass))
        in_bands[1::2] = self.positives.mass
        beaten = (np.cumsum(negatives) - negatives / 2)[1::2] / self.totals[1]
        return beaten, (np.cumsum(in_bands[::-1])[::-1] - in_bands / 2) / self.totals[0]

    @cached_property
    def auc(self) -> float:
        return min(float((self._placements[0] * self.positives.mass).sum()) / self.totals[0], 1.0)

    def auc_pulls(self) -> tuple[Floats, Floats]:
        """DeLong's components, for each level's positives and each band's negatives."""
        first, second = (
            (placement - self.auc) / total * (size / (size - 1) if size >= 2 else 1) ** 0.5
            for placement, total, size in zip(self._placements, self.totals, self.sizes, strict=True)
        )
        return first, second

    @cached_property
    def precisions(self) -> Floats:
        tp, fp = self.at_or_above()
        return divide(tp, tp + fp)

    @cached_property
    def average_precision(self) -> float:
        return min(float((self.precisions * self.positives.mass).sum()) / self.totals[0], 1.0)

    def average_precision_pulls(self) -> tuple[Floats, Floats]:
        tp, fp = self.at_or_above()
        leverage = self.positives.mass / (tp + fp) ** 2
        positives = self.precisions - self.average_precision + np.cumsum(leverage * fp)
        negatives = np.append(0, np.repeat(-np.cumsum(leverage * tp), 2))
        return positives / self.totals[0], negatives / self.totals[0]

    @property
    def average_precision_bias(self) -> float:
        """Each positive counts itself in the precision at its own score, which flatters a small class."""
        tp, fp = self.at_or_above()
        one_row = divide(self.positives.squares, self.positives.mass)
        without_itself = divide(np.maximum(tp - one_row, 0), np.maximum(tp - one_row, 0) + fp, 1.0)
        return float(((self.precisions - without_itself) * self.positives.mass).sum()) / self.totals[0] / 2

    def bands(self, scores: Floats) -> Ints:
        """Each row's band."""
        bands = np.zeros(len(scores), np.int32)
        reaching = np.flatnonzero(scores >= self.levels[0])
        if len(self.levels) > 10_000:  # Looking up in order stays in the cache, which repays the sort.
            reaching = reaching[np.argsort(scores[reaching])]
        values = scores[reaching]
        level = np.searchsorted(self.levels, values, "right") - 1
        bands[reaching] = 2 * level + 2 - (self.levels[level] == values)
        return bands


def has_ranking(sample: Sample) -> bool:
    return sample.scores.score is not None or sample.scores.probabilities is not None


def over_classes(sample: Sample, classes: Sequence[int], work: Callable[[Iterator[Column]], T]) -> Iterator[T]:
    """`work` on each batch of classes. The batches are fixed, so that sums do not depend on the number of cores."""
    scores, members = sample.scores, sample.outcomes.members

    def columns(batch: Sequence[int]) -> Iterator[Column]:
        for index in batch:
            if scores.score is not None:
                yield Column(index, scores.score, members(index))
            elif scores.probabilities is not None:
                yield Column(index, np.ascontiguousarray(scores.probabilities[:, index]), members(index))

    size = -(-len(classes) // _BATCHES)
    batches = (classes[start : start + size] for start in range(0, len(classes), size))
    return in_threads(work, map(columns, batches))


@shared
def rankings(sample: Sample) -> dict[int, Ranking]:
    """For the classes that have rows, and are not the only one that has."""

    def ranked(columns: Iterator[Column]) -> list[tuple[int, Ranking]]:
        return [(each.class_, Ranking.of(each.scores, each.is_member, sample.amounts)) for each in columns]

    if stretch := sample.stretch:  # to spare a second sort
        return {index: each.stretched(stretch.factor) for index, each in rankings(stretch.original).items()}
    if sample.task.is_binary:
        classes = [0, 1] if sample.task.positive is None else [sample.task.positive]
    else:
        classes = sample.counted.present.tolist()
    each = chain.from_iterable(over_classes(sample, classes, ranked))
    return {index: ranking for index, ranking in each if ranking.has_both}
