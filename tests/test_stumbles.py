"""Ordinary mistakes, each of which must lead to its fix."""

import numpy as np
import pytest
from helpers import cli, pairs

from unconfuse import UnconfuseError, evaluate

ROWS = pairs("0,0*40 0,1*5 1,1*30 1,0*5")
SCORED = "actual,score\n" + "0,0.2\n1,0.9\n0,0.6\n1,0.7\n" * 5


def tickets(project, index=False):
    """The truth is sorted by class, and each file has row numbers of its own."""
    labels, order = ["a", "b"] * 10, [*range(0, 20, 2), *range(1, 20, 2)]
    numbers = (list(range(20)), np.random.default_rng(0).permutation(20)) if index else ([], [])
    for name, header, rows, own in (
        ("input.csv", "ticket_id,predicted", range(20), numbers[0]),
        ("truth.csv", "id,actual", order, numbers[1]),
    ):
        lines = [f"{f'{own[at]},' if index else ''}T{row},{labels[row]}" for at, row in enumerate(rows)]
        project.write(name, "\n".join(["," * index + header, *lines]))


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("declared", ["ticket_id", "id"])
def test_ids_under_two_names_are_joined_once_either_is_declared(project, index, declared):
    tickets(project, index)
    assert "join on them with `columns: {id: ticket_id}`" in project.refusal(settings="truth: truth.csv")
    result = project.run(settings=f"truth: truth.csv, columns: {{id: {declared}}}")
    assert result.metrics["accuracy"].value == 1


def test_row_numbers_are_offered_as_a_key_only_with_a_caution(project):
    project.write("truth.csv", ",actual\n1,a\n0,b\n2,a\n")
    assert "would pair the wrong rows" in project.refusal(",predicted\n0,a\n1,b\n2,a\n", "truth: truth.csv")


def test_a_tie_between_unpaired_files_says_how_to_pair_them(project):
    project.write("a.csv", ROWS)
    project.write("b.csv", pairs("1,1*32 1,0*3 0,0*41 0,1*4"))
    verdict = project.results("experiments: [{name: a, predictions: a.csv}, {name: b, predictions: b.csv}]").verdict
    assert verdict.title == "There is no clear winner between “b” and “a”." and "shared `id` column" in verdict.text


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
        ("gates: [{metric: xyz, min: 0.5}]", "Choose from accuracy, balanced_accuracy"),
        ("baseline: v1", "Choose from model."),
    ],
)
def test_a_wrong_name_in_the_config_gives_the_choices(project, top, fix):
    assert fix in project.config_refusal(f"{top}\nexperiments: [{{name: model, matrix: [[1, 2], [3, 4]]}}]")


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ({"score": np.array([[0.8, 0.2], [0.1, 0.9]])}, "Pass them as `probabilities`"),
        ({"probabilities": np.array([0.2, 0.9])}, "as `score`"),
        ({"predicted": [0.2, 0.9]}, "Pass it as `score`"),
        ({"predicted": "predictions.csv"}, "For files, use `build`"),
    ],
)
def test_python_errors_give_python_advice(arguments, fix):
    with pytest.raises(UnconfuseError, match=fix):
        evaluate(actual=[0, 1], **arguments)


def test_a_probability_column_that_was_not_read_is_mentioned(project):
    result = project.run("actual,predicted,fraud_probability\n0,0,0.1\n1,1,0.9\n")
    assert "set `columns: {score: fraud_probability}`" in result.method.notes[-1]


def test_the_command_line_points_to_the_right_file_or_command(project):
    project.write("own.csv", ROWS)
    project.config("history: history\nformats: [junit]\nexperiments: [{name: m, predictions: own.csv}]")

    def said(*arguments):
        return cli("build", *arguments, cwd=project.folder).stderr

    assert "Did you mean `config.yaml`?" in said("confg.yaml") and "Did you mean" not in said("predictions.csv")
    assert "accepted: later runs" in said("config.yaml", "--accept")
    assert "`unconfuse render`" in said("reports/results.json")
