import numpy as np
import polars as pl
import pytest
from helpers import named_cells, pairs, severities
from sample_files import written
from scipy.special import expit, softmax
from sklearn.metrics import log_loss

from unconfuse import UnconfuseError, evaluate

ROWS = "1,1,0.9 1,0,0.4 0,0,0.2 0,1,0.6"


@pytest.mark.parametrize(
    ("header", "rows", "settings", "used", "positive"),
    [
        ("actual,predicted,score", ROWS, "", "score", "1"),
        ("actual,predicted,score", ROWS, "positive: 0", None, "0"),
        ("actual,predicted,score", "1,1,0.9 0,0,0.95 0,1,0.6", "", None, "1"),
        ("actual,predicted,score", "1,1,0.5 0,0,0.5 0,0,0.1", "", "score", "1"),
        ("actual,predicted,score", "1,0,0.4 0,0,0.1", "", None, "1"),
        ("actual,predicted,score", "a,a,0.9 b,b,0.8 c,c,0.7", "", None, None),
        ("actual,predicted,score", "b,b,0.1 a,a,0.8", "", "score", "a"),
        ("actual,score", "1,0.9 1,0.2", "", "score", "1"),
        ("actual,p_spam", "spam,0.9 ham,0.7", "", "score", "spam"),
        ("target,predict,p0,p1", "1,1,0.7,0.3 0,0,0.9,0.1", "", "probabilities", "1"),
        ("truth,.pred_class,.pred_b,.pred_a", "a,a,0.3,0.7 b,b,0.9,0.1", "", "probabilities", None),
        ("target,prediction_label,prediction_score", "1,1,0.7 0,0,0.9", "", "confidence", "1"),
        ("f,f_predictions,f_probability", "a,a,0.7 b,b,0.9", "", "confidence", None),
        (
            "f,f_predictions,f_probability,f_probabilities_a,f_probabilities_b",
            "a,a,0.7,0.7,0.3 b,b,0.9,0.1,0.9",
            "",
            "probabilities",
            None,
        ),
        ("label,prediction,probability", '1.0,1.0,"[0.2,0.8]" 0.0,0.0,"[0.6,0.4]"', "", "probabilities", "1"),
        ("actual,predicted,a,b", "a,a,5,7 b,b,1,2", "", None, None),
    ],
)
def test_scores_found_by_name(project, header, rows, settings, used, positive):
    result = project.run(pairs(rows, header), settings)
    assert (
        next((role for role in ("score", "confidence", "probabilities") if role in result.method.columns), None),
        result.positive,
    ) == (used, positive)
    assert ("score-unused" in severities(result)) == (used is None)


@pytest.mark.parametrize(
    ("header", "rows", "settings", "words"),
    [
        ("actual,score", "a,0.9 b,0.2", "", ["`positive`", "columns"]),
        ("actual,score", "1,0.9 0,0.2", "positive: 0", ["columns"]),
        ("actual,score", "1,0.9 0,0.2", "classes: {0: yes, 1: no}", ["other class"]),
        ("actual,probability", '1,"[0.8,0.1,0.1]" 2,"[0.1,0.8,0.1]"', "", ["from 1", "`classes`"]),
        ("actual,p_a,p_b", "a,70,30 b,20,80", "", ["by 100"]),
        ("actual,score", "1,0.9 0,0.6", "", ["confidence", "columns"]),
        ("actual,score", "1,3 0,-2", "", ["`threshold`"]),
        ("actual,score", "1,0.9 0,0.1 0,inf", "", ["line 4", "invalid"]),
        ("actual,p0", "1,0.1 0,0.9", "columns: {score: p0}", ["other class"]),
        ("actual,predicted,s", "1,1,0.1 0,0,0.9", "columns: {score: s}", ["runs against"]),
        ("actual,predicted", "1,1 0,0", "threshold: 0.3", ["`threshold`", "score"]),
        ("actual,p_a,p_b", "a,0.9,0.1 b,0.5,0.9", "columns: {probabilities: p_}", ["line 3", "sum to 1.400"]),
        ("actual,x,y", "a,0.9,0.1 b,0.1,0.9", "columns: {probabilities: [x, y]}", ["not named after"]),
        ("actual,probabilities", 'a,"[0.9,0.1]" b,"[0.1,0.9]"', "", ["`classes`"]),
        ("actual,probabilities", '0,"[0.9,0.1]" 1,"[0.1,0.8,0.1]"', "", ["line 3", "3 values"]),
    ],
)
def test_scores_that_could_mean_something_else_stop_the_run(project, header, rows, settings, words):
    message = project.refusal(pairs(rows, header), settings)
    assert [word for word in words if word not in message] == [], message


def test_a_class_known_only_from_its_probability_column(project):
    assert named_cells(project.run(pairs("a,0.5,0.2,0.3 b,0.1,0.2,0.7", "actual,p_a,p_b,p_c"))) == {
        ("a", "a"): 1,
        ("b", "c"): 1,
    }


@pytest.mark.parametrize(("invalid", "n", "accuracy"), [("drop", 4, 0.5), ("wrong", 6, 1 / 3)])
def test_bad_scores_follow_invalid(project, invalid, n, accuracy):
    result = project.run(pairs("1,0.9 1,0.4 0,0.2 0,0.6 0,NaN 1,-inf", "actual,score"), f"invalid: {invalid}")
    assert (result.n, result.metrics["accuracy"].value, result.metrics["roc_auc"].value) == (n, accuracy, 0.75)


def test_a_row_that_weighs_nothing_needs_no_score():
    assert evaluate([0, 1, 1], score=[0.2, 0.9, None], weight=[1, 2, 0]).metrics["roc_auc"].value == 1


