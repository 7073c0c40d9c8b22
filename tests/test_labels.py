import numpy as np
import pytest
from helpers import named_cells, pairs, severities

from unconfuse import UnconfuseError, evaluate


@pytest.mark.parametrize(
    ("rows", "settings", "classes", "right"),
    [
        ("a_,_a b,b", "", ["a", "b"], 2),
        ("é,e\u0301 b,b", "", ["b", "é"], 2),
        ("True,TRUE true,True False,false", "", ["False", "True"], 3),
        ("true,1 false,0 false,1.0", "", ["false", "true"], 2),
        ("1,1.0 2,2.000000000000000000e+00 10,+10", "", ["1", "2", "10"], 3),
        ("01,01 1,1 1.10,1.1 1.1,1.10", "", ["01", "1", "1.1", "1.10"], 2),
        ("Spam,spam Ham,ham. ＡＢ,ab", "", ["Ham", "Spam", "ＡＢ"], 3),
        ("a,A A,A", "classes: [a, A]", ["a", "A"], 1),
        ("spam,Spam Spam,SPAM ham,ham", "classes: [spam, ham]", ["spam", "ham"], 3),
        ("None,None mild,None", "", ["None", "mild"], 1),
        ("NA,NA EU,NA", "classes: [NA, EU]", ["NA", "EU"], 1),
        ("cat,0 dog,1.0", "classes: {0: cat, 1: dog}", ["cat", "dog"], 2),
        ("-1,0 1,1", "classes: {-1: no, 0: no, 1: yes}", ["no", "yes"], 2),
        ("True,False False,False", "classes: {0: ok, 1: fraud}", ["ok", "fraud"], 1),
        ("a,a b,b b,other", "", ["a", "b", "other"], 2),
        ("1,1 2,2 3,0 3,3", "", ["0", "1", "2", "3"], 3),
        ("target,target*3 clutter,target", "", ["clutter", "target"], 3),
    ],
)
def test_spellings(project, rows, settings, classes, right):
    result = project.run(pairs(rows), settings)
    assert (result.classes, sum(n for row, column, n in result.cells if row == column)) == (classes, right)


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        ("a,a b,b B,b", "", ["line 4", "“b” and “B”", "`classes`"]),
        ("1,1 0,None", "", ["line 3", "“None”", "invalid"]),
        ("a,a b,#N/A", "", ["line 3", "“#N/A”"]),
        ("a,a nan,b b,b", "invalid: wrong", ["line 3", "invalid: drop"]),
        ("0,0 1,1", "classes: [no, yes]", ["map", "{0: no, 1: yes}"]),
        ("cat,0 dog,1", "", ["shares no label"]),
        ("a,x b,y", "classes: [a, b], invalid: wrong", ["shares no label"]),
        ("1,0 2,1 3,2", "", ["numbered", "`classes`"]),
        ("1,0*3 2,1*3 3,2*3", "classes: [1, 2, 3], invalid: drop", ["numbered"]),
        ("0,-1*4 1,1*4 0,1", "classes: [0, 1], invalid: drop", ["numbered"]),
        ("spam,spam ham,ok", "", ["“ok”", "“ham”"]),
        ("a,a b,b bird,birds*5", "", ["“birds”", "“bird”"]),
        ("01,1 02,2 10,10", "", ["“1”", "“01”"]),
        ("0,0 1,1 1,0.7", "", ["line 4", "scores", "score: predicted"]),
        (" ".join(f"{row % 2},{row}" for row in range(40)), "", ["ids"]),
        (" ".join(f"{row}.5,{row}.5" for row in range(40)), "", ["measurements"]),
        ("a,a a,a", "", ["only label", "`classes`"]),
        pytest.param("a,a " + "x" * 1001 + ",a", "", ["line 3", "1,000"], id="long"),
    ],
)
def test_ambiguity_stops_the_run(project, rows, settings, words):
    message = project.refusal(pairs(rows), settings)
    assert [word for word in words if word not in message] == [], message


def test_every_merge_is_recorded(project):
    notes = project.run(pairs("1,1.0 Spam,spam ham,ham")).method.notes
    assert notes == ["“1” and “1.0” were read as “1”.", "“Spam” and “spam” were read as “Spam”."]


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


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        ("cat\ndog\n", ["cat", "dog"]),
        ("\ufeff1\tdog\tx\r\n0\tcat\tx\r\n", ["dog", "cat"]),
        ("crane\ncrane\n", ["crane (0)", "crane (1)"]),
    ],
)
def test_classes_from_a_file(project, names, classes):
    project.write("names.txt", names)
    result = project.run(pairs("0,0 1,0"), "classes: names.txt")
    assert result.classes == classes and result.metrics["accuracy"].value == 0.5
    assert [file.role for file in result.method.inputs] == ["predictions", "classes"]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("0 1", "1"),
        ("-1 1", "1"),
        ("TRUE FALSE", "TRUE"),
        ("No Yes", "Yes"),
        ("POSITIVE NEGATIVE", "POSITIVE"),
        ("1 2", None),
        ("ham spam", None),
    ],
)
def test_the_usual_positive_class(project, labels, positive):
    assert project.run(pairs(" ".join(f"{label},{label}" for label in labels.split()))).positive == positive


def test_too_many_classes():
    with pytest.raises(UnconfuseError, match="50,000 classes"):
        evaluate(np.arange(50_001), np.arange(50_001))


def test_a_column_of_ids_is_refused_from_its_first_rows():
    with pytest.raises(UnconfuseError, match="ids or scores"):
        evaluate(np.zeros(500_000), np.arange(500_000))


def test_a_label_with_only_counts_of_zero_is_no_class(project):
    assert project.run(pairs("0,0,5 1,1,5 2,2,0", "actual,predicted,n"), "columns: {count: n}").classes == ["0", "1"]


def test_a_sliced_count_table_must_be_declared(project):
    assert "count: n" in project.refusal(
        pairs("a,a,x,70 a,a,y,2 b,b,x,80", "actual,predicted,site,n"), "slices: [site]"
    )
