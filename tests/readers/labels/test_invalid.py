from helpers import named_cells, pairs, severities


def test_dropped_rows_are_counted(project):
    result = project.run(pairs("a,a b,b ,a*2 b,c"), "classes: [a, b], invalid: drop")
    assert (result.n, result.dropped, severities(result)["rows-dropped"]) == (2, 3, "warning")


def test_no_answer_is_wrong_for_either_class(project):
    result = project.run(pairs("1,1*3 1, 0,0*3 0,maybe"), "classes: [0, 1], invalid: wrong")
    assert named_cells(result)["0", "(no answer)"] == 1 and result.positive == "1"
    assert [result.metrics[name].value for name in ("accuracy", "recall", "specificity", "precision")] == [
        0.75,
        0.75,
        0.75,
        1,
    ]


def test_a_real_class_may_have_the_name_of_no_answer(project):
    rows = pairs("a,a*3 (no_answer),(no_answer)*2 (no_answer),a")
    costs = "costs: {a: {(no answer): 2}, (no answer): {a: 6}}"
    plain = project.run(rows, f"classes: [a, (no answer)], {costs}")
    assert plain.no_answer is None and plain.metrics["cost_per_row"].value == 1
    both = project.run(rows + "a,\n", "invalid: wrong")
    assert both.no_answer == "(no answer 2)" and named_cells(both)["a", "(no answer 2)"] == 1
    assert both.per_class["(no answer)"].tp == 2


def test_a_stray_label_among_several_is_no_answer(project):
    result = project.run(pairs("a;b,a;c b,b"), "task: multilabel, classes: [a, b], invalid: wrong")
    assert result.no_answer == "(no answer)" and result.per_class["(no answer)"].fp == 1
