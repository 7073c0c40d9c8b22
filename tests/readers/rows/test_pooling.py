"""Rows that are not one test set stop the run, and the fix that is offered gives that set's figures."""

import re

import numpy as np
import polars as pl
import pytest
from sample_files import cases

TRAIN, TEST = cases(1500, seed=1).with_columns(predicted="actual", id="t" + pl.col("id")), cases(seed=2)
RIGHT = (TEST["actual"] == TEST["predicted"]).mean()


def marked(frames, **columns):
    return pl.concat(
        frame.with_columns(**{name: pl.lit(values[at]) for name, values in columns.items()})
        for at, frame in enumerate(frames)
    )


TRIALS = [cases(seed=0), cases(seed=1), TEST]


@pytest.mark.parametrize(
    "frame",
    [
        marked([TRAIN, TEST], split=["train", "test"]),
        marked([TRAIN, TEST], whatever=["Training", "holdout"]),
        marked([TRAIN, TEST], set=["train", "val"]),
        marked([TRAIN, TEST], fold=["dev", "test_set"]),
        marked([TRAIN, TEST], is_train=[True, False]),
        marked([TRAIN, TEST], is_test=[0, 1]),
        marked([TRAIN, TEST], train=[1, 0]),
        marked([TRAIN, TEST], is_val=["no", "yes"]),
        marked([TRAIN, TEST], test_mask=[0.0, 1.0]),
        marked([TRAIN, TEST], source=["train.csv", "test.csv"]),
        marked([TRAIN, TEST], data=["trn", "tst"]),
        marked([TRAIN[:3], TRAIN[3:], TEST], subset=["extra", "train", "test"]),
        marked([TRAIN, TEST[:25], TEST[25:]], usage=["train", "Test", "test"]),
        marked(TRIALS, ep=[1, 2, 3]),
        marked(TRIALS, epoch=[1, 2, 10]),
        marked(TRIALS, global_step=[100, 200, 300]).drop("id"),
        marked(TRIALS, mtry=[2, 5, 9]),
        marked(TRIALS, **{"Val epoch #": [1, 2, 3]}),
        marked(TRIALS, n_neighbors=[1, 2, 3]).drop("id"),
        marked([TRAIN[:3], TRAIN[3:], TEST], data_split=["none", "train", "test"]),
        marked(TRIALS, shrinkage=[0.01, 0.1, 1.0]),
        marked([*TRIALS[:2], *TRIALS[1:]], C=[1, 1, 10, 10], gamma=[0.1, 0.5, 0.1, 0.5]).drop("id"),
    ],
    ids=lambda frame: frame.columns[-1],
)
def test_following_the_fix_gives_the_test_sets_figure(project, frame):
    message = project.refusal(frame.write_csv())
    result = project.run(settings=re.search("`(where: .*?)`", message)[1])
    assert (result.n, result.metrics["accuracy"].value) == (60, pytest.approx(RIGHT))
    if model := re.search("`(columns: .*?)`", message):
        last = project.results(f"experiments: [{{name: m, predictions: input.csv, {model[1]}}}]").experiments[-1]
        assert last.metrics["accuracy"].value == pytest.approx(RIGHT)


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (marked([TRAIN, TEST], split=["train", "test"]), "slices: [split]"),
        (marked([TRAIN, TEST], mode=["train", "bus"]), ""),
        (marked([TRAIN, TEST], test=[0, 1], is_valid=[0, 1]), ""),
        (marked([TRAIN[:60], TEST], split=[0, 1]), ""),
        (marked([TRAIN[:9], TRAIN[9:], TEST], stage=["prod", "dev", "test"]), ""),
        (pl.DataFrame({"actual": ["train", "bus"] * 9, "predicted": ["bus", "train"] * 9, "train": [1, 0] * 9}), ""),
        (marked(TRIALS, visit=[0, 6, 12]), ""),
        (marked(TRIALS, image=[1, 2, 3]), ""),
        (marked(TRIALS, epoch=[1, 2, 3]), "where: {epoch: [1, 2, 3]}"),
        (cases(600).with_columns(id=np.arange(600) // 100, epoch=np.arange(600) % 100), ""),  # a night's sleep each
    ],
)
def test_columns_that_only_look_like_it(project, frame, settings):
    assert project.run(frame.write_csv(), settings).n == len(frame)


def test_a_folder_with_training_and_test_files(project):
    project.write("out/train.csv", TRAIN.write_csv())
    project.write("out/test.csv", TEST.write_csv())
    assert "only the test set's files" in project.refusal(name="out")


def test_splits_that_are_numbered(project):
    assert "where: {split: VALUE}" in project.refusal(marked([TRAIN, TEST], split=[0, 1]).write_csv())
    assert project.run(settings="where: {split: 1}").n == 60


def test_training_and_test_rows_in_folders_of_their_own(project):
    project.write("out/train/p.csv", TRAIN.write_csv())
    project.write("out/test/p.csv", TEST.write_csv())
    assert "only the test set's files" in project.refusal(name="out")


def test_checkpoints_are_no_runs_but_each_runs_best_checkpoint_is(project):
    for at, trial in enumerate(TRIALS):
        project.write(f"all/epoch_{at}.csv", trial.write_csv())
        project.write(f"best/seed{at}_epoch_{at}.csv", trial.write_csv())
    assert "several checkpoints" in project.refusal(name="all")
    assert project.run(name="best").n_runs == 3
