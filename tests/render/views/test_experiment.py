import numpy as np
import pytest
from helpers import document, from_config, pairs, report_html, visible_text

from unconfuse import evaluate


@pytest.mark.parametrize(
    ("options", "heading"),
    [
        ({"mistakes": 200}, "200 of 1,667 rows, in the file's order; raise mistakes for more"),
        ({"mistakes": 1200}, "1,000 of 1,667 rows, in the file's order; the CSV has 1,200"),
        ({"mistakes": 5000}, "1,000 of 1,667 rows, in the file's order; the CSV has 1,667"),
        ({"mistakes": 200, "weight": np.arange(5000) % 5 + 1}, "The first 200 rows, in the file's order; raise"),
    ],
)
def test_the_list_of_mistakes_says_how_many_there_are(options, heading):
    actual = np.arange(5000) % 2
    results = evaluate(actual, actual ^ (np.arange(5000) % 3 == 0), **options).results
    assert f"Misclassified rows {heading}" in visible_text(report_html(results))


def test_a_whole_list_of_mistakes_asks_for_no_more():
    text = visible_text(report_html(evaluate([0, 1, 1], [0, 1, 0], mistakes=1).results))
    assert "Misclassified rows 1 row, in the file's order Row" in text


def test_no_answer_has_a_column_and_is_not_a_class(project):
    project.write("a.csv", pairs("yes,yes*80 yes,no*10 yes,*10 no,no*90 no,yes*5 no,*5"))
    results = project.results("experiments: [{name: m, predictions: a.csv, invalid: wrong}]")
    page, name = report_html(results), results.experiments[0].no_answer
    assert f'"col"><bdi>{name}' in page and f'"row"><bdi>{name}' not in page and "3 classes" not in page
    assert "chooses one of 2 classes" in document(results, "card").content.decode()


def test_a_class_that_is_only_named_like_no_answer_keeps_its_row():
    results = from_config(experiments=[{"name": "m", "classes": ["a", "(no answer)"], "matrix": [[9, 1], [1, 9]]}])
    assert report_html(results).count('"row"><bdi>(no answer)') == 2
