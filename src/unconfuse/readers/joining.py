"""Lining up a truth file with its predictions."""

from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.observations import Ints, matching_order
from unconfuse.readers.columns import is_off
from unconfuse.readers.ids import EMPTY, hashed
from unconfuse.readers.numbers import holds_fractions
from unconfuse.readers.records import Records
from unconfuse.readers.table import SOLE_COLUMN
from unconfuse.wording import listed, plural, shortened

_EXAMPLES = 5
_MOST_KEYS = 4
_ROWS_TO_SPOT_A_KEY = 200


def joined_on_id(predictions: Records, truth: Records, ids: NDArray[np.uint64]) -> Records:
    """The truth, in the order of the predictions, whose hashed ids are given."""
    true_ids = truth.frame["id"].to_numpy()
    order = matching_order(ids, true_ids)
    if order is not None and EMPTY not in ids:
        return truth.reordered(order)
    for records, own in ((predictions, ids), (truth, true_ids)):
        if (empty := np.flatnonzero(own == EMPTY)).size:
            raise UnconfuseError(f"{records.place(int(empty[0]))}: the id is empty. Give every row an id.")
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
    raise UnconfuseError(
        f"{predictions.table.name} and {truth.table.name} do not cover the same rows: {'; '.join(problems)}. "
        "Make both files hold the same ids.",
        private=" ".join(examples),
    )


def _examples(records: Records, chosen: Ints) -> str:
    return listed(
        [shortened(text) for text in records.as_written("id", chosen[:_EXAMPLES])], _EXAMPLES, total=len(chosen)
    )


def check_joinable_by_row(predictions: Records, truth: Records, settings: Experiment) -> None:
    if len(predictions) != len(truth):
        raise UnconfuseError(
            f"{predictions.table.name} has {plural(len(predictions), 'row')} and {truth.table.name} has "
            f"{len(truth):,}, so they cannot be joined by row. Make them cover the same rows, or give both an `id` "
            "column."
        )
    if is_off(settings, "id") or min(len(each.table.header) for each in (predictions, truth)) == 1:
        return
    for (name, ours), (true_name, theirs) in product(_keys(predictions), _keys(truth)):
        if not np.array_equal(ours, theirs) and matching_order(ours, theirs) is not None:
            how = (
                f"Join on it with `columns: {{id: {name}}}`"
                if truth.table.has(name)
                else "Name both `id` to join on them"
            )
            raise UnconfuseError(
                f"`{name}` in {predictions.table.name} and `{true_name}` in {truth.table.name} hold the same values in "
                f"different orders. {how}, or join by row with `columns: {{id: none}}`."
            )


def _keys(records: Records) -> list[tuple[str, NDArray[np.uint64]]]:
    """The columns that could identify a row, hashed."""
    table = records.table
    labels = {records.roles.columns.get(role) for role in ("actual", "predicted", "probabilities")}
    names = [name for name in table.parts[0].header if name not in {*labels, SOLE_COLUMN}]
    start = table.parts[0].frame.head(_ROWS_TO_SPOT_A_KEY).collect()
    samples = ((name, start[str(table.parts[0].header.index(name))]) for name in names)
    unique = (
        name
        for name, sample in samples
        if not sample.dtype.is_nested() and sample.is_unique().all() and not holds_fractions(sample)
    )
    usable = (name for name in unique if all(len(part.positions(name)) == 1 for part in table.parts))
    return [(name, hashed(table.select({"key": name}).collect()["key"])) for name in islice(usable, _MOST_KEYS)]
