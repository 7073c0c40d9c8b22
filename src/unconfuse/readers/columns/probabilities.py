"""One probability per class: finding the columns, and matching them to classes."""

import re
from dataclasses import dataclass

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Floats
from unconfuse.readers.columns.names import is_off, scoring_is_declared
from unconfuse.readers.columns.number_tables import list_width, listed_classes, number_columns
from unconfuse.readers.columns.roles import Roles
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.table import Table, column_key, describe_columns
from unconfuse.spelling import cleaned, whole_number
from unconfuse.wording.phrases import names, quoted

_WORD = "prob(?:abilities|ability|as|a|s)?|scores?|logits?"
_BEFORE_THE_CLASS = re.compile(
    rf"(.+_probabilities_|\.?(?:y_?)?(?:(?:pred(?:icted|iction)?[_ .]?)?(?:{_WORD})|prediction|pred|p)"
    r"(?:(?:[_ .:(\[]+|(?=-?\d))(?:class_(?=\d))?))(.+?)[)\]]?",
    re.IGNORECASE,
)
_AFTER_THE_CLASS = re.compile(rf"(.+)([_ ](?:{_WORD}))", re.IGNORECASE)
_SAMPLE_ROWS = 50


class UnusableError(Exception):
    """Why a column cannot be used: an error if the config named it or nothing else gives answers, else a finding."""


@dataclass(frozen=True)
class ClassColumns:
    """Columns that are named after classes."""

    by_label: dict[str, str]
    declared: bool

    def __str__(self) -> str:
        columns = list(self.by_label.values())
        return ", ".join(columns) if len(columns) <= 6 else f"{columns[0]} … {columns[-1]}"


class _Matcher:
    def __init__(self, classes: Classes) -> None:
        self.classes = classes
        keys = [column_key(name) for name in classes.names]
        # Tools rewrite "not hungry" as not_hungry or not.hungry to make a column name of it.
        self.by_key = dict(zip(keys, range(len(keys)), strict=True)) if len(set(keys)) == len(keys) else {}

    def __call__(self, label: str) -> int | None:
        index = self.classes.find(label)
        return self.by_key.get(column_key(label) or label) if index is None and not whole_number(label) else index


def owner_of(column: str, classes: Classes) -> int | None:
    """The class that a column such as `p_fraud` is named after."""
    match = _Matcher(classes)
    return next((index for _, label in name_readings(column) if (index := match(label)) is not None), None)


def name_readings(column: str) -> list[tuple[str, str]]:
    """Ways to split a column's name into a family, which is what its siblings share, and a class."""
    before, after = _BEFORE_THE_CLASS.fullmatch(column), _AFTER_THE_CLASS.fullmatch(column)
    return [
        ("", column),
        *([(before[1].lower(), before[2])] if before else []),
        *([(after[2], after[1])] if after else []),
    ]


def find_class_columns(table: Table, roles: Roles, settings: Experiment, classes: Classes) -> ClassColumns | None:
    given = settings.columns.probabilities
    if "probabilities" in roles or is_off(settings, "probabilities"):
        return None
    if given:
        return _declared_columns(given, table, roles, classes)
    if scoring_is_declared(settings):
        return None
    families: dict[str, dict[str, str]] = {}
    for column in roles.free(table):
        for family, label in name_readings(column) if column not in settings.slice_columns else ():
            families.setdefault(family, {})[label] = column
    match = _Matcher(classes)
    candidates = []
    for family, members in families.items():
        matched = {label: column for label, column in members.items() if match(label) is not None}
        # One bare column named like a class is more likely a feature than a score.
        if len(matched) > 1 or (matched and family and len(classes.names) <= 2):
            candidates.append(matched if classes.declared else _with_unseen_classes(table, matched, members))
    fullest = [members for members in candidates if len(members) == max(map(len, candidates))]
    if len(fullest) > 1:
        raise UnconfuseError(
            f"{table.name}: `{ClassColumns(fullest[0], False)}` and `{ClassColumns(fullest[1], False)}` could each be "
            "the scores. Choose with `columns: {probabilities: [...]}`, or use neither with `probabilities: none`."
        )
    return ClassColumns(fullest[0], declared=False) if fullest else None


def _with_unseen_classes(table: Table, matched: dict[str, str], family: dict[str, str]) -> dict[str, str]:
    """Add the family's other columns if they are what makes the rows sum to 1: classes with no rows this time."""
    if len(family) == len(matched):
        return matched
    sample = number_columns(table, list(family.values())).head(_SAMPLE_ROWS).collect().to_numpy()
    within = ((sample >= 0) & (sample < 1.001)).all(axis=0) & (sample % 1 != 0).any(axis=0)
    in_matched = np.array([label in matched for label in family])
    errors = [np.abs(np.nansum(sample[:, chosen], axis=1) - 1).max() for chosen in (in_matched, in_matched | within)]
    if errors[1] < min(errors[0], sum_tolerance(sample[:, in_matched | within])):
        return {
            label: column for (label, column), kept in zip(family.items(), in_matched | within, strict=True) if kept
        }
    return matched


