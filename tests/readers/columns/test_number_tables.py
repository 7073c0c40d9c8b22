import numpy as np
import pytest
from helpers import named_cells, pairs
from sklearn.metrics import log_loss

from unconfuse.readers.formats import shape, text


def test_probabilities_are_read_whole_across_pieces(project, monkeypatch):
    monkeypatch.setattr(shape, "_BLOCKS_IN_A_PIECE", 1)
    rows = pairs('a,0.9,0.1,"x|y"*20000 ,,,*2 b,0.2,0.8,z*30000', "actual,p_a,p_b,text").replace("|", "\n")
    assert named_cells(project.run(rows)) == {("a", "a"): 20000, ("b", "b"): 30000}


@pytest.mark.parametrize("late", ["0.25,0.75", "0.25 , 0.75 ", '"0.25","7.5e-1"'])
def test_probabilities_are_read_alike_in_every_piece(project, monkeypatch, late):
    monkeypatch.setattr(text, "BLOCK_BYTES", 200)
    monkeypatch.setattr(shape, "_BLOCKS_IN_A_PIECE", 2)
    first = np.random.default_rng(0).integers(1, 100, 300) / 100
    truth = ["cat", "dog"] * 150
    lines = [f"{label},{p},{1 - p:.2f}" for label, p in zip(truth, first, strict=True)]
    lines[201], first[201] = f"dog,{late}\n", 0.25
    result = project.run("actual,p_cat,p_dog\n" + "\n".join(lines))
    assert result.n == 300
    assert result.metrics["log_loss"].value == pytest.approx(log_loss(truth, 1 - first))
