"""The shapes that metrics of scores take."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from math import sqrt
from operator import iadd

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.compute.inference.estimators.counts import Estimator, bounds_of
from unconfuse.compute.inference.estimators.ranking import Column, Ranking, over_classes, rankings
from unconfuse.compute.inference.estimators.reliability import by_record, claims, reliability
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.inference.shares import Z, proportion_bounds, unseen_share, wilson
from unconfuse.compute.sample import SMALL_SAMPLE, Sample, shared
from unconfuse.model.observations import Amounts, Floats, looked_up

# DeLong's interval needs about this many rows' worth of misranked pairs in the smaller class.
_FEWEST_MISRANKED = 5
# The size of a gap near 0 varies less than the gap does: 0.6 times as much at 0. One model's interval keeps more of the
# spread, to cover the bias that is left, which cancels in a difference.
_FOLDED, _FOLDED_ALONE = 0.6, 0.85
_OVER_RANKINGS: list["OverRankings"] = []


class FromScores(Estimator):
    needs_rows = True

    @abstractmethod
    def sums(self, sample: Sample) -> tuple[float, float]: ...

    def value(self, sample: Sample) -> float:
        return float(divide(*self.sums(sample)))


@dataclass(frozen=True)
class RowAverage(FromScores):
    """The mean of a figure that each row has. Rows without a score have NaN, and are passed over."""

    figures: Callable[[Sample], Floats]
    # A typical mistake's figure, or None for a share of rows. A mean over a handful of mistakes says little of them.
    of_a_mistake: float | None = None

    has_a_long_tail = True

    def _summary(self, sample: Sample) -> tuple[float, float, tuple[float, float]]:
        """The sums, with the moments or a share's squared weight. The figures may be too many to keep."""
        figures = self.figures(sample)
        top, bottom = _weighted_sum(figures, sample.amounts)
        if self.of_a_mistake is None:
            return top, bottom, (float(sample.amounts.squares[~np.isnan(figures)].sum()), 0.0)
        return top, bottom, _centred(figures, top, bottom).moments(sample.amounts)

    def sums(self, sample: Sample) -> tuple[float, float]:
        return sample.unstretched.once(self._summary)[:2]

    def bounds(self, sample: Sample) -> tuple[float, float]:
        top, bottom, moments = sample.unstretched.once(self._summary)
        variance, slope = (each * (sample.stretch.factor if sample.stretch else 1) for each in moments)
        if self.of_a_mistake is None:
            low, high = proportion_bounds(divide(top, bottom), effective_size(bottom, variance))
            return float(low[0]), float(high[0])
        measurement = Measurement(self.value(sample), np.zeros(0), unseen=self._unseen(sample))
        return bounds_of(measurement, (variance, slope), sample.counted.effective_n)

    def measure(self, sample: Sample) -> Measurement:
        return replace(_centred(self.figures(sample), *self.sums(sample)), unseen=self._unseen(sample))

    def _unseen(self, sample: Sample) -> tuple[float, float]:
        size, typical = sample.counted.effective_n, self.of_a_mistake or 0.0
        few_mistakes = size * self.value(sample) < _FEWEST_MISRANKED * 2 * typical
        return 0.0, few_mistakes * typical * unseen_share(size)


def _weighted_sum(figures: Floats, amounts: Amounts) -> tuple[float, float]:
    known = ~np.isnan(figures)
    if amounts.one_each:
        return float(figures.sum(where=known) if not known.all() else figures.sum()), float(np.count_nonzero(known))
    return float((figures * amounts.mass).sum(where=known)), float(amounts.mass.sum(where=known))


def _centred(figures: Floats, top: float, bottom: float) -> Measurement:
    """Overwrites `figures`, which may be very long."""
    value = float(divide(top, bottom))
    figures -= value
    figures /= bottom or 1
    figures[np.isnan(figures)] = 0
    return Measurement(value, figures)


