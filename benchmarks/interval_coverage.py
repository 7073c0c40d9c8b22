"""Measure how often our 95% intervals hold the truth, by seeded simulation. Usage: interval_coverage.py [TRIALS]"""

import sys
from collections import defaultdict
from itertools import product

import numpy as np
from simulated import Population, evaluated

from unconfuse.compute.comparison.metric_changes import difference, headline_test
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference import differences
from unconfuse.compute.inference.intervals import table_intervals
from unconfuse.compute.metrics.catalogue import HEADLINE_CHOICES, METRICS
from unconfuse.compute.metrics.matrix import PER_CLASS_METRICS

SETTINGS = list(product((2, 10, 100), (100, 1_000, 10_000, 100_000), Population.KINDS))


def _last_recall(experiment):
    rows = experiment.rows.with_positive(experiment.rows.size - 1)
    return [METRICS["recall"].estimate(rows, with_yardstick=False)]


def run_setting(setting, trials):
    """For each kind of interval: the share of trials covered, and how many had no width."""
    classes, rows, kind = setting
    random = np.random.default_rng([classes, rows, Population.KINDS.index(kind)])
    old = Population.of(kind, classes, rows, random)
    new = old.improved(random)
    truths = old.exact(), new.exact()
    metrics = [
        METRICS[name] for name in HEADLINE_CHOICES if METRICS[name].applies(truths[0]) and name != "weighted_recall"
    ]
    true_values = {metric.id: [metric.estimator.value(side) for side in truths] for metric in metrics}
    shifted = new.with_other_mix(random)
    covered, flat = defaultdict(list), defaultdict(int)

    def record(kind, low, high, truth):
        low, high, truth = (np.atleast_1d(np.array(each, float)) for each in (low, high, truth))
        if (defined := ~np.isnan(low)).any():
            covered[kind].append(((low <= truth + 1e-12) & (truth <= high + 1e-12))[defined].mean())
            flat[kind] += int((low == high).sum())

    for _ in range(trials):
        actual, luck = old.draw_rows(rows, random)
        before = evaluated(old, actual, luck, random)
        same_rows = Pair(before, evaluated(new, actual, Population.partly_redrawn(luck, random), random))
        other_rows = Pair(before, evaluated(new, *new.draw_rows(rows, random), random, in_row_order=False))
        other_mix = Pair(before, evaluated(new, *shifted.draw_rows(rows, random), random, in_row_order=False))
        for metric in metrics:
            (first, second), estimate = true_values[metric.id], before.result.metrics[metric.id]
            record(("one model", metric.id), estimate.low, estimate.high, first)
            for label, pair in (("paired difference", same_rows), ("unpaired difference", other_rows)):
                change = difference(pair, metric)
                record((label, metric.id), change.low, change.high, second - first)
            if metric.id in ("accuracy", "balanced_accuracy", "f1"):
                change = headline_test(other_mix, metric)
                record(("at the baseline's mix", metric.id), change.low, change.high, second - first)
        # The last class is the rarest.
        for metric in PER_CLASS_METRICS:
            _, low, high = table_intervals(metric.estimator, before.rows)
            record(("rarest class", metric.id), low[-1], high[-1], metric.estimator.values(truths[0].mass)[-1])
        true_change = new.recalls[-1] - old.recalls[-1]
        change = differences.paired_recalls(*same_rows.joint)
        record(("paired difference", "rarest class's recall"), change.low[-1], change.high[-1], true_change)
        change = differences.unpaired_shares(_last_recall(before), _last_recall(other_rows.new), None)
        record(("unpaired difference", "rarest class's recall"), change.low[-1], change.high[-1], true_change)
    return {kind: (np.mean(hits), flat[kind]) for kind, hits in covered.items()}


def report(results, describe):
    """A Markdown table with a row for each kind of interval. `results` maps a setting to what `run_setting` gave."""
    print("| Interval | Metric | Settings | Mean | Settings at 90% or more | Worst | Worst setting | Zero width |")
    print("|---|---|--:|--:|--:|--:|---|--:|")
    kinds = list(dict.fromkeys(kind for result in results.values() for kind in result))
    for kind in sorted(kinds, key=lambda kind: [group for group, _ in kinds].index(kind[0])):
        own = {setting: result[kind] for setting, result in results.items() if kind in result}
        shares = np.array([share for share, _ in own.values()])
        worst = min(own, key=lambda setting: own[setting][0])
        print(
            f"| {kind[0]} | {kind[1]} | {len(own)} | {shares.mean():.1%} | {(shares >= 0.9).sum()} | "
            f"{shares.min():.1%} | {describe(worst)} | {sum(flat for _, flat in own.values())} |"
        )


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    results = {setting: run_setting(setting, trials) for setting in SETTINGS}
    report(results, lambda setting: f"{setting[0]} classes, {setting[1]:,} rows, {setting[2]}")
