import pytest
from helpers import pairs

MATRIX = "experiments:\n  - name: m\n    matrix: [[3, 1], [1, 3]]\n"
BOMB = "a: &a [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{previous}'] * 10)}]\n"
    for previous, name in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MATRIX + "    treshold: 1\n", ["line 4", "`treshold`", "`threshold`"]),
        (MATRIX + "    columns: {acutal: a}\n", ["line 4", "`actual`"]),
        (MATRIX + "    score: a\n", ["line 4", "under `columns`"]),
        ("positive: a\n" + MATRIX, ["line 1", "`defaults`"]),
        ("defaults:\n  invalid: skip\n" + MATRIX, ["line 2", "stop, drop, wrong"]),
        (MATRIX + "    name: n\n", ["line 4", "repeated", "line 2"]),
        (MATRIX + "    positive: c\n", ["line 4", "“c”", "“0” and “1”"]),
        (MATRIX + "    headline: acuracy\n", ["line 4", "`accuracy`"]),
        (MATRIX + "    classes: [a, b, c]\n", ["line 3", "2 rows", "names 3"]),
        (MATRIX + "    classes: [a, a]\n", ["line 4", "twice"]),
        (MATRIX + "    classes: a, b\n", ["line 4", "[a, b]"]),
        (MATRIX + "    target: 0,8\n", ["line 4", "decimal mark"]),
        (MATRIX + "    encoding: klingon\n", ["line 4", "klingon"]),
        (MATRIX + "  - {name: m, matrix: [[1, 0], [0, 1]]}\n", ["line 4", "two experiments"]),
        ("formats: [htm]\n" + MATRIX, ["line 1", "`html`"]),
        (
            "experiments:\n  - name: m\n    matrix:\n      - [1, 2]\n      - [5,135, 4]\n",
            ["line 5", "square", "thousands"],
        ),
        ("experiments:\n  - name: m\n    matrix: [[1, -2], [3, 4]]\n", ["line 3", "`matrix`", "0"]),
        ("experiments:\n  - name: m\n", ["line 2", "`predictions` or `matrix`"]),
        ("experiments:\n  - predictions: a.csv\n", ["line 2", "`name` is required"]),
        ("experiments:\n  - name: m\n    predictions: nope.csv\n", ["line 3", "nope.csv", "no such file"]),
        ("experiments:\n\t- name: m\n", ["line 2", "tabs"]),
        ("", ["`experiments` is required"]),
        ("title: !!python/object:os.system x\n", ["line 1", "tags"]),
        pytest.param("experiments: &a [*a]\n", ["line 1", "itself"], id="recursion"),
        pytest.param(BOMB, ["aliases", "limit"], id="explosion"),
        pytest.param("a: " + "[" * 500, ["nested", "limit"], id="depth"),
        pytest.param("# " + "x" * 1_000_000, ["1 MB"], id="size"),
        pytest.param("experiments:\n" + "  - {}\n" * 1001, ["1,001", "limit"], id="experiments"),
    ],
)
def test_mistakes_name_their_line_and_fix(project, text, words):
    message = project.config_refusal(text)
    assert [word for word in words if word not in message] == [], message


def test_the_baseline_can_be_switched_off(project):
    assert project.results("baseline: none\n" + MATRIX).comparisons == []


def test_class_names_stay_as_typed(project):
    names = ["yes", "no", "010", "1.10", "null", "1e3"]
    text = f"experiments:\n  - name: 2027\n    classes: [{', '.join(names)}]\n    matrix: {[[1] * 6] * 6}\n"
    result = project.results(text).experiments[0]
    assert (result.name, result.classes) == ("2027", names)


def test_defaults_merge_keys_and_null_overrides(project):
    project.write("a.csv", pairs("x,x y,y x,y", "gold standard,guess"))
    first, second, third = project.results("""
        defaults: {predictions: a.csv, positive: x, columns: {actual: gold standard}}
        experiments:
          - &first {name: a, columns: {predicted: guess}}
          - {<<: *first, name: b, positive: null}
          - {name: c, classes: [x, y], matrix: [[1, 0], [0, 1]]}
    """).experiments
    assert (first.positive, second.positive, second.n, third.n) == ("x", None, 3, 2)
