import pytest
from helpers import pairs


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("0 1", "1"),
        ("-1 1", "1"),
        ("TRUE FALSE", "TRUE"),
        ("No Yes", "Yes"),
        ("POSITIVE NEGATIVE", "POSITIVE"),
        ("1 2", None),
        ("ham spam", None),
    ],
)
def test_the_usual_positive_class(project, labels, positive):
    assert project.run(pairs(" ".join(f"{label},{label}" for label in labels.split()))).positive == positive
