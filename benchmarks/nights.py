"""Measure the alarms of a nightly job that retrains a real model. Usage: nights.py [HISTORIES [WORD]]

The history is kept in memory, and judged by the code that judges one on disk. WORD picks the jobs that contain it.
"""

import sys
import warnings
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from types import SimpleNamespace

import numpy as np
from simulated import concluded, measured, observed, table
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier

from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.history.outcomes import from_counts
from unconfuse.history.references import references
from unconfuse.history.summary import summaries_of
from unconfuse.model.results import EarlierRun

TRAINING_ROWS, ROWS, SEEDS = 2_000, 20_000, 60
NIGHTS, FALLS_ON, STAYS_FOR, DECLINES_FOR = 20, (6, 11, 21), 4, 12
GATES = [{"metric": "accuracy", "max_drop": 0}]
MODELS = {
    "MLP": lambda seed: MLPClassifier((24,), max_iter=25, learning_rate_init=0.005, random_state=seed),
    "unsteady MLP": lambda seed: MLPClassifier((8,), max_iter=12, learning_rate_init=0.01, random_state=seed),
    "forest": lambda seed: RandomForestClassifier(12, min_samples_leaf=3, random_state=seed),
}
# The model, its classes, how many seeds it draws from, and whether each night has a new test set.
JOBS = {
    "MLP, 2 classes": ("MLP", 2, SEEDS, False),
    "Unsteady MLP, 3 classes": ("unsteady MLP", 3, SEEDS, False),
    "Forest, 3 classes": ("forest", 3, SEEDS, False),
    "MLP, 2 classes, new rows each night": ("MLP", 2, SEEDS, True),
}


@cache
def trained(kind, classes):
    """The true classes of many rows, and each seed's answers."""
    features, actual = make_classification(
        TRAINING_ROWS + 3 * ROWS, 16, n_informative=10, n_classes=classes, flip_y=0.03, random_state=classes
    )
    with warnings.catch_warnings(action="ignore"):
        fitted = [MODELS[kind](seed).fit(features[:TRAINING_ROWS], actual[:TRAINING_ROWS]) for seed in range(SEEDS)]
    answers = [each.predict(features[TRAINING_ROWS:]) for each in fitted]
    return actual[TRAINING_ROWS:].astype(np.int8), np.array(answers, np.int8)


def built(history, tonight, *, learns=True):
    """The history with tonight's run added."""
    pairs = []
    for role, run in references(history, "model", None).items():
        old = run.evaluated if tonight.in_row_order else from_counts(run.evaluated.result, tonight.rows.task)
        pairs.append(Pair.of(old, tonight, EarlierRun(role=role, id=run.run.id, created=datetime.now(UTC), label=None)))
    nights = [each.experiments["model"].night for each in history if learns]
    report = concluded([tonight], GATES, Lookback(pairs, nights))
    run = SimpleNamespace(
        run=SimpleNamespace(id=str(len(history))),
        experiments=summaries_of(report),
        evaluated=report.experiments[0],
        is_red=any(each.verdict.status == "critical" for each in report.comparisons),
        gate_failed=not report.gates[0][0].passed,
    )
    return [*history, run]


def runs_of(job, random):
    """A function that gives the next night's run, with its accuracy lowered by so much."""
    kind, classes, seeds, is_fresh = job
    (every_actual, answers), unused = trained(kind, classes), []

    def run(fall=0.0):
        unused.extend([] if unused else random.permutation(seeds))
        rows = random.integers(len(every_actual), size=ROWS) if is_fresh else slice(ROWS)
        actual, predicted = every_actual[rows], answers[unused.pop()][rows].copy()
        broken = random.choice(np.flatnonzero(actual == predicted), round(fall * ROWS), replace=False)
        predicted[broken] = (actual[broken] + random.integers(1, classes, len(broken))) % classes
        return measured(observed(actual, predicted, paired=not is_fresh), "model")

    return run


def run_job(job, histories, random):
    actual, answers = trained(*job[:2])
    accuracies = (answers == actual)[:, :ROWS].mean(axis=1)
    spread = np.sqrt(accuracies.var() + job[3] * accuracies.mean() * (1 - accuracies.mean()) / ROWS)
    seen = defaultdict(list)
    for _ in range(histories):
        run, history = runs_of(job, random), []
        for _ in range(NIGHTS):
            history = built(history, run())
        reds = np.array([each.is_red for each in history[5:]])
        seen["Ordinary nights red"] += reds.tolist()
        seen["Gate fails on them"] += [each.gate_failed for each in history[5:]]
        seen["streaks"].append(np.diff(np.flatnonzero(np.r_[True, ~reds, True])).max() - 1)
        for night in FALLS_ON:
            fallen = built(history[: night - 1], run(4 * spread))
            seen[f"Fall red on night {night}"].append(fallen[-1].is_red)
        seen["Gate fails on it"].append(fallen[-1].gate_failed)
        for _ in range(STAYS_FOR if fallen[-1].is_red else 0):
            fallen = built(fallen, run(4 * spread))
            seen["Still red afterwards"].append(fallen[-1].is_red)
        history = history[:10]
        for night in range(DECLINES_FOR):
            history = built(history, run((night + 1) * spread / 2))
        seen["Decline red at its end"].append(history[-1].is_red)
    longest = max(seen.pop("streaks"))
    rates = {key: f"{np.mean(seen[key]):.1%}" for key in sorted(seen, key=lambda key: key.startswith("Decline"))}
    return {"Spread, in points": f"{100 * spread:.2f}", **rates, "Most ordinary nights red in a row": str(longest)}


def steady_model(histories, random, is_fresh, fall):
    """How often a model that is never retrained turns red on a fall, with and without what the nights have taught."""
    found = []
    for _ in range(histories):
        run, history = runs_of(("MLP", 2, 1, is_fresh), random), []
        for _ in range(10):
            history = built(history, run())
        tonight = run(fall)
        found.append([built(history, tonight, learns=learns)[-1].is_red for learns in (True, False)])
    return [
        f"{'New' if is_fresh else 'Fixed'} rows, {100 * fall:g} points",
        *(f"{each:.0%}" for each in np.mean(found, 0)),
    ]


if __name__ == "__main__":
    histories, word = int(sys.argv[1]) if len(sys.argv) > 1 else 40, "".join(sys.argv[2:])
    random = np.random.default_rng(0)
    found = {name: run_job(job, histories, random) for name, job in JOBS.items() if word in name}
    table(["", *found], ([key, *(each[key] for each in found.values())] for key in next(iter(found.values()))))
    falls = (steady_model(histories, random, *each) for each in ((False, 0.007), (True, 0.012)) if not word)
    table(["A fall in a model that does not vary", "Red", "Red by the rows alone"], falls)
