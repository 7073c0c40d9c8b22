"""One class's scores against the rest, reduced to what every curve and threshold needs.

Only a positive row's score can be a corner of a curve. Those scores are the levels, and they cut all scores into
bands: below the first level, at it, between it and the next, and so on. Sums over bands are exact under ties.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unconfuse.compute.intervals import divide, effective_size
from unconfuse.compute.sample import Sample
from unconfuse.observations import Amounts, Flags, Floats, Ints


@dataclass(frozen=True)
class Ranking:
    levels: Floats  # ascending
    positives: Amounts  # at each level
    negatives: Amounts  # in each band
    next_lower: Floats  # the highest score below each level

    @classmethod
    def of(cls, scores: Floats, is_positive: Flags, amounts: Amounts) -> "Ranking":
        usable = ~np.isnan(scores) if amounts.one_each else ~np.isnan(scores) & (amounts.mass > 0)
        chosen, others = usable & is_positive, usable & ~is_positive
        levels, level_of = np.unique(scores[chosen], return_inverse=True)
        negatives, weights = scores[others], amounts[others]
        if amounts.one_each:
            negatives.sort()
        else:
            order = np.argsort(negatives)
            negatives, weights = negatives[order], weights[order]
        edges = np.column_stack([np.searchsorted(negatives, levels, side) for side in ("left", "right")]).ravel()
        sizes = np.diff(edges, prepend=0, append=len(negatives))
        in_bands = (
            Amounts.counted(sizes.astype(float))
            if amounts.one_each
            else weights.summed(np.repeat(np.arange(len(sizes)), sizes), len(sizes))
        )
        lower_negative = np.where(edges[::2] > 0, negatives[edges[::2] - 1], -np.inf) if len(negatives) else -np.inf
        next_lower = np.maximum(lower_negative, np.append(-np.inf, levels)[:-1])
        return cls(
            levels.astype(float), amounts[chosen].summed(level_of, len(levels)), in_bands, next_lower.astype(float)
        )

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
        return np.cumsum(getattr(self.positives, kind)[::-1])[::-1], np.cumsum(getattr(self.negatives, kind)[::-1])[
            ::-1
        ][1::2]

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


def is_one_ranking(sample: Sample) -> bool:
    """Two classes are ranked by one score; more have a ranking each."""
    return not sample.outcomes.multilabel and sample.task.real_classes == 2


def scores_of(sample: Sample, index: int) -> tuple[Floats, Flags]:
    """A class's score in each row, and whether the row belongs to it."""
    scores, actual = sample.scores, sample.outcomes.actual
    if sample.outcomes.multilabel:
        by_label = sample.memo.get("by label")
        by_label = sample.memo["by label"] = actual.tocsc() if by_label is None else by_label
        is_member = np.zeros(len(sample.outcomes), bool)
        is_member[by_label.indices[by_label.indptr[index] : by_label.indptr[index + 1]]] = True
    else:
        is_member = actual == index
    if scores.score is not None:
        return scores.score, is_member
    assert scores.probabilities is not None
    return np.ascontiguousarray(scores.probabilities[:, index]), is_member


def rankings(sample: Sample) -> dict[int, Ranking]:
    """For the classes that have rows, and are not the only one that has."""
    if "rankings" not in sample.memo:
        if not is_one_ranking(sample):
            classes = sample.counted.present.tolist()
        else:
            classes = [0, 1] if sample.task.positive is None else [sample.task.positive]
        each = {index: Ranking.of(*scores_of(sample, index), sample.amounts) for index in classes}
        sample.memo["rankings"] = {index: ranking for index, ranking in each.items() if ranking.has_both}
    found: dict[int, Ranking] = sample.memo["rankings"]
    return found
