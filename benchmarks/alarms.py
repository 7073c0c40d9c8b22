"""Measure false alarms and power of the comparison findings. Usage: alarms.py [TRIALS]"""

import sys
from dataclasses import replace
from itertools import product

import numpy as np
from simulated import Population, concluded, measured

from unconfuse.model.observations import Amounts, Observations

EQUAL_MODELS = [
    (models, paired, *shape)
    for models, paired, shape in product(
        (2, 10),
        (True, False),
        [
            (2, 1_000, "long tail"),
            (2, 10_000, "even"),
            (10, 100, "even"),
            (10, 1_000, "rare class"),
            (10, 10_000, "near perfect"),
            (100, 10_000, "long tail"),
        ],
    )
]


def findings(populations, draw_rows, paired, random):
    """Every comparison finding of one report, with the first model as the baseline."""
    actual, luck = draw_rows()
    experiments = []
    for number, population in enumerate(populations):
        actual, own_luck = (actual, Population.partly_redrawn(luck, random)) if paired else draw_rows()
        task, answers = population.task, population.answers(actual, own_luck, random)
        observations = Observations(
            task.classes, task.positive, "", actual, answers, Amounts.ones(len(actual)), in_row_order=paired
        )
        experiments.append(measured(observations, str(number)))
    return [finding for each in concluded(experiments).comparisons for finding in each.findings]


def false_alarm_rate(setting, trials):
    models, paired, classes, rows, kind = setting
    random = np.random.default_rng([models, paired, classes, rows])
    population = Population.of(kind, classes, rows, random)
    reports = (
        findings([population] * models, lambda: population.draw_rows(rows, random), paired, random)
        for _ in range(trials)
    )
    return np.mean([any(finding.severity == "critical" for finding in report) for report in reports])


def power(paired, trials):
    random = np.random.default_rng(paired)
    old = Population(np.full(3, 1 / 3), np.full(3, 0.8))
    new = replace(old, recalls=np.array([0.8, 0.8, 0.5]))
    reports = (
        findings([old, new], lambda: (np.repeat(np.arange(3), 100), random.random(300)), paired, random)
        for _ in range(trials)
    )
    return np.mean([any(finding.code == "class-regression" for finding in report) for report in reports])


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    rates = {setting: false_alarm_rate(setting, trials) for setting in EQUAL_MODELS}
    caught = [power(paired, trials) for paired in (True, False)]
    print(
        "| Test set | 2 models, same rows | 2, different rows | 10, same rows | 10, different rows "
        "|\n|---|--:|--:|--:|--:|"
    )
    for classes, rows, kind in dict.fromkeys(setting[2:] for setting in EQUAL_MODELS):
        cells = (f"{rates[models, paired, classes, rows, kind]:.1%}" for models in (2, 10) for paired in (True, False))
        print(f"| {classes} classes, {rows:,} rows, {kind} | {' | '.join(cells)} |")
    print(
        f"\nRecall from 80% to 50% in 100 rows: caught in {caught[0]:.1%} on the same rows, {caught[1]:.1%} on "
        "different rows."
    )
