"""Measure intervals and tests on repeated cross-validation of real models. Usage: folds.py [TRIALS]

Two learners are equally good because each sees one of two sets of features that are alike. A third sees fewer.
"""

import sys

import numpy as np
import polars as pl
from simulated import table
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import unconfuse

ROWS, FOLDS, REPEATS = 300, 5, 10
FEATURES = {"old": slice(0, 4), "equal": slice(4, 8), "worse": slice(8, 9)}
LEARNERS = {"Naive Bayes": GaussianNB, "A tree of depth 3": lambda: DecisionTreeClassifier(max_depth=3, random_state=0)}


def answers(learner, features, actual, folds):
    predicted = np.empty(folds.shape, int)
    for repeat, fold in np.ndindex(REPEATS, FOLDS):
        held = folds[repeat] == fold
        predicted[repeat, held] = learner().fit(features[~held], actual[~held]).predict(features[held])
    return predicted.ravel()


def trial(learner, random):
    actual = random.integers(2, size=ROWS)
    features = random.normal(size=(ROWS, 9)) + 0.7 * random.normal(size=(ROWS, 1)) + 1.2 * actual[:, None]
    folds = np.array([random.permutation(ROWS) % FOLDS for _ in range(REPEATS)])
    repeat, row = np.divmod(np.arange(folds.size), ROWS)
    frame = pl.DataFrame({"id": row, "repeat": repeat, "fold": folds.ravel(), "actual": actual[row]})
    predicted = {name: answers(learner, features[:, own], actual, folds) for name, own in FEATURES.items()}
    level, fall = (
        unconfuse.evaluate(
            data=frame, predicted={"old": predicted["old"], name: predicted[name]}, baseline="old"
        ).results
        for name in ("equal", "worse")
    )
    estimates = [each.metrics["accuracy"] for each in level.experiments]
    told_apart = [each.comparisons[0].headline_test.beyond_noise for each in (level, fall)]
    return (
        [(each.value, each.low, each.high) for each in estimates],
        told_apart,
        fall.comparisons[0].headline_test.value,
    )


def rates(learner, trials):
    random = np.random.default_rng(0)
    estimates, told_apart, gaps = zip(*(trial(learner, random) for _ in range(trials)), strict=True)
    value, low, high = np.reshape(estimates, (-1, 3)).T
    truth = value.mean()  # the learner's accuracy, over all training sets of this size
    shares = np.mean((low <= truth) & (truth <= high)), *np.mean(told_apart, axis=0)
    return [*(f"{each:.1%}" for each in shares), f"{-100 * np.mean(gaps):.1f}"]


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    heads = ["Learner", "Covered", "Told apart", "Power", "Against a gap of, in points"]
    table(heads, ([name, *rates(learner, trials)] for name, learner in LEARNERS.items()))
