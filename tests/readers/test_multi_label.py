import pytest

from unconfuse import UnconfuseError, evaluate


@pytest.mark.parametrize(
    ("name", "content", "settings"),
    [
        ("a.csv", "actual,predicted\na;b,a\n,b\nb,b; a\n", ""),
        ("a.csv", "labels,predictions\n\"['a', 'b']\",['a']\n[],['b']\n['b'],['b' 'a']\n", ""),
        ("a.csv", "actual,predicted\na b,a\n,b\nb,b a\n", "classes: [a, b]"),
        ("a.csv", 'actual,predicted\n"[1,1]","[1,0]"\n"[0,0]","[0,1]"\n"[0,1]","[1,1]"\n', "classes: [a, b]"),
        (
            "a.jsonl",
            '{"actual":["a","b"],"pred":["a"]}\n{"actual":[],"pred":["b"]}\n{"actual":["b"],"pred":["b","a"]}\n',
            "",
        ),
        (
            "a.jsonl",
            '{"actual":["a","b"],"scores":[0.9,0.1]}\n{"actual":[],"scores":[0,0.6]}\n{"actual":["b"],"scores":[1,1]}\n',
            "classes: [a, b]",
        ),
        ("a.csv", "true_a,true_b,pred_b,pred_a\n1,1,0,1\n0,0,1,0\n0,1,1,1\n", ""),
        ("a.csv", "age,a,b,a_pred,b_pred\n9,TRUE,TRUE,1,0\n9,FALSE,FALSE,0,1\n9,FALSE,TRUE,1,1\n", ""),
        ("a.csv", "ya,yb,p_a,p_b\n1,1,.9,.1\n0,0,.2,.7\n0,1,.5,.5\n", "columns: {actual: y}"),
        ("a.csv", "id,b,a\n3,1,1\n1,0,1\n2,1,0\n", "truth: truth.csv"),
    ],
)
def test_every_layout_of_several_labels(project, name, content, settings):
    project.write("truth.csv", "id,text,a,b\n1,x,1,1\n2,y,0,0\n3,z,0,1\n")
    result = project.run(content, f"task: multilabel, {settings}", name)
    assert {label: (own.tp, own.fn, own.fp, own.tn) for label, own in result.per_class.items()} == {
        "a": (1, 0, 1, 1),
        "b": (1, 1, 1, 0),
    }


@pytest.mark.parametrize(
    ("content", "settings", "words"),
    [
        ("true_a,true_b,pred_a\n1,0,1\n", "", ["“b”"]),
        ("true_a,pred_a\n1,1\n2,0\n", "", ["line 3", "0 or 1"]),
        ("actual,predicted\na,a\nb,a;c\n", "classes: [a, b]", ["line 3", "“c”"]),
        ("actual,predicted\nred wine,red\n", "", ["space", "`classes`"]),
    ],
)
def test_unclear_labels_stop_the_run(project, content, settings, words):
    message = project.refusal(content, f"task: multilabel, {settings}")
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize("role", ["count", "weight"])
def test_true_labels_only_in_rows_that_count_for_nothing_are_refused(role):
    with pytest.raises(UnconfuseError, match="no row has any true label"):
        evaluate([["a"], [], []], [["a"], ["a"], []], task="multilabel", **{role: [0, 1, 1]})
