"""A figure with each record's pull on it, from which any design can tell how it varies."""

from dataclasses import dataclass, replace
from math import hypot, sqrt

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.shares import Z
from unconfuse.model.observations import Amounts, Floats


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
    by_run: tuple[float, ...] = ()  # whose mean is the value, if there are runs

    def compact(self) -> "Measurement":
        """Single precision halves the memory of a large test set, where its error is far below the noise."""
        return replace(self, pull=self.pull.astype(np.float32)) if len(self.pull) > 100_000 else self

    def variance(self, amounts: Amounts) -> float:
        return _power_sum(self.pull, 2, None if amounts.one_each else amounts.squares)

    def moments(self, amounts: Amounts) -> tuple[float, float]:
        """The variance, and how fast it grows with the value. Stretching the rows multiplies both."""
        variance = self.variance(amounts)
        cubes = amounts.squares * divide(amounts.squares, amounts.mass, 0.0) if amounts.weighted else amounts.rows
        slope = _power_sum(self.pull, 3, None if amounts.one_each else cubes) / variance if variance else 0.0
        return variance, slope

    def distances(self, variance: float, slope: float) -> tuple[float, float]:
        """From the value down to the lower bound, and up to the upper one.

        Like Wilson's interval, this uses the variance at the bound and not at the estimate, which skews it.
        """
        lean = Z * Z * slope / 2
        half = sqrt(Z * Z * variance + lean * lean)
        return self.widened(half - lean, half + lean)

    def widened(self, down: float, up: float) -> tuple[float, float]:
        """Two distances that cover noise, lengthened to cover unseen outcomes and bias too."""
        return hypot(down, self.unseen[0]) + max(self.bias, 0), hypot(up, self.unseen[1]) + max(-self.bias, 0)
