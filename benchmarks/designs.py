"""Measure intervals, false alarms and power with groups, runs and weights. Usage: designs.py [TRIALS [WORD]]

WORD picks the settings whose names contain it.
"""

import sys
import zlib
from collections import defaultdict
from itertools import product

import numpy as np
from simulated import concluded, measured, table
from studies import Study

from unconfuse.compute.comparison.metric_changes import headline_of, headline_test
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.sample import Sample
from unconfuse.model.task import Task

SIXTY = {"groups": 60, "clustering": 0.4, "fall": 0.07}
GROUPS = {
    f"{groups} {'uneven' if uneven else 'even'} groups, {name} clustering": Study(
        rows=20 * groups,
        groups=groups,
        uneven=uneven,
        clustering=share,
        accuracy=0.8,
        fall=(0.25 + share) / groups**0.5,
    )
    for groups, uneven, (name, share) in product(
        (10, 30, 60, 200), (False, True), {"weak": 0.05, "strong": 0.4}.items()
    )
} | {
    "15 groups, 98% right": Study(groups=15, clustering=0.4, accuracy=0.98, fall=0.1),
    "100 groups, 99.5% right": Study(rows=3000, groups=100, clustering=0.4, accuracy=0.995, fall=0.02),
    "15 groups, different rows": Study(groups=15, clustering=0.2, paired=False, fall=0.15),
    "60 groups, different rows": Study(**SIXTY | {"fall": 0.12}, paired=False),
    "60 groups, scores and costs": Study(**SIXTY, scores=True, costs=True),
    "60 groups, 6 classes": Study(**SIXTY, classes=6, positives=0.05),
    "20 groups, 6 classes, different rows": Study(
        groups=20, clustering=0.4, classes=6, positives=0.05, paired=False, fall=0.2
    ),
    "60 groups, 4 labels": Study(**SIXTY | {"fall": 0.04}, classes=4, multilabel=True),
    "60 groups, slices": Study(**SIXTY, slices=True),
    "12 groups, slices": Study(groups=12, clustering=0.3, fall=0.15, slices=True),
}
RUNS = {
    f"{runs[0]} against {runs[1]} runs, seeds matter {name}": Study(accuracy=0.8, runs=runs, seed_luck=luck, fall=fall)
    for runs, (name, luck, fall) in product(
        ((2, 2), (3, 3), (5, 5), (1, 5)), (("little", 0.02, 0.05), ("much", 0.15, 0.15))
    )
} | {
    "2 against 3 runs, scores": Study(runs=(2, 3), seed_luck=0.07, fall=0.1, scores=True),
    "3 against 3 runs, 40 groups": Study(runs=(3, 3), seed_luck=0.07, fall=0.12, groups=40, clustering=0.3),
    "5 against 5 runs, different rows": Study(runs=(5, 5), seed_luck=0.15, fall=0.12, paired=False),
}
AUDIT = {"sampling": "audit", "rows": 30_000, "positives": 0.06, "accuracy": 0.93, "fall": 0.04}
CASE_CONTROL = {"sampling": "case-control", "rows": 10_000, "positives": 0.04, "accuracy": 0.93, "fall": 0.04}
WEIGHTS = {
    "Audit: all alarms and 1 in 100 of the rest": Study(**AUDIT),
    "Audit, each model its own": Study(**AUDIT, paired=False),
    "Case-control: all positives and 1 in 20 of the rest": Study(**CASE_CONTROL, scores=True),
    "Case-control, different rows": Study(**CASE_CONTROL, paired=False),
    "Three strata, weighted 1, 5 and 25": Study(sampling="stratified", rows=6000, classes=3, fall=0.04),
    "Three strata, 50 groups": Study(sampling="stratified", rows=6000, groups=50, clustering=0.2, fall=0.07),
}
GATES = [{"metric": "recall", "class": "*", "max_drop": 0}]
COVERED = ("Headline", "All metrics", "Class recalls", "Differences")
ALARMS = ("Told apart", "A class told apart", "Gate fails")


