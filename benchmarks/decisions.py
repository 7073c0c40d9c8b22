"""Measure decisions, `rows_needed` and advice on thresholds. Usage: decisions.py [TRIALS]"""

import sys
from dataclasses import replace

import numpy as np
from scipy.special import expit, ndtr, ndtri
from simulated import concluded, measured, observed, table
from studies import Study


def comparison(old, new):
    return concluded([measured(old, "old"), measured(new, "new")]).comparisons[0]


def fall_in_recall(random, shared):
    """From 90% to 80% on 50 positives in 1,000 rows. Two models have the same luck on the `shared` part of the rows."""
    actual, luck = (np.arange(1000) < 50).astype(int), random.random(1000)
    lucks = luck, np.where(random.random(1000) < shared, luck, random.random(1000))
    sides = (
        observed(actual, np.where(own < np.where(actual, recall, 0.98), actual, 1 - actual))
        for own, recall in zip(lucks, (0.9, 0.8), strict=True)
    )
    return comparison(*sides).verdict.status == "good"


def equal_models(random, study):
    found = comparison(*study.draw(random)[:2])
    return found.decision in ("better", "worse", "trade-off"), found.verdict.status == "critical"


def settled(random, study):
    """A test of `rows_needed` rows from a population that is the first test set, whose gap is thus the true one."""
    while True:
        old, _, new = study.draw(random)
        if (needed := comparison(old, new).rows_needed) and needed <= 1_000_000:
            rows = random.integers(study.rows, size=needed)
            again = (observed(each.actual[rows], each.predicted[rows]) for each in (old, new))
            return comparison(*again).decision != "inconclusive"


def scored(random, rows, positives, area):
    """Classes, and normal scores a distance apart that gives this area under the ROC curve."""
    actual, distance = (random.random(rows) < positives).astype(int), np.sqrt(2) * ndtri(area)
    return actual, random.normal(size=rows) + distance * actual, distance


def true_f1(cuts, positives, distance):
    found, alarms = positives * ndtr(distance - cuts), (1 - positives) * ndtr(-cuts)
    return 2 * found / (positives + found + alarms)


def advises_a_move(random, rows, positives, offset):
    """With the threshold so many standard deviations above the one that gives the best F1."""
    actual, scores, distance = scored(random, rows, positives, 0.9)
    cuts = np.linspace(-1, 5, 601)
    cut = cuts[true_f1(cuts, positives, distance).argmax()] + offset
    report = concluded([measured(observed(actual, (scores >= cut).astype(int), expit(scores - cut)), "model")])
    return any(each.code == "move-threshold" for each in report.experiments[0].result.advice)


def floor_kept(random, metric, floor, area, mislabelled=0.0):
    """Whether a threshold was given, and whether it misses on new data. `area` is that with the right labels."""
    actual, scores, distance = scored(random, 1000, 0.5, area)
    seen = observed(actual ^ (random.random(1000) < mislabelled), (scores >= distance / 2).astype(int), scores)
    points = measured(seen, "model", **{f"min_{metric}": floor}).result.thresholds[0].points
    cut = next((each.threshold for each in points if each.code == f"min-{metric}"), None)
    if cut is None:
        return False, False
    found, alarms = (
        np.average(ndtr([distance - cut, -cut]), weights=[1 - own, own]) for own in (mislabelled, 1 - mislabelled)
    )
    return True, {"precision": found / (found + alarms), "recall": found}[metric] < floor


PLAIN = Study(rows=1000)
CHECKS = [
    (
        ["Recall falls from 90% to 80% on 50 positives", "Green"],
        fall_in_recall,
        {"Similar models": (0.5,), "Unrelated models": (0,)},
    ),
    (
        ["Equal models", "Better, worse or a trade-off", "Critical"],
        equal_models,
        {
            "2 classes": (PLAIN,),
            "2 classes, rare positives, scores, slices": (replace(PLAIN, positives=0.08, scores=True, slices=True),),
            "8 classes, slices": (replace(PLAIN, classes=8, positives=0.03, slices=True),),
            "3 classes, different rows": (replace(PLAIN, classes=3, paired=False),),
        },
    ),
    (
        ["Testing on `rows_needed` rows", "Settles it"],
        settled,
        {
            "300 rows, 2 points apart": (Study(rows=300, positives=0.5, fall=0.02),),
            "2,000 rows, rare positives, equal": (Study(rows=2000, positives=0.1, fall=0),),
        },
    ),
    (
        ["The threshold", "A move is advised"],
        advises_a_move,
        {
            "At its best, 300 rows, 20% positive": (300, 0.2, 0),
            "At its best, 2,000 rows, 3% positive": (2000, 0.03, 0),
            "Far too high, 1,000 rows, 20% positive": (1000, 0.2, 1),
        },
    ),
    (
        ["A floor, on 1,000 balanced rows", "Answers", "Misses"],
        floor_kept,
        {
            "`min_precision: 95%`, ROC AUC 0.95": ("precision", 0.95, 0.95),
            "`min_precision: 95%`, ROC AUC 0.96": ("precision", 0.95, 0.96),
            "`min_precision: 95%`, ROC AUC 0.955, 1.5% of labels wrong": ("precision", 0.95, 0.969, 0.015),
            "`min_precision: 80%`, ROC AUC 0.85": ("precision", 0.8, 0.85),
            "`min_recall: 95%`, ROC AUC 0.95": ("recall", 0.95, 0.95),
        },
    ),
]


def rates(trial, arguments, trials):
    random = np.random.default_rng(0)
    return [f"{each:.1%}" for each in np.atleast_1d(np.mean([trial(random, *arguments) for _ in range(trials)], 0))]


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    for heads, trial, settings in CHECKS:
        table(heads, ([name, *rates(trial, arguments, trials)] for name, arguments in settings.items()))
