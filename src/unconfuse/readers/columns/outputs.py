"""Which columns hold a model's answers and scores, in the layouts that tools write."""

import re
from itertools import product

import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.readers.columns.missing import missing_column
from unconfuse.readers.columns.names import (
    INDEXED_LABEL,
    USUAL_NAMES,
    by_usual_name,
    is_off,
    scoring_is_declared,
)
from unconfuse.readers.columns.numbers import holds_fractions, holds_number_lists
from unconfuse.readers.columns.roles import Roles, declared_roles, only_data_column
from unconfuse.readers.columns.sequences import are_one_hot, are_rankings, first_lists, hold_sequences
from unconfuse.readers.table import SOLE_COLUMN, Table, column_key
from unconfuse.spelling import cleaned, whole_number

_LISTED = {
    "classes": "(candidate|predicted|pred)?(class(es)?|labels?|(class|label|display)names)",
    "probabilities": "scores?|confidences?|probs?|probabilit(y|ies)|logits",
}
_NEUTRAL_NAMES = {"label", "labels", "class", "category", "target", "y"}


def prediction_roles(table: Table, settings: Experiment, join_on: str | None, truth: tuple[Table, str] | None) -> Roles:
    """The label and score columns of a prediction file. `truth` is another table and its column, if there is one."""
    wanted = ["predicted", "score", "confidence"] + ([] if truth else ["actual"])
    roles = declared_roles(settings, table, wanted)
    roles.add("id", table.spelling(join_on) if join_on else None)
    probabilities = settings.columns.probabilities
    if isinstance(probabilities, str) and (table.has(probabilities) or table.header == [SOLE_COLUMN]):
        name = table.spelling(probabilities) if table.has(probabilities) else SOLE_COLUMN
        if holds_number_lists(table.sample(name)):
            roles.columns["probabilities"] = name
    _add_listed_classes(table, roles, settings)
    _add_unusual_outputs(table, roles, settings, has_truth=not truth)
    for role in ("predicted",) if truth else ("predicted", "actual"):
        if role not in roles and not is_off(settings, role):
            free = [
                name for name in roles.free(table) if not (isinstance(probabilities, list) and name in probabilities)
            ]
            roles.add(role, _ludwig_column(role, table, roles) or by_usual_name(role, free, table))
    if not truth and "actual" not in roles:
        raise missing_column(
            table, "actual", "If the true classes are in another file, name it with `truth` in a config."
        )
    if truth and "predicted" not in roles and not is_off(settings, "predicted"):
        _guess_predicted(table, roles, settings, *truth)
    if "predicted" in roles:
        answers = (table, roles["predicted"])
        if hold_sequences(truth or (table, roles["actual"]), answers):
            roles.has_sequences = True
            return roles
        if "probabilities" not in roles and holds_number_lists(table.sample(roles["predicted"])):
            lists = first_lists(*answers)
            if lists is not None and are_rankings(lists):
                raise UnconfuseError(
                    f"{table.name}: `{roles['predicted']}` seems to list each row's top few classes. Give only the "
                    "first as the answer. If they are scores, name the column as `probabilities`."
                )
            if lists is None or not are_one_hot(lists):
                roles.move("predicted", "probabilities")
    if not scoring_is_declared(settings):
        _find_scoring(table, roles, settings)
    return roles


def _add_listed_classes(table: Table, roles: Roles, settings: Experiment) -> None:
    """Two lists a row that match by position, as Vertex AI and zero-shot pipelines write: classes and their scores."""
    named = {
        role: [name for name in table.header if re.fullmatch(pattern, column_key(name.rpartition(".")[2]))]
        for role, pattern in _LISTED.items()
    }
    if "probabilities" in roles:
        named["probabilities"] = [roles["probabilities"]]
    elif settings.columns.probabilities:
        return
    for classes, scores in product(named["classes"], named["probabilities"]):
        if classes in roles.free(table) and holds_number_lists(table.sample(scores)):
            listed, values = first_lists(table, classes), first_lists(table, scores)
            if listed is None or values is None or not listed.list.len().equals(values.list.len()):
                continue
            if (listed.list.n_unique() == listed.list.len()).all() and _is_no_truth(classes, listed, table, roles):
                roles.add("classes", classes)
                roles.add("probabilities", scores)
                return


