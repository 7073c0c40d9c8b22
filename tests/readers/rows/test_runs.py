import numpy as np
import polars as pl
import pytest
from sample_files import cases, observed, shuffled

from unconfuse import UnconfuseError

SEEDS = [1, 2, 10]
LONG = pl.concat(cases(seed=seed).with_columns(seed=seed) for seed in SEEDS)
TRUTH = cases().select("id", "actual")


def files(frame, name="s{}.csv"):
    return {name.format(seed): frame.filter(seed=seed).drop("seed") for seed in SEEDS}


LAYOUTS = {
    "one file": {"a.csv": LONG},
    "shuffled": {"a.parquet": shuffled(LONG)},
    "interleaved with no ids": {"a.csv": LONG.with_columns(at=np.arange(180) % 60).sort("at", "seed").drop("id", "at")},
    "row numbers as ids": {"a.csv": LONG.with_columns(id=np.arange(180))},
    "files": files(shuffled(LONG)),
    "files with no ids": files(LONG.drop("id")),
    "a truth file": {"a.csv": shuffled(LONG).drop("actual"), "truth.csv": TRUTH},
    "a truth file by row": {"a.csv": LONG.select("seed", "predicted"), "truth.csv": TRUTH.drop("id")},
    "a long truth file": {"a.csv": shuffled(LONG).drop("actual"), "truth.csv": LONG.drop("predicted")},
    "files and a truth file": {**files(shuffled(LONG).drop("actual")), "truth.csv": TRUTH},
    "files and a truth file by row": {**files(LONG.select("seed", "predicted")), "truth.csv": TRUTH.drop("id")},
}


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_block_holds_the_same_cases_in_the_same_order(project, layout, paired):
    seen = observed(project, LAYOUTS[layout], paired=paired)["m"]
    assert [name.lstrip("s") for name in seen.runs] == ["1", "2", "10"]
    assert (seen.groups, seen.reading.repeated_ids, seen.reading.dropped) == (None, 0, 0)
    got = np.vstack([seen.actual.reshape(3, 60), seen.predicted.reshape(3, 60)])
    wanted = np.vstack([LONG[role].to_numpy().reshape(3, 60) for role in ("actual", "predicted")])
    assert sorted(got.T.tolist()) == sorted(wanted.T.tolist())
    assert seen.ids is None or (seen.ids.reshape(3, 60) == seen.ids[:60]).all()


