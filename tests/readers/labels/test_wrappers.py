import json

import polars as pl
import pytest
from helpers import named_cells

TRUTHS, ANSWERS = [0, 0, 1, 2, 2], [0, 1, 1, 2, 0]
WORDS = ["cat", "dog", "é"]


def run(project, truths, answers, settings=""):
    return project.run(pl.DataFrame({"label": truths, "prediction": answers}).write_csv(), settings)


def cells(names):
    return {(str(names[truth]), str(names[answer])): 1 for truth, answer in zip(TRUTHS, ANSWERS, strict=True)}


def one_hot(code, between=" ", end="."):
    return "[" + between.join(f"{int(at == code)}{end}" for at in range(3)) + "]"


AROUND_NUMBERS = [
    *(each.format for each in ("[{}]", "[{}.]", "[[{}]]", "({},)", "tensor({})", "tensor([{}], device='cuda:0')")),
    *(each.format for each in ("np.int64({})", "array([{}], dtype=int32)", "[tensor({})]", "['{}']")),
    "tf.Tensor({}, shape=(), dtype=int64)".format,
    one_hot,
    lambda code: one_hot(code, ", ", ""),
]


@pytest.mark.parametrize("wrap", AROUND_NUMBERS, ids=lambda wrap: wrap(1))
@pytest.mark.parametrize("sides", ["truth", "answers", "both"])
def test_numbers_in_wrappers(project, wrap, sides):
    truths = TRUTHS if sides == "answers" else list(map(wrap, TRUTHS))
    result = run(project, truths, ANSWERS if sides == "truth" else list(map(wrap, ANSWERS)))
    assert named_cells(result) == cells(range(3)) and "taken out of" in result.method.notes[0]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda word: json.dumps([word]),
        lambda word: str(word.encode()),
        repr,
        "__label__{}".format,
        "({})".format,
        "[{}]".format,
        "np.str_('{}')".format,
        "('__label__{}',)".format,
    ],
)
def test_words_in_wrappers(project, wrap):
    assert named_cells(run(project, [WORDS[at] for at in TRUTHS], [wrap(WORDS[at]) for at in ANSWERS])) == cells(WORDS)


def test_a_list_of_one(project):
    lines = (
        json.dumps({"label": [truth], "pred": [str(answer)]}) for truth, answer in zip(TRUTHS, ANSWERS, strict=True)
    )
    assert named_cells(project.run("\n".join(lines), name="a.jsonl")) == cells(range(3))


@pytest.mark.parametrize(
    ("truth", "settings", "names"),
    [
        ("{}", "", range(3)),
        ("LABEL_{}", "", ["LABEL_0", "LABEL_1", "LABEL_2"]),
        ("{}", "classes: {0: a, 1: b, 2: c}", "abc"),
        ("x{}", "answers: {LABEL_0: x0, LABEL_1: x1, LABEL_2: x2}", ["x0", "x1", "x2"]),
        ("x{}", "answers: {0: x0, 1: x1, 2: x2}", ["x0", "x1", "x2"]),
    ],
)
def test_a_pipelines_names(project, truth, settings, names):
    result = run(project, list(map(truth.format, TRUTHS)), [f"LABEL_{at}" for at in ANSWERS], settings)
    assert named_cells(result) == cells(names)


@pytest.mark.parametrize(
    ("names", "settings"),
    [(["[CLS]", "(A)", "A"], ""), (["(0, 1]", "(1, 5]", "(5, 9]"], ""), (["[1]", "1", "2"], "classes: ['[1]', 1, 2]")],
)
def test_a_class_may_look_wrapped(project, names, settings):
    assert named_cells(run(project, *([names[at] for at in each] for each in (TRUTHS, ANSWERS)), settings)) == cells(
        names
    )


def test_the_positive_class_may_be_given_as_the_file_has_it(project):
    labels = ["__label__spam", "__label__ham"]
    assert run(project, labels, labels, "positive: __label__spam").positive == "spam"
