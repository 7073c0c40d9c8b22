"""What a verdict leads with."""

import pytest
from helpers import compared, from_matrix, pairs
from rendered import before_and_after, several


@pytest.mark.parametrize(
    ("matrix", "title", "text"),
    [
        ([[90, 10], [15, 85]], "got 175 of 200 cases right", "That is 87.5%"),
        ([[940, 10], [20, 30]], "found 30 of 50 “1” cases", "It raised 10 false alarms."),
        ([[550, 150], [20, 160]], "found 160 of 180 “1” cases", "always guessing “0” would get 79.5%."),
        ([[700, 100, 100], [5, 45, 0], [5, 0, 45]], "finds 85.9% of the average class", "but find nothing else"),
    ],
)
def test_a_good_verdict_leads_with_a_count_that_does_not_mislead(matrix, title, text):
    verdict = from_matrix(matrix).verdict
    assert verdict.title == f"The model {title}." and text in verdict.text


def test_a_gate_on_each_class_names_the_worst_first():
    results = several([[70, 30, 0], [0, 90, 10], [40, 0, 60]], gates=[{"metric": "recall", "class": "*", "min": 0.8}])
    expected = "Recall of “2” is 60.0%, short of the required 80.0%. It also fails for “0” (70.0%)."
    assert results.gates[0].message == expected


def test_a_model_that_does_not_pay_says_so_in_its_title():
    verdict = from_matrix([[346, 11], [24, 188]], costs={"false_negative": 20, "false_positive": 1}).verdict
    assert verdict.title == "The model saves nothing over a constant answer."


def test_a_change_in_one_direction_counts_no_zero(project):
    worse, better = "a,a*200 b,a*80 b,b*120", "a,a*200 b,b*200"
    assert "fixed 80 wrong answers and broke none." in before_and_after(project, worse, better).verdict.text
    slightly = before_and_after(project, better, "a,a*200 b,a*20 b,b*180")
    assert "It broke 20 right answers and fixed none." in slightly.verdict.text


def test_a_better_model_that_needs_attention_is_told_why(project):
    def claiming(claim, right):
        rows = f"a,a,{claim}*{right} a,b,{claim}*{1000 - right} b,b,{claim}*{right} b,a,{claim}*{1000 - right}"
        return pairs(rows, "actual,predicted,confidence")

    verdict = compared(project, old=claiming(0.7, 700), new=claiming(0.99, 800)).verdict
    assert verdict.status == "warning" and verdict.text.endswith("the model is overconfident.")


@pytest.mark.parametrize(
    ("matrix", "status", "words"),
    [
        ([[30, 20], [21, 29]], "critical", "The model is not shown to beat guessing."),
        ([[250, 250], [252, 248]], "critical", "The model does no better than guessing."),
        ([[50_600, 49_400], [49_400, 50_600]], "warning", "The model is only a little better than guessing."),
        ([[2500, 0], [1, 2499]], "good", "check that no test data leaked"),
        (
            [[2, 98, *[0] * 18], *([0] * row + [100] + [0] * (19 - row) for row in range(1, 20))],
            "warning",
            "only 2 of 100",
        ),
    ],
)
def test_words_match_the_numbers(matrix, status, words):
    verdict = from_matrix(matrix).verdict
    assert verdict.status == status and words in f"{verdict.title} {verdict.text}"
