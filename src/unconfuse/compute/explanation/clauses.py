"""Conditions on one attribute: the most promising ones, what each costs a search, and which cases meet it."""

from collections.abc import Callable, Iterator
from functools import cache
from math import comb, log
from typing import NamedTuple

import numpy as np

from unconfuse.model.context import Bins, Categories, Searched, Words
from unconfuse.model.observations import Flags, Floats, Ints
from unconfuse.model.results import Condition, Contains, OneOf, Within

Score = Callable[[Floats], Floats]  # from the sums of sets, with the sets along the second axis
_MOST_VALUES = 8
_MOST_SINGLES = 3
_COARSE_CUTS = 32
_SHARE_OF_TAILS, _SHARE_OF_BANDS, _SHARE_OF_MISSING = 0.55, 0.35, 0.1


class Clause(NamedTuple):
    attribute: int
    codes: tuple[int, ...] | range
    cost: float  # The shares, exp(−cost), of all the clauses on one attribute add up to at most 1.


Scored = Iterator[tuple[float, Clause]]


class Terms(NamedTuple):
    """Of some cases. Where few kinds of case differ in them, counting the kinds is far quicker than adding them up."""

    table: Floats  # with a column for each case, or for each kind
    kinds: Ints | None

    def of(self, chosen: Ints) -> "Terms":
        if self.kinds is None:
            return Terms(self.table.take(chosen, axis=1), None)
        return Terms(self.table, self.kinds.take(chosen))


def sums_by_code(attribute: Searched, cases: Ints | None, terms: Terms) -> Floats:
    """`terms` are those of `cases`, which is None for all."""
    table, kinds = terms
    if isinstance(attribute, Words):
        words = attribute.table if cases is None else attribute.table[cases]
        return np.asarray((table if kinds is None else table.take(kinds, axis=1)) @ words)
    codes = (attribute.codes if cases is None else attribute.codes.take(cases)).astype(np.intp)
    size = len(attribute.values if isinstance(attribute, Categories) else attribute.lows) + 1
    if kinds is None:
        return np.array([np.bincount(codes, each, size) for each in table])
    codes *= table.shape[1]
    codes += kinds
    return np.asarray(table @ np.bincount(codes, minlength=size * table.shape[1]).reshape(size, -1).T)


def best_clauses(number: int, attribute: Searched, sums: Floats, score: Score) -> Scored:
    """A few of different kinds, each with its score less its cost."""
    if isinstance(attribute, Bins):
        return _ranges(number, sums, score)
    if isinstance(attribute, Words):
        return _singles(number, sums, score, log(sums.shape[1]), 4 * _MOST_SINGLES)
    return _sets(number, sums[:, :-1], score)


def _singles(number: int, sums: Floats, score: Score, cost: float, most: int) -> Scored:
    scores = score(sums)
    for code in np.argsort(-scores, kind="stable")[:most].tolist():
        yield scores[code] - cost, Clause(number, (code,), cost)


@cache
def _costs_of_sets(size: int) -> Floats:
    return np.array([log(comb(size, some) * 2**some) for some in range(1, min(size, _MOST_VALUES + 1))])


def _sets(number: int, sums: Floats, score: Score) -> Scored:
    """The best set of a size is the worst values, taken by their rates or, where many are small, by their scores."""
    size, costs = sums.shape[1], _costs_of_sets(sums.shape[1])
    yield from _singles(number, sums, score, log(2 * size), _MOST_SINGLES)
    if len(costs) > 1:
        orders = np.argsort(-sums[1] / (np.abs(sums[2]) + 1e-12) ** [[1], [0.5]], kind="stable")[:, : len(costs)]
        scores = score(sums[:, orders].cumsum(axis=2)) - costs
        for order, own in zip(orders.tolist(), scores, strict=True):
            best = 1 + int(own[1:].argmax())
            yield own[best], Clause(number, tuple(sorted(order[: best + 1])), costs[best])


class _Layout(NamedTuple):
    """The ranges of bins that are tried first: the lower tails, the upper tails, and bands between some of the cuts."""

    starts: Ints
    stops: Ints
    kinds: list[tuple[slice, float]]  # where each kind lies in those, and its cost
    step: int


def _bands(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    first, last = np.nonzero(starts[:, None] < stops)
    return starts[first], stops[last]


@cache
def _layout(size: int) -> _Layout:
    cuts, step, tails = np.arange(1, size), -(-(size - 1) // _COARSE_CUTS), size - 1
    starts, stops = _bands(cuts[::step], cuts[::step])
    cost = log(2 * tails / _SHARE_OF_TAILS)
    kinds = [(slice(0, tails), cost), (slice(tails, 2 * tails), cost)]
    kinds += [(slice(2 * tails, None), log(comb(tails, 2) / _SHARE_OF_BANDS))] if tails > 1 else []
    return _Layout(np.hstack([0 * cuts, cuts, starts]), np.hstack([cuts, np.full(tails, size), stops]), kinds, step)


def _ranges(number: int, sums: Floats, score: Score) -> Scored:
    size = sums.shape[1] - 1
    if sums[0, -1]:
        cost = -log(_SHARE_OF_MISSING)
        yield score(sums[:, -1:])[0] - cost, Clause(number, (size,), cost)
    if size == 1:
        return
    below, (starts, stops, kinds, step) = sums.cumsum(axis=1) - sums, _layout(size)
    scores = score(below.take(stops, axis=1) - below.take(starts, axis=1))
    for where, cost in kinds:
        at = where.start + scores[where].argmax()
        best, ends = scores[at], (starts[at], stops[at])
        if where.stop is None and step > 1 and best >= scores.max():  # A band that leads gets its exact ends.
            first, last = _bands(*(np.arange(max(end - step, 1), min(end + step + 1, size)) for end in ends))
            nearby = score(below[:, last] - below[:, first])
            best, ends = nearby.max(), (first[nearby.argmax()], last[nearby.argmax()])
        yield best - cost, Clause(number, range(*ends), cost)


def meeting(attribute: Searched, clause: Clause) -> Flags:
    if isinstance(attribute, Words):
        return np.asarray(attribute.table[:, list(clause.codes)].toarray().ravel(), bool)
    codes = attribute.codes
    if isinstance(clause.codes, range):
        return (codes >= clause.codes[0]) & (codes <= clause.codes[-1])
    return np.asarray(np.logical_or.reduce([codes == code for code in clause.codes]))


def as_condition(attribute: Searched, clause: Clause) -> Condition:
    column, aspect = attribute.column, attribute.aspect
    if isinstance(attribute, Words):
        return Contains(column=column, word=attribute.words[clause.codes[0]])
    if isinstance(attribute, Categories):
        values = [attribute.values[code] for code in clause.codes]
        return OneOf(column=column, aspect=aspect, values=sorted(values, key=lambda value: value is None))
    if not isinstance(clause.codes, range):
        return OneOf(column=column, values=[None])
    first, last = clause.codes[0], clause.codes[-1]
    high, after = attribute.highs[last], [*attribute.lows, None][last + 1]
    under = after if isinstance(after, float) and len(repr(after)) < len(repr(high)) else None
    return Within(column=column, aspect=aspect, low=attribute.lows[first], high=high, under=under)
