import pytest
from helpers import named_cells, pairs, severities
from sample_files import advised

ROWS = "0,0*5 1,1*4 2,2*2 2,0"


@pytest.mark.parametrize(
    "extra", ["-100,1*9", "-100,-100*9", "-1,0 -1,7", "255,2*3", "255,255", "-1.0,0", "tensor(-100),1", "-,1", "?,0"]
)
def test_a_mark_for_no_label_stops_the_run_and_ignoring_it_leaves_the_rest(project, extra):
    fix = advised(project.refusal(pairs(f"{extra} {ROWS}")), "ignore")
    result = project.run(settings=fix)
    assert (result.classes, result.n, result.dropped) == (["0", "1", "2"], 12, 0)
    assert result.metrics["accuracy"].value == 11 / 12 and "`ignore` left out" in " ".join(result.method.notes)


def test_ignoring_applies_to_probabilities_and_slices(project):
    text = pairs("-100,,,x 0,0.9,0.1,y 1,0.2,0.8,z -100,0.5,0.5,x 1,0.6,0.4,z", "label,p0,p1,site")
    result = project.run(text, advised(project.refusal(text), "ignore") + ", slices: [site]")
    assert (result.metrics["roc_auc"].value, sorted(result.slices["site"])) == (1, ["y", "z"])


@pytest.mark.parametrize(
    ("rows", "settings"),
    [
        ("0,0*40 1,1*40 2,0*40", ""),
        ("1,1*40 -1,1*40", ""),
        ("0,0*40 255,0*40", ""),
        ("-2,-2*40 -1,0*40 0,0*40", ""),
        ("250,250*40 251,251*40 255,251*40", ""),
        ("-1,0*40 0,0*40 1,1*40", "classes: [-1, 0, 1]"),
    ],
)
def test_a_real_class_that_is_never_found_is_critical(project, rows, settings):
    assert "critical" in severities(project.run(pairs(rows), settings)).values()


def test_minus_one_is_a_class_if_the_model_gives_it_and_no_answer_if_only_the_model_does(project):
    assert project.run(pairs("-1,-1 0,0 1,1")).classes == ["-1", "0", "1"]
    result = project.run(pairs("0,0*5 1,1*4 1,-1"))
    assert named_cells(result)["1", "(no answer)"] == 1 and result.positive == "1"


@pytest.mark.parametrize("truth", ["-1", "", "?"])
def test_withheld_labels(project, truth):
    assert "withheld" in project.refusal(pairs(f"{truth},0 {truth},1"))


@pytest.mark.parametrize("mark", "|;")
def test_several_truths_in_a_cell(project, mark):
    fix = advised(project.refusal(pairs(f"cat,cat dog,dog cat{mark}dog,cat")), "task")
    assert project.run(settings=fix).metrics["exact_match"].value == 2 / 3


@pytest.mark.parametrize("cell", ["cat/dog", "cat_or_dog", "\"['cat',_'dog']\""])
def test_other_ways_to_write_several_truths(project, cell):
    assert "several classes in one cell" in project.refusal(pairs(f"cat,cat dog,dog fox,cat {cell},cat"))
