"""Samples in which some rows stand for many."""

import numpy as np
import pytest

import unconfuse
from unconfuse.compute.inference import differences
from unconfuse.compute.inference.intervals import interval
from unconfuse.compute.inference.shares import proportion_bounds
from unconfuse.compute.metrics.matrix import BALANCED_ACCURACY, RECALL
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Design, Sample
from unconfuse.model.observations import Amounts
from unconfuse.model.task import Task


def audit(random):
    """Two models that are each right in 90%, on all of the first one's alarms and 1 in 100 of the other rows."""
    actual = (random.random(10_000) < 0.1).astype(int)
    old, new = actual ^ (random.random((2, 10_000)) < 0.1)
    weights = np.where(old, 1.0, 100.0)
    kept = random.random(10_000) < 1 / weights
    amounts = Amounts(np.ones(10_000), weights, weights**2)
    sides = (Sample(Task(["0", "1"], 1), Outcomes(actual, each), amounts)[kept] for each in (old, new))
    return differences.side_by_side(*sides, Design())


def test_an_audit_allows_for_the_heavy_rows_that_it_missed():
    random = np.random.default_rng(0)
    audits = [audit(random) for _ in range(100)]
    recalls = [interval(RECALL, old) for old, _ in audits]
    assert np.mean([each.low <= 0.9 <= each.high for each in recalls]) >= 0.93
    for metric in (RECALL, BALANCED_ACCURACY):
        assert np.mean([differences.paired(metric, *each).p < 0.05 for each in audits]) <= 0.06
    assert np.mean([differences.paired_recalls(*each).p[1] < 0.05 for each in audits]) <= 0.06


def test_weights_by_class_leave_its_recall_as_it_is():
    actual = np.repeat([0, 1], [400, 100])
    place = np.arange(500) % 100
    answers = {"old": actual ^ (place < 10), "new": actual ^ ((place > 3) & (place < 28))}
    plain, weighted = (
        unconfuse.evaluate(actual, answers, weight=each).results for each in (None, np.where(actual, 1, 20))
    )
    for figure in (
        lambda results: results.experiments[0].metrics["recall"],
        lambda results: results.comparisons[0].differences["recall"],
        lambda results: results.comparisons[0].per_class["1"].recall,
    ):
        assert (figure(weighted).low, figure(weighted).high) == pytest.approx((figure(plain).low, figure(plain).high))


def test_a_sliver_of_a_row_has_bounds():
    assert np.ravel(proportion_bounds(0.5, 1e-5)).tolist() == pytest.approx([0, 1], abs=0.1)