def true_figures(study, is_worse, random):
    figures = defaultdict(float)
    for seen, share in study.population(is_worse, random):
        rows = Sample.of(seen, Task(seen.classes, seen.positive, seen.costs, multilabel=seen.multilabel))
        for name, metric in METRICS.items():
            if metric.applies(rows) and metric.judges_the_model and name != "ece":
                figures[name] += share * metric.estimator.value(rows if metric.needs_rows else rows.counted)
        for name, recall in zip(seen.classes, rows.counted.recalls, strict=True):
            figures["recall", name] += share * recall
    return dict(figures)


def holds(interval, truth):
    return np.nan if interval.value is None else interval.low - 1e-9 <= truth <= interval.high + 1e-9


def record_coverage(seen, result, truth):
    metrics = [name for name in result.metrics if name in truth]
    seen["Headline"].append(holds(result.metrics[result.headline.metric], truth[result.headline.metric]))
    seen["All metrics"] += [holds(result.metrics[name], truth[name]) for name in metrics]
    seen["Class recalls"] += [holds(own.recall, truth["recall", name]) for name, own in result.per_class.items()]
    for name in metrics:
        seen["metric", name].append(holds(result.metrics[name], truth[name]))
    if slices := [own for values in result.slices.values() for own in values.values()]:
        seen["Slices covered"] += [holds(own.metrics["accuracy"], truth["accuracy"]) for own in slices]
        seen["Slice blamed"].append(any(own.worse_in for own in slices))


def run_setting(name, study, trials):
    random, seen = np.random.default_rng(zlib.crc32(name.encode())), defaultdict(list)
    good, bad = (true_figures(study, is_worse, random) for is_worse in (False, True))
    for _ in range(trials):
        old, equal, worse = (measured(each, str(number)) for number, each in enumerate(study.draw(random)))
        for each, truth in ((old, good), (equal, good), (worse, bad)):
            if each.result.n_runs or not study.seed_luck:  # A lone run's interval is about that model.
                record_coverage(seen, each.result, truth)
        report = concluded([old, equal], GATES)
        (level,), pair = report.comparisons, Pair.of(old, worse)
        metric = headline_of(pair)
        fall = headline_test(pair, metric)
        seen["Differences"] += [holds(level.headline_test, 0), holds(fall, bad[metric.id] - good[metric.id])]
        seen["Told apart"].append(level.headline_test.beyond_noise)
        seen["A class told apart"].append(any(own.recall.beyond_noise for own in level.per_class.values()))
        seen["Gate fails"].append(not report.gates[0][0].passed)
        seen["Power"].append(fall.p < 0.05)
        seen["gaps"].append(np.abs([level.headline_test.value, fall.value]))
    by_chance, real = np.transpose(seen.pop("gaps"))
    seen["Ceiling"] = real > np.quantile(by_chance, 0.95)  # the power of a test that is told the true spread
    return {key: np.nanmean(values) for key, values in seen.items()}


def cells(rates):
    least = min((key for key in rates if key[0] == "metric"), key=rates.get)
    shares = (f"{rates[key]:.1%}" for key in (*COVERED, *ALARMS))
    return [*shares, f"{rates['Power']:.0%}", f"{rates['Ceiling']:.0%}", f"{least[1]}, {rates[least]:.1%}"]


if __name__ == "__main__":
    trials, word = int(sys.argv[1]) if len(sys.argv) > 1 else 200, "".join(sys.argv[2:])
    found = {}

    def rows():
        for name, study in (GROUPS | RUNS | WEIGHTS).items():
            if word in name:
                found[name] = run_setting(name, study, trials)
                yield [name, *cells(found[name])]

    table(["Setting", *COVERED, *ALARMS, "Power", "Ceiling", "Least covered"], rows())
    keys = ("Slices covered", "Slice blamed")
    sliced = {name: rates for name, rates in found.items() if keys[0] in rates}
    table(["Setting", *keys], ([name, *(f"{rates[key]:.1%}" for key in keys)] for name, rates in sliced.items()))
    audits = {name: rates for name, rates in found.items() if name.startswith("Audit")}
    table(["Setting", "Recall covered"], ([name, f"{own['metric', 'recall']:.1%}"] for name, own in audits.items()))
