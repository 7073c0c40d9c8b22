import re

import numpy as np
import pytest
from helpers import compared, from_config, report_html, visible_text
from rendered import several

from unconfuse import evaluate
from unconfuse.render.views.tables.figures import span
from unconfuse.wording.numbers import change, figure, percent


def test_a_warning_or_step_that_experiments_share_is_spelled_out_once():
    text = visible_text(report_html(several([[900, 50], [20, 60]], [[910, 40], [15, 65]])))
    assert text.count("The classes are imbalanced") == 1 and "The same holds for “m1”." in text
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
    assert text.count("95 divided by 95 + 10") == 1


@pytest.fixture
def bake_off(project):
    random = np.random.default_rng(0)
    fraud = random.random(3000) < 0.15
    files = {
        f"m{number}": {
            "actual": np.where(fraud, "fraud", "ok"),
            "p_fraud": 1 / (1 + np.exp(-random.normal(fraud * separation - 2.6, 1.3))),
        }
        for number, separation in enumerate((2.9, 3.3, 3.5, 4.2))
    }
    return compared(project, **files)


def sections(results):
    found = re.findall(r'<article.*?data-short="(\w+)"(.*?)</article>', report_html(results), re.DOTALL)
    return {name: visible_text(section) for name, section in found}


def test_a_task_is_explained_once(bake_off):
    first, *others = sections(bake_off).values()
    for once in ("How the figures are worked out", "How often is it right?", "could miss that whole class"):
        assert once in first and not any(once in each for each in others)
    assert all(len(each.split()) < len(first.split()) * 0.6 for each in others)


def test_a_short_section_keeps_every_figure(bake_off):
    texts, units = sections(bake_off), {name: each.unit for name, each in bake_off.definitions.items()}
    for each in bake_off.experiments:
        wanted = [
            f"{figure(one.value, units[metric])} {span(one, units[metric])}"
            for metric, one in each.metrics.items()
            if metric != "majority_accuracy"
        ]
        for own in (*each.per_class.values(), *each.thresholds[0].points):
            wanted += [f"{percent(one.value)} {span(one)}" for one in (own.recall, own.precision, own.f1)]
        wanted += [
            f"{change(one.value, units[metric])} {change(one.low, units[metric])} to {change(one.high, units[metric])}"
            for comparison in bake_off.comparisons
            for metric, one in comparison.differences.items()
            if comparison.candidate == each.name
        ]
        assert [text for text in wanted if text not in texts[each.name]] == []


def test_experiments_in_trouble_come_first():
    results = several([[95, 5], [5, 95]], [[90, 10], [60, 40]], [[200, 0], [100, 0]], baseline="none")
    assert list(sections(results)) == ["m3", "m2", "m1"]