def _is_no_truth(name: str, lists: pl.Series, table: Table, roles: Roles) -> bool:
    """`labels` may also be a one-hot truth of two classes."""
    is_a_truths_name = re.fullmatch("|".join(USUAL_NAMES["actual"]), column_key(name))
    others = [each for each in roles.free(table) if each != name]
    return not (
        is_a_truths_name and are_one_hot(lists) and "actual" not in roles and not by_usual_name("actual", others, table)
    )


def _add_unusual_outputs(table: Table, roles: Roles, settings: Experiment, has_truth: bool) -> None:
    """Where `prediction` stands beside the real answer, or is numbered unlike `label`."""
    if settings.columns.predicted or not table.has("prediction") or not table.has_throughout("prediction"):
        return
    prediction = table.spelling("prediction")
    indexed = next((name for name in roles.free(table) if re.fullmatch(INDEXED_LABEL, column_key(name))), None)
    if table.has("predicted") and holds_fractions(table.sample(prediction)) and not settings.columns.confidence:  # Weka
        roles.add("confidence", prediction)
    elif indexed and table.has("predictedLabel"):  # Spark ML, which numbers the classes by how common they are
        roles.add("predicted", table.spelling("predictedLabel"))
    elif (
        indexed and has_truth and all(whole_number(cleaned(each)) for each in table.sample(prediction).cast(pl.String))
    ):
        roles.add("actual", indexed)


def _ludwig_column(role: str, table: Table, roles: Roles) -> str | None:
    """Ludwig names its outputs after the true column: `f`, `f_predictions`, `f_probability`."""
    predicted = roles.columns.get("predicted", "")
    if role in ("actual", "confidence") and predicted.endswith("_predictions"):
        name = predicted.removesuffix("_predictions") + ("_probability" if role == "confidence" else "")
        return table.spelling(name) if table.has(name) else None
    return None


def _guess_predicted(table: Table, roles: Roles, settings: Experiment, truth: Table, truth_column: str) -> None:
    """Beside a truth file, the answers often go by the truth's own name, by `label`, or by no name at all."""
    truthful = re.compile(USUAL_NAMES["actual"][0])
    free = [
        name
        for name in roles.free(table)
        if column_key(name) in _NEUTRAL_NAMES or not truthful.fullmatch(column_key(name))
    ]
    named = [name for name in free if column_key(name) in {*_NEUTRAL_NAMES, column_key(truth_column)}]
    only = only_data_column(table, roles, settings)
    is_scoring = only and any(by_usual_name(role, [only], table) for role in ("score", "confidence"))
    name = named[0] if len(named) == 1 else only if only in free and not is_scoring else None
    if name is None:
        return
    if holds_fractions(table.sample(name)) and not holds_fractions(truth.sample(truth_column)):
        roles.add("score", name)
    else:
        roles.add("predicted", name)
        roles.predicted_is_a_guess = True


def _find_scoring(table: Table, roles: Roles, settings: Experiment) -> None:
    if not is_off(settings, "confidence"):
        confidence = _ludwig_column("confidence", table, roles)
        roles.add("confidence", confidence or by_usual_name("confidence", roles.free(table), table))
    if is_off(settings, "score") or "score" in roles:
        return
    candidates = [name for name in roles.free(table) if by_usual_name("score", [name], table)]
    lists = [name for name in candidates if holds_number_lists(table.sample(name))]
    if not is_off(settings, "probabilities"):
        roles.add("probabilities", by_usual_name("score", lists, table))
    name = by_usual_name("score", [name for name in candidates if name not in lists], table)
    # A Hugging Face pipeline writes `label` and `score`, and means the confidence.
    if name == "score" and "predicted" in roles and "confidence" not in roles and _is_pipeline(table, roles):
        roles.add("confidence", name)
    else:
        roles.add("score", name)


def _is_pipeline(table: Table, roles: Roles) -> bool:
    """Whether the scores look like those of a winning class: within 0..1 and, of two, mostly above a half."""
    answers, scores = table.sample(roles["predicted"]), table.sample("score").cast(pl.Float64, strict=False)
    if answers.dtype.is_nested() or scores.dtype.is_nested():
        return False
    if roles["predicted"] != "label" and not answers.cast(pl.String).str.starts_with("LABEL_").all():
        return False
    return bool(scores.is_between(0, 1.001).all()) and (
        answers.n_unique() > 2 or (scores >= 0.5).sum() >= 0.9 * len(scores)
    )
