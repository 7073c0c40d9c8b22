"""From the distinct labels of each column to classes. Rows are never visited."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Ints, looked_up
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.rows.records import Labels
from unconfuse.spelling import (
    BOOLEANS,
    Spellings,
    are_numbers,
    in_default_order,
    is_missing,
    look,
    number,
    whole_number,
)
from unconfuse.wording.phrases import names, quoted

MISSING, UNLISTED = -1, -2


@dataclass(frozen=True)
class Labelling:
    classes: Classes
    lookups: list[dict[str, int]]  # for each column: label to class number, MISSING or UNLISTED

    def codes(self, columns: Sequence[Labels]) -> list[Ints]:
        dtype: type[np.signedinteger[Any]] = np.int8 if len(self.classes.names) < 100 else np.int32
        return [
            looked_up(np.array([lookup[label] for label in column.distinct], dtype), column.codes)
            for column, lookup in zip(columns, self.lookups, strict=True)
        ]

    def merges(self) -> list[str]:
        """A sentence for each class that several spellings were counted as."""
        spellings: dict[int, dict[str, None]] = {}
        for lookup in self.lookups:
            for label, index in lookup.items():
                if index >= 0:
                    spellings.setdefault(index, {})[label] = None
        return [
            f"{names(sorted(found), 8)} {'was' if len(found) == 1 else 'were'} read as {quoted(name)}."
            for index, found in sorted(spellings.items())
            for name in [self.classes.names[index]]
            if len(found) > 1
            or not (name in found or (self.classes.declared and found.keys() <= self.classes.codes.keys()))
        ]


def resolve_labels(columns: Sequence[Labels], declared: Classes | None, also: Sequence[str] = ()) -> Labelling:
    """`also` names classes that only probability columns know of."""
    return _against_declared(columns, declared) if declared else _discover(columns, also)


def _present(columns: Sequence[Sequence[str]]) -> list[list[str]]:
    present = [[label for label in dict.fromkeys(column) if not is_missing(label)] for column in columns]
    others = {label for column in present for label in column} - {"None"}
    if others and are_numbers(others):
        return [[label for label in column if label != "None"] for column in present]
    return present


def _discover(columns: Sequence[Labels], also: Sequence[str]) -> Labelling:
    present = _present([*(column.distinct for column in columns), also])
    everything = {label for column in present for label in column}
    plain = {label: label.lower() if label.lower() in BOOLEANS else label for label in everything}
    if all(value.is_integer() for label in everything if (value := number(label)) is not None):
        plain = {label: whole_number(label) or spelling for label, spelling in plain.items()}
    if set(plain.values()) <= {*BOOLEANS, "0", "1"}:
        plain = {label: BOOLEANS.get(spelling, spelling) for label, spelling in plain.items()}

    name_of: dict[str, str] = {}  # by look; the truth's spelling comes first
    for position, column in enumerate(present):
        seen: dict[str, str] = {}
        for label in sorted(column):
            key = look(plain[label])
            if plain[seen.setdefault(key, label)] != plain[label] and position < len(columns):
                raise _look_alikes(columns[position], seen[key], label, are_answers=position > 0)
            name_of.setdefault(key, label if label.lower() in BOOLEANS else plain[label])
    ordered = in_default_order(name_of.values())
    if set(name_of) == {"0", "1"}:
        ordered = [name_of["0"], name_of["1"]]
    index = {name: position for position, name in enumerate(ordered)}
    found = {label: index[name_of[look(spelling)]] for label, spelling in plain.items()}
    lookups = [{label: found.get(label, MISSING) for label in column.distinct} for column in columns]
    return Labelling(Classes(ordered, found), lookups)


def _look_alikes(column: Labels, one: str, other: str, are_answers: bool) -> UnconfuseError:
    if column.first_record([other]) < column.first_record([one]):
        one, other = other, one
    return UnconfuseError(
        f"{column.place([other])}: the column `{column.name}` holds two labels that differ only in case, spacing "
        "or a final period. If they are one class, list one of them in `classes`; to keep them apart, list both."
        + " For a language model's answers, set `extract: true`."
        * are_answers,
        private=f"They are {quoted(one)} and {quoted(other)}.",
    )


def _against_declared(columns: Sequence[Labels], declared: Classes) -> Labelling:
    everything = {label for column in columns for label in column.distinct}
    present = {label for column in _present([[*everything, *(declared.codes or declared.names)]]) for label in column}
    listed = {*declared.names, *declared.codes}
    usable = [label for label in everything if label in present or label in listed]

    def through(spellings: Spellings) -> dict[str, int]:
        return {label: index for label in usable if (index := spellings.find(label)) is not None}

    by_code, by_name = through(declared.by_code), through(declared.by_name)
    conflict = any(by_name.get(label, index) != index for label, index in by_code.items())
    # One column may hold codes and the other names, unless some label could be either.
    found = (by_code if len(by_code) >= len(by_name) else by_name) if conflict else by_name | by_code
    for column in columns:
        labels = [label for label in column.distinct if label in present]
        if labels and not declared.codes and not found.keys() & labels and all(map(whole_number, labels)):
            _refuse_words_for_numbers(column, labels, declared)
    unusable = everything - set(usable)
    lookups = [
        {label: found.get(label, MISSING if label in unusable else UNLISTED) for label in column.distinct}
        for column in columns
    ]
    return Labelling(declared, lookups)


def _refuse_words_for_numbers(column: Labels, labels: list[str], declared: Classes) -> None:
    if not any(map(whole_number, declared.names)):
        pairs = list(zip(in_default_order(labels), declared.names, strict=False))
        example = ", ".join(f"{whole_number(code)}: {name}" for code, name in pairs[:3]) + (
            ", ..." * (len(declared.names) > 3)
        )
        raise UnconfuseError(
            f"`classes` lists words, but the column `{column.name}` of {column.table_name} holds numbers, and a list "
            f"does not say which is which. Write `classes` as a map, such as {{{example}}}.",
            setting="classes",
        )
