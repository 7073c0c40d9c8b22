import numpy as np
import pytest

from unconfuse import UnconfuseError, evaluate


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