def _declared_columns(given: str | list[str], table: Table, roles: Roles, classes: Classes) -> ClassColumns:
    if isinstance(given, str):
        columns = [name for name in roles.free(table) if name.lower().startswith(given.lower())]
        if not columns:
            raise UnconfuseError(
                f"No column of {table.name} starts with `{given}`.",
                private=describe_columns(table.header),
                setting="columns",
            )
    else:
        columns = [table.spelling(name) for name in given]
    shared_start, shared_end = map(_shared_length, (columns, [name[::-1] for name in columns]))
    cuts = [(0, 0), *((start, 0) for start in range(1, shared_start + 1))]
    cuts += [(0, end) for end in range(1, shared_end + 1)]
    options = [[name[start : len(name) - end] for name in columns] for start, end in cuts]
    options.append([name_readings(name)[-1][1] for name in columns])
    match = _Matcher(classes)
    # Exact names first: by loose matching alone, `_cat` would do as well as `cat`.
    labels = max(
        options,
        key=lambda option: (
            sum(match(label) is not None for label in option),
            sum(classes.find(label) is not None for label in option),
        ),
    )
    if all(match(label) is None for label in labels):
        raise UnconfuseError(
            f"{table.name}: the probability columns {names(columns)} are not named after the classes "
            f"{names(classes.names)}, and their order is no guide. Rename them, or map them with `classes`.",
            setting="columns",
        )
    return ClassColumns(dict(zip(labels, columns, strict=True)), declared=True)


def _shared_length(texts: list[str]) -> int:
    return next(
        (at for at, letters in enumerate(zip(*texts, strict=False)) if len(set(letters)) > 1), min(map(len, texts))
    )


def labels_with_probabilities(table: Table, roles: Roles, columns: ClassColumns | None, classes: Classes) -> list[str]:
    if columns:
        return list(columns.by_label)
    if "classes" in roles:
        return listed_classes(table, roles["classes"])
    has_all = "probabilities" in roles and list_width(table, roles["probabilities"]) == len(classes.names)
    return classes.names if has_all else []


def unseen_classes(table: Table, roles: Roles, columns: ClassColumns | None, classes: Classes) -> list[str]:
    """Classes that the model gives probabilities for and that no row has."""
    if columns:
        match = _Matcher(classes)
        return [cleaned(label) for label in columns.by_label if match(label) is None]
    if "classes" in roles:
        return [label for label in listed_classes(table, roles["classes"]) if classes.find(label) is None]
    if "probabilities" in roles:
        codes = [str(code) for code in range(list_width(table, roles["probabilities"]))]
        if set(classes.names) < set(codes):
            return codes
    return []


def columns_in_class_order(table: Table, columns: ClassColumns, classes: Classes) -> list[str | None]:
    match = _Matcher(classes)
    ordered: list[str | None] = [None] * len(classes.names)
    for label, column in columns.by_label.items():
        index = match(label)
        if index is None or ordered[index]:
            problem = "is not one of `classes`" if index is None else f"is the same class as `{ordered[index]}`"
            raise UnconfuseError(f"{table.name}: the probability column `{column}` {problem}.", setting="columns")
        ordered[index] = column
    return ordered


def of_merged_classes(columns: ClassColumns, codes: Classes, owners: list[int]) -> dict[str, int]:
    """Each column's class, if the columns are named after codes, and some of those are merged."""
    match = _Matcher(codes)
    places = [at for label in columns.by_label if (at := match(label)) is not None]
    own = [owners[at] for at in places]
    fits = len(columns.by_label) == len(set(places)) > len(set(own)) == len(set(owners))
    return dict(zip(columns.by_label.values(), own, strict=True)) if fits else {}


def list_positions(classes: Classes, width: int, has_answers: bool) -> list[int]:
    """Each class's place in the lists: its code where the codes are 0, 1, 2…, else its place among the classes."""
    if width != len(classes.names):
        raise UnusableError(
            f"holds {width} probabilities a row, but there are {len(classes.names)} classes "
            f"({names(classes.names)}). List the model's classes, in its order, in `classes`."
        )
    for spellings in (classes.by_code, classes.by_name):
        owners = [spellings.find(str(position)) for position in range(width)]
        if set(owners) == set(range(width)):
            return sorted(range(width), key=lambda position: owners[position] or 0)
    if not (classes.declared or has_answers or all(map(whole_number, classes.names))):
        raise UnusableError(
            f"does not say which probability belongs to {quoted(classes.names[0])} and which to the other "
            "classes. List them, in the model's order, in `classes`."
        )
    return list(range(width))


def sum_tolerance(values: Floats) -> float:
    """How far from 1 a row may sum, given the number of decimals that the values were rounded to."""
    sample = np.nan_to_num(values[:_SAMPLE_ROWS], posinf=0, neginf=0)
    decimals = next((digits for digits in range(2, 7) if np.allclose(sample, sample.round(digits), 0, 1e-7)), 7)
    return float(np.clip(values.shape[1] * 0.5 * 10.0**-decimals, 0.01, 0.25)) + 1e-9
