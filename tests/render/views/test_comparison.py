import pytest
from helpers import (
    report_html,
    visible_text,
)
from rendered import before_and_after


@pytest.mark.parametrize(("new", "classes_first"), [("a,a*200 b,b*200", False), ("a,a*200 b,a*150 b,b*50", True)])
def test_the_table_of_classes_leads_a_comparison_only_if_one_fell(project, new, classes_first):
    text = visible_text(report_html(before_and_after(project, "a,a*200 b,a*50 b,b*150", new)))
    assert (text.index("Recall of Cases Before") < text.index("Overall Before")) == classes_first
