"""Conditions on one attribute: the most promising ones, what each costs a search, and which cases meet it."""

from collections.abc import Callable, Iterator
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


def sums_by_code(attribute: Searched, cases: Ints | None, terms: Floats) -> Floats:
    """`terms` are those of `cases`, which is None for all."""
    if isinstance(attribute, Words):
        return np.asarray(terms @ (attribute.table if cases is None else attribute.table[cases]))
    codes = (attribute.codes if cases is None else attribute.codes.take(cases)).astype(np.intp)
    size = len(attribute.values if isinstance(attribute, Categories) else attribute.lows) + 1
    return np.array([np.bincount(codes, each, size) for each in terms])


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


def _sets(number: int, sums: Floats, score: Score) -> Scored:
    """The best set of a size is the worst values, taken by their rates or, where many are small, by their scores."""
    size = sums.shape[1]
    yield from _singles(number, sums, score, log(2 * size), _MOST_SINGLES)
    costs = [log(comb(size, some) * 2**some) for some in range(1, min(size, _MOST_VALUES + 1))]
    for rank in (sums[1] / np.maximum(sums[2], 1e-12), sums[1] / np.sqrt(sums[2] + 1e-12)) if costs[1:] else ():
        order = np.argsort(-rank, kind="stable")[: len(costs)]
        scores = score(sums[:, order].cumsum(axis=1)) - costs
        best = 1 + int(scores[1:].argmax())
        yield scores[best], Clause(number, tuple(sorted(order[: best + 1].tolist())), costs[best])


def _ranges(number: int, sums: Floats, score: Score) -> Scored:
    size = sums.shape[1] - 1
    below = np.hstack([np.zeros((len(sums), 1)), sums[:, :-1].cumsum(axis=1)])

    def best(starts: Ints, stops: Ints, cost: float) -> tuple[float, Clause]:
        start, stop = (each.ravel() for each in np.meshgrid(starts, stops))
        start, stop = start[start < stop], stop[start < stop]
        scores = score(below[:, stop] - below[:, start])
        at = scores.argmax()
        return scores[at] - cost, Clause(number, range(start[at], stop[at]), cost)

    if sums[0, -1]:
        cost = -log(_SHARE_OF_MISSING)
        yield score(sums[:, -1:])[0] - cost, Clause(number, (size,), cost)
    cuts = np.arange(1, size)
    if len(cuts):
        cost = log(2 * len(cuts) / _SHARE_OF_TAILS)
        yield best(np.array([0]), cuts, cost)
        yield best(cuts, np.array([size]), cost)
    if len(cuts) > 1:
        cost, step = log(comb(len(cuts), 2) / _SHARE_OF_BANDS), -(-len(cuts) // _COARSE_CUTS)
        rough = best(cuts[::step], cuts[::step], cost)[1].codes
        yield best(cuts[np.abs(cuts - rough[0]) <= step], cuts[np.abs(cuts - rough[-1] - 1) <= step], cost)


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
