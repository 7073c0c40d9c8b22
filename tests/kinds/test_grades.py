import numpy as np
import polars as pl
import pytest
from helpers import from_matrix, pairs
from sklearn.metrics import cohen_kappa_score, confusion_matrix, mean_absolute_error
from statsmodels.stats.inter_rater import cohens_kappa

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
