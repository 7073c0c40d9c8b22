import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import named_cells

import unconfuse
from unconfuse import UnconfuseError, evaluate

ACTUAL, PREDICTED = [0, 0, 1, 1, 1], [0, 1, 1, 1, 0]
CELLS = {("0", "0"): 1, ("0", "1"): 1, ("1", "1"): 2, ("1", "0"): 1}


@pytest.mark.parametrize(
    "kind",
    [
        list,
        tuple,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        lambda values: np.array(values, float)[:, None],
        lambda values: pd.Series(values, dtype="category"),
        lambda values: pd.Series(values, dtype="Int64"),
        lambda values: pd.Series(values).astype(str),
        lambda values: pd.DataFrame({"anything": values}),
        lambda values: [*values[:-1], float(values[-1])],
    ],
)
def test_any_kind_of_column(kind):
    assert named_cells(evaluate(kind(ACTUAL), kind(PREDICTED)).experiment) == CELLS


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, dict])
def test_frames(frame):
    assert named_cells(evaluate(frame({"y_true": ACTUAL, "y_pred": PREDICTED})).experiment) == CELLS
    assert named_cells(evaluate("a", "b", data=frame({"a": ACTUAL, "b": PREDICTED})).experiment) == CELLS


def test_a_first_row_of_integers_does_not_truncate_probabilities():
    assert evaluate([0, 1], probabilities=[[1, 0], [0.2, 0.8]]).metrics["accuracy"].value == 1


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([0, 1], [0, 1, 1]), {}, "has 3 and `actual` has 2"),
        (([0, None], [0, 1]), {}, "index 1"),
        ((pd.Series([0, 1]), pd.Series([1, 0], index=[1, 0])), {}, "different orders"),
        ((ACTUAL, PREDICTED), {"postive": 1}, "Did you mean `positive`"),
        (([], []), {}, "no rows"),
    ],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(UnconfuseError, match=message):
        evaluate(*arguments, **options)


def test_save_load_and_notebook_display(tmp_path):
    report = evaluate(ACTUAL, PREDICTED, classes={0: "<ok>", 1: "fraud"})
    assert unconfuse.load(report.save(tmp_path / "r.json")).results == report.results
    assert report.save(tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    assert report._repr_html_().count("<") == 4 and "fraud" in report._repr_html_()


def test_build_takes_a_mapping(tmp_path):
    config = {"defaults": {"positive": 0}, "experiments": [{"name": "m", "matrix": np.array([[5, 1], [2, 4]])}]}
    report = unconfuse.build(config, tmp_path, ["html"])
    assert report.experiment.positive == "0" and sorted(path.name for path in tmp_path.glob("[!.]*")) == [
        "report.html",
        "results.json",
    ]
