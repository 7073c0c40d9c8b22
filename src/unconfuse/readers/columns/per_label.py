"""Multi-label input with a column for each label: which columns those are."""

import re
from dataclasses import dataclass
from itertools import compress

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.readers.columns.names import has_a_design_name, is_off, is_row_number
from unconfuse.readers.columns.number_tables import number_columns
from unconfuse.readers.columns.probabilities import name_readings
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.table import Table, column_key, describe_columns
from unconfuse.wording.phrases import names

_WORDS = {
    "actual": "y?_?(?:true|actual|truth|gold|gt)|label|target",
    "predicted": "y?_?(?:pred|predicted|prediction)",
}
_SAMPLE_ROWS = 1_000
ByLabel = dict[str, str]


@dataclass(frozen=True)
class LabelColumns:
    actual: ByLabel
    predicted: ByLabel  # 0/1 answers, or scores
    scores: ByLabel


def _marked(role: str, columns: list[str]) -> ByLabel:
    """Columns such as `true_cat` or `cat_pred`."""
    if role == "probabilities":
        readings = ((name_readings(column)[1:], column) for column in columns)
        return {
            found[0][1]: column
            for found, column in readings
            if found and not re.match(_WORDS["predicted"] + r"[_ .]$", found[0][0])
        }
    pattern = re.compile(rf"(?:{_WORDS[role]})[_ .:](.+)|(.+)[_ .](?:{_WORDS[role]})", re.IGNORECASE)
    return {match[1] or match[2]: column for column in columns if (match := pattern.fullmatch(column))}


def _side(role: str, settings: Experiment, table: Table, free: list[str]) -> ByLabel:
    given = getattr(settings.columns, role)
    if is_off(settings, role):
        return {}
    if given is None:
        return _marked(role, free)
    if isinstance(given, str):
        found = {name[len(given) :].lstrip("_ ."): name for name in free if name.lower().startswith(given.lower())}
        if not found:
            raise UnconfuseError(
                f"No column of {table.name} is named, or starts with, `{given}`.",
                private=describe_columns(table.header),
                setting="columns",
            )
        return found
    columns = [table.spelling(name) for name in given]
    marked = _marked(role, columns)
    return marked if len(marked) == len(columns) else {name: name for name in columns}


def _yes_or_no(table: Table, columns: list[str]) -> list[str]:
    if not columns:
        return []
    sample = number_columns(table, columns).head(_SAMPLE_ROWS).collect().to_numpy()
    mostly = ((sample == 0) | (sample == 1)).sum(axis=0) > 0.9 * (~np.isnan(sample)).sum(axis=0)
    return list(compress(columns, mostly))


def label_like(tables: list[Table], declared: Classes | None) -> set[str]:
    """The columns that hold a label, although `run`, `speaker` or `model` would otherwise say something of the rows."""
    header = tables[0].header
    named = [name for name in tables[-1].header if has_a_design_name(name)]
    if not named or declared:
        return {name for name in named if declared and declared.find(name) is not None}
    answered = {column_key(label) for role in ("predicted", "probabilities") for label in _marked(role, header)}
    in_both = [name for name in named if len(tables) > 1 and tables[0].has(name)]
    return {*(name for name in named if column_key(name) in answered), *_yes_or_no(tables[-1], in_both)}


def find_label_columns(
    predictions: tuple[Table, list[str]], truth: tuple[Table, list[str]], declared: Classes | None, settings: Experiment
) -> LabelColumns:
    """Each table comes with its columns that have no other role."""
    (table, free), (true_table, true_free) = predictions, truth
    free, true_free = ([name for name in each if not is_row_number(name)] for each in (free, true_free))
    scores = _side("probabilities", settings, table, free)
    predicted = _side("predicted", settings, table, [name for name in free if name not in scores.values()])
    actual = _side("actual", settings, true_table, true_free)
    if not actual:
        outputs = {*scores.values(), *predicted.values()} if table is true_table else set()
        bare = [name for name in true_free if name not in outputs]
        if declared:
            bare = [name for name in bare if declared.find(name) is not None]
        elif table is true_table:
            answered = {column_key(label) for label in predicted or scores}
            bare = [name for name in bare if column_key(name) in answered]
        else:
            bare = _yes_or_no(true_table, bare)
        actual = {name: name for name in bare}
    if declared:
        actual = {label: column for label, column in actual.items() if declared.find(label) is not None}
    if not actual:
        raise UnconfuseError(
            f"{true_table.name}: no true labels were found. Give a column of lists, or a 0/1 column for each label, "
            "and name it or their prefix with `columns: {actual: ..., predicted: ...}`.",
            private=describe_columns(true_table.header),
        )
    if not predicted and table is not true_table and not is_off(settings, "predicted"):
        predicted = {
            label: table.spelling(label)
            for label in actual
            if table.has(label) and table.spelling(label) not in scores.values()
        }
    if not predicted and not scores:
        raise UnconfuseError(
            f"{table.name}: no column of answers or scores was found for {names(actual)}. Name them with `columns`.",
            private=describe_columns(table.header),
        )
    return LabelColumns(actual, _matched(predicted, actual, table, declared), _matched(scores, actual, table, declared))


def _matched(columns: ByLabel, actual: ByLabel, table: Table, declared: Classes | None) -> ByLabel:
    """In the truth's order and spelling. By name, never by position."""
    if not columns:
        return {}
    by_key = {column_key(label): column for label, column in columns.items()}
    matched = {label: columns.get(label) or by_key.get(column_key(label), "") for label in actual}
    if lacking := [label for label, column in matched.items() if not column]:
        raise UnconfuseError(
            f"{table.name} has no answer or score for {names(lacking)}. Add a column named after each, or list only "
            "the labels to evaluate in `classes`."
        )
    used = set(matched.values())
    if not declared and (extra := [column for column in columns.values() if column not in used]):
        raise UnconfuseError(
            f"{table.name} has {names(extra)}, for which there is no truth. Add it, or list the labels to evaluate "
            "in `classes`."
        )
    return matched
