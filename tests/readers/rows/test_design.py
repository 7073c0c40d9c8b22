"""Groups and folds."""

import numpy as np
import polars as pl
import pytest
from sample_files import cases, observed, shuffled

from unconfuse import UnconfuseError

PATIENTS = np.arange(60) // 5


def one(project, frame, settings="", name="a.csv", **options):
    return observed(project, {name: frame}, settings, **options)["m"]


def same_partition(codes, values):
    return len(set(codes)) == len(set(values)) == len(set(zip(codes, values, strict=True)))


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
@pytest.mark.parametrize(
    ("column", "settings"),
    [("patient", ""), ("Subject ID", ""), ("question_id", ""), ("farm", "columns: {group: farm}")],
)
def test_groups_by_name_or_declared(project, name, column, settings):
    seen = one(project, cases().with_columns(pl.Series(column, PATIENTS)), settings, name)
    assert (seen.groups.size, seen.groups.column, seen.reading.columns["group"]) == (12, column, column)
    assert seen.groups.codes.tolist() == PATIENTS.tolist() and not seen.reading.repeated_ids


@pytest.mark.parametrize(
    ("columns", "settings"),
    [
        ({"user_id": np.arange(60)}, ""),
        ({"user_id": np.random.default_rng(0).permutation(60)}, ""),
        ({"label_id": PATIENTS, "subject": PATIENTS}, ""),
        ({"patient": np.arange(60) % 2}, ""),
        ({"patient": ["yes", "no"] * 30}, ""),
        ({"patient_id": [7] * 60}, ""),
        ({"patient_id": [None] * 60, "id": [None] * 60}, ""),
        ({"patient_id": PATIENTS, "id": PATIENTS}, "columns: {group: none}"),
    ],
)
def test_what_makes_no_groups(project, columns, settings):
    seen = one(project, cases().with_columns(pl.DataFrame(columns)), settings)
    assert (seen.groups, seen.runs, seen.folds, seen.reading.repeated_ids) == (None, [], None, 0)


