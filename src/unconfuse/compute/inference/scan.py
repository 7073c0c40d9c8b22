"""Whether some cases go wrong more often than the rest, when they were picked for seeming to.

A search tries thousands of sets. Each has a cost, the negative log of its share of the 5% that may be spent on false
alarms, and counts only if its evidence pays that cost. Bonferroni's inequality then holds however the search went.
"""

from dataclasses import dataclass
from functools import cached_property
from math import erfc, exp, log, sqrt
from statistics import NormalDist

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.compute.inference.design import Allowance, UnitSums, t_tails
from unconfuse.compute.inference.shares import Z, proportion_bounds
from unconfuse.compute.sample import Codes
from unconfuse.model.observations import Amounts, Flags, Floats, Ints, sum_by
from unconfuse.model.results import ALPHA, Estimate

_TINY = 1e-12
_SURE = 37.0  # standard errors, beyond which a float cannot hold the chance


def needed(cost: float) -> float:
    """The standard errors that pay this cost."""
    return _z_of(ALPHA * exp(-cost))


def _z_of(p: float) -> float:
    return -NormalDist().inv_cdf(min(max(p, 1e-300), 0.5))


def bennett(excess: Floats, variance: Floats) -> Floats:
    """At least the negative log of the chance of such an excess, in a sum of steps of at most 1 (Bennett 1962)."""
    variance = np.maximum(variance, _TINY)
    return np.asarray((variance + excess) * np.log1p(excess / variance) - excess)


def _divergence(rate: float, expected: float) -> float:
    pairs = ((rate, expected), (1 - rate, 1 - expected))
    return sum(seen * log(seen / max(due, _TINY)) for seen, due in pairs if seen > _TINY)


