import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import from_matrix, pairs, report_html, severities, visible_text
from scipy.special import expit, softmax
from scipy.stats import binomtest
from sklearn import metrics as oracle

from unconfuse import UnconfuseError, evaluate


def scored(seed, rows=300):
    random = np.random.default_rng(seed)
    actual = (random.random(rows) < random.uniform(0.1, 0.6)).astype(int)
    score = expit(random.normal(size=rows) + random.uniform(0, 3) * (actual - 0.5)).round([1, 2, 12][seed % 3])
    return actual, score, [None, random.gamma(1, size=rows) * (random.random(rows) < 0.9)][seed % 2]


def calibration_error(claimed, happened, weight):
    weight = np.ones(len(claimed)) if weight is None else weight
    bins = pd.cut(claimed, np.arange(11) / 10, include_lowest=True).codes
    return sum(abs(((happened - claimed) * weight)[bins == each].sum()) for each in range(10)) / weight.sum()


def values(report, names):
    return {name: report.metrics[name].value for name in names}


@pytest.mark.parametrize("seed", range(18))
def test_one_score_agrees_with_scikit_learn(seed):
    actual, score, weight = scored(seed)
    expected = {
        "roc_auc": oracle.roc_auc_score(actual, score, sample_weight=weight),
        "average_precision": oracle.average_precision_score(actual, score, sample_weight=weight),
        "log_loss": oracle.log_loss(actual, score, sample_weight=weight),
        "brier": oracle.brier_score_loss(actual, score, sample_weight=weight),
        "ece": calibration_error(score, actual, weight),
        "accuracy": oracle.accuracy_score(actual, score >= 0.5, sample_weight=weight),
    }
    report = evaluate(actual, score=score, weight=weight)
    assert values(report, expected) == pytest.approx(expected, abs=1e-10)
    precision, recall, _ = oracle.precision_recall_curve(actual, score, sample_weight=weight)
    best = report.experiment.thresholds[0].points[1]
    assert best.f1.value == pytest.approx((2 * precision * recall / np.maximum(precision + recall, 1e-300)).max())


@pytest.mark.parametrize("seed", range(8))
def test_probabilities_agree_with_scikit_learn(seed):
    random, classes = np.random.default_rng(seed), [3, 8][seed % 2]
    actual = np.append(np.arange(classes), random.integers(classes, size=300))
    table = softmax(random.integers(4, size=(len(actual), classes)) + 2 * np.eye(classes)[actual], axis=1)
    weight = random.gamma(2, size=len(actual)) if seed % 4 > 1 else None
    options = {"sample_weight": weight}
    expected = {
        "roc_auc": oracle.roc_auc_score(actual, table, multi_class="ovr", **options),
        "average_precision": oracle.average_precision_score(actual, table, **options),
        "log_loss": oracle.log_loss(actual, table, **options),
        "brier": oracle.brier_score_loss(actual, table, **options),
        "ece": calibration_error(table.max(axis=1), table.argmax(axis=1) == actual, weight),
    } | ({"top_5_accuracy": oracle.top_k_accuracy_score(actual, table, k=5, **options)} if classes > 5 else {})
    assert values(evaluate(actual, probabilities=table, weight=weight), expected) == pytest.approx(expected, abs=1e-10)
    backwards = pd.DataFrame(table).iloc[:, ::-1]
    assert values(evaluate(actual, probabilities=backwards, weight=weight), expected) == pytest.approx(
        expected, abs=1e-10
    )


@pytest.mark.parametrize("seed", [0, 6])
def test_counts_equal_repeated_rows(seed):
    actual, score, _ = scored(seed)
    folded = pd.DataFrame({"actual": actual, "score": score}).value_counts().reset_index()
    plain, counted = evaluate(actual, score=score).metrics, evaluate(folded, count="count", score="score").metrics
    for name, each in plain.items():
        assert (counted[name].value, counted[name].low, counted[name].high) == pytest.approx(
            (each.value, each.low, each.high)
        ), name


def test_delong_from_its_definition(project):
    actual, old, _ = scored(0)
    new, order = (old + np.random.default_rng(1).random(300)) / 2, np.random.default_rng(2).permutation(300)
    for name, score, rows in (("old", old, np.arange(300)), ("new", new, order)):
        project.write(f"{name}.csv", pd.DataFrame({"id": rows, "actual": actual[rows], "score": score[rows]}).to_csv())
    results = project.results("experiments: [{name: old, predictions: old.csv}, {name: new, predictions: new.csv}]")
    first, second = ((np.sign(score[actual == 1, None] - score[actual == 0]) + 1) / 2 for score in (old, new))
    for found, wins in (
        (results.experiments[0].metrics["roc_auc"], first),
        (results.comparisons[0].differences["roc_auc"], second - first),
    ):
        error = np.sqrt(sum(wins.mean(axis).var(ddof=1) / len(wins.mean(axis)) for axis in (0, 1)))
        assert (found.low, found.high) == pytest.approx(
            (wins.mean() - 1.959964 * error, wins.mean() + 1.959964 * error), abs=1e-7
        )


