import pytest
from helpers import named_cells, pairs
from sample_files import CELLS, CLEAN, advised


@pytest.mark.parametrize(
    "header",
    [
        "truth,.pred_class",
        "obs,pred",
        "label,prediction",
        "target,predict",
        "target,prediction_label",
        "species,species_predictions",
        "target,outputs",
    ],
)
def test_other_tools_column_names(project, header):
    result = project.run(CLEAN.replace("actual,predicted", header))
    assert named_cells(result) == CELLS and list(result.method.columns.values()) == header.split(",")


def test_a_feature_named_weight_or_count_is_left_alone(project):
    assert project.run(pairs("a,a,70,2*2 b,b,80,3", "actual,predicted,weight,count")).total == 3


@pytest.mark.parametrize("name", ["count", "size", "count(1)", "count_star()"])
def test_a_count_table_must_be_declared(project, name):
    table = pairs("a,a,70 a,b,2 b,b,80", f"actual,predicted,{name}")
    assert f"columns: {{count: {name}}}" in project.refusal(table)
    assert project.run(table, "columns: {count: none}").n == 3


def test_a_sliced_count_table_must_be_declared(project):
    assert "count: n" in project.refusal(
        pairs("a,a,x,70 a,a,y,2 b,b,x,80", "actual,predicted,site,n"), "slices: [site]"
    )


@pytest.mark.parametrize("truth", ["groundtruth", "target", "churn"])
def test_where_label_is_the_answer_the_advice_names_the_other_column(project, truth):
    message = project.refusal(pairs("1,0.9,1*9 0,0.2,0*9 1,0.8,0*2", f"label,probability,{truth}"))
    assert project.run(settings=advised(message, "columns")).metrics["accuracy"].value == 0.9


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("label,indexedLabel,prediction", "0,1.0,1.0*3 1,0.0,0.0*6 1,0.0,1.0"),
        ("label,indexedLabel,prediction,predictedLabel", "0,1.0,1.0,0*3 1,0.0,0.0,1*6 1,0.0,1.0,0"),
    ],
)
def test_sparks_answers_meet_the_truth_that_is_numbered_like_them(project, header, rows):
    assert project.run(pairs(rows, header)).metrics["accuracy"].value == 0.9