@dataclass(frozen=True)
class Trials:
    """Cases that each went wrong or not. By chance alone, those of one stratum would do so at one rate."""

    outcome: Floats  # 1 if wrong; with runs, the share of them that were
    amounts: Amounts
    strata: Codes
    groups: Codes | None = None

    def __getitem__(self, chosen: Ints | Flags) -> "Trials":
        return Trials(
            self.outcome[chosen], self.amounts[chosen], self.strata[chosen], self.groups and self.groups[chosen]
        )

    def _by_stratum(self, values: Floats) -> Floats:
        return sum_by(self.strata.codes, self.strata.size, values * self.amounts.mass)

    def _stratum_mean(self, values: Floats) -> Floats:
        return divide(self._by_stratum(values), self._by_stratum(np.ones(1)), 0.0)[self.strata.codes]

    @cached_property
    def residual(self) -> Floats:
        return self.outcome - self._stratum_mean(self.outcome)

    @cached_property
    def spread(self) -> Floats:
        return self._stratum_mean(self.residual**2)

    @cached_property
    def terms(self) -> Floats:
        """Each case's rows, excess and variance, which add up over any set. The unit is a typical weight."""
        rows, mass, squares = self.amounts.rows, self.amounts.mass, self.amounts.squares
        weight = squares.sum() / mass.sum()
        return np.array([rows, self.residual * mass / weight, self.spread * squares / weight**2])

    @cached_property
    def totals(self) -> Floats:
        return np.asarray(self.terms.sum(axis=1))

    def promise(self, sums: Floats) -> Floats:
        """The evidence for each set with these sums of `terms`, were its cases independent. It guides a search."""
        excess, variance = np.maximum(sums[1], 0), sums[2]
        return bennett(excess, variance) + bennett(excess, self.totals[2] - variance)

    def _contrast(self, inside: Flags) -> Floats:
        """Each case's part in the difference between the set and the rest."""
        return np.asarray(inside - self.terms[2][inside].sum() / self.totals[2])

    @cached_property
    def _likeness(self) -> float:
        """The correlation between the residuals of two rows in one group."""
        assert self.groups
        shared, most = (
            (sum_by(self.groups.codes, self.groups.size, each * self.amounts.mass) ** 2).sum()
            - each**2 @ self.amounts.squares
            for each in (self.residual, np.sqrt(self.spread))
        )
        return float(np.clip(divide(shared, most, 0.0), 0, 1))

    @cached_property
    def _parts(self) -> tuple[Floats, Floats]:
        """Each case's excess, mass, squared weight, mistakes and variance, and their totals."""
        mass, squares = self.amounts.mass, self.amounts.squares
        parts = np.array([self.residual * mass, mass, squares, self.outcome * mass, self.spread * squares])
        return parts, parts.sum(axis=1)

    def evidence(self, inside: Flags) -> float:
        """By the stronger of Bennett's and Hoeffding's bounds on each side, stretched by how alike groups are."""
        amounts, (parts, totals), evidence = self.amounts, self._parts, 0.0
        own = parts.take(np.flatnonzero(inside), axis=1).sum(axis=1)
        if (excess := own[0]) <= _TINY or inside.all():
            return 0.0
        for (_, mass, squares, wrong, variance), sign in ((own, 1), (np.maximum(totals - own, _TINY), -1)):
            rate, weight = wrong / mass, squares / mass
            evidence += max(
                float(bennett(excess / weight, variance / weight**2)),
                mass / weight * _divergence(rate, rate - sign * excess / mass),
            )
        if not self.groups:
            return evidence
        shares = self._contrast(inside) * np.sqrt(self.spread)
        together = (sum_by(self.groups.codes, self.groups.size, shares * amounts.mass) ** 2).sum()
        return evidence / max(1 + self._likeness * (float(divide(together, shares**2 @ amounts.squares, 1.0)) - 1), 1)

    def _allowance(self, pull: Floats, size: Floats) -> tuple[float, Allowance]:
        """The variance of a sum of pulls for independent rows, and what the groups or weights do to it."""
        amounts = self.amounts
        spread = pull**2 * amounts.squares
        variance = spread.sum()
        events = divide(variance**2, divide(spread**2, amounts.rows, 0.0).sum(), 0.0)
        whole = np.atleast_1d(variance, size**2 @ amounts.squares, events)
        if self.groups:
            pull, size = (sum_by(self.groups.codes, self.groups.size, each * amounts.mass) for each in (pull, size))
        else:
            pull, size = (each * divide(amounts.mass, amounts.rows, 0.0) for each in (pull, size))
        sums = UnitSums(np.zeros(len(pull), np.int8), pull, size, 1.0 if self.groups else amounts.rows, *whole)
        return float(variance), Allowance.of(sums)

    def _robust_z(self, total: float, pull: Floats, size: Floats) -> float:
        variance, allowance = self._allowance(pull, size)
        z = float(divide(total, sqrt(variance * allowance.stretch[0]), _SURE))
        return (
            _z_of(float(t_tails(np.array([erfc(min(z, _SURE) / sqrt(2))]), allowance.df)[0]) / 2) if total > 0 else 0.0
        )

    def z(self, inside: Flags) -> float:
        """In standard errors. With groups or weights, the set must also pass a t test on its own spread."""
        z = sqrt(2 * self.evidence(inside))
        if not z or not (self.groups or self.amounts.weighted):
            return z
        mass, contrast = self.amounts.mass, self._contrast(inside)
        own, rest = ((self.residual * mass)[side].sum() / mass[side].sum() for side in (inside, ~inside))
        pull = contrast * (self.residual - np.where(inside, own, rest))
        return min(z, self._robust_z(own * mass[inside].sum(), pull, np.abs(contrast) * np.sqrt(self.spread)))

    def z_of_sum(self, values: Floats) -> float:
        """How far the sum of values that would centre on 0 lies above it."""
        total = float(values @ self.amounts.mass)
        if self.groups or self.amounts.weighted:
            return self._robust_z(total, values, np.ones(len(values)))
        return float(divide(total, sqrt(values**2 @ self.amounts.squares), 0.0))

    def rates(self, inside: Flags) -> tuple[float, float]:
        """Inside, and what the rest would have at the same mix of strata."""
        own_mass, own_wrong, mass, wrong = map(
            self._by_stratum, (inside * 1.0, inside * self.outcome, np.ones(1), self.outcome)
        )
        has_others = mass - own_mass > mass * 1e-9
        elsewhere = np.where(has_others, divide(wrong - own_wrong, mass - own_mass, 0.0), divide(wrong, mass, 0.0))
        own, expected = np.clip(np.array([own_wrong.sum(), elsewhere @ own_mass]) / own_mass.sum(), 0, 1).tolist()
        return own, expected

    def rate_in_new_data(self, inside: Flags, z: float, cost: float) -> Estimate:
        """Less the luck that got the set picked, by the likelihood given that it passed (Ghosh et al. 2008)."""
        (rate, expected), own = self.rates(inside), self[inside]
        size = float(effective_size(own.amounts.mass.sum(), own.amounts.squares.sum()))
        if self.groups:
            size /= own._allowance(own.outcome - rate, np.ones(len(own.outcome)))[1].stretch[0]
        low, high = (float(end[0]) for end in proportion_bounds(rate, size))
        truths, bar = np.linspace(max(z - 12, 0), z + 6, 400), needed(cost)
        passes = np.array([erfc((bar - truth) / sqrt(2)) for truth in truths])
        likelihood = np.exp(-((z - truths) ** 2) / 2) / np.maximum(passes, 1e-300)
        likelihood /= likelihood.sum()
        luck = max(z - truths @ likelihood, 0)
        most_luck = max(z - Z - truths[np.searchsorted(np.cumsum(likelihood), ALPHA / 2)], 0)
        gap = max(rate - expected, 0) / z
        value = rate - gap * luck
        return Estimate(value=value, low=min(max(low - gap * most_luck, min(expected, low)), value), high=high)


def z_across_periods(excess: Floats, variance: Floats, onset: int) -> float:
    """The step at `onset`, against how much each period differs from the next for no lasting reason."""
    from scipy.special import stdtr

    sides = (slice(onset), slice(onset, None))
    levels, doubts = divide(excess, variance), divide(1, variance)
    steps = np.concatenate([np.diff(levels[side]) ** 2 / (doubts[side][1:] + doubts[side][:-1]) for side in sides])
    steps = steps[~np.isnan(steps)]
    if len(steps) < 3:
        return _SURE
    (before, after), sizes = ([each[side].sum() for side in sides] for each in (excess, variance))
    z = (after / sizes[1] - before / sizes[0]) / sqrt(1 / sizes[0] + 1 / sizes[1])
    return _z_of(float(stdtr(len(steps), -z / sqrt(max(steps.mean(), _TINY)))))
