import numpy as np
import polars as pl
import pytest
from helpers import from_matrix, pairs
from sklearn.metrics import cohen_kappa_score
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
