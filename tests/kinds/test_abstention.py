import numpy as np
import polars as pl
import pytest
from helpers import from_matrix, pairs, report_html, severities, visible_text
from sklearn.metrics import cohen_kappa_score, f1_score
from statsmodels.stats.proportion import proportion_confint

import unconfuse

ROWS = "a,a*50 b,b*30 a,b*6 b,a*4 a,unsure*7 b,Unsure*3"


def figures(result):
    return result.metrics["coverage"].value, result.metrics["selective_accuracy"].value


def test_coverage_and_accuracy_have_wilsons_intervals(project):
    result = project.run(pairs(ROWS), "abstain: unsure, mistakes: 50")
    for name, counts in (("coverage", (90, 100)), ("selective_accuracy", (80, 90))):
        own = result.metrics[name]
        assert (own.low, own.high) == pytest.approx(proportion_confint(*counts, method="wilson"))
    assert result.real_classes == ["a", "b"] and result.headline.metric == "selective_accuracy"
    assert len(result.mistakes) == 10 and len(result.confusions) == 2


@pytest.mark.parametrize(
    "settings", ["classes: [a, b]", "classes: [a, unsure, b]", "invalid: drop", "invalid: wrong", "extract: true"]
)
def test_other_settings_do_not_change_it(project, settings):
    result = project.run(pairs(ROWS), f"abstain: [unsure], {settings}")
    assert figures(result) == pytest.approx((0.9, 8 / 9)) and result.classes == ["a", "b", "unsure"]
    assert "unparsed-answers" not in {each.code for each in result.findings}


def test_abstaining_is_no_class_in_an_average(project):
    actual, predicted = zip(*(row.lower().split(",") for row in pairs(ROWS).split()[1:]), strict=True)
    theirs = f1_score(actual, predicted, labels=["a", "b"], average="macro")
    assert project.run(pairs(ROWS), "abstain: unsure").metrics["macro_f1"].value == pytest.approx(theirs)


def test_a_matrix_has_it_as_a_class():
    result = from_matrix([[30, 3, 4], [0, 0, 0], [6, 7, 50]], classes=["no", "unsure", "yes"], abstain=["unsure"])
    assert figures(result) == pytest.approx((0.9, 8 / 9)) and result.positive == "yes"


def test_an_invalid_answer_is_wrong_and_no_abstention(project):
    result = project.run(pairs(ROWS + " a,*10"), "abstain: [unsure], invalid: wrong")
    assert figures(result) == pytest.approx((100 / 110, 0.8)) and result.classes[2:] == ["unsure", "(no answer)"]
    assert result.per_class["b"].tn == 50
    assert figures(project.run(pairs(ROWS + " a,*10"), "abstain: [unsure, '']")) == pytest.approx((90 / 110, 8 / 9))


def test_a_text_may_abstain(project):
    text = pairs("cat,It_is_a_cat*5 dog,A_dog*4 cat,I_am_unsure*2 dog,No_idea")
    assert figures(project.run(text, "abstain: [unsure], extract: true")) == pytest.approx((10 / 12, 0.9))


def test_an_abstention_needs_no_confidence_and_may_have_a_probability(project):
    text = pairs("a,a,0.9*9 b,a,0.9 a,unsure,*3 b,unsure,0.2", "actual,predicted,confidence")
    assert project.run(text, "abstain: [unsure]").metrics["ece"].value == pytest.approx(0)
    text = pairs("a,0.6,0.2,0.2*3 b,0.1,0.3,0.6", "actual,p_a,p_b,p_unsure")
    result = project.run(text, "abstain: [unsure]")
    assert figures(result) == (0.75, 1) and result.metrics["log_loss"].value == pytest.approx(-np.log(0.75))


def test_a_true_class_cannot_be_one(project):
    assert "lists a true class" in project.refusal(pairs("a,a b,b unsure,a"), "abstain: [unsure]")


def test_abstaining_has_a_price_of_its_own(project):
    settings = "abstain: [unsure], positive: a, costs: {false_negative: 10, false_positive: 3%s}"
    assert "what abstaining costs" in project.refusal(pairs(ROWS), settings % "")
    assert project.run(pairs(ROWS), settings % ", abstain: 1").costs.total == 6 * 10 + 4 * 3 + 10


