"""One class's scores against the rest, reduced to what every curve and threshold needs.

Only a positive row's score can be a corner of a curve. Those scores are the levels, and they cut all scores into
bands: below the first level, at it, between it and the next, and so on. Sums over bands are exact under ties.
There may be tens of millions of levels, so arrays are reused where they can be.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from unconfuse.compute.arithmetic import effective_size
from unconfuse.compute.sample import Sample, shared
from unconfuse.model.observations import Amounts, Flags, Floats, Ints
from unconfuse.threads import in_threads

T = TypeVar("T")
_BATCHES = 8
_MOST_THRESHOLDS = 200_000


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
        if amounts.one_each:  # Counts take half the memory as integers, and sorting values is quicker than their order.
            levels, counts = np.unique(scores[usable & is_positive], return_counts=True)
            positives = Amounts.counted(counts.astype(_counting_type(len(scores))))
            ordered = scores[usable & ~is_positive]
            ordered.sort()
        else:
            chosen, others = np.flatnonzero(usable & is_positive), np.flatnonzero(usable & ~is_positive)
            levels, level_of = np.unique(scores[chosen], return_inverse=True)
            positives = amounts[chosen].summed(level_of, len(levels))
            others = others[np.argsort(scores[others])]
            ordered = scores[others]
        edges = np.zeros(2 * len(levels) + 2, _counting_type(len(scores)))
        edges[1:-1:2], edges[-1] = np.searchsorted(ordered, levels), len(ordered)
        edges[2:-1:2] = np.searchsorted(ordered, levels, "right")
        sizes = np.diff(edges)
        if amounts.one_each:
            negatives = Amounts.counted(sizes)
        else:
            negatives = amounts[others].summed(np.repeat(np.arange(len(sizes)), sizes), len(sizes))
        next_lower = np.append(-np.inf, levels)[:-1]
        if len(ordered):
            np.maximum(next_lower, ordered[edges[1:-1:2] - 1], out=next_lower, where=edges[1:-1:2] > 0)
        return cls(levels.astype(float, copy=False), positives, negatives, next_lower)

    @property
    def coarse(self) -> "Ranking":
        """With fewer thresholds, for drawing and choosing among them. The counts at each stay exact."""
        top = len(self.levels) - 1
        if top < _MOST_THRESHOLDS:
            return self
        # They lie closest together at the top, where precision moves fastest.
        kept = np.unique(top - (np.linspace(0, 1, _MOST_THRESHOLDS) ** 2 * top).astype(np.int64))
        starts = np.append(0, np.column_stack([2 * kept + 1, 2 * kept + 2]).ravel())

        def merged(amounts: Amounts, at: Ints) -> Amounts:
            rows, mass, squares = (np.add.reduceat(each, at) for each in (amounts.rows, amounts.mass, amounts.squares))
            return Amounts(rows, mass, squares, amounts.weighted)

        return Ranking(
            self.levels[kept], merged(self.positives, kept), merged(self.negatives, starts), self.next_lower[kept]
        )

    def stretched(self, factor: float) -> "Ranking":
        return replace(self, positives=self.positives.stretched(factor), negatives=self.negatives.stretched(factor))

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
        bands = getattr(self.negatives, kind)
        tp, fp = getattr(self.positives, kind).astype(float), np.add(bands[1::2], bands[2::2], dtype=float)
        for side in (tp, fp):
            np.cumsum(side[::-1], out=side[::-1])
        return tp, fp

    def _beaten(self) -> Floats:
        """The share of negatives that each level beats. A tie counts half."""
        bands = self.negatives.mass
        beaten = np.add(bands[:-1:2], bands[1::2], dtype=float)
        np.cumsum(beaten, out=beaten)
        beaten -= bands[1::2] / 2
        beaten /= self.totals[1]
        return beaten

    @cached_property
    def auc(self) -> float:
        return min(_dot(self._beaten(), self.positives.mass) / self.totals[0], 1.0)

    def auc_pulls(self) -> tuple[Floats, Floats]:
        """DeLong's components, for each level's positives and each band's negatives."""
        beating = np.zeros(len(self.negatives.mass))
        np.cumsum(self.positives.mass[::-1], dtype=float, out=beating[:-1:2][::-1])
        np.add(beating[:-1:2], beating[2::2], out=beating[1::2])
        beating[1::2] /= 2
        beating /= self.totals[0]
        placements = self._beaten(), beating
        for placement, total, size in zip(placements, self.totals, self.sizes, strict=True):
            placement -= self.auc
            placement *= (size / (size - 1) if size >= 2 else 1) ** 0.5 / total
        return placements

    @property
    def precisions(self) -> Floats:
        tp, called = self.at_or_above()
        called += tp
        tp /= called
        return tp

    @cached_property
    def average_precision(self) -> float:
        return min(_dot(self.precisions, self.positives.mass) / self.totals[0], 1.0)

    def average_precision_pulls(self) -> tuple[Floats, Floats]:
        value, (precision, called) = self.average_precision, self.at_or_above()
        called += precision
        precision /= called
        leverage = np.divide(self.positives.mass, called, out=called)
        negatives = np.zeros(len(self.negatives.mass))
        lost = np.multiply(leverage, precision, out=negatives[1::2])
        leverage -= lost
        positives = np.cumsum(leverage, out=leverage)
        positives += precision
        positives -= value
        positives /= self.totals[0]
        negatives[2::2] = np.cumsum(lost, out=lost)
        negatives /= -self.totals[0]
        return positives, negatives

    @cached_property
    def average_precision_bias(self) -> float:
        """Each positive counts itself in the precision at its own score, which flatters a small class."""
        with_itself, (tp, called) = self.average_precision, self.at_or_above()
        tp -= self.positives.squares / self.positives.mass
        np.maximum(tp, 0, out=tp)
        called += tp
        without_itself = np.divide(tp, called, out=tp, where=called > 0)
        without_itself[called <= 0] = 1
        return (with_itself - _dot(without_itself, self.positives.mass) / self.totals[0]) / 2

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


def _dot(values: Floats, weights: Floats) -> float:
    """Overwrites `values`, which may be very long."""
    values *= weights
    return float(values.sum())


def _counting_type(rows: int) -> Any:
    return np.int32 if rows < 1 << 31 else np.int64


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
