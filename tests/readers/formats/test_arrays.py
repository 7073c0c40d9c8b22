import numpy as np
import pytest
from helpers import named_cells
from sample_files import npy


@pytest.mark.parametrize("probabilities", [[[0.1, 0.2, 0.7], [0.6, 0.3, 0.1]], [[-1, 0.5, 4], [3, 2, -2]]])
def test_npy_rows_give_their_largest(project, probabilities):
    project.write("t.npy", npy(np.eye(3)[[2, 1]]))
    assert named_cells(project.run(npy(np.array(probabilities)), "truth: t.npy", "p.npy")) == {
        ("2", "2"): 1,
        ("1", "0"): 1,
    }
