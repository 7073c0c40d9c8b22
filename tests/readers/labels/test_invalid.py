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
