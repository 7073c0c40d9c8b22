import numpy as np
import pytest
from helpers import pairs

from unconfuse import UnconfuseError, evaluate
from unconfuse.readers.rows import records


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


def test_too_many_classes():
    with pytest.raises(UnconfuseError, match="50,000 classes"):
        evaluate(np.arange(50_001), np.arange(50_001))


def test_a_column_of_ids_is_refused_from_its_first_rows():
    with pytest.raises(UnconfuseError, match="ids or scores"):
        evaluate(np.zeros(500_000), np.arange(500_000))


def test_a_column_that_turns_into_ids_is_refused_without_keeping_them(monkeypatch):
    monkeypatch.setattr(records, "Records", None)  # which would hold them
    rows = np.arange(1_000_000)
    with pytest.raises(UnconfuseError, match="`predicted` brings more different labels"):
        evaluate(rows % 2, np.where(rows < 500_000, 0, rows))