class CalibrationError(FromScores):
    def sums(self, sample: Sample) -> tuple[float, float]:
        table = reliability(sample)
        return float(np.abs(table.observed - table.claimed).sum()), float(table.amounts.mass.sum())

    def measure(self, sample: Sample, folded: float = _FOLDED) -> Measurement:
        table, (claimed, happened), (top, bottom) = reliability(sample), claims(sample), self.sums(sample)
        mass, gaps = table.amounts.mass, table.observed - table.claimed
        # Noise alone opens a gap in every bin, so a gap that noise could explain may be no error at all.
        share = divide(table.claimed, mass, 0.0)
        noise = np.sqrt(np.maximum(share * (1 - share), 0) * table.amounts.squares)
        is_noise = np.abs(gaps) < Z * noise
        bias = float(np.where(is_noise, np.minimum(np.abs(gaps), noise), 0).sum()) / bottom
        slopes = np.where(gaps < 0, -1, 1) * np.where(is_noise, folded, 1)
        figures = happened - claimed
        figures *= looked_up(np.append(slopes, 0).astype(np.float32), table.bin_of)
        centred = _centred(figures, top, bottom)
        return replace(centred, pull=by_record(sample, centred.pull), bias=bias)

    def bounds(self, sample: Sample) -> tuple[float, float]:
        measurement = self.measure(sample, _FOLDED_ALONE)
        spread = Z * sqrt(measurement.variance(sample.amounts))
        down, up = measurement.widened(spread, max(spread, unseen_share(sample.effective_n)))
        return measurement.value - down, measurement.value + up


class OverRankings(FromScores):
    """A figure of each class's ranking, averaged over the classes."""

    def __init__(self) -> None:
        _OVER_RANKINGS.append(self)

    @abstractmethod
    def of(self, ranking: Ranking) -> float: ...

    @abstractmethod
    def pulls(self, ranking: Ranking) -> tuple[Floats, Floats]: ...

    @abstractmethod
    def single_sums(self, ranking: Ranking) -> tuple[float, float]: ...

    @abstractmethod
    def single_bounds(self, ranking: Ranking) -> tuple[float, float]: ...

    @abstractmethod
    def has_enough_rows(self, ranking: Ranking) -> bool:
        """Whether the variance seen in the data can be trusted."""

    def bias(self, ranking: Ranking) -> float:
        return 0.0

    def variance(self, ranking: Ranking) -> float:
        sides = zip(self.pulls(ranking), (ranking.positives, ranking.negatives), strict=True)
        return sum(Measurement(0, pull).variance(amounts) for pull, amounts in sides)

    def value(self, sample: Sample) -> float:
        each = rankings(sample).values()
        return float(divide(sum(map(self.of, each)), len(each)))

    def sums(self, sample: Sample) -> tuple[float, float]:
        each = list(rankings(sample).values())
        return self.single_sums(each[0]) if len(each) == 1 else (sum(map(self.of, each)), len(each))

    def bounds(self, sample: Sample) -> tuple[float, float]:
        each = list(rankings(sample).values())
        return self.single_bounds(each[0]) if len(each) == 1 else super().bounds(sample)

    def measure(self, sample: Sample) -> Measurement:
        each = rankings(sample)
        unseen = np.max([self._beyond_the_variance(ranking) for ranking in each.values()], axis=0) / len(each)
        bias = sum(map(self.bias, each.values())) / len(each)
        return Measurement(self.value(sample), _row_pulls(sample)[self], bias, (unseen[0], unseen[1]))

    def _beyond_the_variance(self, ranking: Ranking) -> tuple[float, float]:
        """A small or near-perfect class shows too little spread. This is what its own interval adds."""
        if self.has_enough_rows(ranking):
            return 0.0, 0.0
        value, covered = self.of(ranking), Z * Z * self.variance(ranking)
        down, up = (sqrt(max((end - value) ** 2 - covered, 0)) for end in self.single_bounds(ranking))
        return down, up


