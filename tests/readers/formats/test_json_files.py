import json

from helpers import named_cells


def test_json_types_that_change_late_are_not_truncated(project):
    lines = [{"actual": 1, "pred": 1, "sample_weight": 1}] * 1200 + [{"actual": "0", "pred": 0.0, "sample_weight": 0.5}]
    assert named_cells(project.run("\n".join(map(json.dumps, lines)), name="a.jsonl")) == {
        ("1", "1"): 1200,
        ("0", "0"): 0.5,
    }


def test_pythons_nan_in_another_field_is_no_obstacle(project):
    assert project.run('{"y_true":1,"y_pred":1,"age":NaN}\n{"y_true":0,"y_pred":1,"age":3}\n', name="a.jsonl").n == 2
