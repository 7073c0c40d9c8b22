from helpers import document, from_config, pairs, report_html


def test_no_answer_has_a_column_and_is_not_a_class(project):
    project.write("a.csv", pairs("yes,yes*80 yes,no*10 yes,*10 no,no*90 no,yes*5 no,*5"))
    results = project.results("experiments: [{name: m, predictions: a.csv, invalid: wrong}]")
    page, name = report_html(results), results.experiments[0].no_answer
    assert f'"col"><bdi>{name}' in page and f'"row"><bdi>{name}' not in page and "3 classes" not in page
    assert "chooses one of 2 classes" in document(results, "card").content.decode()


def test_a_class_that_is_only_named_like_no_answer_keeps_its_row():
    results = from_config(experiments=[{"name": "m", "classes": ["a", "(no answer)"], "matrix": [[9, 1], [1, 9]]}])
    assert report_html(results).count('"row"><bdi>(no answer)') == 2
