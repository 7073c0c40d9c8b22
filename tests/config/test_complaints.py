import pytest
from helpers import pairs

ROWS = pairs("0,0*40 0,1*5 1,1*30 1,0*5")


SCORED = "actual,score\n" + "0,0.2\n1,0.9\n0,0.6\n1,0.7\n" * 5


@pytest.mark.parametrize(
    ("content", "settings", "fix"),
    [
        (SCORED, "threshold: 35", "For a percentage, write 35%"),
        ("true_a,true_b,p_a,p_b\n1,0,.9,.2\n0,1,.3,.8\n", "task: multilabel, threshold: 35", "write 35%"),
        (ROWS, "costs: {fn: 10, fp: 1}", "Give `false_negative` and `false_positive`"),
        (ROWS, "positive: fraud", "Name one of those"),
        (ROWS, "pos_label: 1", "Here it is called `positive`"),
        (ROWS, "gates: []", "goes at the top of a config"),
        ("actual,predicted,score\n0,0,0.1\n1,1,0.9\n1,1,\n", "", "to keep their answers without a score"),
    ],
)
def test_a_setting_that_cannot_work_names_its_fix(project, content, settings, fix):
    assert fix in project.refusal(content, settings)


@pytest.mark.parametrize(
    ("top", "fix"),
    [
        ("gates: [{metric: recall, slice: {country: DE}, min: 0.5}]", "Add `slices: [country]`"),
        ("gates: [{metric: xyz, min: 0.5}]", "Choose from accuracy, "),
        ("baseline: v1", "Choose from model."),
    ],
)
def test_a_wrong_name_in_the_config_gives_the_choices(project, top, fix):
    assert fix in project.config_refusal(f"{top}\nexperiments: [{{name: model, matrix: [[1, 2], [3, 4]]}}]")
