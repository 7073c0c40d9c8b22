"""The safety net: each correction to the jackknife is pinned, and is needed for the coverage below."""

import numpy as np
import pytest
from helpers import compared, from_matrix, joint

from unconfuse.compute.inference import differences
from unconfuse.compute.inference.estimators.counts import Ratio
from unconfuse.compute.inference.estimators.scores import AreaUnderRoc
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Amounts, Costs, Scores
from unconfuse.model.task import Task


@pytest.mark.parametrize(
    ("matrix", "metric", "low", "high"),
    [
        ([[90, 8, 2], [5, 20, 1], [3, 0, 9]], "balanced_accuracy", 0.672508, 0.892150),
        ([[90, 8, 2], [5, 20, 1], [3, 0, 9]], "macro_f1", 0.696118, 0.889957),
        ([[950, 20], [4, 26]], "mcc", 0.568773, 0.804385),
        ([[200, 3, 0], [0, 12, 0], [2, 0, 6]], "macro_precision", 0.762983, 0.980118),
    ],
)
def test_pinned_intervals(matrix, metric, low, high):
    estimate = from_matrix(matrix).metrics[metric]
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=1e-6)


def test_a_pinned_difference_leaves_room_for_changes_that_were_not_seen(project):
    change = (
        compared(project, **joint("a,a,a*300 a,b,a*9 a,a,b*6 b,b,b*12")).comparisons[0].differences["balanced_accuracy"]
    )
    assert (change.low, change.high) == pytest.approx((-0.117085, 0.126609), abs=1e-6)


def counted(matrix, task):
    actual, predicted = np.nonzero(matrix)
    return Sample(task, Outcomes(actual, predicted), Amounts.counted(matrix[actual, predicted].astype(float)))


def coverage(name, shares, rows, task, trials=300):
    random, metric = np.random.default_rng(0), METRICS[name]
    truth = metric.estimator.value(counted(shares, task))
    draws = random.multinomial(rows, shares.ravel(), trials).reshape(-1, *shares.shape)
    estimates = [metric.estimate(counted(each, task), with_yardstick=False) for each in draws]
    return np.mean([each.low <= truth <= each.high for each in estimates])


def test_a_skewed_figure_is_covered():
    task = Task(["0", "1"], 1, Costs({(1, 0): 20.0}, 1.0))
    assert coverage("cost_per_row", np.array([[0.8, 0.08], [0.02, 0.1]]), 250, task) > 0.92


def test_a_biased_figure_is_covered():
    shares = (0.7 * np.eye(100) + 0.3 * np.roll(np.eye(100), 1, axis=1)) / 100
    assert coverage("macro_f1", shares, 400, Task(list(map(str, range(100)))), trials=150) > 0.9


def test_a_difference_in_a_rare_class_is_covered():
    random, task, metric = np.random.default_rng(0), Task(["0", "1"], 1), METRICS["balanced_accuracy"]
    actual, covered = np.repeat([0, 1], [500, 8]), []
    for _ in range(200):
        new = np.where(random.random(508) < 0.12 * actual, 0, actual)
        change = differences.paired(
            metric, *(Sample(task, Outcomes(actual, each), Amounts.ones(508)) for each in (actual, new))
        )
        covered.append(change.low <= -0.06 <= change.high)
    assert np.mean(covered) > 0.92


WORDS = {"id": "new", "name": "New", "question": "?", "formula": "a over b", "use_when": "testing"}


def test_a_new_ratio_gets_an_interval_and_a_yardstick():
    distance = Ratio(lambda _, outcomes: (np.abs(outcomes.actual - outcomes.predicted), np.ones(len(outcomes))))
    matrix = np.array([[30, 5, 1], [4, 30, 4], [0, 6, 20]])
    estimate = Metric(**WORDS, estimator=distance, unit="amount").estimate(counted(matrix, Task(list("abc"))))
    by_chance = np.outer(matrix.sum(1), matrix.sum(0)) * np.abs(np.subtract.outer(range(3), range(3)))
    assert estimate.low < estimate.value == pytest.approx(0.21) and estimate.no_skill == pytest.approx(
        by_chance.sum() / 1e4
    )


def test_a_new_figure_of_rankings_gets_its_pulls(monkeypatch):
    monkeypatch.setattr("unconfuse.compute.inference.estimators.scores._OVER_RANKINGS", [])
    random, estimator = np.random.default_rng(0), type("Another", (AreaUnderRoc,), {})()
    actual = random.integers(3, size=300)
    scores = Scores(probabilities=random.random((300, 3)) + np.eye(3)[actual] / 2)
    estimate = Metric(**WORDS, estimator=estimator).estimate(
        Sample(Task(list("abc")), Outcomes(actual, actual), Amounts.ones(300), scores)
    )
    assert 0.8 < estimate.low < estimate.value < estimate.high < 0.95