def test_only_a_column_of_fractions_is_suggested_as_the_score(project):
    notes = project.run(pairs("1,1,jam,0.9 0,0,leak,0.2", "actual,predicted,problem,churn_probability")).method.notes
    assert notes == ["`churn_probability` was not read. If it is the score, set `columns: {score: churn_probability}`."]


def test_a_probability_column_that_was_not_read_is_mentioned(project):
    result = project.run("actual,predicted,fraud_probability\n0,0,0.1\n1,1,0.9\n")
    assert "set `columns: {score: fraud_probability}`" in result.method.notes[-1]


LOGITS = np.random.default_rng(0).normal(size=(40, 3)) * 2
CODES = np.where(np.arange(40) % 4, LOGITS.argmax(axis=1), np.arange(40) % 3)
CHANCES = softmax(LOGITS, axis=1)


def by_column(pattern, values):
    return {pattern.format(code): values[:, code] for code in range(3)}


def ranked(form):
    """Each row's classes from the likeliest down, with their scores."""
    return [form([str(code) for code in np.argsort(-row)], sorted(row.tolist(), reverse=True)) for row in CHANCES]


@pytest.mark.parametrize(
    "columns",
    [
        {"logits": LOGITS.tolist()},
        {"logits": (LOGITS + 50).tolist()},
        {"predictions": LOGITS.tolist()},
        {"scores": np.log(CHANCES).tolist(), "prediction": LOGITS.argmax(axis=1)},
        {"probs": [f"tensor({row}, device='cuda:0')" for row in CHANCES.tolist()]},
        by_column("logit_{}", LOGITS),
        by_column("prediction_{}", CHANCES),
        {"labels": ranked(lambda names, _: names), "scores": ranked(lambda _, scores: scores)},
        {"classes": ranked(lambda names, _: str(names)), "scores": ranked(lambda _, scores: str(scores))},
        {"prediction": ranked(lambda names, scores: {"displayNames": names, "confidences": scores})},
        {"out": ranked(lambda *both: [{"label": name, "score": score} for name, score in zip(*both, strict=True)])},
    ],
    ids=lambda columns: "+".join(columns),
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
def test_each_form_gives_the_same_probabilities(project, columns, name):
    frame = pl.DataFrame({"label": CODES, **columns})
    content = {"a.jsonl": frame.write_ndjson(), "a.json": frame.write_json()}.get(name) or written(frame.write_parquet)
    metrics = project.run(content, name=name).metrics
    assert metrics["log_loss"].value == pytest.approx(log_loss(CODES, CHANCES))
    assert metrics["accuracy"].value == (LOGITS.argmax(axis=1) == CODES).mean()


def test_logits_in_python():
    assert evaluate(CODES, probabilities=LOGITS).metrics["log_loss"].value == pytest.approx(log_loss(CODES, CHANCES))
    one = evaluate(pl.DataFrame({"label": CODES % 2, "logit": LOGITS[:, 1]})).metrics["log_loss"].value
    assert one == pytest.approx(log_loss(CODES % 2, expit(LOGITS[:, 1])))


@pytest.mark.parametrize(
    "columns",
    [
        {"decision_function": LOGITS.tolist()},
        {"classes": ranked(lambda names, _: names[:2]), "scores": ranked(lambda _, scores: scores[:2])},
    ],
)
def test_margins_and_the_top_few_scores_give_only_answers(columns):
    metrics = evaluate(pl.DataFrame({"label": CODES, **columns})).metrics
    assert "log_loss" not in metrics and metrics["accuracy"].value == (LOGITS.argmax(axis=1) == CODES).mean()


@pytest.mark.parametrize(
    ("header", "rows", "role"),
    [
        ("actual,predicted,prediction_score", ROWS, "score"),
        ("actual,prediction_score", "1,0.9 1,0.4 0,0.2 0,0.6", "score"),
        ("actual,predicted,prediction_score", "1,1,0.9 1,1,0.4 0,0,0.8 0,0,0.7", "confidence"),
        ("actual,predicted,confidence", "1,1,0.9 1,1,n/a 0,0,0.8 0,1,0.7", "confidence"),
        ("actual,predicted,prediction", "1:a,1:a,0.9 2:b,2:b,0.6 2:b,1:a,0.7 1:a,1:a,1", "confidence"),
        ("text_true,label,score", "a,a,0.4 b,b,0.45 c,c,0.9 c,a,0.35", "confidence"),
    ],
)
def test_what_a_single_number_can_mean(project, header, rows, role):
    settings = "columns: {actual: text_true, predicted: label}" * ("label" in header)
    result = project.run(pairs(rows, header), settings)
    assert result.n == 4 and role in result.method.columns and "score-unused" not in severities(result)


@pytest.mark.parametrize("header", ["actual,score", "actual,score,predicted"])
def test_a_score_of_0_or_1_is_an_answer(project, header):
    rows = " ".join(row + row[1:] * ("predicted" in header) for row in ("1,1", "1,0", "0,0", "0,0"))
    metrics = project.run(pairs(rows, header)).metrics
    assert metrics["accuracy"].value == 0.75 and "log_loss" not in metrics


def test_a_score_among_many_classes_is_a_confidence_only_if_it_can_be_the_winners():
    frame = pl.DataFrame({"label": CODES, "prediction": CHANCES.argmax(axis=1)})
    for score, is_used in ((CHANCES.max(axis=1), True), (CHANCES[:, 0], False)):
        assert ("confidence" in evaluate(frame.with_columns(score=score)).experiment.method.columns) == is_used


def test_classes_in_order_of_rank_are_no_scores():
    with pytest.raises(UnconfuseError, match="top few classes"):
        evaluate(CODES, np.argsort(-LOGITS, axis=1))
