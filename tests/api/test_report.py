import re

import numpy as np
import pytest

from unconfuse import evaluate

ACTUAL = np.array([0, 1] * 200)
GOOD, CONSTANT = np.where(np.arange(400) % 10 < 9, ACTUAL, 1 - ACTUAL), np.zeros(400, int)


@pytest.mark.parametrize(
    ("answers", "options", "words"),
    [
        (CONSTANT, {}, ""),
        (GOOD, {"target": 0.95}, "Target missed by “model”: Accuracy is 90.0%, against 95.0%"),
        (GOOD, {"headline": "false_negative_rate", "target": 0.1}, "Target missed"),
        (GOOD, {"gates": [{"metric": "accuracy", "min": 0.95}]}, "Gate failed"),
        ({"old": ACTUAL, "new": GOOD}, {}, ""),
    ],
)
def test_check_raises_with_the_verdict(answers, options, words):
    report = evaluate(ACTUAL, answers, **options)
    with pytest.raises(AssertionError) as raised:
        report.check()
    assert report.verdict.title in str(raised.value) and words in str(raised.value)


@pytest.mark.parametrize("answers", [GOOD, {"old": CONSTANT, "new": GOOD}])
def test_check_passes_a_good_model_whatever_it_replaces(answers):
    report = evaluate(ACTUAL, answers, target=0.9, headline="accuracy")
    assert report.check() is report


def test_figures_are_flat_and_defined():
    report = evaluate(ACTUAL, CONSTANT)
    figures = report.figures()
    assert (figures["n"], figures["accuracy"], figures["accuracy_low"]) == (400, 0.5, report.metrics["accuracy"].low)
    assert "precision" not in figures and not any("/" in name for name in figures)


def test_figures_have_names_that_mlflow_takes():
    options = {"classes": {0: "C++", 1: "C#"}, "slices": {"age (years)": ["<30", ".."] * 200}}
    figures = evaluate(ACTUAL, {"old model": CONSTANT, "new": GOOD}, **options).figures(details=True)
    assert figures["new/against_baseline/accuracy"] == pytest.approx(0.4) and figures["old_model/accuracy"] == 0.5
    assert (figures["new/class/C_/recall"], figures["new/class/C__2/recall"]) == (0.8, 1)
    assert all(re.fullmatch(r"[\w./-]{1,250}", name) and "/." not in name for name in figures)
    assert all(type(value) is float for value in figures.values()) and any("slice/" in name for name in figures)
