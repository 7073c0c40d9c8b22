"""Measure the intervals of score, cost and multi-label metrics. Usage: score_coverage.py [TRIALS [METRIC...]]

The true values come from one very large sample.
"""

import sys
from collections import defaultdict
from itertools import product

import numpy as np
from interval_coverage import report
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from unconfuse.compute.inference import differences
from unconfuse.compute.inference.intervals import value_of
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.outcomes import LabelSets, Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Amounts, Costs, Scores
from unconfuse.model.task import Task

TASKS, KINDS = (
    ("2 classes", "10 classes", "6 labels"),
    ("even", "rare class", "near perfect", "overconfident", "slightly off"),
)
SETTINGS = list(product(TASKS, (100, 1_000, 10_000), KINDS))
SHARPNESS = {"overconfident": 2, "slightly off": 1.2}
TRUTH_ROWS = 1_000_000


def two_models(setting, rows, random):
    """Two models on the same rows; the second separates the classes a little better."""
    task, tested_rows, kind = setting
    size = int(task.split()[0])
    names, separation = [str(index) for index in range(size)], 4.0 if kind == "near perfect" else 1.5
    rare = min(10 / tested_rows, 1 / size) if kind == "rare class" else 1 / size
    shares = np.append(np.full(size - 1, (1 - rare) / (size - 1)), rare)
    several = task.endswith("labels")
    actual = random.random((rows, size)) < shares if several else random.choice(size, rows, p=shares)
    signal, shared = actual if several else np.eye(size)[actual], random.normal(size=(rows, size))
    for strength in (separation, 1.1 * separation):
        evidence = strength * signal + (shared + random.normal(size=(rows, size))) / np.sqrt(2)
        sharpness = SHARPNESS.get(kind, 1)  # At 1 the probabilities are exactly calibrated.
        if several:
            table = expit(sharpness * (strength * evidence - strength**2 / 2 + np.log(shares / (1 - shares))))
            outcomes = LabelSets(
                csr_array(actual.astype(np.int8)), csr_array((table >= np.minimum(0.5, 10 * shares)).astype(np.int8))
            )
            yield Sample(Task(names, multilabel=True), outcomes, Amounts.ones(rows), Scores(probabilities=table))
        else:
            table = softmax(sharpness * (strength * evidence + np.log(shares)), axis=1)
            scores = Scores(score=table[:, 1].copy()) if size == 2 else Scores(probabilities=table)
            costs = Costs({(size - 1, other): 20.0 for other in range(size - 1)}, 1.0)
            yield Sample(
                Task(names, 1 if size == 2 else None, costs),
                Outcomes(actual, table.argmax(axis=1)),
                Amounts.ones(rows),
                scores,
            )


def run_setting(setting, trials, only=()):
    random = np.random.default_rng([TASKS.index(setting[0]), setting[1], KINDS.index(setting[2])])
    large = list(two_models(setting, TRUTH_ROWS * (4 if setting[0] == "2 classes" else 1), random))
    several = large[0].task.multilabel
    metrics = [
        each
        for each in METRICS.values()
        if each.applies(large[0]) and (each.needs_rows or several or each.id == "cost_per_row")
        if not only or each.id in only
    ]
    exact = {"ece": 0, "observed_to_expected": 1} if setting[2] not in SHARPNESS else {}
    exact["calibration_slope"] = 1 / SHARPNESS.get(setting[2], 1)
    truths = {
        each.id: [exact[each.id] if each.id in exact else value_of(each, side) for side in large] for each in metrics
    }
    del large
    covered, flat = defaultdict(list), defaultdict(int)
    for _ in range(trials if metrics else 0):
        old, new = two_models(setting, setting[1], random)
        joint = differences.side_by_side(old, new, old.design)
        for metric in metrics:
            estimate, (first, second) = metric.estimate(old, with_yardstick=False), truths[metric.id]
            change = differences.paired(metric, *((old, new) if metric.needs_rows else joint))
            name = f"{metric.id}, multi-label" if several and not metric.needs_rows else metric.id
            for kind, found, truth in (("one model", estimate, first), ("paired difference", change, second - first)):
                if found.value is not None:
                    covered[kind, name].append(found.low <= truth <= found.high)
                    flat[kind, name] += found.low == found.high
    return {kind: (np.mean(hits), flat[kind]) for kind, hits in covered.items()}


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    results = {setting: run_setting(setting, trials, sys.argv[2:]) for setting in SETTINGS}
    report(results, lambda setting: f"{setting[0]}, {setting[1]:,} rows, {setting[2]}")
