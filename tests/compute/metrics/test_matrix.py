import warnings

import numpy as np
import pytest
from helpers import from_matrix, random_labels
from sklearn import metrics as oracle
from statsmodels.stats.proportion import proportion_confint

from unconfuse import evaluate
from unconfuse.compute.inference.shares import proportion_bounds


def expected_metrics(actual, predicted, classes, weight):
    both, options = (actual, predicted), {"sample_weight": weight}
    expected = {
        "accuracy": oracle.accuracy_score(*both, **options),
        "balanced_accuracy": oracle.balanced_accuracy_score(*both, **options),
        "mcc": oracle.matthews_corrcoef(*both, **options) if len(set(actual)) > 1 < len(set(predicted)) else np.nan,
        "kappa": oracle.cohen_kappa_score(*both, **options),
    }
    for average in ("macro", "weighted"):
        scores = oracle.precision_recall_fscore_support(*both, average=average, zero_division=0, **options)
        expected |= dict(zip([f"{average}_precision", f"{average}_recall", f"{average}_f1"], scores, strict=False))
    each = oracle.precision_recall_fscore_support(*both, labels=range(classes), zero_division=np.nan, **options)
    if classes == 2:
        (npv, precision), (specificity, recall), (_, f1), _ = each
        expected |= {"precision": precision, "recall": recall, "f1": f1, "npv": npv, "specificity": specificity}
        expected |= {"false_positive_rate": 1 - specificity, "false_negative_rate": 1 - recall}
    return expected, each


def same(estimate, expected):
    return (
        estimate.value is None and bool(estimate.reason)
        if np.isnan(expected)
        else estimate.value == pytest.approx(expected, abs=1e-10)
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_every_value_equals_scikit_learns(seed, weighted):
    actual, predicted, classes = random_labels(seed)
    weight = np.random.default_rng(seed).gamma(0.7, size=len(actual)) if weighted else None
    result = evaluate(actual, predicted, classes=range(classes), weight=weight).experiment
    with warnings.catch_warnings(action="ignore"):
        expected, each = expected_metrics(actual, predicted, classes, weight)
    assert [name for name, value in expected.items() if not same(result.metrics[name], value)] == []
    for index, own in enumerate(result.per_class.values()):
        assert same(own.precision, each[0][index]) and same(own.recall, each[1][index]) and same(own.f1, each[2][index])
        assert own.support == pytest.approx(each[3][index])
    for name, estimate in result.metrics.items():
        assert estimate.value is None or estimate.low <= estimate.value <= estimate.high > estimate.low, name


@pytest.mark.parametrize("seed", range(8))
def test_renaming_classes_changes_no_overall_value(seed):
    actual, predicted, classes = random_labels(seed, classes=5)
    names = np.random.default_rng(seed).permutation(list("abcde"))
    plain = evaluate(actual, predicted, classes=range(classes)).metrics
    renamed = evaluate(names[actual], names[predicted], classes=list("abcde")).metrics
    assert {name: each.value for name, each in renamed.items()} == pytest.approx(
        {name: each.value for name, each in plain.items()}
    )


@pytest.mark.parametrize("size", [1, 2, 7, 10, 240, 100_000])
def test_shares_have_wilson_bounds_and_exact_ones_at_the_edges(size):
    for hits in {0, 1, 2, 3, 4, size // 2, size - 4, size - 3, size - 1, size} & set(range(size + 1)):
        method = "beta" if 1 <= min(hits, size - hits) <= 3 else "wilson"
        assert np.ravel(proportion_bounds(hits / size, size)) == pytest.approx(
            proportion_confint(hits, size, method=method)
        )


def test_f1_maps_the_wilson_bounds_of_the_overlap():
    f1 = from_matrix([[75, 10], [45, 110]]).metrics["f1"]
    assert [f1.low, f1.high] == pytest.approx(
        [2 * end / (1 + end) for end in proportion_confint(110, 165, method="wilson")]
    )


def test_weighted_intervals_use_the_effective_sample_size():
    actual, predicted, _ = random_labels(1, classes=2, rows=500)
    weight = np.random.default_rng(0).gamma(1, size=500)
    report, size = evaluate(actual, predicted, weight=weight), weight.sum() ** 2 / (weight**2).sum()
    accuracy = report.metrics["accuracy"]
    assert report.experiment.effective_n == pytest.approx(size)
    assert (accuracy.low, accuracy.high) == pytest.approx(
        proportion_confint(accuracy.value * size, size, method="wilson"), abs=0.003
    )


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_equal_weights_change_no_interval(scale):
    actual, predicted, _ = random_labels(3, classes=4, rows=90)
    plain, weighted = (evaluate(actual, predicted, weight=weight).metrics for weight in (None, np.full(90, scale)))
    for name, estimate in plain.items():
        assert (weighted[name].low, weighted[name].high) == pytest.approx((estimate.low, estimate.high), abs=1e-7), name


def test_a_perfect_rare_class_still_widens_balanced_accuracy():
    estimate = from_matrix([[9000, 1000], [0, 10]]).metrics["balanced_accuracy"]
    assert estimate.value - estimate.low == pytest.approx(
        (1 - proportion_confint(10, 10, method="wilson")[0]) / 2, abs=0.003
    )


def test_huge_counts_keep_their_precision():
    estimate = from_matrix([[9 * 10**12, 10**12], [10**12, 9 * 10**12]]).metrics["mcc"]
    assert estimate.value == pytest.approx(0.8) and 0 < estimate.high - estimate.low < 1e-6


def test_yardsticks():
    metrics = from_matrix([[800, 100], [40, 60]]).metrics
    rivals = {
        name: metrics[name].no_skill for name in ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc")
    }
    assert rivals == pytest.approx(
        {"accuracy": 0.9, "balanced_accuracy": 0.5, "precision": 0.1, "recall": 0.16, "f1": 2 / 11, "mcc": 0}
    )


def test_fifty_thousand_classes_stay_sparse():
    labels = np.arange(50_000)
    result = evaluate(labels, np.where(labels % 10, labels, 1)).experiment
    assert len(result.cells) == 50_000 and result.metrics["accuracy"].value == 0.9


@pytest.mark.parametrize("sliced", [False, True], ids=["counted", "row by row"])
def test_rows_that_weigh_nothing_are_no_evidence(sliced):
    actual, predicted = list("a" * 100 + "bbb" + "bc" * 50), list("a" * 103 + "bc" * 50)
    slices = {"site": ["x"] * 203} if sliced else None
    result = evaluate(actual, predicted, weight=[1] * 103 + [0] * 100, slices=slices).experiment
    assert (result.n, result.per_class["b"].rows, result.verdict.status) == (103, 3, "unclear")
    assert result.metrics["macro_f1"].value == pytest.approx(100 / 203)


def test_a_row_with_no_answer_is_no_true_negative_in_any_table(project):
    result = project.run(
        "actual,predicted\n" + "0,0\n" * 50 + "0,\n" * 40 + "0,1\n" * 10 + "1,1\n" * 30, "invalid: wrong"
    )
    assert result.metrics["specificity"].value == result.per_class["1"].specificity.value == 0.5
    assert result.per_class["1"].tn == 50
