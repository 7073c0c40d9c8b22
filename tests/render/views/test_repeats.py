import numpy as np
from helpers import (
    from_config,
    report_html,
    visible_text,
)
from rendered import several

from unconfuse import evaluate


def test_a_warning_or_step_that_experiments_share_is_spelled_out_once():
    text = visible_text(report_html(several([[900, 50], [20, 60]], [[910, 40], [15, 65]])))
    assert text.count("The classes are imbalanced") == 2 and "See “m1”." in text
    for once in ("could miss that whole class", "Weight the errors", "accuracy says little", "given as a matrix"):
        assert text.count(once) == 1


def test_the_next_step_is_not_repeated_further_down():
    results = several([[5135, 75], [220, 0]])
    assert visible_text(report_html(results)).count(results.experiments[0].advice[0].text) == 1


def test_many_warnings_wait_until_after_the_matrix_and_none_is_lost():
    random = np.random.default_rng(0)
    actual, site = random.random(4000) < 0.1, random.choice(["north", "south"], 4000)
    score = 1 / (1 + np.exp(-random.normal(actual * np.where(site == "north", 4, 2) - 2, 1))) ** 0.4
    score[:20] = np.nan
    report = evaluate(
        actual=actual, score=score, threshold=0.8, slices={"site": site}, invalid="drop", prevalence=0.001
    )
    above, below = visible_text(report_html(report.results)).split("What it got right and wrong")
    assert len(report.findings) == 5 and all(each.title in above for each in report.findings)
    assert [each.detail in above for each in report.findings] == [True, True, True, False, False]
    assert all(each.detail in below for each in report.findings[3:])


def test_each_formula_is_shown_in_symbols_once_whichever_experiment_first_has_it():
    costs = {"false_negative": 9, "false_positive": 1}
    experiments = [
        {"name": name, "matrix": [[90, 10], [5, 95]], **own} for name, own in (("a", {}), ("b", {"costs": costs}))
    ]
    text = visible_text(report_html(from_config(experiments=experiments)))
    assert text.count("Precision = TP divided by TP + FP") == text.count("sum of each cell's count × cost") == 1
    assert text.count("95 divided by 95 + 10") == 2
