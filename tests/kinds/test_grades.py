import numpy as np
import polars as pl
import pytest
from helpers import compared, from_matrix, pairs
from sklearn.metrics import cohen_kappa_score, confusion_matrix, mean_absolute_error
from statsmodels.stats.inter_rater import cohens_kappa

import unconfuse
from unconfuse.render.views.tables.matrix import matrix_table
from unconfuse.spelling import in_default_order


def grades(seed, rows=3000, size=5, spread=0.8):
    random = np.random.default_rng(seed)
    actual = random.integers(size, size=rows)
    return actual, np.clip(random.normal(actual, spread).round(), 0, size - 1).astype(int)


@pytest.mark.parametrize("size", [2, 5, 12])
def test_the_values_are_scikit_learns_under_weights(project, size):
    (actual, predicted), weight = grades(size, size=size), np.random.default_rng(0).uniform(0.2, 3, 3000)
    table = pl.DataFrame({"actual": actual, "predicted": predicted, "w": weight}).write_csv()
    result = project.run(table, "ordered: true, columns: {weight: w}")
    expected = {
        "quadratic_kappa": cohen_kappa_score(actual, predicted, weights="quadratic", sample_weight=weight),
        "linear_kappa": cohen_kappa_score(actual, predicted, weights="linear", sample_weight=weight),
        "mean_absolute_error": mean_absolute_error(actual, predicted, sample_weight=weight),
        "within_one": np.average(abs(actual - predicted) <= 1, weights=weight),
    }
    assert {name: result.metrics[name].value for name in expected} == pytest.approx(expected)
    assert result.headline.metric == "quadratic_kappa"
    assert sum(result.grading.too_high) == pytest.approx(weight[predicted > actual].sum())


@pytest.mark.parametrize("kind", ["linear", "quadratic"])
def test_kappas_interval_is_near_statsmodels(kind):
    matrix = confusion_matrix(*grades(1))
    ours, theirs = from_matrix(matrix.tolist(), ordered=True).metrics[f"{kind}_kappa"], cohens_kappa(matrix, wt=kind)
    assert (ours.low, ours.high) == pytest.approx((theirs.kappa_low, theirs.kappa_upp), abs=0.0015)


def test_no_answer_is_as_far_off_as_can_be(project):
    result = project.run(pairs("1,1 2,2 3,3 4,4 2, 1,"), "ordered: true, invalid: wrong")
    assert result.metrics["mean_absolute_error"].value == pytest.approx((2 + 3) / 6)
    assert result.metrics["within_one"].value == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("rows", "cause"), [("low,low high,high", "do not give their order"), ("1,1 2,2 4,4", "unevenly")]
)
def test_an_order_that_would_be_a_guess_is_refused(project, rows, cause):
    assert cause in project.refusal(pairs(rows), "ordered: true")


def test_numbered_names_give_their_order(project):
    result = project.run(pairs("G9,G10 G10,G11 G11,G11"), "ordered: true")
    assert result.classes == ["G9", "G10", "G11"] and result.grading.too_high == [2, 0]


@pytest.mark.parametrize(
    "names",
    [
        ["class 2", "class 10", "other"],
        ["-2", "-1", "0", "3", "10", "unknown"],
        ["level −2", "level −1", "level 1"],
        ["grade-1", "grade-2", "grade-10"],
        ["B", "a", "b"],
    ],
)
def test_classes_sort_naturally(names):
    assert in_default_order(names[::-1]) == names


def graders(project, old, new, extra=""):
    actual = grades(0)[0]
    files = {name: {"actual": actual, "predicted": answers} for name, answers in (("old", old), ("new", new))}
    return compared(project, f"defaults: {{ordered: true}}\n{extra}", **files)


def exact_or_wild():
    actual, random = grades(0)[0], np.random.default_rng(5)
    return np.where(random.random(3000) < 0.7, actual, random.integers(5, size=3000))


def test_fewer_far_misses_win_over_more_exact_answers(project):
    results = graders(project, exact_or_wild(), grades(0)[1], "gates: [{metric: within_one, max_drop: 0}]")
    (comparison,) = results.comparisons
    assert comparison.differences["accuracy"].value < -0.1 and comparison.decision == "better"
    assert results.verdict.status != "critical" and results.passed
    assert graders(project, grades(0)[1], exact_or_wild()).comparisons[0].decision == "worse"


def test_a_night_is_judged_by_distance_against_one_before_the_order_was_set(tmp_path):
    for ordered, answers in ((False, exact_or_wild()), (True, grades(0)[1]), (True, exact_or_wild())):
        frame = pl.DataFrame({"actual": grades(0)[0], "predicted": answers})
        experiment = {"name": "m", "predictions": frame, "ordered": ordered}
        config = {"history": tmp_path / "history", "experiments": [experiment]}
        comparisons = unconfuse.build(config, tmp_path / "out", ["junit"]).results.comparisons
        if ordered:
            assert comparisons[0].headline == "quadratic_kappa" and comparisons[0].paired
    assert comparisons[0].decision == "worse"


def test_a_fine_scale_is_not_blamed_for_few_exact_answers():
    result = from_matrix(confusion_matrix(*grades(0, size=60, spread=4)).tolist(), ordered=True)
    assert result.metrics["accuracy"].value < 0.15 and result.verdict.status == "good"


@pytest.mark.parametrize(
    ("matrix", "code"),
    [
        ([[50, 45, 5], [5, 50, 45], [0, 5, 95]], "grade-lean"),
        ([[900, 90, 10], [90, 820, 90], [25, 5, 10]], "grade-far-off"),
        ([[100, 100, 100]] * 3, "no-skill"),
    ],
)
def test_what_is_wrong_with_a_grader_is_named(matrix, code):
    result = from_matrix(matrix, ordered=True)
    assert result.findings[0].code == code and result.verdict.status != "good"


def test_nearness_is_no_boast_where_a_fixed_grade_has_it_too():
    verdict = from_matrix([[80, 20, 0], [15, 70, 15], [0, 20, 80]], ordered=True).verdict
    assert verdict.title == "The model gave 230 of 300 cases exactly the right grade."


def test_a_far_cell_is_shaded_deeper_than_a_near_one_as_full():
    cells = matrix_table(from_matrix([[80, 10, 10], [5, 90, 5], [5, 5, 90]], ordered=True)).rows[0].cells
    assert cells[2].level > cells[1].level
