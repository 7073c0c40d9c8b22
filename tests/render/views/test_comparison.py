import re

import pytest
from helpers import report_html, visible_text
from rendered import before_and_after


@pytest.mark.parametrize(("new", "classes_first"), [("a,a*200 b,b*200", False), ("a,a*200 b,a*150 b,b*50", True)])
def test_the_table_of_classes_leads_a_comparison_only_if_one_fell(project, new, classes_first):
    text = visible_text(report_html(before_and_after(project, "a,a*200 b,a*50 b,b*150", new)))
    assert (text.index("Recall of Cases Before") < text.index("Overall Before")) == classes_first


def test_the_table_gives_the_p_value_and_the_rows_that_only_one_side_has(project):
    results = before_and_after(project, "a,a*200 b,a*50 b,b*150", "a,a*200 b,a*47 b,b*153")
    (comparison,) = results.comparisons
    text = visible_text(report_html(results))
    assert re.search(rf"Accuracy 87.5% 88.2% \+0.\d No clear change .*? {comparison.headline_test.p_holm:.2f} ", text)
    assert "The same 400 cases" in text
    partial = comparison.model_copy(update={"left_out": 7, "baseline_n": 397})
    text = visible_text(report_html(results.model_copy(update={"comparisons": [partial]})))
    assert "The 395 cases that both have" in text and "7 that only one has are left out" in text
