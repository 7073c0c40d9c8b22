"""Measure the intervals of grades, abstention, parents, risks and ratios. Usage: task_coverage.py [TRIALS [TASK...]]

The true values come from one very large sample. In groups, ten rows share their ease and most of their truth.
"""

import sys
from collections import defaultdict
from itertools import product

import numpy as np
from interval_coverage import report
from scipy.special import expit

from unconfuse.compute.analysis.kinds.grades import LEAN
from unconfuse.compute.inference import differences
from unconfuse.compute.inference.estimators.ratios import ratio_interval
from unconfuse.compute.inference.intervals import interval, value_of
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.kinds.fairness import COMPARED_RATES
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Codes, Design, Sample
from unconfuse.model.observations import Amounts, Scores
from unconfuse.model.task import Task

TASKS = {
    "grades": ("quadratic_kappa", "linear_kappa", "mean_absolute_error", "within_one", "lean"),
    "abstention": ("coverage", "selective_accuracy"),
    "hierarchy": ("parent_accuracy",),
    "risk": (
        "positive_likelihood_ratio",
        "negative_likelihood_ratio",
        "net_benefit",
        "observed_to_expected",
        "calibration_slope",
    ),
}
QUANTITIES = METRICS | {"lean": LEAN}
KINDS, DESIGNS = ("even", "skewed", "near perfect"), ("rows", "groups")
SETTINGS = list(product(TASKS, (200, 2_000), KINDS, DESIGNS))
TRUTH_ROWS = 2_000_000


def two_models(setting, rows, random):
    """On the same rows; the second is a little better."""
    task, _, kind, design = setting
    unit = np.arange(rows) // (10 if design == "groups" else 1)
    ease, level = (random.normal(size=unit[-1] + 1)[unit] for _ in range(2))
    level, luck = 0.8 * level + 0.6 * random.normal(size=rows), random.normal(size=rows)
    grade = np.digitize(level, [0, 0.7, 1.3, 1.9] if kind == "skewed" else [-0.84, -0.25, 0.25, 0.84])
    risk = (3 if kind == "near perfect" else 1.3) * level - (3 if kind == "skewed" else 0.5)
    ill, is_wild = (random.logistic(size=rows) < risk).astype(int), random.random(rows)
    for error in np.array([1, 0.9]) * (0.25 if kind == "near perfect" else 0.8):
        noise, scores = error * (0.5 * ease + 0.7 * luck + 0.5 * random.normal(size=rows)), Scores()
        actual, answer = grade, np.clip(np.round(grade + noise), 0, 4).astype(int)
        answer = np.where(is_wild < error / 20, random.integers(5, size=rows), answer)
        own = Task(list("abcde"), ordered=task == "grades", parents=(0, 0, 1, 1, 1) if task == "hierarchy" else None)
        if task == "abstention":
            own, answer = (
                Task(list("abcde?"), abstention=5),
                np.where(np.abs(noise / error + random.normal(size=rows)) > 1.8, 5, answer),
            )
        elif task == "risk":
            cut, scores = 0.1 if kind == "skewed" else 0.4, Scores(expit(risk + noise))
            own, actual, answer = Task(["no", "yes"], 1, exchange_rate=cut / (1 - cut)), ill, 1 * (scores.score >= cut)
        units = Codes(unit, int(unit[-1]) + 1) if design == "groups" else None
        yield Sample(own, Outcomes(actual, answer), Amounts.ones(rows), scores, Design(units))


def run_setting(setting, trials):
    random = np.random.default_rng(SETTINGS.index(setting))
    large, covered, flat = list(two_models(setting, TRUTH_ROWS, random)), defaultdict(list), defaultdict(int)
    rates = {each.id: each for each in COMPARED_RATES if setting[0] == "risk"}
    quantities = {name: QUANTITIES[name] for name in TASKS[setting[0]]}
    truths = {name: [value_of(each, side) for side in large] for name, each in (quantities | rates).items()}

    def record(kind, name, found, truth):
        if found.value is not None:
            covered[kind, name].append(found.low <= truth <= found.high)
            flat[kind, name] += found.low == found.high

    for _ in range(trials):
        old, new = two_models(setting, setting[1], random)
        joint = differences.side_by_side(old, new, old.design)
        for name, each in quantities.items():
            record("one model", name, interval(each, old), truths[name][0])
            if name in METRICS:
                change = differences.paired(each, *((old, new) if each.needs_rows else joint))
                record("paired difference", name, change, truths[name][1] - truths[name][0])
        is_minority = np.arange(setting[1]) < setting[1] // 4  # It gets the second model, so that the ratios are not 1.
        for name, each in rates.items():
            ratio = ratio_interval(interval(each, new[is_minority]), interval(each, old[~is_minority]))
            record("ratio between groups", name, ratio, truths[name][1] / truths[name][0])
    return {kind: (np.mean(hits), flat[kind]) for kind, hits in covered.items()}


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    results = {each: run_setting(each, trials) for each in SETTINGS if each[0] in (sys.argv[2:] or TASKS)}
    report(results, lambda setting: f"{setting[1]:,} rows{' in groups' * (setting[3] == 'groups')}, {setting[2]}")
