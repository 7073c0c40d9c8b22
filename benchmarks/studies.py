"""Studies with groups, runs and weights, in which every true figure is known."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, ndtri

from unconfuse.model.observations import Amounts, Costs, Grouping, Observations, Scores, Slicing


@dataclass(frozen=True)
class Study:
    """A model is right where its skill outweighs the luck of the group, the row and the run, each of them normal."""

    rows: int = 1200
    groups: int = 0
    uneven: bool = False  # The largest tenth of the groups then hold about half of the rows.
    clustering: float = 0.0  # the share of the luck, and of the truths, that a group's rows have in common
    accuracy: float = 0.85
    fall: float = 0.05  # of the worse model's accuracy
    classes: int = 2
    positives: float = 0.3  # the last class's share
    multilabel: bool = False
    runs: tuple[int, int] = (1, 1)  # of the baseline, and of each candidate
    seed_luck: float = 0.0  # 0.1 moves an accuracy of 85% by about 2.3 points
    sampling: str | None = None
    paired: bool = True
    scores: bool = False
    costs: bool = False
    slices: bool = False

    def skill(self, is_worse):
        return ndtri(self.accuracy - self.fall * is_worse) * np.hypot(1, self.seed_luck)

    def cases(self, random):
        group = np.arange(self.rows)
        if self.groups:
            sizes = np.exp(1.3 * self.uneven * ndtri((np.arange(self.groups) + 0.5) / self.groups))
            group = np.repeat(
                np.arange(self.groups), np.maximum(sizes / sizes.sum() * self.rows, 1).round().astype(int)
            )
        shape = (len(group), self.classes if self.multilabel else 1)
        own, shared = random.random(shape), random.random((group[-1] + 1, shape[1]))[group]
        draw = np.where(random.random(shape) < self.clustering, shared, own)
        others = (draw[:, 0] / (1 - self.positives) * (self.classes - 1)).astype(int)
        actual = draw < self.positives if self.multilabel else np.minimum(others, self.classes - 1)
        return Cases(group, actual, self._luck(group, random))

    def _luck(self, group, random):
        width = self.classes if self.multilabel else 1
        shared, own = random.normal(size=(group[-1] + 1, width))[group], random.normal(size=(len(group), width))
        return np.sqrt(self.clustering) * shared + np.sqrt(1 - self.clustering) * own

    def margins(self, cases, skills, random):
        """Runs by rows by labels. Half of the luck is the case's, a third the recipe's and a sixth the run's."""
        recipe = cases.luck / np.sqrt(2) + self._luck(cases.group, random) / np.sqrt(3)
        return np.array([skill + recipe + self._luck(cases.group, random) / np.sqrt(6) for skill in skills])

    def draw(self, random):
        """The observations of a baseline, an equally good candidate and a worse one."""
        drawn = []
        for number in range(3):
            if number == 0 or not self.paired:
                cases, chances = self.cases(random), None
            skills = self.skill(number == 2) + self.seed_luck * random.normal(size=self.runs[number > 0])
            margins = self.margins(cases, skills, random)
            if chances is None:
                chances = self._chances(cases, margins[0, :, 0])
                kept = np.flatnonzero(random.random(len(chances)) < chances)
            drawn.append(self.observations(cases[kept], margins[:, kept], 1 / chances[kept], random))
        return drawn

    def _chances(self, cases, margin):
        """Of each row to be in the sample."""
        if self.sampling == "audit":
            return np.where((cases.actual == 1) == (margin > 0), 1, 0.01)
        if self.sampling == "case-control":
            return np.where(cases.actual == 1, 1, 0.05)
        if self.sampling == "stratified":  # Cases that look hard are sampled more.
            return np.array([1, 0.2, 0.04])[np.digitize(cases.luck[:, 0], [-1.5, 0])]
        return np.ones(len(margin))

    def observations(self, cases, margins, weights, random):
        runs, margin = len(margins), np.concatenate(margins)
        actual, group, weights = (np.concatenate([each] * runs) for each in (cases.actual, cases.group, weights))
        if self.multilabel:
            actual, predicted = (csr_array(each.astype(np.int8)) for each in (actual, actual == (margin > 0)))
        else:
            wrong = (actual + random.integers(1, self.classes, len(actual))) % self.classes
            predicted = np.where(margin[:, 0] > 0, actual, wrong)
        units, unit = np.unique(group, return_inverse=True)
        # One column is a property of the group, and the other differs within it. Neither matters.
        columns = {"between": group % 2, "within": np.tile(np.arange(len(cases.group)) // 2 % 2, runs)}
        return Observations(
            [str(index) for index in range(self.classes)],
            1 if self.classes == 2 and not self.multilabel else None,
            "",
            actual,
            predicted,
            Amounts(np.ones(len(group)), weights, weights**2) if self.sampling else Amounts.ones(len(group)),
            scores=Scores(score=expit(margin[:, 0] * (4 * actual - 2))) if self.scores else Scores(),
            slices={name: Slicing(["a", "b"], codes) for name, codes in columns.items() if self.slices},
            costs=Costs({(1, 0): 10.0, (0, 1): 1.0}) if self.costs else None,
            multilabel=self.multilabel,
            groups=Grouping(unit, len(units), "patient") if self.groups else None,
            runs=[str(run) for run in range(runs)] if runs > 1 else [],
            in_row_order=self.paired,
        )

    def population(self, is_worse, random, rows=300_000):
        """Very many independent rows from each of a few typical runs, and how much each run counts."""
        plain = replace(self, rows=rows, groups=0, clustering=0.0, sampling=None, slices=False)
        nodes, shares = np.polynomial.hermite_e.hermegauss(5 if self.seed_luck else 1)
        for node, share in zip(nodes, shares / shares.sum(), strict=True):
            cases = plain.cases(random)
            margins = plain.margins(cases, [self.skill(is_worse) + self.seed_luck * node], random)
            yield plain.observations(cases, margins, np.ones(rows), random), share


@dataclass(frozen=True)
class Cases:
    group: np.ndarray
    actual: np.ndarray
    luck: np.ndarray

    def __getitem__(self, chosen):
        return Cases(self.group[chosen], self.actual[chosen], self.luck[chosen])