def test_the_coarsest_column_wins_and_a_row_with_no_value_stands_alone(project):
    patients = [None, None, *PATIENTS[2:].tolist()]
    seen = one(project, cases().with_columns(session_id=np.arange(60) // 2, patient_id=pl.Series(patients)))
    assert (seen.groups.column, seen.groups.size) == ("patient_id", 14)


@pytest.mark.parametrize("ids", [np.arange(3000), [f"n{row}" for row in range(3000)], np.arange(3000) * 7919 % 3000])
@pytest.mark.parametrize("column", ["id", "user_id"])
@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_one_repeat_at_the_end_is_noticed(project, ids, column, name):
    frame = cases(3000).drop("id").with_columns(pl.Series(column, ids))
    plain = one(project, frame, name=name)
    assert plain.groups is None and (column != "id" or len(plain.actual) <= 9)
    seen = one(project, pl.concat([frame, frame[5]]), name=name)
    assert seen.groups.size == 3000 and seen.groups.codes[-1] == seen.groups.codes[5]
    assert (seen.groups.column, seen.reading.repeated_ids) == ((None, 1) if column == "id" else (column, 0))


def test_a_group_column_wins_over_ids_and_explains_those_that_restart_in_each_group(project):
    frame = cases().with_columns(id=np.arange(60) % 5, patient=PATIENTS)
    assert (one(project, frame).groups.size, one(project, frame).reading.repeated_ids) == (12, 0)
    assert one(project, pl.concat([frame, frame[:2]])).reading.repeated_ids == 2


@pytest.mark.parametrize("key", ["id", None])
def test_groups_in_the_truth_file_only(project, key):
    frame = cases().with_columns(patient=PATIENTS)
    predictions = shuffled(frame) if key else frame
    files = {"a.csv": predictions.select(*filter(None, [key]), "predicted"), "truth.csv": frame.drop("predicted")}
    assert same_partition(observed(project, files)["m"].groups.codes, predictions["patient"])


def test_one_truth_for_all_of_a_patients_rows(project):
    files = {"a.csv": "patient_id,pred\n1,a\n2,b\n1,b\n3,b\n", "truth.csv": "patient_id,label\n3,a\n2,b\n1,a\n"}
    seen = observed(project, files)["m"]
    assert seen.actual.tolist() == [0, 1, 0, 0] and seen.groups.codes.tolist() == [0, 1, 0, 2]


def test_groups_follow_the_rows_that_are_kept(project):
    text = "patient,actual,score,n\nx,1,0.9,2\ny,,0.2,1\nz,0,0.1,0\nw,0,0.3,1\nx,0,0.6,1\n"
    seen = one(project, text, "invalid: drop, columns: {count: n}")
    assert (seen.groups.codes.tolist(), seen.scores.score.tolist()) == ([0, 1, 0], [0.9, 0.3, 0.6])


def test_a_count_is_a_repeat(project):
    assert one(project, "user_id,actual,pred,n\n1,a,a,5\n2,b,b,4\n", "columns: {count: n}").groups.size == 2


def test_a_label_may_be_called_speaker(project):
    text = "patient,speaker,run,pred_speaker,pred_run\nx,1,0,1,0\nx,0,1,1,1\ny,1,1,0,1\nz,0,0,0,0\n"
    seen = one(project, text, "task: multilabel")
    assert (seen.classes, seen.groups.column, seen.runs) == (["speaker", "run"], "patient", [])


def test_a_groups_value_is_never_printed(project):
    frame = cases().drop("id").with_columns(patient=pl.Series([f"SECRET{each}" for each in PATIENTS]))
    assert "SECRET" not in project.run(frame.write_csv(), "mistakes: 50, columns: {id: patient}").model_dump_json()
    assert "never printed" in project.refusal(frame.write_csv(), "slices: [patient]")


def cross_validated(repeats=3):
    return pl.concat(
        shuffled(cases(seed=repeat, repeat=repeat), repeat).with_columns(fold=np.arange(60) // 15)
        for repeat in range(repeats)
    )


AS_WRITTEN = {
    "plain": lambda frame: frame,
    "caret": lambda frame: frame.select(
        pred="predicted", obs="actual", rowIndex="id", Resample=pl.format("Fold{}.Rep{}", "fold", "repeat")
    ),
    "tidymodels": lambda frame: frame.select(
        "actual",
        "predicted",
        pl.col("id").alias(".row"),
        id=pl.format("Repeat{}", "repeat"),
        id2=pl.format("Fold{}", "fold"),
    ),
    "a seed for each fit": lambda frame: frame.with_columns(seed=pl.col("repeat") * 10 + pl.col("fold")),
}


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("tool", AS_WRITTEN)
def test_repeated_cross_validation_is_grouped_by_id_with_no_warning(project, tool, paired):
    frame = cross_validated()
    seen = one(project, AS_WRITTEN[tool](frame), paired=paired)
    assert (seen.groups.column, seen.reading.repeated_ids, seen.runs) == (None, 0, [])
    assert same_partition(seen.groups.codes, frame["id"])
    assert same_partition(seen.folds.codes, frame.select("repeat", "fold").rows()) and len(seen.folds.values) == 12


def test_repeats_with_no_ids_are_matched_by_order_or_refused(project):
    in_order = pl.concat(cases(seed=repeat, repeat=repeat).with_columns(fold=np.arange(60) % 4) for repeat in range(3))
    assert one(project, in_order.drop("id")).groups.codes.tolist() == [*range(60)] * 3
    for tool in ("plain", "caret"):
        with pytest.raises(UnconfuseError, match="Add an `id`"):
            one(project, AS_WRITTEN[tool](cross_validated()).drop("id", "rowIndex", strict=False))


def test_plain_cross_validation_has_folds_and_no_groups(project):
    frame = cases().with_columns(fold=np.arange(60) // 5 + 1)
    for ids in (frame["id"], np.arange(60) % 5):  # which may start again in each fold
        seen = one(project, frame.with_columns(id=ids))
        assert seen.groups is None and seen.folds.values == [str(fold) for fold in range(1, 13)]
        assert seen.folds.codes.tolist() == PATIENTS.tolist()


@pytest.mark.parametrize(
    ("folds", "settings"), [(["barrel", "sandwich"] * 30, ""), (range(60), ""), (PATIENTS, "columns: {fold: none}")]
)
def test_what_makes_no_folds(project, folds, settings):
    assert one(project, cases().with_columns(fold=pl.Series(folds)), settings).folds is None
