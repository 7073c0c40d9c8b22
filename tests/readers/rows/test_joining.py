import numpy as np
import pytest
from helpers import named_cells
from sample_files import npy

from unconfuse.model.observations import matching_order


@pytest.mark.parametrize(
    ("truth", "predictions", "name"),
    [
        ("id,label\n1,a\n2,b\n3,b\n", "ID,prediction\n3.0,a\n1,a\n2,b\n", "p.csv"),
        ("PassengerId,Survived\n1,a\n2,b\n3,b\n", "PassengerId,Survived\n3,a\n1,a\n2,b\n", "p.csv"),
        ("label\na\nb\nb\n", "index\tprediction\n0\ta\n1\tb\n2\ta\n", "p.txt"),
        ("0\na\nb\nb\n", "a\r\nb\r\na\r\n\r\n", "p.txt"),
        ("label\na\nb\nb\n", npy(np.array(["a", "b", "a"])), "p.npy"),
        (
            "label\na\nb\nb\n",
            '[{"label":"a","score":0.9},{"label":"b","score":0.8},{"label":"a","score":0.7}]',
            "p.json",
        ),
    ],
)
def test_truth_in_another_file(project, truth, predictions, name):
    project.write("t.csv", truth)
    assert named_cells(project.run(predictions, "truth: t.csv", name)) == {("a", "a"): 1, ("b", "b"): 1, ("b", "a"): 1}


@pytest.mark.parametrize(
    ("truth", "predictions", "words"),
    [
        ("id,label\n1,a\n2,b\n", "id,pred\n1,a\n1,b\n", ["input.csv, line 3", "Repeated: 1"]),
        ("id,label\n1,a\n2,b\n", "id,pred\n1,a\n02,b\n", ["With no prediction: 2", "With no truth: 02"]),
        ("id,label\n1,a\n,b\n", "id,pred\n1,a\n,b\n", ["line 3", "id is empty"]),
        ("label\na\nb\nb\n", "pred\na\nb\n", ["2 rows", "has 3"]),
        ("label\na\n\nb\n", "pred\na\nb\nb\n", ["t.csv, line 3", "empty"]),
        ("file,label\nx,a\ny,b\n", "file,pred\ny,b\nx,a\n", ["different orders", "id: file"]),
        ("image,label\nx,a\ny,b\n", "file,pred\ny,b\nx,a\n", ["different orders", "`file`", "`image`"]),
        ("0\n1\n0\n", "0\n1\n1\n", ["`header: true`"]),
        ("label\n0\n1\n", "label,score\n0,0.2\n1,0.7\n", ["copy"]),
    ],
)
def test_joins_that_could_misalign_are_refused(project, truth, predictions, words):
    project.write("t.csv", truth)
    message = project.refusal(predictions, "truth: t.csv")
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize("seed", range(4))
def test_ids_pair_up_even_when_their_hashes_nearly_collide(seed):
    random = np.random.default_rng(seed)
    ids = np.unique(random.integers(5000, size=2000).astype(np.uint64) << np.uint64(seed * 4))
    wanted, given = random.permutation(ids), random.permutation(ids)
    assert np.array_equal(given[matching_order(wanted, given)], wanted)
    assert matching_order(np.append(wanted, wanted[0]), np.append(given, wanted[0])) is None
    assert matching_order(wanted[1:], given[given != wanted[1]]) is None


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
