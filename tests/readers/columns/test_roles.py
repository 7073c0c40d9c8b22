import pytest
from helpers import named_cells, pairs
from sample_files import CELLS, CLEAN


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


def test_a_count_table_must_be_declared(project):
    table = pairs("a,a,70 a,b,2 b,b,80", "actual,predicted,count")
    assert "columns: {count: count}" in project.refusal(table)
    assert project.run(table, "columns: {count: none}").n == 3


def test_a_sliced_count_table_must_be_declared(project):
    assert "count: n" in project.refusal(
        pairs("a,a,x,70 a,a,y,2 b,b,x,80", "actual,predicted,site,n"), "slices: [site]"
    )
