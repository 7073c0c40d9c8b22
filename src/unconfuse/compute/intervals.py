"""95% intervals. docs/methods.md gives the reasoning and their measured coverage."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, exp, floor, hypot, log, log1p, sqrt

import numpy as np
from numpy.typing import ArrayLike

from unconfuse.model.observations import Amounts, Floats
from unconfuse.model.results import ALPHA

Z = 1.959963984540054  # the normal quantile of 1 − ALPHA / 2
_EXACT_UP_TO = 3  # successes or errors


def divide(top: ArrayLike, bottom: ArrayLike, undefined: float = np.nan) -> Floats:
    top, bottom = np.broadcast_arrays(np.asarray(top, float), np.asarray(bottom, float))
    result: Floats = np.divide(top, bottom, out=np.full(top.shape, undefined), where=bottom > 0)
    return result


def effective_size(mass: ArrayLike, squares: ArrayLike) -> Floats:
    """Kish's effective sample size, which without weights is the number of rows."""
    size: Floats = np.asarray(mass, float) * divide(mass, squares, 0.0)
    return size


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
        # Weights make the count fractional; each bound then takes the whole count on its own side.
        counts = zip(rarer[edge].round(6).tolist(), size[edge].tolist(), strict=True)
        near, far = np.array(
            [(_share_at(floor(few) - 1, n, 1 - ALPHA / 2), _share_at(ceil(few), n, ALPHA / 2)) for few, n in counts]
        ).T
        few_hits = share[edge] <= 0.5
        low[edge], high[edge] = np.where(few_hits, near, 1 - far), np.where(few_hits, far, 1 - near)
    return low, high


@lru_cache(maxsize=10_000)
def _share_at(few: int, size: float, chance: float) -> float:
    """The share at which `few` or fewer of `size` rows have that chance.

    scipy.special.betaincinv gives the same, but loading it takes a fifth of a whole small run.
    """
    if few < 0 or few >= size:
        return float(few >= size)
    lower, upper = log(1e-3 / size), 0.0
    for _ in range(45):
        share = exp(middle := (lower + upper) / 2)
        odds, ways = share / (1 - share), 1.0
        for count in range(few, 0, -1):  # the binomial sum, by Horner's rule
            ways = 1 + ways * odds * (size - count + 1) / count
        lower, upper = (middle, upper) if ways * exp(size * log1p(-share)) > chance else (lower, middle)
    return share


def _power_sum(values: Floats, power: int, weights: Floats | None) -> float:
    factors = [values] * power + ([] if weights is None else [weights])
    return float(np.einsum(",".join("i" * len(factors)) + "->", *factors, dtype=float))


@dataclass(frozen=True)
class Measurement:
    """A metric's value, with what is needed for its interval or for that of a difference."""

    value: float
    pull: Floats  # for each record, how far one unit of weight in it moves the value
    bias: float = 0.0
    unseen: tuple[float, float] = (0.0, 0.0)  # how far down and up outcomes that never occurred could move it

    def compact(self) -> "Measurement":
        """Single precision halves the memory of a large test set, where its error is far below the noise."""
        return replace(self, pull=self.pull.astype(np.float32)) if len(self.pull) > 100_000 else self

    def variance(self, amounts: Amounts) -> float:
        return _power_sum(self.pull, 2, None if amounts.one_each else amounts.squares)

    def distances(self, amounts: Amounts) -> tuple[float, float]:
        """From the value down to the lower bound, and up to the upper one.

        Like Wilson's interval, this uses the variance at the bound and not at the estimate, which skews it.
        """
        variance = self.variance(amounts)
        cubes = amounts.squares * divide(amounts.squares, amounts.mass, 0.0) if amounts.weighted else amounts.rows
        slope = _power_sum(self.pull, 3, None if amounts.one_each else cubes) / variance if variance else 0.0
        lean = Z * Z * slope / 2
        half = sqrt(Z * Z * variance + lean * lean)
        return self.widened(half - lean, half + lean)

    def widened(self, down: float, up: float) -> tuple[float, float]:
        """Two distances that cover noise, lengthened to cover unseen outcomes and bias too."""
        return hypot(down, self.unseen[0]) + max(self.bias, 0), hypot(up, self.unseen[1]) + max(-self.bias, 0)
