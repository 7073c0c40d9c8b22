"""An experiment's tables, loaded and lined up row by row."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np
import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.model.observations import Amounts, Grouping, Ints, Slicing
from unconfuse.readers.columns.design import AXES, GROUP, add_design_roles
from unconfuse.readers.columns.names import is_off
from unconfuse.readers.columns.roles import Roles, add_amount_roles, likeliest_id, own_id
from unconfuse.readers.rows.ids import Hashes
from unconfuse.readers.rows.joining import joined_by_row, joined_on_id, key_under_two_names
from unconfuse.readers.rows.records import PART, Records, amounts_of, load_records
from unconfuse.readers.rows.repeats import Watch, are_one_sequence, combined
from unconfuse.readers.rows.runs import Axis
from unconfuse.readers.rows.slicing import slicing
from unconfuse.readers.table import SOLE_COLUMN, Table

_SLICE = "slice "


@dataclass(frozen=True)
class Loaded:
    predictions: Records
    truth: Records  # the same object, unless the truth has a file of its own
    ids: Hashes | None  # for pairing
    cases: Hashes | None  # equal for records of one case; None if nothing says, or if no id repeats
    notes: list[str]
    sequences: dict[str, Hashes] = field(default_factory=dict)  # for tokens: what holds them, and which one does

    @property
    def tables(self) -> list[Records]:
        return [self.predictions] if self.truth is self.predictions else [self.predictions, self.truth]

    @cached_property
    def amounts(self) -> Amounts:
        return amounts_of(*self.tables)

    @property
    def one_row_each(self) -> bool:
        return self.predictions.in_row_order and not any("count" in records.roles for records in self.tables)

    @property
    def id_column(self) -> str | None:
        return next((records.roles["id"] for records in self.tables if "id" in records.roles), None)

    def taken(self, chosen: Ints) -> "Loaded":
        tables = [records.reordered(chosen) for records in self.tables]
        ids, cases = (None if each is None else each[chosen] for each in (self.ids, self.cases))
        sequences = {name: codes[chosen] for name, codes in self.sequences.items()}
        return Loaded(tables[0], tables[-1], ids, cases, self.notes, sequences)

    def columns(self) -> dict[str, str]:
        roles = ("actual", "predicted", "id", "count", "weight")
        found = {role: records.roles[role] for role in roles for records in self.tables[::-1] if role in records.roles}
        return {role: "the only column" if name == SOLE_COLUMN else name for role, name in found.items()}

    def files(self) -> Axis | None:
        """Named by their stems, or by number where those are alike."""
        if PART not in self.predictions.frame:
            return None
        stems = [PurePath(part.name).name.partition(".")[0] for part in self.predictions.table.parts]
        names = stems if len(set(stems)) == len(stems) else [f"file {number + 1}" for number in range(len(stems))]
        axis = Axis(None, names, self.predictions.frame[PART].to_numpy())[np.arange(len(self.predictions))]
        return axis if len(axis.values) > 1 else None

    def is_flag(self, groups: Grouping) -> bool:
        """Whether a column such as `patient` holds only 0 and 1."""
        table = next((each.table for each in self.tables if GROUP + str(groups.column) in each.frame), None)
        if table is None or groups.size > 2 or str(groups.column).lower().endswith("id"):
            return False
        return bool(
            table.distinct(str(groups.column)).cast(pl.Float64, strict=False).is_in([0.0, 1.0]).fill_null(False).all()
        )

    def source_of(self, column: str) -> Records:
        return next((records for records in self.tables if records.table.has(column)), self.predictions)

    def slice_source(self, name: str) -> tuple[Records, str]:
        records = next(records for records in self.tables if _SLICE + name in records.roles)
        return records, records.roles[_SLICE + name]

    def slices(self, settings: Experiment, chosen: Ints | None) -> dict[str, Slicing]:
        result = {}
        for name in settings.slice_columns:
            records = self.slice_source(name)[0]
            column, amounts = records.frame[_SLICE + name], self.amounts
            if chosen is not None:
                column, amounts = column.gather(chosen), amounts[chosen]
            result[name] = slicing(column, name, records.table.name, amounts)
        return result


def add_row_roles(
    tables: list[tuple[Table, Roles]], settings: Experiment, with_ids: bool, labels: Collection[str] = ()
) -> None:
    """Counts, weights, ids, slices and the design, each from the first table that has it."""
    for table, roles in tables:
        add_amount_roles(roles, table, settings)
    first, first_roles = tables[0]
    for role in ("count", "weight", "id"):
        name = getattr(settings.columns, role)
        if name and not is_off(settings, role) and not any(table.has(name) for table, _ in tables):
            first.spelling(name)  # raises, naming the columns that there are
    if with_ids:
        first_roles.add("id", own_id(first, first_roles, settings))
    add_design_roles(tables, settings, labels)
    for name in settings.slice_columns:
        table, roles = next((pair for pair in tables if pair[0].has(name)), tables[0])
        roles.columns[_SLICE + name] = table.spelling(name)


def load(tables: list[tuple[Table, Roles]], settings: Experiment, *, each_row: bool, with_ids: bool) -> Loaded:
    notes = list(dict.fromkeys(note for table, _ in tables for note in table.parts[0].notes))
    if len(tables) == 1:
        records = _load_alone(*tables[0], settings, each_row, with_ids)
        hashes = records.frame["id"].to_numpy() if "id" in records.frame else None
        return Loaded(records, records, hashes if with_ids else None, hashes, notes)
    predictions, truth = (load_records(*each, each_row=True, with_ids=True) for each in tables)
    if "id" in predictions.roles and "id" in truth.roles:
        ids = predictions.frame["id"].to_numpy()
        notes.append(f"The truth was joined on `{truth.roles['id']}`.")
        return Loaded(predictions, joined_on_id(predictions, truth, ids), ids, ids, notes)
    truth = joined_by_row(predictions, truth)
    if truth.order is None and (key := key_under_two_names(tables[0], tables[1], settings)):
        for (_, roles), name in zip(tables, key, strict=True):
            roles.columns["id"] = name
        return load(tables, settings, each_row=each_row, with_ids=True)
    notes.append("The truth was joined by row order.")
    own = next((each.frame["id"].to_numpy() for each in (truth, predictions) if "id" in each.frame), None)
    return Loaded(predictions, truth, own, own if truth.order is None else combined(truth.order), notes)


def _load_alone(table: Table, roles: Roles, settings: Experiment, each_row: bool, with_ids: bool) -> Records:
    """Ids, and groups that seem never to repeat, are only watched. They are loaded if they turn out to."""
    name = None if "id" in roles else likeliest_id(table, roles, settings)
    with_every_key = replace(roles, columns=roles.columns | ({"id": name} if name else {}))
    if any(role in roles.design for role in AXES) or _parts_start_alike(table, roles, settings):
        return load_records(table, with_every_key, each_row=True, with_ids=with_ids)
    groups = {role: Watch(table, column) for role, column in roles.design.items()}
    watched = [watch for watch in groups.values() if watch.rises and "count" not in roles]
    design = {role: watch.name for role, watch in groups.items() if all(watch is not each for each in watched)}
    has_use_for_id = not is_off(settings, "group") or (len(table.parts) > 1 and not is_off(settings, "run"))
    if name and has_use_for_id:
        if table.sample(name).is_duplicated().any():
            return load_records(table, with_every_key, each_row=True, with_ids=with_ids)
        watched.append(Watch(table, name))
    records = load_records(
        table, replace(roles, design=design), each_row=each_row or bool(design), with_ids=with_ids, watched=watched
    )
    return load_records(table, with_every_key, each_row=True, with_ids=with_ids) if records.saw_repeats else records


def _parts_start_alike(table: Table, roles: Roles, settings: Experiment) -> bool:
    if len(table.parts) == 1 or "actual" not in roles or is_off(settings, "run"):
        return False
    one, other = (Table([part]).sample(roles["actual"]).hash().to_numpy() for part in table.parts[:2])
    return are_one_sequence(one, other)