def test_a_perfect_ranking_keeps_some_doubt():
    metrics = evaluate([0] * 50 + [1] * 10, score=np.linspace(0, 1, 60)).metrics
    assert 0.8 < metrics["roc_auc"].low < 0.99 and 0.6 < metrics["average_precision"].low < 0.9


@pytest.mark.parametrize("seed", range(6))
def test_every_threshold_in_the_table_reproduces_its_counts_and_is_the_best(seed):
    actual, score, _ = scored(seed)
    options = {"costs": {"false_negative": 7, "false_positive": 2}, "min_precision": 0.6, "min_recall": 0.9}
    points = {point.rule: point for point in evaluate(actual, score=score, **options).experiment.thresholds[0].points}
    for point in points.values():
        again = evaluate(actual, score=score, threshold=2 if point.threshold is None else point.threshold).per_class[
            "1"
        ]
        assert (again.tp, again.fn, again.fp, again.tn) == (point.tp, point.fn, point.fp, point.tn)
    tables = [oracle.confusion_matrix(actual, score >= cut).ravel() for cut in [*np.unique(score), 2]]
    assert points["Lowest cost"].cost == min(7 * fn + 2 * fp for _, fp, fn, _ in tables)
    assert points["Recall at least 90%"].tp == min(
        tp for _, fp, fn, tp in tables if binomtest(tp, tp + fn, 0.9, "greater").pvalue <= 0.1
    )


def test_single_precision_meets_a_threshold_as_text_would():
    assert evaluate([0, 1], score=np.array([0.1, 0.35], np.float32), threshold=0.35).metrics["accuracy"].value == 1


def test_results_do_not_grow_with_the_rows():
    small, large = (
        evaluate(actual, score=score).results.to_json() for actual, score, _ in (scored(2, 2_000), scored(2, 200_000))
    )
    assert len(large) < 1.2 * len(small)


def test_only_bad_calibration_is_a_finding():
    random = np.random.default_rng(0)
    chance = random.random(3000)
    actual = random.random(3000) < chance
    assert "miscalibrated" not in severities(evaluate(actual, score=chance))
    assert "miscalibrated" in severities(evaluate(actual, score=chance**4))


def test_costs_of_two_kinds():
    result = from_matrix([[900, 50], [10, 40]], costs={"false_negative": 200, "false_positive": 5})
    assert (result.headline.metric, result.costs.total, result.costs.per_thousand.value) == ("cost_per_row", 2250, 2250)
    assert (result.costs.constant_answer, result.costs.constant_total) == ("1", 4750)


def test_costs_by_pair():
    matrix, classes = [[50, 5, 1], [4, 30, 2], [3, 0, 5]], ["a", "b", "c"]
    result = from_matrix(matrix, classes=classes, costs={"c": {"a": 100, "b": 100}, "default": 1})
    assert (result.costs.total, result.costs.constant_answer, result.costs.constant_total) == (312, "c", 92)
    assert "costlier-than-constant" in severities(result)
    with pytest.raises(UnconfuseError, match="default: 1"):
        from_matrix(matrix, classes=classes, costs={"c": {"a": 100}})


def test_cost_decides_a_comparison(project):
    project.write("old.csv", pairs("1,1*100 0,1*60 0,0*840"))
    project.write("new.csv", pairs("1,0*25 1,1*75 0,0*900"))
    (comparison,) = project.results("""
        defaults: {costs: {false_negative: 50, false_positive: 1}}
        experiments: [{name: old, predictions: old.csv}, {name: new, predictions: new.csv}]
    """).comparisons
    assert comparison.differences["accuracy"].value > 0 and comparison.headline_test.value == pytest.approx(1.19)
    assert severities(comparison)["regression"] == "critical"


def test_prevalence():
    result = from_matrix([[950, 50], [100, 900]], prevalence="1%")
    expected = result.production.expected
    assert expected.precision.low < expected.precision.value == pytest.approx(9 / (9 + 49.5))
    assert (expected.misses_per_thousand.value, expected.false_alarms_per_thousand.value) == pytest.approx((1, 49.5))
    assert "prevalence-gap" in severities(result)


def test_the_report_shows_every_part():
    actual, score, _ = scored(2)
    report = evaluate(
        actual, score=score, costs={"false_negative": 7, "false_positive": 2}, prevalence=0.01, min_precision=1.0
    )
    text = visible_text(report_html(report.results))
    wanted = [
        "ROC AUC =",
        "Log loss =",
        "Cost per case =",
        "Reliability",
        "Lowest cost",
        "looks better here",
        "cheapest constant",
        "In production",
    ]
    assert [part for part in wanted if part not in text] == []


def several_labels(seed, rows=120, labels=4):
    random = np.random.default_rng(seed)
    actual = random.random((rows, labels)) < random.uniform(0.1, 0.5, labels)
    return actual.astype(int), expit(random.normal(size=(rows, labels)) + 2 * actual - 1.2).round(3)


