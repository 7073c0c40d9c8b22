"""Which column plays which role."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import product

import polars as pl

from unconfuse.config.models import SWITCHED_OFF, Columns, Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.readers.columns.missing import missing_column, rival_columns
from unconfuse.readers.columns.numbers import holds_fractions, holds_number_lists
from unconfuse.readers.columns.sequences import are_one_hot, first_lists, hold_sequences
from unconfuse.readers.table import SOLE_COLUMN, Table, column_key
from unconfuse.spelling import cleaned, whole_number

_KINDS = "(label|class|value|category|target|y)?s?"
# For each role: the names that mean it (as `column_key` gives them), then those that mean it when nothing else does.
USUAL_NAMES = {
    "actual": (
        f"y?(actual|true|truth|groundtruth|gt|gold|obs|observed|reference|expected){_KINDS}"
        "|labels?|targets?|ytest|(label|class|target)(true|actual)|target(label|class)",
        r"y|class|category|outcome|goldstandard|(actual|true)\w+|\w+(actual|true)",
    ),
    "predicted": (
        f"y?(pred|predict|predicted|prediction){_KINDS}|yhat|(label|class|target)(pred|predicted)",
        r"outputs?|estimate|modeloutput|(?!raw)\w+(pred|predicted|predictions?)|predicted(?!prob|score|at$)\w+",
    ),
    "score": (
        "y?(pred|predicted)?(score|prob|proba|probability|probabilitie)s?|predictproba"
        "|(pos|positive)(score|prob|probability)",
        "logits?|decisionfunction|riskscore",
    ),
    "confidence": ("(pred|prediction)?conf(idence)?(score)?|predictionscore|maxprob(a|ability)?", "(?!)"),
    "id": ("id", "(row|sample|example|case|record|item|instance)id|uu?id|guid|idx|rowindex"),
    "weight": ("sampleweights?", "(?!)"),
}
DESIGN_NAMES = {
    "group": "(patient|participant|speaker)(id)?"
    "|(subject|user|customer|session|document|conversation|question|sentence)id",
    "run": "(random)?seed|randomstate|run(id)?",
    "fold": "(k|cv)?fold(id)?|resample",
    "repeat": "rep(eat|etition|licate)?(id)?",
    "model": "model(name)?",
}
_LISTED = {
    "classes": "(candidate|predicted|pred)?(class(es)?|labels?|(class|label|display)names)",
    "probabilities": "scores?|confidences?|probs?|probabilit(y|ies)|logits",
}
_INDEXED_LABEL = "indexed(label|target)|label(index|indexed|idx)"
_RESAMPLES = r"^((Fold|Repeat|Bootstrap|Resample|Slice)\d+|train/test split|validation)$"
_COUNT_NAMES = {"count", "counts", "n", "freq", "frequency", "len"}
_NEUTRAL_NAMES = {"label", "labels", "class", "category", "target", "y"}
_ROW_NUMBERS = re.compile(r"column1|unnamed0|index|level0|indexlevel0|nr|no|rownames?")


@dataclass
class Roles:
    """Column names by role; the roles in `found` were recognised by name rather than set in the config."""

    columns: dict[str, str] = field(default_factory=dict)
    found: set[str] = field(default_factory=set)
    predicted_is_a_guess: bool = False
    has_sequences: bool = False  # a list of labels a row, one for each token or pixel
    design: dict[str, str] = field(default_factory=dict)  # may also play another role, or turn out to play none

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> str:
        return self.columns[role]

    def add(self, role: str, name: str | None) -> None:
        if name is not None and role not in self.columns:
            self.columns[role] = name
            self.found.add(role)

    def move(self, role: str, to: str) -> None:
        self.add(to, self.columns.pop(role))
        if role not in self.found:
            self.found.discard(to)

    def free(self, table: Table) -> list[str]:
        taken = set(self.columns.values())
        return [name for name in table.header if name not in taken]


def named_columns(settings: Experiment, roles: Iterable[str] = Columns.model_fields) -> set[str]:
    """Those that `columns` gives for these roles, as `column_key` spells them."""
    given = filter(None, (getattr(settings.columns, role, None) for role in roles))
    return {column_key(name) for value in given for name in ([value] if isinstance(value, str) else value)}


def may_play_a_role(name: str, settings: Experiment) -> bool:
    usual = (
        "|".join(pattern for patterns in USUAL_NAMES.values() for pattern in patterns) + f"|{_INDEXED_LABEL}|row|id2"
    )
    key = column_key(name)
    return key in named_columns(settings) or is_about_rows(name, settings) or bool(re.fullmatch(usual, key))


def known_column_test(settings: Experiment) -> Callable[[str], bool]:
    """Recognises the cells of a header row."""
    declared = named_columns(settings)
    usual = re.compile("|".join(names for names, _ in USUAL_NAMES.values()) + "|y|class|outputs?|outcome")

    @cache
    def is_known(cell: str) -> bool:
        if not re.search(r"[^\d.,+\-eE\s]", cell):  # a number, as most cells of a wide file are
            return cell.lower() in declared - {""}
        # A separator left inside a cell shows that the line was split the wrong way.
        if re.search(r"[,;\t|]|:$", cell):
            return False
        return column_key(cell) in declared - {""} or bool(usual.fullmatch(column_key(cell)))

    return is_known


def is_off(settings: Experiment, role: str) -> bool:
    value = getattr(settings.columns, role)
    return isinstance(value, str) and value.lower() in (SWITCHED_OFF, "false")


def by_usual_name(role: str, header: Iterable[str], table: Table, *, sure_only: bool = False) -> str | None:
    keys = [(name, column_key(name)) for name in header]
    if any(key.endswith("false") for _, key in keys):  # `True` beside `False` is named after a class
        keys = [(name, key) for name, key in keys if not key.endswith("true") or key == "ytrue"]
    for pattern in USUAL_NAMES[role][: 1 if sure_only else 2]:
        candidates = [name for name, key in keys if re.fullmatch(pattern, key)]
        if len(set(candidates)) > 1:
            raise rival_columns(table, role, candidates)
        if candidates:
            return table.spelling(candidates[0])
    return None


def _declared(settings: Experiment, table: Table, roles: Iterable[str]) -> Roles:
    result = Roles()
    for role in roles:
        name = getattr(settings.columns, role)
        if name is None or is_off(settings, role):
            continue
        if not isinstance(name, str):
            raise UnconfuseError(f"`columns.{role}` is a list, which needs `task: multilabel`.", setting="columns")
        sole = table.header == [SOLE_COLUMN]
        result.columns[role] = SOLE_COLUMN if sole else table.spelling(name)
    if "actual" in result and result["actual"] == result.columns.get("predicted"):
        raise UnconfuseError("`actual` and `predicted` name the same column. Name two.", setting="columns")
    return result


def _only_data_column(table: Table, roles: Roles, settings: Experiment) -> str | None:
    free = [name for name in roles.free(table) if not is_row_number(name) and not is_about_rows(name, settings)]
    return free[0] if len(free) == 1 else None


def is_about_rows(name: str, settings: Experiment) -> bool:
    """Whether a column selects, slices or groups the rows, going by the config and its name."""
    named = named_columns(settings, DESIGN_NAMES) | set(map(column_key, (*settings.slices, *settings.where)))
    return column_key(name) in named or has_a_design_name(name)


def has_a_design_name(name: str) -> bool:
    return bool(re.fullmatch("|".join(DESIGN_NAMES.values()), column_key(name)))


def names_resamples(table: Table, name: str) -> bool:
    """tidymodels calls the fold `id`, and the id `.row`."""
    sample = table.sample(name)
    return sample.dtype == pl.String and len(sample) > 0 and bool(sample.str.contains(_RESAMPLES).all())


def _id_candidates(table: Table, roles: Roles) -> list[str]:
    free = [name for name in roles.free(table) if column_key(name) != "id" or not names_resamples(table, name)]
    found = ([name for name in free if re.fullmatch(pattern, column_key(name))] for pattern in USUAL_NAMES["id"])
    return next(filter(None, found), [name for name in free if name == ".row"])


def likeliest_id(table: Table, roles: Roles, settings: Experiment) -> str | None:
    """For noticing repeats, where two candidates are no reason to stop."""
    if settings.columns.id:
        return own_id(table, roles, settings)
    usable = filter(table.has_throughout, _id_candidates(table, roles))
    return max(usable, key=lambda name: table.sample(name).n_unique(), default=None)


def is_id_name(name: str, settings: Experiment) -> bool:
    if settings.columns.id:
        return column_key(name) == column_key(settings.columns.id)
    return any(re.fullmatch(pattern, column_key(name)) for pattern in USUAL_NAMES["id"])


def is_row_number(name: str) -> bool:
    return bool(_ROW_NUMBERS.fullmatch(column_key(name)))


def shared_id(predictions: Table, truth: Table, settings: Experiment) -> str | None:
    """The column to join on, where both tables have one."""
    if is_off(settings, "id"):
        return None
    if settings.columns.id:
        return settings.columns.id if predictions.has(settings.columns.id) and truth.has(settings.columns.id) else None
    shared = [name for name in predictions.header if truth.has(name)]
    named = [name for name in shared if re.search(r"(?<![a-z])[iI][dD]$|[a-z]I[dD]$", name)]
    named = [name for name in named if not re.search("class|label|category|target|^(run|fold|model)", column_key(name))]
    return by_usual_name("id", shared, predictions) or (named[0] if len(named) == 1 else None)


def truth_roles(truth: Table, settings: Experiment, join_on: str | None) -> Roles:
    roles = _declared(settings, truth, ["actual"])
    roles.add("id", truth.spelling(join_on) if join_on else own_id(truth, roles, settings))
    if "actual" not in roles:
        roles.add(
            "actual", by_usual_name("actual", roles.free(truth), truth) or _only_data_column(truth, roles, settings)
        )
    if "actual" not in roles:
        raise missing_column(truth, "actual")
    return roles


def own_id(table: Table, roles: Roles, settings: Experiment) -> str | None:
    if is_off(settings, "id"):
        return None
    if settings.columns.id:
        return table.spelling(settings.columns.id) if table.has(settings.columns.id) else None
    named = _id_candidates(table, roles)
    return by_usual_name("id", named, table) or next(iter(named), None)


def prediction_roles(table: Table, settings: Experiment, join_on: str | None, truth: tuple[Table, str] | None) -> Roles:
    """The label and score columns of a prediction file. `truth` is another table and its column, if there is one."""
    wanted = ["predicted", "score", "confidence"] + ([] if truth else ["actual"])
    roles = _declared(settings, table, wanted)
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
    indexed = next((name for name in roles.free(table) if re.fullmatch(_INDEXED_LABEL, column_key(name))), None)
    if table.has("predicted") and holds_fractions(table.sample(prediction)) and not settings.columns.confidence:  # Weka
        roles.add("confidence", prediction)
    elif indexed and table.has("predictedLabel"):  # Spark ML, which numbers the classes by how common they are
        roles.add("predicted", table.spelling("predictedLabel"))
    elif (
        indexed and has_truth and all(whole_number(cleaned(each)) for each in table.sample(prediction).cast(pl.String))
    ):
        roles.add("actual", indexed)


def scoring_is_declared(settings: Experiment) -> bool:
    roles = ("score", "confidence", "probabilities")
    return any(getattr(settings.columns, role) and not is_off(settings, role) for role in roles)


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
    only = _only_data_column(table, roles, settings)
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


def add_amount_roles(roles: Roles, table: Table, settings: Experiment) -> None:
    """Counts and weights, for whichever of the two tables holds them."""
    for role in ("count", "weight"):
        name = getattr(settings.columns, role)
        if name and not is_off(settings, role) and table.has(name):
            roles.columns[role] = table.spelling(name)
    if settings.columns.weight is None:
        roles.add("weight", by_usual_name("weight", roles.free(table), table))


def undeclared_count(table: Table, roles: Roles, settings: Experiment) -> str | None:
    if settings.columns.count is not None:
        return None
    return next((name for name in roles.free(table) if column_key(name) in _COUNT_NAMES), None)
