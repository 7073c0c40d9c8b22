import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from helpers import from_matrix, report_html, severities, visible_text
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve
from sklearn.metrics import class_likelihood_ratios, roc_auc_score

import unconfuse


def risks(seed=0, rows=8000, base=-4.6, excess=1):
    random = np.random.default_rng(seed)
    risk = expit(random.normal(base, 1.25, rows))
    return (random.random(rows) < risk).astype(int), expit(logit(risk) + np.log(excess))


def report(actual, score, **settings):
    return unconfuse.evaluate(pl.DataFrame({"actual": actual, "score": score}), **settings).results


def test_likelihood_ratios_are_scikit_learns_with_statsmodels_interval():
    matrix = [[670, 74], [202, 640]]
    metrics = from_matrix(matrix, classes=["ill", "well"], positive="ill").metrics
    ours = metrics["positive_likelihood_ratio"], metrics["negative_likelihood_ratio"]
    theirs = class_likelihood_ratios([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=np.ravel(matrix))
    assert [each.value for each in ours] == pytest.approx(theirs)
    for own, table in zip(ours, (matrix, np.fliplr(matrix)), strict=True):
        assert (own.low, own.high) == pytest.approx(sm.stats.Table2x2(table).riskratio_confint(), rel=0.005)


def test_a_likelihood_ratio_without_false_alarms_is_undefined_and_one_without_misses_has_width():
    metrics = from_matrix([[50, 0], [0, 20]]).metrics
    assert metrics["positive_likelihood_ratio"].reason
    assert metrics["negative_likelihood_ratio"].value == 0 and 0.15 < metrics["negative_likelihood_ratio"].high < 0.2


@pytest.mark.parametrize("rows", [3000, 120_000])
def test_the_slope_and_the_ratio_are_statsmodels(rows):
    actual, score = risks(rows=rows, base=-2, excess=2)
    score = expit(1.4 * logit(score))
    metrics = report(actual, score).experiments[0].metrics
    fit = sm.Logit(actual, sm.add_constant(logit(score))).fit(disp=0)
    slope = metrics["calibration_slope"]
    assert slope.value == pytest.approx(fit.params[1], rel=1e-6)
    assert (slope.low, slope.high) == pytest.approx(fit.conf_int()[1], abs=0.005)
    assert metrics["observed_to_expected"].value == pytest.approx(actual.sum() / score.sum())


@pytest.mark.parametrize("score", [[0.1, 0.2, 0.7, 0.9], [0.3, 0.3, 0.3, 0.3], [0.0, 1.0, 0.5, 1.0]])
def test_scores_that_do_not_overlap_have_no_slope(score):
    assert report([0, 0, 1, 1], score).experiments[0].metrics["calibration_slope"].value is None


@pytest.mark.parametrize("settings", [{"threshold": 0.1}, {"costs": {"false_negative": 9, "false_positive": 1}}])
def test_net_benefit_follows_the_threshold_or_the_costs(settings):
    actual, score = risks(base=-3)
    results = report(actual, score, **settings)
    result, flagged = results.experiments[0], score >= settings.get("threshold", 0.5)

    def benefit(flagged, risk):
        return np.mean(flagged * np.where(actual, 1, -risk / (1 - risk)))

    assert result.metrics["net_benefit"].value == pytest.approx(benefit(flagged, 0.1))
    assert result.metrics["net_benefit"].no_skill == pytest.approx(max(benefit(True, 0.1), 0))
    for risk, value in result.decision_curve.points:
        assert value == pytest.approx(benefit(score >= risk, risk), abs=1e-4)
    assert "one find is worth 9 false alarms" in visible_text(report_html(results))


def test_net_benefit_needs_a_chosen_threshold_and_probabilities():
    actual, score = risks()
    assert "net_benefit" not in report(actual, score).experiments[0].metrics
    assert "net_benefit" not in report(actual, logit(score), threshold=0.2).experiments[0].metrics


def test_each_slice_has_its_auc_and_calibration():
    actual, score = risks(base=-2)
    site = np.array(["a", "b"])[np.arange(len(actual)) % 2]
    frame = pl.DataFrame({"actual": actual, "score": np.where(site == "a", score, score / 2), "site": site})
    slices = unconfuse.evaluate(frame, slices=["site"]).results.experiments[0].slices["site"]
    assert slices["b"].metrics["roc_auc"].value == pytest.approx(roc_auc_score(actual[1::2], score[1::2]))
    assert (
        slices["a"].metrics["observed_to_expected"].high < 1.2 < 1.7 < slices["b"].metrics["observed_to_expected"].low
    )


def test_several_labels_are_calibrated_pooled_and_one_by_one():
    (first, sound), (second, high) = risks(1, base=-1), risks(2, base=-3, excess=3)
    frame = pl.DataFrame({"true_a": first, "true_b": second, "p_a": sound, "p_b": high})
    result = unconfuse.evaluate(frame, task="multilabel").results.experiments[0]
    observed, claimed = calibration_curve(np.append(first, second), np.append(sound, high), n_bins=10)
    sizes = [each.count for each in result.calibration.bins]
    assert result.metrics["ece"].value == pytest.approx(np.average(abs(observed - claimed), weights=sizes))
    assert result.calibration.by_label["b"].value == pytest.approx(second.sum() / high.sum())


@pytest.mark.parametrize("seed", range(3))
def test_our_default_threshold_is_not_held_against_a_sound_model(seed):
    result = report(*risks(seed)).experiments[0]
    assert severities(result) == {"poor-threshold": "warning", "imbalance": "warning"}
    assert result.headline.metric == "roc_auc" and result.verdict.code == "poor-threshold"
    assert [each.code for each in result.advice] == ["poor-threshold"]


def test_a_target_keeps_the_headline_that_it_was_set_for():
    headline = report(*risks(), target=0.7).experiments[0].headline
    assert (headline.metric, headline.meets_target) == ("f1", False)


def test_a_chosen_threshold_that_finds_nothing_is_critical_and_useless_scores_have_no_skill():
    actual, score = risks()
    chosen = severities(report(actual, score, threshold=0.99).experiments[0])
    assert chosen["poor-threshold"] == chosen["class-never-found"] == "critical" and "no-skill" not in chosen
    useless = severities(report(actual, score[::-1]).experiments[0])
    assert useless["no-skill"] == "critical" and "poor-threshold" not in useless


@pytest.mark.parametrize(("excess", "words"), [(3, "too high"), (1 / 3, "too low")])
def test_risks_that_are_off_by_a_factor_are_miscalibrated(excess, words):
    result = report(*risks(excess=excess), threshold=0.05).experiments[0]
    assert result.metrics["ece"].value < 0.05
    assert words in next(each.title for each in result.findings if each.code == "miscalibrated")
    assert not {"rebalance", "weight-classes"} & {each.code for each in result.advice}


def test_a_figure_that_is_best_at_one_takes_limits_and_ranks_nothing():
    data = risks(excess=3)
    assert not report(*data, gates=[{"metric": "observed_to_expected", "min": 0.8, "max": 1.25}]).passed
    for settings in ({"headline": "calibration_slope"}, {"gates": [{"metric": "calibration_slope", "max_drop": 0.1}]}):
        with pytest.raises(unconfuse.UnconfuseError, match="best at 1"):
            report(*data, **settings)
