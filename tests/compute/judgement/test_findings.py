import numpy as np
import pytest
from helpers import from_matrix, severities

from unconfuse import UnconfuseError
from unconfuse.wording.numbers import figure, percent, told_apart

USELESS = [[5135, 75], [220, 0]]


@pytest.mark.parametrize(
    ("matrix", "expected", "status"),
    [
        ([[110, 45], [10, 75]], {}, "good"),
        (
            USELESS,
            {
                "class-never-found": "critical",
                "no-skill": "critical",
                "below-majority": "critical",
                "imbalance": "warning",
            },
            "critical",
        ),
        ([[9700, 200], [8, 92]], {"below-majority": "note", "imbalance": "warning"}, "warning"),
        ([[260, 240], [245, 255]], {"no-skill": "critical"}, "critical"),
        ([[3, 1], [1, 3]], {"small-sample": "warning"}, "unclear"),
        ([[85, 5], [3, 27]], {"imbalance": "warning"}, "good"),
        ([[84, 5], [3, 27]], {}, "good"),
        ([[40, 0], [0, 0]], {"below-majority": "note"}, "unclear"),
    ],
)
def test_findings_and_status(matrix, expected, status):
    result = from_matrix(matrix)
    assert (severities(result), result.verdict.status) == (expected, status)


@pytest.mark.parametrize(
    ("classes", "rows", "severity"), [(21, 29, "warning"), (20, 29, "critical"), (21, 30, "critical"), (21, 4, None)]
)
def test_a_lost_class_is_only_a_warning_when_small_among_many(classes, rows, severity):
    matrix = np.eye(classes, dtype=int) * 50
    matrix[0, :2] = 0, rows
    assert severities(from_matrix(matrix.tolist())).get("class-never-found") == severity


def test_many_lost_classes_make_one_finding():
    result = from_matrix([[50, 0, 0], [40, 0, 0], [30, 0, 0]])
    assert [each.title for each in result.findings if each.code == "class-never-found"] == [
        "The model found 0 of 70 cases in 2 classes."
    ]


@pytest.mark.parametrize(
    ("positive", "matrix", "headline"),
    [(1, USELESS, "f1"), (0, USELESS, "balanced_accuracy"), (1, [[9, 1], [1, 9]], "accuracy")],
)
def test_default_headline(positive, matrix, headline):
    assert from_matrix(matrix, positive=positive).headline.metric == headline


def test_remedies_use_this_datas_numbers():
    text = " ".join(step.text for step in from_matrix(USELESS, classes=["normal", "failure"]).advice)
    assert "0.521 for “normal” and 12.3 for “failure”" in text and "keeping 1 in 24" in text


def test_a_target_never_outweighs_a_critical_finding():
    result = from_matrix(USELESS, headline="accuracy", target="90%")
    assert result.verdict.status == "critical" and "meets the 90% target. That does not outweigh" in result.verdict.text


def test_a_missed_target_needs_attention():
    verdict = from_matrix([[110, 45], [10, 75]], target=0.8).verdict
    assert verdict.status == "warning" and "77.1% misses the 80% target, though the gap is within noise" in verdict.text


def test_a_target_of_80_is_not_taken_for_a_percentage():
    with pytest.raises(UnconfuseError, match=r"0\.8 or 80%"):
        from_matrix(USELESS, target=80)


def test_quiz_answers():
    answers = [item.answer for item in from_matrix([[75, 10], [45, 110]], quiz=True).quiz]
    assert [answer.split(":")[0] for answer in answers[:3]] == ["110", "75", "10"]
    assert answers[3:6] == [
        "(110 + 75) ÷ 240 = 77.1%.",
        "110 ÷ (110 + 10) = 91.7%.",
        "(2 × 110) ÷ (2 × 110 + 10 + 45) = 80.0%.",
    ]


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.9996, "99.96%"),
        (1 - 1e-9, ">99.9999%"),
        (0.0004, "0.04%"),
        (1e-9, "<0.0001%"),
        (None, "undefined"),
    ],
)
def test_rounding_never_claims_all_or_nothing(share, text):
    assert percent(share) == text


def test_close_figures_are_told_apart():
    assert told_apart(0.94601, 0.94604) == ("94.601%", "94.604%")
    assert (figure(0.99996, "coefficient"), figure(-0.5, "coefficient")) == ("0.99996", "−0.500")


@pytest.mark.parametrize(
    ("matrix", "found"),
    [
        ([[90, 5, 5], [4, 6, 90], [5, 88, 7]], True),
        ([[8, 92], [95, 5]], True),
        ([[0, 100], [0, 900]], False),
        ([[45, 55], [56, 44]], False),
        ([[90, 5, 5], [80, 15, 5], [5, 5, 90]], False),
    ],
)
def test_renumbered_answers_are_told_from_a_poor_model(matrix, found):
    result = from_matrix(matrix)
    assert ("renumbered" in result.verdict.covers) == found
