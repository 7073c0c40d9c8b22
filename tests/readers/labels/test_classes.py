import pytest
from helpers import pairs


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        ("cat\ndog\n", ["cat", "dog"]),
        ("\ufeff1\tdog\tx\r\n0\tcat\tx\r\n", ["dog", "cat"]),
        ("crane\ncrane\n", ["crane (0)", "crane (1)"]),
    ],
)
def test_classes_from_a_file(project, names, classes):
    project.write("names.txt", names)
    result = project.run(pairs("0,0 1,0"), "classes: names.txt")
    assert result.classes == classes and result.metrics["accuracy"].value == 0.5
    assert [file.role for file in result.method.inputs] == ["predictions", "classes"]
