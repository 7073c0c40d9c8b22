import json

import numpy as np
import polars as pl
import pytest
from helpers import pairs, report_html, visible_text
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, f1_score, log_loss

import unconfuse

TREE = {"animal": ["cat", "dog"], "vehicle": ["bus", "van"], "plant": ["fir", "oak"]}
NAMES = np.array([name for own in TREE.values() for name in own])
ROWS = pairs("cat,cat*5 cat,dog*3 bus,van*1 van,fir*2 oak,oak*4 dog,oak*1")


def scored(rows=600):
    random = np.random.default_rng(0)
    actual = random.integers(6, size=rows)
    table = softmax(random.normal(1.5 * np.eye(6)[actual]), axis=1)
    frame = pl.DataFrame({"actual": NAMES[actual], **{f"p_{name}": table[:, at] for at, name in enumerate(NAMES)}})
    return frame, actual, table, table.reshape(-1, 3, 2).sum(axis=2)


def test_a_level_is_scikit_learn_on_the_parents():
    frame, actual, table, summed = scored()
    result = unconfuse.evaluate(frame, hierarchy=TREE).results.experiments[0]
    (level,), truth, answer = result.levels, actual // 2, table.argmax(axis=1) // 2
    assert level.classes == list(TREE)
    assert [count for *_, count in level.cells] == confusion_matrix(truth, answer).ravel().tolist()
    assert result.metrics["parent_accuracy"].value == pytest.approx(np.mean(truth == answer))
    assert level.metrics["macro_f1"].value == pytest.approx(f1_score(truth, answer, average="macro"))
    assert level.from_probabilities["log_loss"].value == pytest.approx(log_loss(truth, summed))
    assert level.from_probabilities["accuracy"].value == pytest.approx(np.mean(summed.argmax(axis=1) == truth))
    assert level.kept_within.value == pytest.approx(np.mean((truth == answer)[table.argmax(axis=1) != actual]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tree.json", json.dumps(TREE)),
        ("tree.yaml", "".join(f"{parent}: [{', '.join(own)}]\n" for parent, own in TREE.items())),
        ("tree.tsv", "".join(f"{child}\t{parent}\n" for parent, own in TREE.items() for child in own)),
        ("tree.csv", "parent,class\r\n" + "".join(f"{top},{child}\r\n" for top, own in TREE.items() for child in own)),
    ],
)
def test_a_file_gives_the_same_and_is_recorded(project, name, content):
    path = project.write(name, content)
    result = project.run(ROWS, f"hierarchy: '{path}'")
    assert result.levels[0].classes == list(TREE) and result.metrics["parent_accuracy"].value == 13 / 16
    assert result.method.settings["hierarchy"] == name and "hierarchy" in {each.role for each in result.method.inputs}


@pytest.mark.parametrize(
    "tree",
    [
        "{alive: {animal: [cat, dog], plant: [fir, oak]}, vehicle: [bus, van]}",
        "{alive: [animal, plant], animal: [cat, dog], plant: [fir, oak], vehicle: [bus, van, tram]}",
    ],
)
def test_parents_may_have_parents(project, tree):
    near, far = project.run(ROWS, f"hierarchy: {tree}").levels
    assert (near.size, far.classes) == (3, ["alive", "vehicle"])
    assert (near.kept_within.value, far.kept_within.value) == pytest.approx((4 / 7, 5 / 7))


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("{a: [cat, dog, bus], b: [van, fir]}", "no parent for 1 of the 6"),
        ("{a: [cat, dog, bus, oak], b: [van, fir, oak]}", "under both"),
        ("{a: [cat, dog, bus, b], b: [van, fir, oak, a]}", "a loop"),
        ("{a: [cat, dog, bus, van, fir, oak]}", "under one parent"),
    ],
)
def test_a_faulty_hierarchy_is_refused(project, tree, cause):
    assert cause in project.refusal(ROWS, f"hierarchy: {tree}")


def test_the_heatmap_of_many_classes_is_of_their_parents():
    actual = np.arange(2000) % 100
    tree = {f"family {at}": list(range(5 * at, 5 * at + 5)) for at in range(20)}
    text = visible_text(
        report_html(unconfuse.evaluate(actual, actual ^ (np.arange(2000) < 300), hierarchy=tree).results)
    )
    assert "each counts as its parent" in text and text.index("family 19") < text.index("Judge it by")


@pytest.mark.parametrize("layout", ["columns", "lists"])
def test_merged_classes_have_their_probabilities_summed(layout):
    frame, actual, table, summed = scored()
    frame = frame if layout == "columns" else frame.select("actual", probabilities=pl.Series(table.tolist()))
    merged = {name: parent for parent, own in TREE.items() for name in own}
    metrics = unconfuse.evaluate(frame, classes=merged).results.experiments[0].metrics
    assert metrics["log_loss"].value == pytest.approx(log_loss(actual // 2, summed))
    assert metrics["accuracy"].value == pytest.approx(np.mean(summed.argmax(axis=1) == actual // 2))
