"""What a verdict leads with."""

import pytest
from helpers import compared, from_matrix, pairs
from rendered import before_and_after, several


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


def test_a_gate_on_each_class_names_the_worst_first():
    results = several([[70, 30, 0], [0, 90, 10], [40, 0, 60]], gates=[{"metric": "recall", "class": "*", "min": 0.8}])
    expected = "Recall of “2” is 60.0%, under the limit of 80.0%. It also fails for “0” (70.0%)."
    assert results.gates[0].message == expected


def test_a_model_that_does_not_pay_says_so_in_its_title():
    verdict = from_matrix([[346, 11], [24, 188]], costs={"false_negative": 20, "false_positive": 1}).verdict
    assert verdict.title == "The model beats guessing, but saves nothing over a constant answer."


def test_a_change_in_one_direction_counts_no_zero(project):
    worse, better = "a,a*200 b,a*80 b,b*120", "a,a*200 b,b*200"
    assert "fixed 80 wrong answers and broke none." in before_and_after(project, worse, better).verdict.text
    slightly = before_and_after(project, better, "a,a*200 b,a*1 b,b*199")
    assert "It broke 1 right answer and fixed none." in slightly.verdict.text


def test_a_better_model_that_needs_attention_is_told_why(project):
    def claiming(claim, right):
        rows = f"a,a,{claim}*{right} a,b,{claim}*{1000 - right} b,b,{claim}*{right} b,a,{claim}*{1000 - right}"
        return pairs(rows, "actual,predicted,confidence")

    verdict = compared(project, old=claiming(0.7, 700), new=claiming(0.99, 800)).verdict
    assert verdict.status == "warning" and verdict.text.endswith("The model is overconfident.")


def test_the_count_of_experiments_in_trouble_includes_a_beaten_baseline(project):
    files = {f"m{found}": pairs(f"a,a*200 b,b*{found} b,a*{200 - found}") for found in (20, 80, 90, 190)}
    results = compared(project, **files)
    assert [each.verdict.status for each in results.experiments].count("warning") == 3
    assert "3 of 4 experiments need attention." in results.verdict.text
