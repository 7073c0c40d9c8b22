"""Runs: one recipe, trained again and scored on the same cases. They are lined up case by case."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from unconfuse.config.starter import scalar
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Flags, Floats, Ints
from unconfuse.readers.rows.ids import Hashes
from unconfuse.readers.rows.repeats import (
    are_one_sequence,
    combined,
    differing,
    has_repeats,
    have_equal_totals,
    numbered,
    positions_within,
)
from unconfuse.wording.phrases import plural, quoted

_MOST_STRAY_TRUTHS = 0.02


@dataclass(frozen=True)
class Axis:
    """A column along which the cases may be scored again or, with no column, the files."""

    column: str | None
    values: list[str]
    codes: Ints
    declared: bool = False

    def __getitem__(self, chosen: Ints) -> "Axis":
        present = np.bincount(self.codes[chosen], minlength=len(self.values)) > 0
        values = [value for value, is_there in zip(self.values, present, strict=True) if is_there]
        return Axis(self.column, values, (np.cumsum(present) - 1)[self.codes[chosen]], self.declared)

    def in_step(self, truths: Ints) -> bool:
        """Whether every value has the same sequence of truths."""
        sizes = np.bincount(self.codes)
        if (sizes != sizes[0]).any() or sizes[0] < 2:
            return False
        blocks = truths[np.argsort(self.codes, kind="stable")].reshape(len(sizes), -1)
        return bool((blocks == blocks[0]).all())

    def starts_alike(self, truths: Ints) -> bool:
        return are_one_sequence(truths[self.codes == 0], truths[self.codes == 1])


@dataclass(frozen=True)
class Cases:
    """What tells the records' cases apart."""

    table_name: str
    place: Callable[[int], str]
    ids: Hashes | None
    truths: Ints  # any number that is the same for equal truths
    gone: Flags  # records that are not evaluated
    counts: Floats | None
    folds: list[Axis]  # and repeats


@dataclass(frozen=True)
class Runs:
    names: list[str]
    column: str | None
    order: Ints  # the records of each run in turn, with the cases in the same order in each
    incomplete: Ints  # a record of each case that is left out, since some run has no usable row for it
    by_id: bool


def find_runs(axis: Axis, cases: Cases) -> Runs | None:
    by_id = cases.ids is not None and has_repeats(cases.ids)
    numbers = _by_id(axis, cases) if by_id else _by_order(axis, cases)
    if numbers is None:
        _check_for_a_short_run(axis, cases)
        if axis.declared:
            raise UnconfuseError(
                f"{cases.table_name}: the values of `{axis.column}` cover mostly different cases, but runs are scored "
                "on the same ones. If each value is a part of the test set, name it as `fold` and set `run: none`. If "
                "the cases are the same, give each one id, the same in every run.",
                setting="columns",
            )
        return None
    size, runs = int(numbers.max()) + 1, len(axis.values)
    table = np.full((runs, size), -1)
    usable = np.flatnonzero(~cases.gone)
    table[axis.codes[usable], numbers[usable]] = usable
    is_complete = (table >= 0).all(axis=0)
    any_record = np.empty(size, np.int64)
    any_record[numbers] = np.arange(len(numbers))
    table = table[:, is_complete]
    if cases.counts is not None and (cases.counts[table] != cases.counts[table[0]]).any():
        if axis.column:
            raise cannot_match(axis, cases.table_name, "run", True)
        return None
    return Runs(axis.values, axis.column, table[:, np.argsort(table[0])].ravel(), any_record[~is_complete], by_id)


def _check_for_a_short_run(axis: Axis, cases: Cases) -> None:
    """A run that was cut short, or a mistyped value, must not make the others pass for different cases."""
    sizes = np.bincount(axis.codes)
    is_full = sizes > sizes.max() / 2
    if axis.column is None or is_full.all() or is_full.sum() < 2:
        return
    full = np.flatnonzero(is_full[axis.codes])
    ids = None if cases.ids is None else cases.ids[full]
    counts = None if cases.counts is None else cases.counts[full]
    own = Cases(
        cases.table_name,
        lambda record: cases.place(int(full[record])),
        ids,
        cases.truths[full],
        cases.gone[full],
        counts,
        [each[full] for each in cases.folds],
    )
    if find_runs(replace(axis[full], declared=False), own):
        first = int(is_full[axis.codes].argmin())
        raise UnconfuseError(
            f"{cases.place(first)}: this value of `{axis.column}` has only {plural(sizes[axis.codes[first]], 'row')}, "
            f"where other runs have {sizes.max():,}. Correct or complete it, or list the whole runs under `where`.",
            private=f"It is {quoted(axis.values[axis.codes[first]])}.",
        )


def _by_id(axis: Axis, cases: Cases) -> Ints | None:
    assert cases.ids is not None
    numbers, size = numbered(cases.ids)
    within_runs, distinct = numbered(axis.codes.astype(np.int64) * size + numbers)
    if distinct < len(numbers):  # An id that repeats within a run is matched by its turn.
        order = np.lexsort([cases.truths, *(each.codes for each in cases.folds)])
        turns = np.empty(len(order), np.int64)
        turns[order] = positions_within(within_runs[order])
        numbers, size = numbered(combined(numbers, turns))
    if np.count_nonzero(np.bincount(numbers) == len(axis.values)) <= size / 2:
        return None
    usable = np.flatnonzero(~cases.gone)
    strays = usable[differing(numbers[usable], size, cases.truths[usable])]
    if not len(strays):
        return numbers
    if axis.declared or (axis.column and len(strays) <= _MOST_STRAY_TRUTHS * len(numbers)):
        raise UnconfuseError(
            f"{cases.place(int(strays[0]))}: this case has another truth under another value of `{axis.column}`. Runs "
            "must share their truths: correct it. If these are not runs, set `columns: {run: none}`."
        )
    return None


def _by_order(axis: Axis, cases: Cases) -> Ints | None:
    is_certain = cases.counts is None and axis.starts_alike(cases.truths)
    if cases.ids is not None and not (is_certain and axis.column):  # Ids that differ are believed, short of proof.
        return None
    # Stratified folds have their truths in the same order whichever cases they hold.
    if cases.counts is None and axis.in_step(cases.truths) and (is_certain or (axis.column and not cases.folds)):
        return positions_within(axis.codes)
    if axis.column and (is_certain or looks_repeated(axis, cases.truths, cases.counts)):
        raise cannot_match(axis, cases.table_name, "run", cases.counts is not None)
    return None


def looks_repeated(axis: Axis, truths: Ints, counts: Floats | None) -> bool:
    return have_equal_totals(axis.codes, truths, np.ones(len(truths)) if counts is None else counts)


def cannot_match(axis: Axis, table_name: str, role: str, are_counts: bool) -> UnconfuseError:
    ids = "Give a row for each case, with an `id`" if are_counts else "Add an `id` column"
    return UnconfuseError(
        f"{table_name}: each value of `{axis.column}` seems to hold the same cases, but nothing shows which row is "
        f"which, and pooling them would overstate the evidence. {ids}, or keep one value with `where: "
        f"{{{scalar(str(axis.column))}: VALUE}}`. If they are different cases, set `columns: {{{role}: none}}`."
    )