def test_everything_about_a_row_moves_with_it(project):
    at = np.arange(180)
    frame = LONG.with_columns(
        patient=at % 60 // 5, site=at % 2, sample_weight=1.0 + at % 60, confidence=(at + 1) / 200, fold=at % 3
    )
    seen = observed(project, {"a.csv": shuffled(frame)}, "slices: [site], mistakes: 5")["m"]
    rows = np.round(seen.scores.confidence * 200).astype(int) - 1
    assert (rows.reshape(3, 60) - rows[:60] == [[0], [60], [120]]).all()
    assert (seen.amounts.mass == 1 + rows % 60).all() and (seen.slices["site"].codes == rows % 2).all()
    assert seen.source.names(np.arange(180)) == frame["id"].gather(rows).to_list()
    assert len(set(zip(seen.groups.codes, rows % 60 // 5, strict=True))) == seen.groups.size == 12
    assert seen.folds.values == ["0", "1", "2"] and (seen.folds.codes == rows % 3).all()


def test_runs_of_several_labels(project):
    frame = LONG.select("id", "seed", actual=pl.format("x{};y", "actual"), predicted=pl.format("x{}", "predicted"))
    seen = observed(project, {"a.csv": shuffled(frame)}, "task: multilabel")["m"]
    assert len(seen.runs) == 3 and (seen.actual[:60] != seen.actual[120:]).nnz == 0


@pytest.mark.parametrize("keep_ids", [True, False])
def test_a_case_that_one_run_lacks_is_left_out_of_all(project, keep_ids):
    frame = LONG.with_columns(predicted=pl.when(~pl.int_range(180).is_in([3, 64, 124])).then("predicted"))
    seen = observed(project, {"a.csv": frame[:-1] if keep_ids else frame.drop("id")}, "invalid: drop")["m"]
    kept = np.delete(TRUTH["actual"].to_numpy(), [3, 4, 59] if keep_ids else [3, 4])
    assert seen.actual.tolist() == kept.tolist() * 3 and seen.reading.dropped == 60 - len(kept)
    assert "every run leaves out" in seen.reading.notes[-1]


def test_a_seed_for_each_repeat_of_a_cross_validation_is_a_run_with_folds_of_its_own(project):
    frame = pl.concat(
        shuffled(part, at).with_columns(fold=np.arange(60) % 4) for at, part in enumerate(LONG.partition_by("seed"))
    )
    seen = observed(project, {"a.csv": frame})["m"]
    assert (len(seen.runs), seen.groups, seen.folds.values[:2]) == (3, None, ["0, seed 1", "1, seed 1"])


def test_seeds_within_repeated_cross_validation_are_runs_of_groups(project):
    frame = pl.concat(LONG.with_columns(repeat=repeat, fold=np.arange(180) % 60 // (10 + repeat)) for repeat in (0, 2))
    seen = observed(project, {"a.csv": shuffled(frame)})["m"]
    assert (len(seen.runs), len(seen.actual), seen.groups.size, seen.reading.repeated_ids) == (3, 360, 60, 0)
    assert len(seen.folds.values) == 11


SPLITS = pl.concat(shuffled(cases(200), seed)[:40].with_columns(seed=seed) for seed in SEEDS)
ALTERNATING = pl.DataFrame({"actual": [0, 1] * 100, "predicted": [0, 1, 1, 1] * 50})


@pytest.mark.parametrize(
    ("given", "settings", "groups"),
    [
        ({"a.csv": LONG.filter(seed=1)}, "columns: {run: seed}", None),
        ({"a.csv": cases().with_columns(run=np.arange(60) % 3)}, "", None),
        ({"a.csv": SPLITS}, "", SPLITS["id"].n_unique()),
        ({"a.csv": LONG}, "columns: {run: none}", 60),
        ({"a.csv": ALTERNATING, "b.csv": ALTERNATING}, "", None),
        ({"a.csv": ALTERNATING.sort("actual"), "b.csv": ALTERNATING.sort("actual")}, "", None),
        ({"a.csv": cases()[:30], "b.csv": cases()[30:]}, "", None),
        ({"a.csv": cases()[:30], "b.csv": cases()[30:].with_columns(cases()[:30, "id"])}, "", 30),
    ],
)
def test_what_makes_no_runs(project, given, settings, groups):
    seen = observed(project, given, settings)["m"]
    assert (seen.runs, seen.groups and seen.groups.size) == ([], groups)
    assert seen.amounts.rows.sum() == sum(map(len, given.values()))


@pytest.mark.parametrize(
    ("frame", "settings", "words"),
    [
        (SPLITS, "columns: {run: seed}", "mostly different cases"),
        (shuffled(LONG).drop("id"), "", "Add an `id` column"),
        (LONG.drop("id")[:-1], "", "Add an `id` column"),
        (LONG.group_by("seed", "actual", "predicted").len("n"), "columns: {count: n}", "a row for each case"),
        (LONG.with_columns(actual=pl.when(pl.int_range(180) == 70).then(7).otherwise("actual")), "", "line 72"),
        (LONG[:130], "", "line 122: this value of `seed` has only 10 rows"),
        (LONG.drop("id")[:130], "", "Add an `id` column"),
        (LONG, "columns: {run: attempt}", "no column `attempt`"),
    ],
)
def test_runs_that_cannot_be_lined_up_are_refused(project, frame, settings, words):
    with pytest.raises(UnconfuseError, match=words):
        observed(project, {"a.csv": frame}, settings)
