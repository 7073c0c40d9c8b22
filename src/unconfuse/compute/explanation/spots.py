"""Distinct weak spots. Each is sought among the cases that those before it leave."""

from typing import NamedTuple

import numpy as np

from unconfuse.compute.explanation.cases import Cases
from unconfuse.compute.explanation.changes import Change
from unconfuse.compute.explanation.clauses import as_condition
from unconfuse.compute.explanation.search import Search, in_order
from unconfuse.compute.inference.scan import Trials, needed
from unconfuse.compute.sample import Codes
from unconfuse.model.context import FEWEST_GROUPS, FEWEST_ROWS, Searched
from unconfuse.model.observations import Flags
from unconfuse.model.results import Condition, WeakSpot

_MOST_SPOTS = 5
_NOTABLE_RATIO, _NOTABLE_GAP = 1.25, 0.1  # On millions of rows, nearly any difference is beyond noise.
_LARGEST_SHARE = 2 / 3  # of the rows. Beyond it, the news is that the rest is strong.
_COST_OF_A_NET_LOSS = 3.0  # one-sided, at 0.25%


class Found(NamedTuple):
    spot: WeakSpot
    cases: Flags


class _Pick(NamedTuple):
    conditions: list[Condition]
    cases: Flags
    z: float
    cost: float
    explains: float  # the mistakes beyond those expected, among the cases that were left


def is_notable(rate: float, expected: float) -> bool:
    return rate >= _NOTABLE_RATIO * expected or rate >= expected + _NOTABLE_GAP


def weak_spots(cases: Cases, cost: float) -> list[Found]:
    """`cost` is that of making other searches in the same report."""
    everyone = np.ones(len(cases), bool)
    picks = _distinct(cases.attributes, cases.mistakes, everyone, cost)
    return _standing_alone([Found(_described(each, cases.mistakes, each.cases, cases), each.cases) for each in picks])


def broken_spots(change: Change, cost: float) -> list[Found]:
    """Where more of the baseline's right answers broke.

    Where both models guess, many answers break and as many are fixed, so a spot must also have lost on balance.
    """
    cases, loss, classes, was_wrong = change.cases, change.loss, change.cases.classes, change.was_wrong
    shared = ~np.isnan(was_wrong)
    # What was wrong cannot break, so cases are set against those that were as right: always, at times or never.
    strata = Codes(3 * classes.codes.astype(np.int64) + (was_wrong > 0) + (was_wrong == 1), 3 * classes.size)
    trials, found = cases.trials(np.maximum(loss, 0), strata), []
    for pick in _distinct(cases.attributes, trials, shared, cost):
        own = trials[pick.cases]
        if own.z_of_sum(loss[pick.cases]) > needed(_COST_OF_A_NET_LOSS):
            fixed = cases.experiment.rows.plain(np.maximum(-loss[pick.cases], 0) @ own.amounts.mass)
            spot = _described(pick, trials[shared], pick.cases[shared], cases)
            found.append(Found(spot.model_copy(update={"fixed": fixed}), pick.cases))
    return _standing_alone(found)


def _standing_alone(found: list[Found]) -> list[Found]:
    """A spot may be weak only beside what the others leave, and no worse than the test set as a whole."""
    return [each for each in found if is_notable(each.spot.rate.value or 0, each.spot.expected)]


def _distinct(attributes: list[Searched], trials: Trials, among: Flags, cost: float) -> list[_Pick]:
    """Those that explain the most mistakes first."""
    left, picks = among.copy(), list[_Pick]()
    while len(picks) < _MOST_SPOTS:
        own = trials if left.all() else trials[left]
        if own.amounts.rows.sum() < 2 * FEWEST_ROWS or not own.totals[2] > 0:
            break
        if not (pick := _clearest(Search(attributes, own, None if left.all() else np.flatnonzero(left)), cost)):
            break
        picks.append(pick._replace(cases=pick.cases & among))
        left &= ~pick.cases
    return sorted(picks, key=lambda pick: -pick.explains)


def _clearest(search: Search, cost: float) -> _Pick | None:
    trials = search.trials
    evidence = {rule: trials.evidence(search.inside(rule)) for rule in search.finalists()}
    for rule in sorted(evidence, key=lambda rule: search.cost(rule) - evidence[rule]):
        inside, price = search.inside(rule), search.cost(rule) + cost
        bar = needed(price)
        if 2 * evidence[rule] > bar**2 and _is_a_spot(trials, inside) and (z := trials.z(inside)) > bar:
            conditions = [as_condition(search.attributes[clause.attribute], clause) for clause in in_order(rule)]
            rate, expected = trials.rates(inside)
            explains = (rate - expected) * trials.amounts.mass[inside].sum()
            return _Pick(conditions, search.meeting(rule), z, price, explains)
    return None


def _is_a_spot(trials: Trials, inside: Flags) -> bool:
    is_small = trials.amounts.rows[inside].sum() <= _LARGEST_SHARE * trials.totals[0]
    has_groups = not trials.groups or len(np.unique(trials.groups.codes[inside])) >= FEWEST_GROUPS
    return bool(is_small and has_groups and is_notable(*trials.rates(inside)))


def _described(pick: _Pick, trials: Trials, inside: Flags, cases: Cases) -> WeakSpot:
    """With all its cases, those that it shares with another spot too."""
    mass, plain = trials.amounts.mass, cases.experiment.rows.plain
    wrong = trials.outcome * mass
    return WeakSpot(
        conditions=pick.conditions,
        n=round(trials.amounts.rows[inside].sum()),
        total=plain(mass[inside].sum()),
        wrong=plain(wrong[inside].sum()),
        share_of_rows=mass[inside].sum() / mass.sum(),
        share_of_mistakes=min(wrong[inside].sum() / wrong.sum(), 1),
        elsewhere=wrong[~inside].sum() / mass[~inside].sum(),
        expected=trials.rates(inside)[1],
        rate=trials.rate_in_new_data(inside, pick.z, pick.cost),
    )
