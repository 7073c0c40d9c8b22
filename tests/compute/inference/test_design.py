"""Groups and runs, against published formulas and in quick simulations."""

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import stats

import unconfuse
from unconfuse.compute.inference import differences
from unconfuse.compute.inference.design import Allowance, mean_sums, widening
from unconfuse.compute.inference.intervals import interval
from unconfuse.compute.inference.shares import Z
from unconfuse.compute.metrics.matrix import ACCURACY
from unconfuse.compute.sample import Codes, Sample
from unconfuse.model.observations import Amounts, Grouping, Observations
from unconfuse.model.task import Task


def sample(right, groups=None):
    """From whether each row is right, in each of several runs."""
    runs, rows = np.atleast_2d(right).shape
    actual = np.tile(np.arange(rows) % 2, runs)
    grouping = None if groups is None else Grouping(np.tile(groups, runs), groups.max() + 1, "patient")
    predicted, names = np.where(np.ravel(right), actual, 1 - actual), list(map(str, range(runs))) * (runs > 1)
    seen = Observations(["0", "1"], 1, "", actual, predicted, Amounts.ones(len(actual)), groups=grouping, runs=names)
    return Sample.of(seen, Task(seen.classes, 1))


def right_in(groups, random, accuracy=0.8, clustering=0.5):
    luck = np.sqrt(clustering) * random.normal(size=groups.max() + 1)[groups]
    return luck + np.sqrt(1 - clustering) * random.normal(size=len(groups)) < stats.norm.ppf(accuracy)


def half_width(estimate):
    return (estimate.high - estimate.low) / 2


def test_groups_agree_with_the_cluster_robust_variance():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(300), random.integers(5, 25, 300))
    old, new = right_in(groups, random), right_in(groups, random)
    change = differences.paired(ACCURACY, sample(old, groups), sample(new, groups))
    for ours, values in ((interval(ACCURACY, sample(old, groups)), 1.0 * old), (change, 1.0 * new - old)):
        fit = sm.OLS(values, np.ones(len(groups))).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
        assert ours.value == pytest.approx(fit.params[0])
        assert half_width(ours) == pytest.approx(np.ptp(fit.conf_int()) / 2, rel=0.02)


@pytest.mark.parametrize("sizes", [[100] * 8, [900, 400, 200, 100, 100, 50, 20, 10]])
def test_degrees_of_freedom_follow_from_the_residuals_covariance(sizes):
    sizes, groups = np.array(sizes), np.repeat(np.arange(8), sizes)
    right = right_in(groups, np.random.default_rng(1), clustering=0.1)
    allowance = Allowance.of(mean_sums(Codes(0 * groups, 1), Codes(groups, 8), 1.0 * right, Amounts.ones(len(groups))))
    ratio, leverage = (allowance.stretch / widening(allowance.df) ** 2)[0], sizes / sizes.sum()
    correlation = (ratio - 1) / (sizes @ leverage - 1)
    residuals = (np.eye(8) - leverage[:, None]) / np.sqrt(1 - leverage)[:, None]
    covariance = residuals @ np.diag(sizes * (1 + correlation * (sizes - 1))) @ residuals.T
    assert allowance.df[0] == pytest.approx(np.trace(covariance) ** 2 / (covariance**2).sum())


def test_runs_agree_with_obuchowski_and_rockette():
    random = np.random.default_rng(0)
    hardness = random.normal(size=4000)
    right = hardness + random.normal(size=(30, 4000)) + 0.1 * random.normal(size=(30, 1)) < 1
    by_run, by_cases = right.mean(axis=1), np.cov(right) / 4000
    variance = by_run.var(ddof=1) / 30 + by_cases[~np.eye(30, dtype=bool)].mean()
    df = variance**2 / ((by_run.var(ddof=1) / 30) ** 2 / 29)  # Hillis's
    estimate = interval(ACCURACY, sample(right))
    assert estimate.value == pytest.approx(by_run.mean()) and estimate.runs == pytest.approx(by_run)
    assert half_width(estimate) == pytest.approx(stats.t.ppf(0.975, df) * np.sqrt(variance), rel=0.02)


def test_uneven_groups_are_covered_and_keep_some_power():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(30), np.geomspace(2, 150, 30).astype(int))
    trials = [
        [sample(right_in(groups, random, accuracy, 0.05), groups) for accuracy in (0.85, 0.85, 0.7)] for _ in range(100)
    ]
    estimates = [interval(ACCURACY, each) for trial in trials for each in trial[:2]]
    assert 0.92 <= np.mean([each.low <= 0.85 <= each.high for each in estimates]) <= 0.99
    changes = [[differences.paired(ACCURACY, old, new) for new in others] for old, *others in trials]
    false_alarms, power = np.mean([[each.p < 0.05 for each in trial] for trial in changes], axis=0)
    assert false_alarms <= 0.07 and power >= 0.8
    assert all((each.p < 0.05) == (not each.low <= 0 <= each.high) for trial in changes for each in trial)


