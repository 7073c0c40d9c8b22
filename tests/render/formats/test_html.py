import re

import numpy as np
import pytest
from helpers import from_config, pdf_pages, report_html, visible_text
from rendered import example, pdf

from unconfuse import evaluate


def test_the_hunger_report_teaches_with_its_own_counts():
    page = report_html(example("hunger"))
    text = visible_text(page)
    in_order = [
        "77.1%",
        "Next:",
        "Predicted",
        "Actual",
        "Type II",
        "Type I)",
        "Judge it by accuracy",
        "Class by class",
        "110 divided by 110 + 45 = 71.0%",
        "Check your reading",
        "Answers",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), text) and "Critical" not in text
    assert len(page.encode()) < 200_000 and not re.search(r'(src|href)="(?!#|data:)|url\((?!#|data:)', page)


def test_shared_explanations_appear_once():
    text = visible_text(report_html(example("demo")))
    assert text.count("Imbalance hides failure") == 1 and text.count("What it got right and wrong") == 5


def test_a_large_matrix_says_what_it_left_out():
    actual = np.arange(3000) % 300
    results = evaluate(actual, np.where(np.arange(3000) % 7, actual, (actual + 1) % 300)).results
    text = " ".join(pdf_pages(pdf(results)))
    assert "the other 280 are left out" in text and "The other 288 classes" in text
    assert "All 300 classes" in report_html(results)


@pytest.mark.parametrize("size", [4, 20])
def test_labels_stay_text(size):
    labels = ["<script>x</script>", "$a_b$ & {{7*7}}", '"><img src=x>', "bell\x07", *map(str, range(size - 4))]
    matrix = (np.eye(size, dtype=int) * 9 + 1).tolist()
    page = report_html(
        from_config(title="</title><i>", experiments=[{"name": "m", "classes": labels, "matrix": matrix}])
    )
    assert not re.search("<script>x|<img|</title><i>|\x07", page)
    assert all(label in visible_text(page) for label in labels[:3])


def test_the_guide_to_a_multi_label_report_promises_no_single_matrix():
    report = evaluate([["a"], ["a", "b"], []], [["a"], ["b"], []], task="multilabel")
    text = visible_text(report_html(report.results))
    assert "Each label has its own matrix" in text and "The diagonal is right" not in text