@pytest.mark.parametrize("seed", range(6))
def test_several_labels_agree_with_scikit_learn(seed):
    actual, scores = several_labels(seed)
    options = {"sample_weight": np.random.default_rng(seed).gamma(2, size=120) if seed % 2 else None}
    predicted = scores >= [0.5, 0.3, 0.5, 0.5]
    with warnings.catch_warnings(action="ignore"):
        expected = {
            f"{average}_{name}": function(actual, predicted, average=average, **options)
            for average in ("micro", "macro")
            for name, function in (
                ("f1", oracle.f1_score),
                ("precision", oracle.precision_score),
                ("recall", oracle.recall_score),
            )
        } | {
            "exact_match": oracle.accuracy_score(actual, predicted, **options),
            "hamming_loss": oracle.hamming_loss(actual, predicted, **options),
            "roc_auc": oracle.roc_auc_score(actual, scores, **options),
            "average_precision": oracle.average_precision_score(actual, scores, **options),
        }
    report = evaluate(
        actual, probabilities=scores, task="multilabel", threshold={1: 0.3}, weight=options["sample_weight"]
    )
    assert values(report, expected) == pytest.approx(expected, abs=1e-10)
    tables = [[own.tn, own.fp, own.fn, own.tp] for own in report.per_class.values()]
    assert np.allclose(tables, oracle.multilabel_confusion_matrix(actual, predicted, **options).reshape(-1, 4))


def test_several_labels_have_findings_slices_and_comparisons(project):
    actual, scores = several_labels(0, rows=600, labels=3)
    old = (scores >= 0.5).astype(int)
    for name, answers, order in (("old", old, "abc"), ("new", old * [1, 1, 0], "cab")):
        columns = {
            f"{side}_{label}": table[:, "abc".index(label)]
            for side, table in (("true", actual), ("pred", answers))
            for label in order
        }
        project.write(f"{name}.csv", pd.DataFrame(columns | {"site": np.arange(600) % 2}).to_csv())
    results = project.results("""
        defaults: {task: multilabel, slices: [site], mistakes: 3}
        experiments: [{name: old, predictions: old.csv}, {name: new, predictions: new.csv}]
    """)
    (comparison,) = results.comparisons
    assert (
        severities(results.experiments[1])["class-never-found"]
        == severities(comparison)["class-regression"]
        == "critical"
    )
    assert comparison.per_class["c"].broken == (old & actual)[:, 2].sum() and comparison.per_class["a"].broken == 0
    assert [each.n for each in results.experiments[0].slices["site"].values()] == [300, 300]
    assert "Label by label" in visible_text(report_html(results))


def test_with_a_prevalence_costs_are_judged_where_the_model_will_run():
    costs, matrix = {"false_negative": 200, "false_positive": 5}, [[7286, 82], [326, 306]]
    assert severities(from_matrix(matrix, costs=costs))["costlier-than-constant"] == "critical"
    result = from_matrix(matrix, costs=costs, prevalence=0.005)
    expected = 1000 * (0.005 * 200 * 326 / 632 + 0.995 * 5 * 82 / 7368)
    assert "costlier-than-constant" not in severities(result)
    assert result.production.costs.per_thousand.value == pytest.approx(expected)
    assert "would cost 571 per 1,000 cases, against 1,000 for always answering “0”" in result.verdict.text
    assert result.production.tested.cost_per_thousand == result.costs.per_thousand
    assert result.costs.prices == "A miss costs 200 and a false alarm 5."

    # It pays on an even test set, and not where positives are rare.
    even = [[900, 100], [100, 900]]
    assert "costlier-than-constant" not in severities(from_matrix(even, costs={**costs, "false_negative": 20}))
    assert "costlier-than-constant" in severities(
        from_matrix(even, costs={**costs, "false_negative": 20}, prevalence=0.001)
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_advised_threshold_is_the_cheapest_in_production(seed):
    random = np.random.default_rng(seed)
    actual = random.random(1500) < 0.4
    score = (1 / (1 + np.exp(-random.normal(3 * actual - 1.5)))).round(3)
    result = evaluate(
        actual, score=score, costs={"false_negative": 30, "false_positive": 2}, prevalence=0.01
    ).experiment

    def cost(threshold):
        return 1000 * (0.01 * 30 * (score[actual] < threshold).mean() + 0.99 * 2 * (score[~actual] >= threshold).mean())

    points = {point.rule: point for point in result.thresholds[0].points}
    best = points["Lowest cost in production"]
    assert best.production_cost == pytest.approx(min(map(cost, np.unique(score))))
    assert all(point.production_cost == pytest.approx(cost(point.threshold)) for point in points.values())
    assert result.advice[0].title == f"Try a threshold of {best.threshold}."


def test_a_slice_with_a_stray_label_and_no_true_one_is_unknown_and_no_fault():
    report = evaluate([["a"], ["b"], []], [["a"], ["b"], ["a"]], task="multilabel", slices={"site": ["x", "x", "y"]})
    estimate = report.experiment.slices["site"]["y"].metrics["macro_f1"]
    assert (estimate.value, estimate.low, estimate.high) == (0, 0, 1)
