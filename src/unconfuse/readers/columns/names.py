"""The usual names of columns, and those that the config gives."""

import re
from collections.abc import Callable, Iterable
from functools import cache

import polars as pl

from unconfuse.config.models import SWITCHED_OFF, Columns, Experiment
from unconfuse.readers.columns.missing import rival_columns
from unconfuse.readers.table import Table, column_key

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
INDEXED_LABEL = "indexed(label|target)|label(index|indexed|idx)"
_RESAMPLES = r"^((Fold|Repeat|Bootstrap|Resample|Slice)\d+|train/test split|validation)$"
_ROW_NUMBERS = re.compile(r"column1|unnamed0|index|level0|indexlevel0|nr|no|rownames?")


def named_columns(settings: Experiment, roles: Iterable[str] = Columns.model_fields) -> set[str]:
    """Those that `columns` gives for these roles, as `column_key` spells them."""
    given = filter(None, (getattr(settings.columns, role, None) for role in roles))
    return {column_key(name) for value in given for name in ([value] if isinstance(value, str) else value)}


def may_play_a_role(name: str, settings: Experiment) -> bool:
    usual = "|".join(pattern for patterns in USUAL_NAMES.values() for pattern in patterns) + f"|{INDEXED_LABEL}|row|id2"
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


def is_about_rows(name: str, settings: Experiment) -> bool:
    """Whether a column selects, slices or groups the rows, going by the config and its name."""
    named = named_columns(settings, DESIGN_NAMES) | set(map(column_key, (*settings.slice_columns, *settings.where)))
    return column_key(name) in named or has_a_design_name(name)


def has_a_design_name(name: str) -> bool:
    return bool(re.fullmatch("|".join(DESIGN_NAMES.values()), column_key(name)))


def names_resamples(table: Table, name: str) -> bool:
    """tidymodels calls the fold `id`, and the id `.row`."""
    sample = table.sample(name)
    return sample.dtype == pl.String and len(sample) > 0 and bool(sample.str.contains(_RESAMPLES).all())


def is_id_name(name: str, settings: Experiment) -> bool:
    if settings.columns.id:
        return column_key(name) == column_key(settings.columns.id)
    return any(re.fullmatch(pattern, column_key(name)) for pattern in USUAL_NAMES["id"])


def is_row_number(name: str) -> bool:
    return bool(_ROW_NUMBERS.fullmatch(column_key(name)))


def scoring_is_declared(settings: Experiment) -> bool:
    roles = ("score", "confidence", "probabilities")
    return any(getattr(settings.columns, role) and not is_off(settings, role) for role in roles)
