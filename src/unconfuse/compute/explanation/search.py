"""A beam search for the rule of up to three clauses whose cases most clearly go wrong more often."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from math import factorial, log

import numpy as np

from unconfuse.compute.explanation.clauses import Clause, Terms, best_clauses, meeting, sums_by_code
from unconfuse.compute.inference.scan import Trials
from unconfuse.model.context import FEWEST_ROWS, Searched, Words
from unconfuse.model.observations import Flags, Floats, Ints

Rule = frozenset[Clause]
_SHARE_BY_CLAUSES = {1: 0.5, 2: 0.3, 3: 0.2}
_BEAM = (20, 8)  # the rules of one clause, and of two, that are narrowed further
_POLISHED = 3
_FINALISTS = 6
_FEW_STRATA = 20


@dataclass
class Search:
    attributes: list[Searched]
    trials: Trials
    cases: Ints | None  # that the trials are of, unless they are of all
    _met: dict[Clause, Flags] = field(default_factory=dict)
    _narrowed: dict[Rule, dict[Rule, float]] = field(default_factory=dict)

    @cached_property
    def _terms(self) -> Terms:
        trials, is_wrong = self.trials, self.trials.outcome == 1
        if not trials.amounts.one_each or trials.strata.size > _FEW_STRATA or trials.outcome[~is_wrong].any():
            return Terms(trials.terms, None)
        kinds, example = 2 * trials.strata.codes.astype(np.intp) + is_wrong, np.zeros(2 * trials.strata.size, np.intp)
        example[kinds] = np.arange(len(kinds))
        return Terms(trials.terms[:, example], kinds)

    def cost(self, rule: Rule) -> float:
        return self._cost_of_size(len(rule)) + sum(clause.cost for clause in rule)

    def _cost_of_size(self, size: int) -> float:
        return log(len(self.attributes) ** size / factorial(size) / _SHARE_BY_CLAUSES[size]) if size else 0.0

    def meeting(self, rule: Rule) -> Flags:
        """Among all cases."""
        for clause in rule - self._met.keys():
            self._met[clause] = meeting(self.attributes[clause.attribute], clause)
        return np.asarray(np.logical_and.reduce([self._met[clause] for clause in rule]))

    def inside(self, rule: Rule) -> Flags:
        """Among the trials."""
        return self.meeting(rule) if self.cases is None else self.meeting(rule)[self.cases]

    def _score(self, sums: Floats) -> Floats:
        fits = (sums[0] >= FEWEST_ROWS - 1e-6) & (sums[0] <= self.trials.totals[0] - FEWEST_ROWS)
        return np.where(fits, self.trials.promise(sums), -np.inf)

    def narrowed(self, rule: Rule) -> dict[Rule, float]:
        """The rules with one clause more, each with its promise less its cost."""
        if rule not in self._narrowed:
            cases, terms = self.cases, self._terms
            if rule:
                chosen = np.flatnonzero(self.inside(rule))
                cases, terms = chosen if cases is None else cases[chosen], terms.of(chosen)
            spent = self._cost_of_size(len(rule) + 1) + sum(clause.cost for clause in rule)
            used = {clause.attribute for clause in rule}
            self._narrowed[rule] = {
                rule | {clause}: score - spent
                for number, attribute in enumerate(self.attributes)
                if number not in used or isinstance(attribute, Words)
                for score, clause in best_clauses(number, attribute, sums_by_code(attribute, cases, terms), self._score)
                if score > -np.inf and clause not in rule
            }
        return self._narrowed[rule]

    def _polished(self, rule: Rule, score: float) -> Iterator[tuple[Rule, float]]:
        """Each clause was chosen before those after it were known, so each is chosen again in turn."""
        while True:
            parents = [rule - {clause} for clause in in_order(rule)] + [rule] * (len(rule) < len(_SHARE_BY_CLAUSES))
            nearby = {each: own for parent in parents for each, own in self.narrowed(parent).items()}
            best = max(nearby, key=nearby.__getitem__, default=rule)
            if nearby.get(best, score) <= score + 1e-9:
                return
            rule, score = best, nearby[best]
            yield rule, score

    def finalists(self) -> list[Rule]:
        """The most promising rules, and their parts, which a design may prefer."""
        level = scores = dict(self.narrowed(Rule()))
        for width in _BEAM:
            level = {each: own for rule in _best(level, width) for each, own in self.narrowed(rule).items()}
            scores |= level
        for rule in _best(scores, _POLISHED):
            scores |= dict(self._polished(rule, scores[rule]))
        # Evidence can be up to about twice the promise, where mistakes are common.
        hopeful = {rule: score for rule, score in scores.items() if score > -self.cost(rule) * 2 / 3}
        # The best on each attribute too, since noise between groups can look more promising than a real spot.
        alone = {in_order(rule)[0].attribute: rule for rule in _best(hopeful, len(hopeful))[::-1] if len(rule) == 1}
        best = [*_best(hopeful, _FINALISTS), *_best({rule: scores[rule] for rule in alone.values()}, _FINALISTS)]
        parts = (combinations(in_order(rule), size) for rule in best for size in range(1, len(rule) + 1))
        return list(dict.fromkeys(Rule(part) for each in parts for part in each))


def _best(scores: dict[Rule, float], most: int) -> list[Rule]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:most]


def in_order(rule: Rule) -> list[Clause]:
    return sorted(rule, key=lambda clause: (clause.attribute, clause.codes[0]))
