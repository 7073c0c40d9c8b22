"""Classifiers whose true confusion matrices are known."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.analysis.experiment import evaluate
from unconfuse.compute.conclusion import conclude
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.config.models import Config, Experiment
from unconfuse.model.observations import Amounts, Observations, Scores
from unconfuse.model.task import Task

NEIGHBOURS = 3  # A mistake goes to one of the next few classes.


@dataclass(frozen=True)
class Population:
    KINDS = ("even", "long tail", "rare class", "near perfect")

    shares: np.ndarray
    recalls: np.ndarray

    @classmethod
    def of(cls, kind, classes, rows, random):
        shares = np.arange(1, classes + 1) ** (0.0 if kind != "long tail" else -2.0 if classes == 2 else -1.0)
        shares /= shares.sum()
        if kind == "rare class" and 10 / rows < shares[-1]:  # ten rows are expected
            shares = np.append(np.full(classes - 1, (1 - 10 / rows) / (classes - 1)), 10 / rows)
        low, high = (0.98, 0.999) if kind == "near perfect" else (0.55, 0.95)
        return cls(shares, random.uniform(low, high, classes))

    @property
    def task(self):
        return Task([str(index) for index in range(len(self.shares))], 1 if len(self.shares) == 2 else None)

    def improved(self, random):
        return replace(self, recalls=1 - (1 - self.recalls) * random.uniform(0.6, 1.1, len(self.recalls)))

    def with_other_mix(self, random):
        shares = self.shares * random.uniform(0.5, 2, len(self.shares))
        return replace(self, shares=shares / shares.sum())

    def exact(self):
        size = len(self.shares)
        steps = min(NEIGHBOURS, size - 1)
        actual = np.tile(np.arange(size), steps + 1)
        predicted = (actual + np.repeat(np.arange(steps + 1), size)) % size
        mass = np.concatenate([self.shares * self.recalls, *[self.shares * (1 - self.recalls) / steps] * steps])
        return Sample(self.task, Outcomes(actual, predicted), Amounts.counted(mass))

    def draw_rows(self, rows, random):
        """Each row's class, and how hard it is."""
        return np.repeat(np.arange(len(self.shares)), random.multinomial(rows, self.shares)), random.random(rows)

    @staticmethod
    def partly_redrawn(luck, random):
        """Two models find many of the same rows hard."""
        return np.where(random.random(len(luck)) < 0.5, luck, random.random(len(luck)))

    def answers(self, actual, luck, random):
        size = len(self.shares)
        wrong = (actual + random.integers(1, min(NEIGHBOURS, size - 1) + 1, len(actual))) % size
        return np.where(luck < self.recalls[actual], actual, wrong)


def measured(observations, name, **settings):
    return evaluate(observations, Experiment(name=name, **settings), paired=True)


def concluded(experiments, gates=(), lookback=None):
    """What a report concludes from these measured experiments, with the first as the baseline."""
    named = [{"name": each.result.name, "predictions": "unread.csv"} for each in experiments]
    config = Config.model_validate({"experiments": named, "baseline": named[0]["name"], "gates": gates})
    return conclude(config, experiments, [], {named[0]["name"]: lookback} if lookback else {})


def observed(actual, predicted, score=None, paired=True):
    """Plain rows of two or more classes."""
    classes = [str(index) for index in range(actual.max() + 1)]
    positive, amounts = 1 if len(classes) == 2 else None, Amounts.ones(len(actual))
    return Observations(classes, positive, "", actual, predicted, amounts, scores=Scores(score), in_row_order=paired)


class _EstimatedOnDemand(dict):
    def __init__(self, sample):
        self.sample = sample

    def __missing__(self, name):
        self[name] = METRICS[name].estimate(self.sample, with_yardstick=False)
        return self[name]


def evaluated(population, actual, luck, random, in_row_order=True):
    """An experiment with its statistics and none of its prose."""
    rows = Sample(
        population.task, Outcomes(actual, population.answers(actual, luck, random)), Amounts.ones(len(actual))
    )
    metrics = _EstimatedOnDemand(rows.counted)
    result = SimpleNamespace(classes=rows.task.classes, metrics=metrics, slices={}, n_groups=None, n_runs=None)
    return Evaluated(result, rows, in_row_order, None)


def table(heads, rows):
    """In Markdown, a row at a time."""
    print(f"| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()
