import polars as pl
import pytest
from helpers import named_cells, pairs
from sample_files import advised, observed

from unconfuse import evaluate

MOODS = ["positive", "negative", "very negative", "not_sure"]


@pytest.mark.parametrize(
    ("classes", "text", "extract", "answer"),
    [
        (MOODS, "The answer is: Negative.", True, "negative"),
        (MOODS, '{"label": "positive"}', True, "positive"),
        (MOODS, "__positive__, quite positive", True, "positive"),
        (MOODS, "Very  negative!", True, "very negative"),
        (MOODS, "I am not sure", True, "not_sure"),
        (MOODS, "positive or negative", True, None),
        (MOODS, "positively so", True, None),
        (MOODS, "This is not positive.", True, None),
        (MOODS, "It isn't a negative review", True, None),
        (MOODS, "Not negative at first, but negative", True, "negative"),
        (MOODS, "", True, None),
        (MOODS, "Not positive. Answer: negative", r"Answer: (\w+)", "negative"),
        (MOODS, "positive", r"Answer: (\w+)", None),
        (list("ABI"), "It is a cat, so (B)", True, "B"),
        (list("ABI"), "b", True, "B"),
        (list("ABI"), "I think B", True, "B"),
        (list("ABI"), "I'm sorry, I can't", True, None),
        (["1", "2"], "Class 2, with 1.5 times the odds of 10", True, "2"),
        (["正面", "负面"], "答案是负面。", True, "负面"),
    ],
)
def test_extract(classes, text, extract, answer):
    own = [f"Answer: {name}" for name in classes]
    result = evaluate(
        [*classes, classes[0]], [*own, text], extract=extract if extract is True else extract + "|: (.+_.+|very.+)"
    ).experiment
    wanted = (classes[0], answer or "(no answer)")
    assert named_cells(result)[wanted] == 1 + (answer == classes[0])


@pytest.mark.parametrize("settings", ["", "classes: [A, B], "])
@pytest.mark.parametrize("form", ["The_answer_is_{}", "`{}`", "{})_because", "{}-like"])
@pytest.mark.parametrize("plain", ["", "A,A*3 B,B*3", "A,A B,B. B,B"])
def test_following_the_advice_on_decorated_answers(project, form, plain, settings):
    text = pairs(f"{plain} A,{form.format('A')}*4 B,{form.format('B')}*3 B,{form.format('A')}")
    result = project.run(text, settings + advised(project.refusal(text, settings), "extract"))
    assert result.classes == ["A", "B"] and named_cells(result)["B", "A"] == 1


def test_another_name_for_a_class_is_not_sent_to_extract(project):
    message = project.refusal(pairs("spam,spam*6 ham,not_spam*6"))
    assert "`extract" not in message and "`answers: {" in message
    assert project.run(settings="answers: {not spam: ham}").metrics["accuracy"].value == 1


@pytest.mark.parametrize(("invalid", "rows"), [("stop", 4), ("drop", 2)])
def test_answers_that_name_no_class_are_counted(project, invalid, rows):
    frame = pl.DataFrame({"label": list("ABAB"), "pred": ["A!", "B!", "Sorry", "A or B"]})
    seen = observed(project, {"a.csv": frame}, f"extract: true, invalid: {invalid}")["m"]
    assert (seen.reading.unparsed, seen.amounts.rows.sum()) == (2, rows)


def test_minus_one_as_outlier(project):
    fix = advised(project.refusal(pairs("1,-1*4 0,1*20 0,-1 1,1")), "answers")
    assert named_cells(project.run(settings=fix)) == {("1", "1"): 4, ("0", "0"): 20, ("0", "1"): 1, ("1", "0"): 1}


def test_answers_numbered_from_another_start(project):
    assert "`answers: {" in project.refusal(pairs("1,0 2,1 3,2"))
    assert project.run(settings="answers: {0: 1, 1: 2, 2: 3}").metrics["accuracy"].value == 1


@pytest.mark.parametrize(
    ("settings", "words"), [("answers: {x: a}", "No answer"), ("extract: 'z+'", "none of"), ("extract: '('", "regular")]
)
def test_a_setting_that_fits_no_answer(project, settings, words):
    assert words in project.refusal(pairs("a,a b,b"), settings)
