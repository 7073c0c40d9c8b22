"""How much a figure differs from night to night, and a change judged against that.

A model that is retrained each night differs from the last by more than the luck of the test set. The spread is learnt
from all earlier nights, red ones too, since leaving those out would shrink it. Lasting changes are cut out instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt

import numpy as np

from unconfuse.compute.inference.design import widening
from unconfuse.compute.inference.shares import Z
from unconfuse.compute.inference.significance import two_sided
from unconfuse.model.observations import Floats
from unconfuse.model.results import ALPHA, Difference, Usual

_FEWEST_NIGHTS = 5
_NIGHTS_FOR_THE_SPREAD = 60
_NIGHTS_TO_SET_A_LEVEL = 3
_JUMP = 8  # typical steps from one night to the next
_FALSE_SPLITS = 0.002  # The search is made every night, and a lucky stretch would raise the level.


@dataclass(frozen=True)
class Night:
    values: dict[str, float]
    fell: bool = False
    restarts: bool = False  # It was accepted as the new standard.


def _tail(gap: float, error: float, df: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(df, -abs(gap) / error)) if error > 1e-12 else float(abs(gap) < 1e-12)


def _steady_stretches(values: Floats, restart: int) -> list[tuple[int, int]]:
    steps = np.abs(np.diff(values))
    cuts = {0, restart, *(np.flatnonzero(steps > _JUMP * np.median(steps) + 1e-12) + 1).tolist(), len(values)}
    return [piece for start, end in pairwise(sorted(cuts)) for piece in _split(values, start, end)]


def _split(values: Floats, start: int, end: int) -> list[tuple[int, int]]:
    """Binary segmentation, for changes of level that are too small or slow to be jumps."""
    size, centred = end - start, values[start:end] - values[start:end].mean()
    if size < 4:
        return [(start, end)]
    left = np.arange(1, size)
    explained = np.cumsum(centred)[:-1] ** 2 * size / (left * (size - left))
    within = max(float(centred @ centred - explained.max()), 0) / (size - 2)
    if _tail(sqrt(explained.max()), sqrt(within), size - 2) * size > _FALSE_SPLITS:
        return [(start, end)]
    cut = start + 1 + int(explained.argmax())
    return _split(values, start, cut) + _split(values, cut, end)


@dataclass(frozen=True)
class Band:
    level: float
    nights: int  # that the level is the mean of
    spread: float
    df: int
    streak: list[float]  # the latest nights, if they were red

    @classmethod
    def of(cls, nights: Sequence[Night], key: str, direction: int) -> "Band | None":
        """None until enough different models have been seen."""
        known = [night for night in nights if key in night.values]
        known = [
            one
            for one, last in zip(known, [None, *known], strict=False)
            if one.restarts or not last or one.values != last.values
        ]
        usable = len(known)
        while usable > _FEWEST_NIGHTS and known[usable - 1].fell:
            usable -= 1
        if usable < _FEWEST_NIGHTS:
            return None
        values = np.array([night.values[key] for night in known])
        restart = max((place for place in range(usable) if known[place].restarts), default=0)
        stretches = _steady_stretches(values[:usable], restart)
        recent = [values[max(start, usable - _NIGHTS_FOR_THE_SPREAD) : end] for start, end in stretches]
        steps = np.concatenate([np.diff(each) for each in recent])
        if len(steps) < 2:
            return None
        around_means = sqrt(sum(len(each) * each.var() for each in recent if len(each)) / len(steps))
        # A steady decline is no spread, and its steps are all alike.
        spread = min(around_means, 1.5 * float(steps.std(ddof=1)) / sqrt(2))
        first, *later = (values[start:end] for start, end in stretches if start >= restart)
        best = max(
            [first, *(each for each in later if len(each) >= _NIGHTS_TO_SET_A_LEVEL)],
            key=lambda each: direction * each.mean(),
        )
        return cls(float(best.mean()), len(best), spread, len(steps), values[usable:].tolist())

    @property
    def reach(self) -> float:
        return Z * float(widening(np.array(self.df))) * self.spread * sqrt(1 + 1 / self.nights)

    @property
    def usual(self) -> Usual:
        return Usual(level=self.level, low=self.level - self.reach, high=self.level + self.reach, nights=self.nights)

    def _p(self, values: Sequence[float], side: float) -> float:
        """For their mean lying beyond the usual on that side."""
        gap = float(np.mean(values)) - self.level
        return _tail(gap, self.spread * sqrt(1 / len(values) + 1 / self.nights), self.df) if gap * side > 0 else 1.0

    def _p_tonight(self, value: float, side: float) -> float:
        """A night that is nearer to the red ones before it than to the usual is judged together with them."""
        goes_on = bool(self.streak) and abs(value - np.mean(self.streak)) < abs(value - self.level)
        return min(self._p([value], side), self._p([*self.streak, value], side) if goes_on else 1.0)

    def tempered(self, change: Difference, tonight: float, then: float, tests: int) -> Difference:
        """A change from one earlier run is real only if tonight is unusual, or if that run was and the gap is too."""
        if change.value is None or change.low is None or change.high is None or change.p_holm is None:
            return change
        apart = sqrt(2) * self.spread
        since_unusual = max(self._p([then], -change.value), _tail(tonight - then, apart, self.df))
        p = min(self._p_tonight(tonight, change.value), since_unusual)
        p_holm = max(change.p_holm, min(p * tests, 1))
        half = Z * float(widening(np.array(self.df))) * apart * (p_holm >= ALPHA)
        low, high = min(change.low, change.value - half), max(change.high, change.value + half)
        return change.model_copy(update={"low": low, "high": high, "p": max(change.p or 0, p), "p_holm": p_holm})

    def from_the_level(self, change: Difference, tests: int, row_tests: int) -> Difference:
        """Against the usual level, which unlike one run has no luck in it. The rows' own noise is a floor."""
        if change.after is None or change.low is None or change.high is None or change.p_holm is None:
            return change
        value, averaged_out = change.after - self.level, (Z * self.spread) ** 2 * (1 - 1 / self.nights)
        of_rows = sqrt(max(((change.high - change.low) / 2) ** 2 - averaged_out, 1e-24))
        p_rows = min(
            float(two_sided(np.array(Z * value / of_rows))) * row_tests,
            change.p_holm if value * (change.value or 0) > 0 else 1,
        )
        p, half = self._p_tonight(change.after, value), max(self.reach, of_rows)
        p_holm = min(max(p * tests, p_rows), 1)
        return Difference(
            value=value,
            low=value - half,
            high=value + half,
            p=max(p, p_rows / row_tests),
            p_holm=p_holm,
            before=self.level,
            after=change.after,
        )
