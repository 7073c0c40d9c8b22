"""Lining up a truth file with its predictions."""

from collections.abc import Callable
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Ints, matching_order
from unconfuse.readers.columns.design import AXES, GROUP
from unconfuse.readers.columns.names import is_off, is_row_number
from unconfuse.readers.columns.numbers import holds_fractions
from unconfuse.readers.columns.roles import Roles
from unconfuse.readers.rows.ids import EMPTY, Hashes, hashed
from unconfuse.readers.rows.records import PART, Records
from unconfuse.readers.rows.repeats import combined, numbered, positions_within
from unconfuse.readers.table import SOLE_COLUMN, Table, column_key
from unconfuse.wording.phrases import listed, plural, shortened

_EXAMPLES = 5
_MOST_KEYS = 4
_ROWS_TO_SPOT_A_KEY = 200


def joined_on_id(predictions: Records, truth: Records, ids: Hashes) -> Records:
    """The truth, in the order of the predictions, whose hashed ids are given."""
    true_ids = truth.frame["id"].to_numpy()
    order = matching_order(ids, true_ids)
    if order is not None and EMPTY not in ids:
        return truth.reordered(order)
    for records, own in ((predictions, ids), (truth, true_ids)):
        if (empty := np.flatnonzero(own == EMPTY)).size:
            raise UnconfuseError(f"{records.place(int(empty[0]))}: the id is empty. Give every row an id.")
    if shared := [role for role in AXES if role in predictions.frame and role in truth.frame]:
        keys = (
            combined(own, *(hashed(records.frame[role]) for role in shared))
            for records, own in ((predictions, ids), (truth, true_ids))
        )
        if (order := matching_order(*keys)) is not None:
            return truth.reordered(order)
    for records, own in ((predictions, _per_occasion(predictions, ids)), (truth, true_ids)):
        repeats = np.ones(len(own), bool)
        repeats[np.unique(own, return_index=True)[1]] = False
        if (repeated := np.flatnonzero(repeats)).size:
            raise UnconfuseError(
                f"{records.place(int(repeated[0]))}: an id is repeated ({plural(len(repeated), 'repeat')} in all). "
                f"Make `{records.roles['id']}` unique, or join by row with `columns: {{id: none}}`.",
                private=f"Repeated: {_examples(records, repeated)}.",
            )
    problems, examples = [], []
    for records, own, other, lack in (
        (truth, true_ids, ids, "no prediction"),
        (predictions, ids, true_ids, "no truth"),
    ):
        if (alone := np.flatnonzero(~np.isin(own, other))).size:
            problems.append(f"{plural(len(alone), 'id')} with {lack}, the first at {records.place(int(alone[0]))}")
            examples.append(f"With {lack}: {_examples(records, alone)}.")
    if not problems:
        ascending = np.argsort(true_ids)
        return truth.reordered(ascending[np.searchsorted(true_ids[ascending], ids)])
    raise UnconfuseError(
        f"{predictions.table.name} and {truth.table.name} do not cover the same rows: {'; '.join(problems)}. "
        "Make both files hold the same ids.",
        private=" ".join(examples),
    )


def _per_occasion(predictions: Records, ids: Hashes) -> Hashes:
    """A case may be predicted once in each run, fold, repeat and file, and a group any number of times."""
    if GROUP + predictions.roles["id"] in predictions.frame:
        return combined(np.arange(len(ids)))
    occasions = (
        predictions.frame[role].to_physical().to_numpy() for role in (*AXES, PART) if role in predictions.frame
    )
    return combined(ids, *occasions)


def _examples(records: Records, chosen: Ints) -> str:
    return listed(
        [shortened(text) for text in records.as_written("id", chosen[:_EXAMPLES])], _EXAMPLES, total=len(chosen)
    )


def joined_by_row(predictions: Records, truth: Records) -> Records:
    """The truth as it is or, where each run, repeat or file has as many rows, once for each."""
    if len(predictions) == len(truth):
        return truth
    for role in (*AXES, PART):
        if role in predictions.frame:
            blocks = numbered(predictions.frame[role].to_physical().to_numpy())[0]
            if (np.bincount(blocks) == len(truth)).all():
                return truth.reordered(positions_within(blocks))
    raise UnconfuseError(
        f"{predictions.table.name} has {plural(len(predictions), 'row')} and {truth.table.name} has "
        f"{len(truth):,}, so they cannot be joined by row. Make them cover the same rows, or give both an `id` column."
    )


def key_under_two_names(
    predicted: tuple[Table, Roles], true: tuple[Table, Roles], settings: Experiment
) -> tuple[str, str] | None:
    """The declared id and its twin in the other file. Any other sign that the rows are out of step is an error."""
    predictions, truth = predicted[0], true[0]
    if is_off(settings, "id") or min(len(each.header) for each in (predictions, truth)) == 1:
        return None

    def is_declared(name: str) -> bool:
        return settings.columns.id is not None and column_key(name) == column_key(settings.columns.id)

    def doubt(name: str) -> int:
        return 0 if is_declared(name) else 2 if is_row_number(name) else 1

    pairs = product(_keys(*predicted, doubt), _keys(*true, doubt))
    for (name, ours), (true_name, theirs) in sorted(pairs, key=lambda pair: doubt(pair[0][0]) + doubt(pair[1][0])):
        are_row_numbers = is_row_number(name) or is_row_number(true_name)
        is_the_id = (is_declared(name) or is_declared(true_name)) and not are_row_numbers
        if is_the_id and matching_order(ours, theirs) is not None:
            return name, true_name
        if not np.array_equal(ours, theirs) and matching_order(ours, theirs) is not None:
            join = f"join on them with `columns: {{id: {name}}}`"
            if are_row_numbers and not truth.has(name):
                join = "rename both `id` in the files"
            caution = " Row numbers that each file got on its own would pair the wrong rows." * are_row_numbers
            raise UnconfuseError(
                f"`{name}` in {predictions.name} and `{true_name}` in {truth.name} hold the same values in "
                f"different orders. If they name the same rows, {join}.{caution} If the files are already in the same "
                "order, set `columns: {id: none}`."
            )
    return None


def _keys(table: Table, roles: Roles, doubt: Callable[[str], int]) -> list[tuple[str, NDArray[np.uint64]]]:
    """The columns that could identify a row, hashed, the least doubtful first."""
    labels = {roles.columns.get(role) for role in ("actual", "predicted", "probabilities")}
    names = sorted((name for name in table.parts[0].header if name not in {*labels, SOLE_COLUMN}), key=doubt)
    start = table.parts[0].frame.head(_ROWS_TO_SPOT_A_KEY).collect()
    samples = ((name, start[str(table.parts[0].header.index(name))]) for name in names)
    unique = (
        name
        for name, sample in samples
        if not sample.dtype.is_nested() and sample.is_unique().all() and not holds_fractions(sample)
    )
    usable = (name for name in unique if all(len(part.positions(name)) == 1 for part in table.parts))
    return [(name, hashed(table.select({"key": name}).collect()["key"])) for name in islice(usable, _MOST_KEYS)]
