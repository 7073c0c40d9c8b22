import pytest


@pytest.mark.parametrize("scale", [1, 100, -1])
def test_the_surest_mistakes_come_first_on_any_scale(project, scale):
    rows = [
        ("a", 1, 0, 0.01),
        ("b", 1, 0, 0.49),
        ("c", 0, 1, 0.6),
        ("d", 0, 1, 0.9),
        ("e", 0, 0, 0.2),
        ("f", 1, 1, 0.8),
    ]
    text = "".join(
        f"{id_},{truth},{answer},{score * scale if scale > 0 else score - 7}\n" for id_, truth, answer, score in rows
    )
    result = project.run("id,actual,predicted,score\n" + text, "mistakes: 2")
    assert {each.row for each in result.mistakes} == {"a", "d"}
