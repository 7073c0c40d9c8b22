import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

import unconfuse
from unconfuse import UnconfuseError, evaluate

RANDOM = np.random.default_rng(0)
ACTUAL = RANDOM.integers(2, size=400)
SCORES = {
    name: 1 / (1 + np.exp(skill * (1 - 2 * ACTUAL) + RANDOM.normal(size=400)))
    for name, skill in [("old", 0.5), ("new", 1.5)]
}
ANSWERS = {name: (score >= 0.5).astype(int) for name, score in SCORES.items()}
FRAME = pd.DataFrame({"label": ACTUAL, **ANSWERS})


@pytest.mark.parametrize(
    "call",
    [
        lambda: evaluate(ACTUAL, ANSWERS),
        lambda: evaluate(iter(ACTUAL), ANSWERS, slices={"half": iter(["a", "b"] * 200)}),
        lambda: evaluate(ACTUAL, score=SCORES),
        lambda: evaluate(ACTUAL, ANSWERS, score={"new": SCORES["new"]}),
        lambda: evaluate(ACTUAL, probabilities={name: np.c_[1 - each, each] for name, each in SCORES.items()}),
        lambda: evaluate(FRAME, predicted={"old": "old", "new": "new"}),
        lambda: evaluate(pl.from_pandas(FRAME).lazy(), actual="label", predicted={"old": "old", "new": "new"}),
    ],
)
def test_several_models_are_paired(call):
    report = call()
    (comparison,) = report.results.comparisons
    assert (comparison.baseline, comparison.candidate) == ("old", "new")
    assert comparison.fixed == np.sum((ANSWERS["new"] == ACTUAL) & (ANSWERS["old"] != ACTUAL))
    for name, each in report.experiments.items():
        assert each.metrics["accuracy"].value == pytest.approx(accuracy_score(ACTUAL, ANSWERS[name]))
        if "roc_auc" in each.metrics:
            assert each.metrics["roc_auc"].value == pytest.approx(roc_auc_score(ACTUAL, SCORES[name]))


def test_a_dict_of_class_columns_is_still_one_model():
    score = SCORES["new"]
    assert list(evaluate(ACTUAL, probabilities={"0": 1 - score, "1": score}).experiments) == ["model"]
    truth, answers = {"a": ACTUAL, "b": 1 - ACTUAL}, {"a": ANSWERS["new"], "b": 1 - ANSWERS["old"]}
    one = evaluate(truth, answers, task="multilabel").metrics["macro_f1"].value
    two = evaluate(truth, {"x": answers, "y": truth}, task="multilabel").experiments
    assert one == two["x"].metrics["macro_f1"].value and two["y"].metrics["macro_f1"].value == 1
    assert one == pytest.approx(f1_score(pd.DataFrame(truth), pd.DataFrame(answers), average="macro"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predicted": ANSWERS, "score": SCORES["new"]}, "dict by model too"),
        ({"predicted": ANSWERS | {"bad": [None] * 400}}, r"\[bad\]"),
        ({"predicted": ANSWERS, "baseline": "olde"}, "Did you mean `old`"),
        ({"predicted": ANSWERS, "gates": [{"metric": "roc_auc", "min": 0.5}]}, "matches nothing"),
    ],
)
def test_what_cannot_be_compared_raises(options, message):
    with pytest.raises(UnconfuseError, match=message):
        evaluate(ACTUAL, **options)


def test_gates(project):
    gates = [{"metric": "accuracy", "max_drop": 0.01}]
    assert evaluate(ACTUAL, ANSWERS, gates=gates).passed
    assert not evaluate(ACTUAL, ANSWERS, gates=gates, baseline="new").passed
    config = project.config("gates: [{finding: critical}]\nexperiments: [{name: m, matrix: [[80, 20], [20, 80]]}]")
    report = unconfuse.build(config, formats=["junit"], gates=[{"metric": "accuracy", "min": "90%"}])
    assert [gate.passed for gate in report.results.gates] == [True, False]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.LazyFrame, dict])
def test_building_from_frames_with_a_history(tmp_path, kind):
    ids = np.arange(400)
    truth = kind({"id": ids[::-1], "label": ACTUAL[::-1]})
    for answers in ANSWERS.values():
        experiments = [{"name": "m", "predictions": kind({"id": ids, "predicted": answers})}]
        config = {"history": tmp_path / "history", "defaults": {"truth": truth}, "experiments": experiments}
        report = unconfuse.build(config, tmp_path / "out", ["junit"])
        assert report.metrics["accuracy"].value == pytest.approx(accuracy_score(ACTUAL, answers))
    assert report.results.comparisons[0].paired_by == "id" and "(frame" not in report.results.to_json().decode()


def test_building_from_an_engine(tmp_path):
    experiments = [{"name": name, "columns": {"predicted": name}} for name in ANSWERS]
    config = {"defaults": {"predictions": duckdb.from_df(FRAME)}, "experiments": experiments}
    report = unconfuse.build(config, tmp_path, ["junit"])
    assert [each.metrics["accuracy"].value for each in report.experiments.values()] == pytest.approx(
        [accuracy_score(ACTUAL, answers) for answers in ANSWERS.values()]
    )
    with pytest.raises(UnconfuseError, match="Put a frame in a config"):
        unconfuse.build(FRAME)
