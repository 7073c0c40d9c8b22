import json

import numpy as np
import polars as pl
import pytest
from helpers import named_cells
from sample_files import npy, observed

from unconfuse import UnconfuseError, evaluate

TRUE = [["O", "O", "B-X"], [], ["B-X", "I-X", "O", "O"], ["O"]]
ANSWERED = [["O", "B-X", "B-X"], [], ["B-X", "O", "O", "O"], ["O"]]
FRAME = pl.DataFrame({"id": [4, 3, 2, 1], "labels": TRUE, "predictions": ANSWERED})


def as_text(write):
    return pl.DataFrame({"labels": list(map(write, TRUE)), "predictions": list(map(write, ANSWERED))})


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": FRAME.write_ndjson()},
        {"a.parquet": FRAME},
        {"a.csv": as_text(str)},
        {"a.csv": as_text(json.dumps)},
        {"a.csv": as_text(" ".join)},
        {"a.parquet": FRAME.drop("labels"), "truth.parquet": FRAME.drop("predictions").reverse()},
    ],
)
def test_a_record_for_each_token_grouped_by_sentence(project, files):
    seen = observed(project, files, paired=True)["m"]
    assert [seen.classes[code] for code in seen.actual] == [tag for tags in TRUE for tag in tags]
    assert [seen.classes[code] for code in seen.predicted] == [tag for tags in ANSWERED for tag in tags]
    assert seen.groups.codes.tolist() == [0, 0, 0, 1, 1, 1, 1, 2] and not seen.reading.repeated_ids
    assert "not the F1 of whole entities" in seen.reading.notes[-1] and (seen.ids is None or len(set(seen.ids)) == 8)


def test_tags_are_not_sets_of_labels_and_must_be_as_many_as_the_answers():
    with pytest.raises(UnconfuseError, match="Remove `task: multilabel`"):
        evaluate(TRUE, ANSWERED, task="multilabel")
    with pytest.raises(UnconfuseError, match="index 3: there are 1 true labels and 2 answers"):
        evaluate(TRUE, [*ANSWERED[:3], ["O", "O"]])


def test_padded_tokens():
    truths, answers = np.array([[0, 1, 1, -100], [2, 2, -100, -100]]), np.array([[0, 1, 2, 0], [2, 2, 1, 1]])
    assert evaluate(truths, answers, ignore=[-100]).metrics["accuracy"].value == 0.8


@pytest.mark.parametrize(
    ("shape", "classes", "groups"), [((20, 30), 4, 20), ((16, 16), 2, 16), ((3, 8, 8), 2, 3), ((3, 1, 8, 8), 5, 3)]
)
@pytest.mark.parametrize("dtype", [np.uint8, float])
def test_label_rasters(project, shape, classes, groups, dtype):
    truth, answer = np.random.default_rng(0).integers(classes, size=(2, *shape)).astype(dtype)
    seen = observed(project, {"a.npy": npy(answer), "truth.npy": npy(truth)})["m"]
    assert (seen.actual == truth.ravel()).all() and (seen.predicted == answer.ravel()).all()
    assert seen.groups.size == groups


def test_rows_of_0_and_1_that_are_no_mask():
    with pytest.raises(UnconfuseError, match="multilabel"):
        evaluate(*np.random.default_rng(0).integers(2, size=(2, 100, 10)))
    assert named_cells(evaluate(np.eye(9)[[0, 8]], np.eye(9)[[0, 0]]).experiment) == {("0", "0"): 1, ("8", "0"): 1}


def test_a_long_class_name_is_no_sequence():
    names = ["in the garden of the house", "at the back of the shop"]
    assert evaluate(names * 3, names * 3).experiment.classes == sorted(names)
