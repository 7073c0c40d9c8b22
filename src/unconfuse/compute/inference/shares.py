"""Intervals for shares of rows. docs/methods.md gives the reasoning and their measured coverage."""

from functools import lru_cache
from math import ceil, exp, floor, log, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.model.observations import Floats
from unconfuse.model.results import ALPHA

Z = 1.959963984540054  # the normal quantile of 1 − ALPHA / 2
_EXACT_UP_TO = 3  # successes or errors


class Part(NamedTuple):
    """The hits of some shares, or their misses."""

    mass: Floats
    squares: Floats
    heaviest: Floats  # the weight of the rows among which more of them may lie unseen

    @property
    def one_row(self) -> Floats:
        return np.where(self.mass > 0, divide(self.squares, self.mass), self.heaviest)

    def hidden(self, assumed: Floats) -> Floats:
        """How much further the mass may reach than if its unseen rows had the assumed weight."""

        def reach(weight: Floats) -> Floats:
            return Z * Z * weight / 2 + np.hypot(Z * np.sqrt(self.squares), Z * Z * weight / 2)

        further = reach(np.maximum(self.heaviest, self.one_row)) - reach(assumed)
        return np.where(further > 1e-9 * assumed, further, 0.0)


def weighted_bounds(hits: Part, misses: Part) -> tuple[Floats, Floats]:
    """The bounds for the hits and misses counted in rows of their own weights, which may differ a hundredfold."""
    hit_rows, miss_rows = (effective_size(each.mass, each.squares) for each in (hits, misses))
    low, high = (
        divide(end * hits.one_row, end * hits.one_row + (1 - end) * misses.one_row)
        for end in proportion_bounds(divide(hit_rows, hit_rows + miss_rows), hit_rows + miss_rows)
    )
    low = low / (1 + low * divide(misses.hidden(misses.one_row), hits.mass, 0.0))
    return low, 1 - (1 - high) / (1 + (1 - high) * divide(hits.hidden(hits.one_row), misses.mass, 0.0))


def unseen_share(size: float) -> float:
    """Wilson's upper bound for 0 of `size`: how common an outcome that never occurred may be."""
    return Z * Z / (size + Z * Z)


def wilson(share: Floats, size: Floats) -> tuple[Floats, Floats]:
    margin = divide(Z * Z, size)
    centre = (share + margin / 2) / (1 + margin)
    half = np.sqrt(share * (1 - share) * margin + margin * margin / 4) / (1 + margin)
    low, high = np.maximum(centre - half, 0), np.minimum(centre + half, 1)
    return np.where(share == 0, 0.0, low), np.where(share == 1, 1.0, high)


def proportion_bounds(share: ArrayLike, size: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's bounds, or Clopper and Pearson's where one to three successes or errors make Wilson's too tight."""
    share, size = np.atleast_1d(np.clip(share, 0, 1), np.asarray(size, float))
    low, high = wilson(share, size)
    rarer = np.minimum(share, 1 - share) * size
    if (edge := (rarer > 0) & (rarer < _EXACT_UP_TO + 0.5)).any():
        counts = zip(rarer[edge].round(6).tolist(), size[edge].tolist(), strict=True)
        near, far = np.array(
            [(_between(few - 1, n, 1 - ALPHA / 2), _between(few, n, ALPHA / 2)) for few, n in counts]
        ).T
        few_hits = share[edge] <= 0.5
        low[edge], high[edge] = np.where(few_hits, near, 1 - far), np.where(few_hits, far, 1 - near)
    return low, high


def _between(few: float, size: float, chance: float) -> float:
    """Weights and designs make a count fractional."""
    below, above = _share_at(floor(few), size, chance), _share_at(ceil(few), size, chance)
    return below + (above - below) * (few % 1)


@lru_cache(maxsize=10_000)
def _share_at(few: int, size: float, chance: float) -> float:
    """The share at which `few` or fewer of `size` rows have that chance.

    scipy.special.betaincinv gives the same, but loading it takes a fifth of a whole small run.
    """
    if few < 0 or few >= size:
        return float(few >= size)
    lower, upper = log(1e-3 / max(size, 1)), 0.0
    for _ in range(45):
        share = exp(middle := (lower + upper) / 2)
        odds, ways = share / (1 - share), 1.0
        for count in range(few, 0, -1):  # the binomial sum, by Horner's rule
            ways = 1 + ways * odds * (size - count + 1) / count
        lower, upper = (middle, upper) if ways * exp(size * log1p(-share)) > chance else (lower, middle)
    return share
