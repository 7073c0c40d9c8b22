"""`where`, and a model for each value of a column."""

import numpy as np
import polars as pl
import pytest
from helpers import cli
from sample_files import cases, observed, shuffled

from unconfuse import UnconfuseError, evaluate

OLD, NEW = cases(seed=1, model="old"), cases(seed=2, model="new")
BOTH = pl.concat([OLD, NEW])
LONG = pl.concat(
    cases(seed=seed + 5 * at, model=model).with_columns(seed=seed, fold=np.arange(60) % 4)
    for at, model in enumerate(["old", "new"])
    for seed in range(3)
)


def accuracy(frame):
    return (frame["actual"] == frame["predicted"]).mean()


def accuracies(found):
    return {name: np.average(seen.actual == seen.predicted, weights=seen.amounts.rows) for name, seen in found.items()}


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({"a.csv": BOTH}, ""),
        ({"a.parquet": shuffled(BOTH)}, ""),
        ({"a.csv": shuffled(BOTH).drop("id")}, ""),
        ({"a.csv": BOTH.with_columns(id=np.arange(120))}, ""),
        ({"a.csv": OLD, "b.csv": NEW}, ""),
        ({"a.csv": BOTH.rename({"model": "recipe"})}, "columns: {model: recipe}"),
        ({"a.csv": BOTH.group_by("model", "actual", "predicted").len("n")}, "columns: {count: n}"),
        ({"a.csv": BOTH.drop("actual"), "truth.csv": shuffled(OLD.select("id", "actual"))}, ""),
        ({"a.csv": BOTH.select("model", "predicted"), "truth.csv": OLD.select("actual")}, ""),
        ({"a.csv": BOTH.drop("actual"), "truth.csv": BOTH.drop("predicted")}, ""),
    ],
)
def test_an_experiment_for_each_model(project, files, settings):
    assert accuracies(observed(project, files, settings)) == pytest.approx({"old": accuracy(OLD), "new": accuracy(NEW)})


@pytest.mark.parametrize("keep", [["id"], []])
def test_a_model_that_lacks_a_row_is_still_a_model(project, keep):
    assert list(observed(project, {"a.csv": BOTH.select(*keep, "model", "actual", "predicted")[:-1]})) == ["old", "new"]


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (cases().with_columns(model=pl.Series(["coupe", "estate", "van"] * 20)), ""),
        (cases().drop("id").with_columns(model=pl.Series(["coupe", "estate", "van"] * 20)), ""),
        (pl.DataFrame({"id": range(8), "model": list("aaaabbbb"), "actual": [0, 1] * 4, "pred": [0, 1] * 4}), ""),
        (OLD, ""),
        (BOTH, "columns: {model: none}"),
    ],
)
def test_a_model_column_that_describes_the_cases(project, frame, settings):
    assert list(observed(project, {"a.csv": frame}, settings)) == ["m"]


def test_one_long_file_of_models_seeds_and_folds(project):
    for name, seen in observed(project, {"a.csv": shuffled(LONG)}).items():
        assert (seen.runs, seen.folds.values, seen.groups) == (["0", "1", "2"], ["0", "1", "2", "3"], None)
        assert (seen.actual == seen.predicted).mean() == accuracy(LONG.filter(model=name))
    config = cli("init", "a.csv", cwd=project.folder).stdout
    assert "model: model, run: seed, fold: fold}   # 2 models, 3 runs and 4 folds" in config
    assert len(project.results(config).experiments) == 2


def test_the_baseline_and_gates_name_models(project):
    project.write("a.csv", BOTH.write_csv())
    config = "gates: [{metric: accuracy, min: 0.1, experiment: old}]\nexperiments: [{name: m, predictions: a.csv}]"
    results = project.results(f"baseline: new\n{config}")
    assert [(each.baseline, each.candidate, each.paired_by) for each in results.comparisons] == [("new", "old", "id")]
    assert [gate.experiment for gate in results.gates] == ["old"]
    assert "line 1: no experiment is named `nwe`. Did you mean `new`?" in project.config_refusal(
        f"baseline: nwe\n{config}"
    )


def test_names_get_a_prefix_only_where_they_clash(project):
    project.write("a.csv", BOTH.write_csv())
    project.write("b.csv", BOTH.with_columns(pl.col("model") + "er").write_csv())
    config = ", ".join(f"{{name: {name}, predictions: {file}.csv}}" for name, file in zip("xyz", "aba", strict=True))
    names = [each.name for each in project.results(f"experiments: [{config}]").experiments]
    assert names == ["x: old", "x: new", "older", "newer", "z: old", "z: new"]


def test_a_frame_of_models_in_python():
    assert list(evaluate(LONG).experiments) == ["old", "new"]
    own = LONG.filter(model="old")
    given = {"runs": own["seed"], "folds": own["fold"], "groups": np.arange(180) % 60 // 5}
    assert {"run", "fold", "group"} <= evaluate(
        own["actual"], own["predicted"], **given
    ).experiment.method.columns.keys()


SPLIT = cases().with_columns(split=pl.Series(["train", "train", "Test"] * 20), epoch=np.arange(60) % 2 * 1.0)
TEST = SPLIT.filter(split="Test")


@pytest.mark.parametrize(
    ("files", "where", "wanted"),
    [
        ({"a.csv": SPLIT}, "split: test", TEST),
        ({"a.parquet": SPLIT}, "split: [Test], epoch: 1", TEST.filter(epoch=1)),
        ({"a.csv": SPLIT}, "split: [train, test]", SPLIT),
        (
            {"a.csv": SPLIT.select("id", "predicted"), "truth.csv": shuffled(SPLIT.drop("predicted"))},
            "split: test",
            TEST,
        ),
        ({"a.csv": TEST.select("id", "predicted"), "truth.csv": SPLIT.drop("predicted")}, "split: test", TEST),
        ({"a.csv": SPLIT.drop("actual"), "truth.csv": SPLIT.select("id", "actual")}, "split: test", TEST),
        ({"a.csv": SPLIT.select("predicted"), "truth.csv": SPLIT.select("split", "actual")}, "split: test", TEST),
        ({"a.csv": TEST.select("predicted"), "truth.csv": SPLIT.select("split", "actual")}, "split: test", TEST),
    ],
)
def test_where_keeps_rows_of_either_file(project, files, where, wanted):
    found = observed(project, files, f"where: {{{where}}}")
    assert (found["m"].amounts.rows.sum(), accuracies(found)["m"]) == (len(wanted), pytest.approx(accuracy(wanted)))


def test_where_applies_to_probabilities_and_keeps_line_numbers(project):
    text = "split,actual,p_a,p_b\ntrain,a,x,x\ntest,a,0.9,0.1\ntrain,b,1,0\ntest,b,0.2,0.8\n"
    assert project.run(text, "where: {split: test}").metrics["accuracy"].value == 1
    assert "line 6" in project.refusal(text + "test,,0.5,0.5\n", "where: {split: test}")


@pytest.mark.parametrize(("where", "words"), [("split: tset", "“Test” and “train”"), ("splt: test", "`split`")])
def test_a_where_that_matches_nothing_is_refused(project, where, words):
    with pytest.raises(UnconfuseError, match=words):
        observed(project, {"a.csv": SPLIT}, f"where: {{{where}}}")