class AreaUnderRoc(OverRankings):
    def of(self, ranking: Ranking) -> float:
        return ranking.auc

    def pulls(self, ranking: Ranking) -> tuple[Floats, Floats]:
        return ranking.auc_pulls()

    def single_sums(self, ranking: Ranking) -> tuple[float, float]:
        pairs = ranking.totals[0] * ranking.totals[1]
        return round(2 * ranking.auc * pairs) / 2 if not ranking.positives.weighted else ranking.auc * pairs, pairs

    def single_bounds(self, ranking: Ranking) -> tuple[float, float]:
        if self.has_enough_rows(ranking) and (spread := Z * sqrt(self.variance(ranking))):
            return ranking.auc - spread, ranking.auc + spread
        return _score_bound(ranking, 0.0), _score_bound(ranking, 1.0)

    def has_enough_rows(self, ranking: Ranking) -> bool:
        fewest = min(ranking.sizes)
        return fewest >= SMALL_SAMPLE and fewest * min(ranking.auc, 1 - ranking.auc) >= _FEWEST_MISRANKED


def _score_bound(ranking: Ranking, end: float) -> float:
    """Newcombe's (2006) interval: like Wilson's, it uses the variance at the bound, here Hanley and McNeil's."""
    (first, second), inside, outside = ranking.sizes, ranking.auc, end
    for _ in range(45):
        area = (inside + outside) / 2
        spread = 1 + ((first + second) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        within = (area - ranking.auc) ** 2 <= Z * Z * area * (1 - area) * spread / (first * second)
        inside, outside = (area, outside) if within else (inside, area)
    return outside


class AveragePrecision(OverRankings):
    def of(self, ranking: Ranking) -> float:
        return ranking.average_precision

    def pulls(self, ranking: Ranking) -> tuple[Floats, Floats]:
        return ranking.average_precision_pulls()

    def bias(self, ranking: Ranking) -> float:
        return ranking.average_precision_bias

    def single_sums(self, ranking: Ranking) -> tuple[float, float]:
        return ranking.average_precision * ranking.totals[0], ranking.totals[0]

    def single_bounds(self, ranking: Ranking) -> tuple[float, float]:
        """Wilson's interval, on the number of rows that would give a share this variance."""
        value, variance, positives = ranking.average_precision, self.variance(ranking), ranking.sizes[0]
        is_trusted = self.has_enough_rows(ranking) and variance > 0
        low, high = wilson(np.array(value), np.array(value * (1 - value) / variance if is_trusted else positives))
        return float(low) - self.bias(ranking), float(high)

    def has_enough_rows(self, ranking: Ranking) -> bool:
        positives = ranking.sizes[0]
        return positives >= SMALL_SAMPLE and positives * (1 - ranking.average_precision) >= _FEWEST_MISRANKED


AREA_UNDER_ROC, AVERAGE_PRECISION = AreaUnderRoc(), AveragePrecision()


@shared
def _row_pulls(sample: Sample) -> dict[OverRankings, Floats]:
    """For all such figures at once, since finding each row's band is most of the work."""
    if sample.stretch:
        return _row_pulls(sample.stretch.original)
    each, estimators = rankings(sample), _OVER_RANKINGS

    def summed(columns: Iterator[Column]) -> Floats:
        totals = np.zeros((len(estimators), len(sample.outcomes)))
        for index, scores, is_member in columns:
            bands, unscored, members = each[index].bands(scores), np.isnan(scores), np.flatnonzero(is_member)
            # A weightless positive may lie between levels, where any pull will do.
            levels = np.maximum(bands[members] - 1, 0) // 2
            for total, estimator in zip(totals, estimators, strict=True):
                of_levels, of_bands = (pull / len(each) for pull in estimator.pulls(each[index]))
                pull = of_bands.take(bands)
                pull[members], pull[unscored] = of_levels[levels], 0
                total += pull
        return totals

    totals = reduce(iadd, over_classes(sample, list(each), summed))
    return dict(zip(estimators, totals, strict=True))
