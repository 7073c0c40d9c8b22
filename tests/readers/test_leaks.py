"""No document gets a row's text, an id or a folder's name."""

import numpy as np
import pytest
from helpers import named_cells, pairs
from sample_files import workbook

from unconfuse import UnconfuseError, evaluate, pipeline
from unconfuse.config import loading
from unconfuse.run import Run

ROWS = pairs("a,a*9 a,b b,b*9 b,a")


def stored(project, settings):
    """results.json, for one sound experiment and one that may fail, and what the terminal is told."""
    project.write("sound.csv", ROWS)
    config = project.config(f"experiments: [{{name: sound, predictions: sound.csv}}, {{name: m, {settings}}}]")
    run = Run()
    return pipeline.compute(loading.from_file(config), run).to_json().decode(), " ".join(run.errors)


@pytest.mark.parametrize("path", ["staff/SECRET/p.csv", "staff/../staff/SECRET/p.csv", "staff/*/p.csv", "staff"])
def test_a_path_keeps_none_of_its_folders(project, path):
    project.write("staff/SECRET/p.csv", ROWS)
    project.write("staff/other/p.csv", ROWS)
    results, errors = stored(project, f"predictions: '{path}'")
    assert not errors and "p.csv" in results and "SECRET" not in results and "staff" not in results


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({"p.csv": pairs("a,a SECRET,a Secret,a")}, "predictions: p.csv"),
        ({"p.csv": pairs("a,a b,SECRET")}, "predictions: p.csv"),
        ({"p.csv": pairs("SECRET,SECRET")}, "predictions: p.csv"),
        ({"p.csv": pairs("a,a b,b b,b_said_SECRET")}, "predictions: p.csv"),
        ({"p.csv": pairs("a,a b,b b,SECRET")}, "predictions: p.csv, classes: [a, b]"),
        ({"p.csv": pairs("a,a SECRET,a")}, "predictions: p.csv, positive: c"),
        ({"p.csv": pairs("a,a SECRET,a")}, "predictions: p.csv, costs: {c: {a: 1}}"),
        ({"p.csv": "SECRET,x\na,b\n"}, "predictions: p.csv"),
        ({"p.json": '{"SECRET": [1], "x": [1, 2]}'}, "predictions: p.json"),
        ({"p.xlsx": workbook(SECRET=[["actual", "pred"]], B=[["actual", "pred"]])}, "predictions: p.xlsx"),
        ({"p.csv": "id,pred\nSECRET,a\n", "t.csv": "id,label\nx,a\n"}, "predictions: p.csv, truth: t.csv"),
        ({"d/SECRET/p.csv": "actual,pred\na,\n", "d/x/p.csv": ROWS}, "predictions: d"),
        ({"SECRET/_SUCCESS": ""}, "predictions: SECRET"),
        ({}, "predictions: SECRET/p.csv"),
    ],
)
def test_an_error_tells_only_the_terminal(project, files, settings):
    for name, content in files.items():
        project.write(name, content)
    results, errors = stored(project, settings)
    assert "SECRET" in errors and "SECRET" not in results


@pytest.mark.parametrize("text", ["Ask_Dr_SECRET", "SECRET@example.com", "SECRET" * 300, "SECRET。请再试"])
def test_free_text_among_the_answers_is_no_answer(project, text):
    result = project.run(pairs(f"cat,cat*5 dog,dog*4 dog,{text} cat,fox"))
    assert result.classes == ["cat", "dog", "fox", "(no answer)"] and named_cells(result)["dog", "(no answer)"] == 1
    assert "SECRET" not in result.model_dump_json()


def test_free_text_among_several_labels_is_no_answer(project):
    result = project.run(pairs("a;b,a;b a,a b,Ask_Dr_SECRET"), "task: multilabel")
    assert result.classes == ["a", "b", "(no answer)"]


@pytest.mark.parametrize(
    "column",
    [
        {"id": [f"row{number % 4}" for number in range(40)]},
        {"email": [f"person{number}" for number in range(40)]},
        {"customer": [f"c{number // 2}" for number in range(30)] + ["walk-in"] * 10},
    ],
)
def test_a_slice_may_not_name_single_rows(column):
    with pytest.raises(UnconfuseError, match="would name single rows"):
        evaluate(np.arange(40) % 2, np.arange(40) % 2, slices=column)


def test_a_slice_may_have_a_tail_of_rare_values():
    towns = ["big"] * 30 + [f"town{number}" for number in range(10)]
    assert len(evaluate(np.arange(40) % 2, np.arange(40) % 2, slices={"town": towns}).experiment.slices["town"]) == 11
