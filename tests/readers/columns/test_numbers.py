import pytest


@pytest.mark.parametrize(
    ("counts", "separator", "n"),
    [
        ('"1,200" 3', ",", 1203),
        ("1.200 3", ";", 1203),
        ("12.0 0", ",", 12),
        ("1.000 3", ";", None),
        ("2.5 3", ",", None),
        ("-1 3", ",", None),
    ],
)
def test_counts_as_spreadsheets_write_them(project, counts, separator, n):
    rows = [
        ("actual", "predicted", "n"),
        *((label, label, count) for label, count in zip("ab", counts.split(), strict=True)),
    ]
    content = "\n".join(map(separator.join, rows))
    if n:
        assert project.run(content, "columns: {count: n}").n == n
    else:
        assert "line 2: the count column" in project.refusal(content, "columns: {count: n}")


def test_weights_with_decimal_commas(project):
    assert project.run("actual;predicted;sample_weight\na;a;0,5\nb;b;1,250\n").total == 1.75


@pytest.mark.parametrize("weight", ["1,500.5", "1.500,5", "1 500,5", "1'500.5"])
def test_weights_with_thousands_separators(project, weight):
    assert project.run(f"actual;predicted;sample_weight\na;a;2\nb;b;{weight}\n").total == 1502.5


def test_a_score_is_read_alike_however_late_its_spacing_changes(project):
    result = project.run("id,actual,score\n" + "".join(f"{row},0,0.2\n" for row in range(1500)) + "1500 ,1, 0.9 \n")
    assert (result.n, result.metrics["accuracy"].value) == (1501, 1)