def test_grades_are_judged_where_it_gave_one():
    random = np.random.default_rng(0)
    actual, predicted, answers = random.integers(4, size=300), random.integers(4, size=300), random.random(300) < 0.8
    frame = pl.DataFrame({"actual": actual, "predicted": np.where(answers, predicted.astype(str), "?")})
    metrics = unconfuse.evaluate(frame, ordered=True, abstain="?").results.experiments[0].metrics
    theirs = cohen_kappa_score(actual[answers], predicted[answers], weights="quadratic")
    assert metrics["quadratic_kappa"].value == pytest.approx(theirs)


def tickets(below=0.0, seed=0, rows=4000, harm=0.0):
    random = np.random.default_rng(seed)
    actual, sure = random.integers(3, size=rows), 0.4 + 0.6 * random.beta(2, 0.5, rows)
    answer = np.where(random.random(rows) < sure - harm, actual, (actual + 1) % 3).astype(str)
    return pl.DataFrame({"actual": actual, "predicted": np.where(sure < below, "?", answer), "confidence": sure})


def decided(old, new, only_the_new_may=False):
    experiments = [
        {"name": "old", "predictions": old, "abstain": [] if only_the_new_may else ["?"]},
        {"name": "new", "predictions": new, "abstain": ["?"]},
    ]
    return unconfuse.build({"experiments": experiments}, "out", ["html"]).results.comparisons[0]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("only_the_new_may", [False, True])
def test_more_accuracy_for_less_coverage_is_a_trade_off_that_breaks_nothing(only_the_new_may):
    comparison = decided(tickets(), tickets(0.7), only_the_new_may)
    assert (comparison.decision, comparison.broken, comparison.verdict.status) == ("trade-off", 0, "warning")
    assert set(severities(comparison)) == {"coverage-regression", "improvement"}


def test_the_other_decisions_weigh_coverage_too():
    at_random = tickets().with_columns(
        predicted=pl.when(pl.int_range(4000) % 5 > 0).then("predicted").otherwise(pl.lit("?"))
    )
    assert decided(tickets(0.7), tickets(0.67)).decision == "trade-off"
    assert decided(tickets(), at_random).decision == "worse"
    assert decided(tickets(0.7), tickets(0.7, harm=0.05)).decision == "worse"
    assert decided(tickets(0.7, harm=0.05), tickets(0.7)).decision == "better"
    assert decided(tickets(0.7), tickets(0.7)).decision == "equivalent"
    sound = pl.DataFrame({"actual": [0, 1] * 2000, "predicted": ["0", "1"] * 2000})
    shy = sound.with_columns(predicted=pl.Series(["0", "1", "0", "?"] * 1000))
    assert decided(shy, sound).decision == "better"


def test_nights_compare_on_both(tmp_path):
    for below in (0.0, 0.7):
        experiment = {"name": "m", "predictions": tickets(below), "abstain": ["?"] if below else []}
        results = unconfuse.build({"history": "history", "experiments": [experiment]}, "out", ["html"]).results
    assert results.comparisons[0].paired and results.comparisons[0].decision == "trade-off"


def test_a_cautious_model_is_judged_on_its_answers():
    result = unconfuse.evaluate(tickets(0.985), abstain="?").results.experiments[0]
    assert result.metrics["accuracy"].value < 1 / 3 and severities(result) == {"mostly-abstains": "warning"}


def test_a_model_that_answers_nothing_is_critical():
    results = unconfuse.evaluate(tickets(2), abstain="?").results
    assert severities(results.experiments[0]) == {"mostly-abstains": "critical"} and report_html(results)


def test_the_cut_off_gives_its_counts_and_holds_on_new_data():
    fresh, held = tickets(seed=99, rows=200_000), []
    for seed in range(20):
        frame = tickets(seed=seed, rows=1500)
        point = unconfuse.evaluate(frame, min_accuracy=0.95).results.experiments[0].selection.points[1]
        own, later = (each.filter(pl.col("confidence") >= point.confidence) for each in (frame, fresh))
        assert (point.code, point.answered) == ("min-accuracy", len(own))
        held.append((later["actual"].cast(str) == later["predicted"]).mean() >= 0.95)
    assert sum(held) >= 17


def test_a_floor_that_cannot_be_shown_says_so():
    results = unconfuse.evaluate(tickets(rows=60), min_accuracy=0.99).results
    assert "No confidence can be shown to hold" in visible_text(report_html(results))
