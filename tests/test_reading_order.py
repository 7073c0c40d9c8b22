"""What a report leads with, and that it says each thing once."""

import numpy as np
import pytest
from helpers import compared, document, documents, from_config, from_matrix, pairs, pdf_pages, report_html, visible_text

from unconfuse import evaluate
from unconfuse.format_names import FORMAT_NAMES
from unconfuse.render import formats


def several(*matrices, **config):
    named = [{"name": f"m{number}", "matrix": matrix} for number, matrix in enumerate(matrices, 1)]
    return from_config(experiments=named, **config)


@pytest.mark.parametrize(
    ("matrix", "title", "text"),
    [
        ([[90, 10], [15, 85]], "it got 175 of 200 cases right", "That is 87.5%"),
        ([[940, 10], [20, 30]], "it found 30 of 50 “1” cases", "It raised 10 false alarms."),
        ([[550, 150], [20, 160]], "it found 160 of 180 “1” cases", "always guessing “0” would get 79.5%."),
        ([[700, 100, 100], [5, 45, 0], [5, 0, 45]], "it finds 85.9% of the average class", "but find nothing else"),
    ],
)
def test_a_good_verdict_leads_with_a_count_that_does_not_mislead(matrix, title, text):
    verdict = from_matrix(matrix).verdict
    assert verdict.title == f"The model beats guessing: {title}." and text in verdict.text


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


def test_an_experiment_that_failed_a_gate_never_looks_fine():
    results = several(
        [[95, 5], [5, 95]], [[70, 30], [30, 70]], [[72, 28], [30, 70]], gates=[{"metric": "accuracy", "min": 0.8}]
    )
    text = visible_text(report_html(results))
    assert results.verdict.title == "“m2” and “m3” failed a gate." and "Next: For “m2”" in text
    assert text.split("The gates that were met")[0].count("Accuracy must be at least 80.0%") == 1
    assert "m3 Gate failed" in text and text.count("It failed 1 gate.") == 2
    assert "| m2 | Gate failed |" in document(results, "markdown").content.decode()


def test_a_gate_on_each_class_names_the_worst_first():
    results = several([[70, 30, 0], [0, 90, 10], [40, 0, 60]], gates=[{"metric": "recall", "class": "*", "min": 0.8}])
    expected = "Recall of “2” is 60.0%, under the limit of 80.0%. It also fails for “0” (70.0%)."
    assert results.gates[0].message == expected


def test_a_long_pdf_details_the_leader_the_worst_and_the_baseline():
    matrices = [[[80 + number, 20 - number], [20, 80]] for number in range(10)]
    matrices[4] = [[100, 0], [100, 0]]
    text = " ".join(pdf_pages(document(several(*matrices, baseline="m2"), "pdf").content))
    assert [number for number in range(1, 11) if f"m{number} 200 cases ·" in text] == [2, 5, 10]


def test_the_brief_gives_weak_points_beyond_the_verdict():
    results = from_config(
        audience="stakeholder", experiments=[{"name": "m", "matrix": [[90, 10], [10, 90]], "prevalence": 0.01}]
    )
    assert (
        "expect 99 false alarms for 9 real finds"
        in " ".join(pdf_pages(document(results, "pdf").content)).split("Keep in mind")[1]
    )


def test_every_module_in_the_formats_folder_is_a_format():
    assert set(FORMAT_NAMES) >= {"html", "pdf", "email", "markdown", "csv", "junit", "card"}
    assert formats.by_file_ending()[".eml"] == "email"
    results = several([[9, 1], [1, 9]])
    assert all(document(results, name).content for name in FORMAT_NAMES)


def test_a_card_shows_a_failed_gate_at_its_top_and_names_the_project():
    gates = [{"metric": "accuracy", "min": 0.8}, {"metric": "mcc", "min": 0.1}]
    readme = document(several([[70, 30], [30, 70]], title="Routing", gates=gates), "card").content.decode()
    assert "Gate failed: It failed 1 gate." in readme and "No check raised" not in readme
    assert "From: Routing" in readme and "Gate met: Matthews correlation must be at least" in readme


def test_each_formula_is_shown_in_symbols_once_whichever_experiment_first_has_it():
    costs = {"false_negative": 9, "false_positive": 1}
    experiments = [
        {"name": name, "matrix": [[90, 10], [5, 95]], **own} for name, own in (("a", {}), ("b", {"costs": costs}))
    ]
    text = visible_text(report_html(from_config(experiments=experiments)))
    assert text.count("Precision = TP divided by TP + FP") == text.count("sum of each cell's count × cost") == 1
    assert text.count("95 divided by 95 + 10") == 2


def test_a_model_that_does_not_pay_says_so_in_its_title():
    verdict = from_matrix([[346, 11], [24, 188]], costs={"false_negative": 20, "false_positive": 1}).verdict
    assert verdict.title == "The model beats guessing, but saves nothing over a constant answer."


def before_and_after(project, old, new):
    return compared(project, old=pairs(old), new=pairs(new))


def test_a_change_in_one_direction_counts_no_zero(project):
    worse, better = "a,a*200 b,a*80 b,b*120", "a,a*200 b,b*200"
    assert "fixed 80 wrong answers and broke none." in before_and_after(project, worse, better).verdict.text
    slightly = before_and_after(project, better, "a,a*200 b,a*1 b,b*199")
    assert "It broke 1 right answer and fixed none." in slightly.verdict.text


def test_a_card_gives_a_fall_in_full_once(project):
    results = before_and_after(project, "a,a*200 b,b*200", "a,a*200 b,a*80 b,b*120")
    readmes = {each.name: each.content.decode() for each in documents(results, "card") if each.name.endswith(".md")}
    assert readmes["cards/new/README.md"].count("down from 200") == 1


def test_the_guide_to_a_multi_label_report_promises_no_single_matrix():
    report = evaluate([["a"], ["a", "b"], []], [["a"], ["b"], []], task="multilabel")
    text = visible_text(report_html(report.results))
    assert "Each label has its own matrix" in text and "The diagonal is right" not in text


def test_a_better_model_that_needs_attention_is_told_why(project):
    def claiming(claim, right):
        rows = f"a,a,{claim}*{right} a,b,{claim}*{1000 - right} b,b,{claim}*{right} b,a,{claim}*{1000 - right}"
        return pairs(rows, "actual,predicted,confidence")

    verdict = compared(project, old=claiming(0.7, 700), new=claiming(0.99, 800)).verdict
    assert verdict.status == "warning" and verdict.text.endswith("The model is overconfident.")


@pytest.mark.parametrize(("new", "classes_first"), [("a,a*200 b,b*200", False), ("a,a*200 b,a*150 b,b*50", True)])
def test_the_table_of_classes_leads_a_comparison_only_if_one_fell(project, new, classes_first):
    text = visible_text(report_html(before_and_after(project, "a,a*200 b,a*50 b,b*150", new)))
    assert (text.index("Recall of Cases Before") < text.index("Overall Before")) == classes_first


def test_the_count_of_experiments_in_trouble_includes_a_beaten_baseline(project):
    files = {f"m{found}": pairs(f"a,a*200 b,b*{found} b,a*{200 - found}") for found in (20, 80, 90, 190)}
    results = compared(project, **files)
    assert [each.verdict.status for each in results.experiments].count("warning") == 3
    assert "3 of 4 experiments need attention." in results.verdict.text
