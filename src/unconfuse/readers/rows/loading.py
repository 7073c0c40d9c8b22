"""An experiment's tables, loaded and lined up row by row."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Amounts, Flags, Ints, Observations, Slicing
from unconfuse.readers.columns.roles import Roles, add_amount_roles, is_id_name, is_off, own_id
from unconfuse.readers.rows.joining import check_same_length, joined_on_id, key_under_two_names
from unconfuse.readers.rows.records import Records, amounts_of, load_records
from unconfuse.readers.rows.slicing import check_names_no_rows, slicing
from unconfuse.readers.table import SOLE_COLUMN, Table

_SLICE = "slice "


@dataclass(frozen=True)
class Loaded:
    predictions: Records
    truth: Records  # the same object, unless the truth has a file of its own
    ids: NDArray[np.uint64] | None
    notes: list[str]

    @property
    def tables(self) -> list[Records]:
        return [self.predictions] if self.truth is self.predictions else [self.predictions, self.truth]

    @cached_property
    def amounts(self) -> Amounts:
        return amounts_of(*self.tables)

    @property
    def one_row_each(self) -> bool:
        return self.predictions.in_row_order and not any("count" in records.roles for records in self.tables)

    def columns(self) -> dict[str, str]:
        roles = ("actual", "predicted", "id", "count", "weight")
        found = {role: records.roles[role] for role in roles for records in self.tables[::-1] if role in records.roles}
        return {role: "the only column" if name == SOLE_COLUMN else name for role, name in found.items()}

    def slices(self, settings: Experiment, kept: Flags | None) -> dict[str, Slicing]:
        result = {}
        for name in settings.slices:
            records = next(records for records in self.tables if _SLICE + name in records.roles)
            column, amounts = records.frame[_SLICE + name], self.amounts
            if kept is not None:
                column, amounts = column.filter(kept), amounts[kept]
            result[name] = slicing(column, name, records.table.name, amounts)
            check_names_no_rows(result[name], name, records.table.name, amounts, is_id_name(name, settings), 1)
        return result


@dataclass(frozen=True)
class RowNames:
    """Names records by id, else by line. It holds no column of the table, so that keeping it costs no memory."""

    records: Records
    kept: Flags | None

    @classmethod
    def of(cls, loaded: Loaded, kept: Flags | None) -> "RowNames":
        records = next((records for records in loaded.tables if "id" in records.roles), loaded.predictions)
        return cls(replace(records, frame=records.frame.clear()), kept)

    def __call__(self, chosen: Ints) -> list[str]:
        chosen = chosen if self.kept is None else np.flatnonzero(self.kept)[chosen]
        if "id" in self.records.roles:
            return self.records.as_written("id", chosen)
        return self.records.table.places(self.records.origins(chosen))


def add_row_roles(tables: list[tuple[Table, Roles]], settings: Experiment, with_ids: bool) -> None:
    """Counts, weights, slices and ids, each from the first table that has it."""
    for table, roles in tables:
        add_amount_roles(roles, table, settings)
    first, first_roles = tables[0]
    for role in ("count", "weight", "id"):
        name = getattr(settings.columns, role)
        if name and not is_off(settings, role) and not any(table.has(name) for table, _ in tables):
            first.spelling(name)  # raises, naming the columns that there are
    for name in settings.slices:
        table, roles = next((pair for pair in tables if pair[0].has(name)), tables[0])
        roles.columns[_SLICE + name] = table.spelling(name)
    if with_ids:
        first_roles.add("id", own_id(first, first_roles, settings))


def load(tables: list[tuple[Table, Roles]], settings: Experiment, *, each_row: bool, with_ids: bool) -> Loaded:
    with_ids = with_ids or len(tables) > 1
    predictions = load_records(*tables[0], each_row=each_row or len(tables) > 1, with_ids=with_ids)
    ids = predictions.frame["id"].to_numpy() if "id" in predictions.frame else None
    notes = [note for table, _ in tables for note in table.parts[0].notes]
    if len(tables) == 1:
        return Loaded(predictions, predictions, ids, notes)
    truth = load_records(*tables[1], each_row=True, with_ids=True)
    if ids is not None and "id" in truth.roles:
        truth = joined_on_id(predictions, truth, ids)
        notes.append(f"The truth was joined on `{truth.roles['id']}`.")
    else:
        check_same_length(predictions, truth)
        if key := key_under_two_names(predictions, truth, settings):
            for (_, roles), name in zip(tables, key, strict=True):
                roles.columns["id"] = name
            return load(tables, settings, each_row=each_row, with_ids=True)
        notes.append("The truth was joined by row order.")
        ids = truth.frame["id"].to_numpy() if "id" in truth.frame else ids
    return Loaded(predictions, truth, ids, notes)


def finished(observations: Observations, loaded: Loaded, settings: Experiment, bad: Flags) -> Observations:
    """Leave out what `invalid: drop` and counts or weights of 0 leave out, and add slices and row names."""
    amounts = observations.amounts
    dropped = bad if settings.invalid == "drop" else np.zeros_like(bad)
    gone = dropped if amounts.one_each else dropped | (amounts.rows == 0)
    kept = ~gone if gone.any() else None
    if kept is not None:
        observations = replace(
            observations,
            actual=observations.actual[kept],
            predicted=observations.predicted[kept],
            amounts=amounts[kept],
            scores=observations.scores[kept],
            ids=None if observations.ids is None else observations.ids[kept],
            reading=replace(observations.reading, dropped=round(amounts.rows[dropped].sum())),
        )
    if not observations.amounts.mass.any():
        raise UnconfuseError(
            f"{loaded.predictions.table.name}: no row is left to evaluate: each was dropped as invalid, or has a count "
            "or weight of 0. Check `classes` and `columns`."
        )
    identify = RowNames.of(loaded, kept) if settings.mistakes else None
    return replace(observations, slices=loaded.slices(settings, kept), identify=identify)