def test_groups_that_are_all_right_or_all_wrong_count_as_one_row_each():
    groups = np.repeat(np.arange(8), 20)
    actual = groups // 4
    predicted = np.where(groups < 2, 1, actual)
    recall = unconfuse.evaluate(actual, predicted, groups=groups).per_class["0"].recall
    assert (recall.low, recall.high) == pytest.approx(stats.binomtest(2, 4).proportion_ci(), abs=1e-3)


def test_a_class_inside_one_group_is_one_case():
    groups = np.append(np.arange(200), np.full(50, 200))
    actual = (groups == 200).astype(int)
    assert unconfuse.evaluate(actual, actual, groups=groups).per_class["1"].recall.low == pytest.approx(1 / (1 + Z * Z))


@pytest.mark.parametrize("first_id", [0, 10_000], ids=["same rows", "different rows"])
def test_a_lone_run_is_granted_the_luck_of_the_other_sides_runs(project, first_id):
    actual, wrong = np.arange(4000) % 2, [400, 520, 640, 760, 880]

    def write(name, mistakes, first):
        runs = (
            pl.DataFrame({"id": first + np.arange(4000), "seed": seed, "actual": actual, "predicted": actual ^ flips})
            for seed, number in enumerate(mistakes)
            for flips in [np.arange(4000) < number]
        )
        project.write(name, pl.concat(runs).write_csv())

    write("old.csv", [240], 0)
    write("new.csv", wrong, first_id)
    config = "baseline: old\nexperiments: [{name: old, predictions: old.csv}, {name: new, predictions: new.csv}]"
    change = project.results(config).comparisons[0].headline_test
    of_a_new_run = stats.t.ppf(0.975, 4) * np.std(wrong, ddof=1) / 4000 * np.sqrt(1 + 1 / 5)
    assert change.value == pytest.approx(-0.1) and change.p > 0.05 and change.from_runs > 0.9
    assert half_width(change) == pytest.approx(of_a_new_run, rel=0.1)


def test_a_run_without_a_precision_is_left_out_of_its_mean_and_differences_stay_in_range():
    actual = np.tile([0, 0, 1, 1] * 5, 2)
    answers = {"old": actual, "new": np.append(np.zeros(20, int), np.ones(20, int))}
    results = unconfuse.evaluate(actual, answers, runs=np.repeat([0, 1], 20), ids=np.tile(np.arange(20), 2)).results
    precision = results.experiments[1].metrics["precision"]
    assert precision.runs == [None, 0.5] and precision.value == 0.5
    shares = [
        own for name, own in results.comparisons[0].differences.items() if results.definitions[name].unit == "share"
    ]
    assert all(-1 <= each.low <= each.value <= each.high <= 1 for each in shares)


def test_an_earlier_night_on_other_rows_keeps_its_groups(project):
    """The positives are eight patients, whose luck the interval of accuracy hardly shows."""
    config = "history: history\nformats: [junit]\nexperiments: [{name: model, predictions: tonight.csv}]"
    for patients, missed in ((8, 0), (80, 8)):
        groups = np.append(np.repeat(np.arange(patients), 25), 100 + np.arange(500 * patients + missed))
        actual = (groups < 100).astype(int)
        predicted = np.where(actual, groups >= missed, groups % 50 == 0).astype(int)
        project.write(
            "tonight.csv", pl.DataFrame({"patient": groups, "actual": actual, "predicted": predicted}).write_csv()
        )
        results = unconfuse.build(project.config(config + "\ndefaults: {headline: recall}")).results
    change = results.comparisons[0].headline_test
    assert change.value == pytest.approx(-0.1) and change.high > 0.15


def test_repeats_that_disagree_do_not_sharpen_a_comparison():
    random, actual = np.random.default_rng(0), np.tile(np.arange(400) % 2, 10)
    repeat, case = np.divmod(np.arange(4000), 400)
    folds = np.concatenate([random.permutation(400) % 5 for _ in range(10)])
    frame = pl.DataFrame({"id": case, "repeat": repeat, "fold": folds, "actual": actual})
    wrong = random.random((2, 400))[:, case] * 0.8 + random.random((2, 4000)) * 0.2 < 0.25
    results = unconfuse.evaluate(data=frame, predicted={"old": actual ^ wrong[0], "new": actual ^ wrong[1]}).results
    changes = (1.0 * wrong[0] - wrong[1]).reshape(10, 400)
    variance = changes.mean(axis=0).var() + 2 * changes.var(axis=0).mean()
    assert half_width(results.comparisons[0].headline_test) == pytest.approx(Z * np.sqrt(variance / 400), rel=0.02)
