"""Columns that restate the truth, the answer or whether the two agree. A spot in one would explain nothing."""

import numpy as np

from unconfuse.model.context import Bins, Categories
from unconfuse.model.observations import Amounts, Flags, Ints, grouped

_ENOUGH_ROWS = 40_000
_MOST_UNEXPLAINED = 0.1  # of the rows that guessing the commonest value would get wrong


def _predicts(codes: Ints, target: Ints | Flags, also_among: Flags | None = None) -> bool:
    """Whether the commonest target of each code is nearly always right (Goodman and Kruskal's lambda)."""
    target = target.astype(np.int32)
    sizes = [int(codes.max()) + 1, int(target.max()) + 1]
    (code, value), amounts = grouped([codes, target], sizes, Amounts.ones(len(codes)))
    commonest, order = np.zeros(sizes[0], np.int32), np.argsort(amounts.rows, kind="stable")
    commonest[code[order]] = value[order]
    missed = commonest[codes] != target
    if also_among is not None and missed[also_among].sum() >= _MOST_UNEXPLAINED * also_among.sum():
        return False
    return bool(missed.sum() < _MOST_UNEXPLAINED * (len(target) - np.bincount(target).max()))


def gives_away(attribute: Categories | Bins, actual: Ints, predicted: Ints) -> bool:
    """A finer kind of the true class does not: a model may well fail on one breed of dog."""
    codes = attribute.codes
    if len(codes) > _ENOUGH_ROWS:
        some = np.random.default_rng(0).integers(len(codes), size=_ENOUGH_ROWS)
        codes, actual, predicted = codes[some], actual[some], predicted[some]
    wrong = actual != predicted
    if _predicts(codes, wrong):
        return True
    if isinstance(attribute, Categories):
        named = codes < len(attribute.values)
        if named.sum() <= len(codes) / 2:
            return False
        codes, actual, predicted, wrong = codes[named], actual[named], predicted[named], wrong[named]
    # On a good model, whatever tells the truth also tells most answers, but not the wrong ones.
    return _predicts(codes, predicted, wrong) or (_predicts(codes, actual) and _predicts(actual, codes))
