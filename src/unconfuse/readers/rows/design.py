"""How the records depend on each other: their runs, groups and folds."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.model.limits import MAX_SLICE_VALUES
from unconfuse.model.observations import Flags, Floats, Grouping, Ints, Slicing, looked_up
from unconfuse.readers.columns.design import GROUP, declared_column
from unconfuse.readers.columns.names import is_off
from unconfuse.readers.rows.ids import EMPTY, Hashes
from unconfuse.readers.rows.loading import Loaded
from unconfuse.readers.rows.records import factorised
from unconfuse.readers.rows.repeats import combined, differing, has_repeats, numbered, positions_within
from unconfuse.readers.rows.runs import Axis, Cases, Runs, cannot_match, find_runs, looks_repeated
from unconfuse.spelling import cleaned, in_default_order, look, whole_number

_REPEAT_IN_A_FOLD = re.compile(r"\W(rep\w*)$", re.IGNORECASE)  # caret's Fold1.Rep1


@dataclass
class Design:
    order: Ints | None  # the records to evaluate, unless they are all, as they stand
    runs: Runs | None = None
    groups: Grouping | None = None
    folds: Slicing | None = None
    repeated_ids: int = 0
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def copies(self) -> int:
        return len(self.runs.names) if self.runs else 1


def find_design(loaded: Loaded, settings: Experiment, truths: Ints, gone: Flags) -> Design:
    design = Design(np.flatnonzero(~gone) if gone.any() else None)
    if not loaded.predictions.in_row_order or gone.all():
        return design
    axes = {role: axis for role in ("run", "fold", "repeat") if (axis := _axis(role, loaded, settings))}
    counts = loaded.amounts.rows if any("count" in each.roles for each in loaded.tables) else None
    within = [axes[role] for role in ("fold", "repeat") if role in axes]
    cases = Cases(loaded.predictions.table.name, loaded.predictions.place, loaded.cases, truths, gone, counts, within)
    for axis in () if is_off(settings, "run") else (axes.get("run"), loaded.files()):
        if axis and (runs := find_runs(axis, cases)):
            design.runs, design.order = runs, runs.order
            design.columns |= {"run": runs.column} if runs.column else {}
            design.notes += [] if runs.column else ["The files hold the same cases, so each was taken as a run."]
            if not runs.by_id:
                cases = replace(cases, ids=None)
            break
    if design.order is not None and not len(design.order):
        return design
    if not is_off(settings, "group"):
        _add_groups(design, loaded, settings, cases, axes)
    if "fold" in axes:
        _add_folds(design, axes)
    return design


def _axis(role: str, loaded: Loaded, settings: Experiment) -> Axis | None:
    records = next((each for each in loaded.tables if role in each.frame), None)
    if records is None:
        return None
    distinct, codes = factorised(records.frame[role])
    is_declared = declared_column(role, settings) is not None
    if len(distinct) > MAX_SLICE_VALUES and not (is_declared and role == "run"):
        return None
    texts = [whole_number(look(text)) or text or "(empty)" for text in map(cleaned, distinct)]
    position = {value: index for index, value in enumerate(_in_natural_order(set(texts)))}
    codes = looked_up(np.array([position[text] for text in texts], np.int32), codes)
    axis = Axis(records.roles.design[role], list(position), codes, is_declared)[np.arange(len(codes))]
    return axis if len(axis.values) > 1 else None


def _in_natural_order(values: set[str]) -> list[str]:
    """Fold2 before Fold10."""
    return sorted(in_default_order(values), key=lambda value: re.sub(r"\d+", lambda run: run[0].zfill(20), value))


def _add_groups(design: Design, loaded: Loaded, settings: Experiment, cases: Cases, axes: dict[str, Axis]) -> None:
    """Every run has the same cases, so the first one's records stand for all."""
    first: Ints | slice = slice(None) if design.order is None else design.order[: len(design.order) // design.copies]
    counts = None if cases.counts is None else cases.counts[first]
    rows = len(cases.truths[first]) if counts is None else counts.sum()
    columns = {
        records.roles.design[role]: records.frame[role].to_numpy()
        for records in loaded.tables
        for role in records.roles.design
        if role.startswith(GROUP) and role in records.frame
    }
    found = [_grouping(hashes[first], name, counts) for name, hashes in (loaded.sequences | columns).items()]
    is_declared = declared_column("group", settings) is not None
    usable = [each for each in found if each and 1 < each.size < rows and (is_declared or not loaded.is_flag(each))]
    groups = min(usable, key=lambda each: each.size, default=None)  # Sessions lie within patients.
    if groups and groups.column in columns:
        design.columns["group"] = str(groups.column)
    axes = axes if isinstance(first, slice) else {role: axis[first] for role, axis in axes.items()}
    axes = {role: axis for role, axis in axes.items() if len(axis.values) > 1}
    ids = cases.ids[first] if cases.ids is not None and has_repeats(cases.ids[first]) else None
    if ids is not None and (groups is None or groups.column != loaded.id_column):
        by_id = _grouping(ids, None, None)
        assert by_id
        explaining = [axis.codes for axis in axes.values()] + ([groups.codes] if groups else [])
        design.repeated_ids = len(ids) - (numbered(combined(by_id.codes, *explaining))[1] if explaining else by_id.size)
        # An id that starts again in each fold does not name the same case.
        is_local = "fold" in axes and not design.repeated_ids
        is_local = is_local and differing(by_id.codes, by_id.size, cases.truths[first]).mean() > 0.02
        groups = groups or (by_id if by_id.size > 1 and not is_local else None)
    elif groups is None:
        groups = _by_position(axes, cases.truths[first], counts, cases)
    if groups:
        design.groups = replace(groups, codes=np.tile(groups.codes, design.copies) if design.runs else groups.codes)
    elif is_declared and any(each and each.size == 1 for each in found):
        design.notes.append(f"`{settings.columns.group}` has one value, so the figures hold for that group alone.")


def _grouping(hashes: Hashes, column: str | None, counts: object) -> Grouping | None:
    """None if no value repeats. A row with no value is a group of its own."""
    if counts is None and not (has_repeats(hashes[:10_000]) or has_repeats(hashes)):
        return None
    if (empty := np.flatnonzero(hashes == EMPTY)).size:
        if len(empty) == len(hashes):
            return None
        hashes = hashes.copy()
        hashes[empty] = combined(empty)
    codes, size = numbered(hashes)
    return Grouping(codes, size, column)


def _by_position(axes: dict[str, Axis], truths: Ints, counts: Floats | None, cases: Cases) -> Grouping | None:
    """Repeated cross-validation with no ids, whose rows can be matched only if each repeat keeps their order."""
    fold = axes.get("fold")
    repeat = axes.get("repeat") or (fold and _repeats_within(fold))
    for axis in filter(None, (repeat, fold)):
        if (
            counts is None
            and axis.in_step(truths)
            and (axis.starts_alike(truths) or not (fold or cases.ids is not None))
        ):
            positions = positions_within(axis.codes)
            return Grouping(positions, int(positions.max()) + 1, None)
    if repeat and cases.ids is None and looks_repeated(repeat, truths, counts):
        raise cannot_match(repeat, cases.table_name, "group", counts is not None)
    return None


def _repeats_within(fold: Axis) -> Axis | None:
    matches = [match[1] for value in fold.values if (match := _REPEAT_IN_A_FOLD.search(value))]
    values = list(dict.fromkeys(matches))
    if len(matches) < len(fold.values) or len(values) < 2:
        return None
    return Axis(fold.column, values, np.array([values.index(each) for each in matches])[fold.codes])


def _add_folds(design: Design, axes: dict[str, Axis]) -> None:
    chosen = np.arange(len(axes["fold"].codes)) if design.order is None else design.order
    fold, outer = axes["fold"][chosen], [axes["repeat"][chosen]] if "repeat" in axes else []
    blocks = fold.codes.reshape(design.copies, -1)
    if design.runs and (blocks != blocks[0]).any():  # Each run has cut its own folds.
        outer.append(
            Axis(design.runs.column or "run", design.runs.names, np.repeat(np.arange(len(blocks)), blocks.shape[1]))
        )
    elif "run" in axes and not design.runs:
        outer.append(axes["run"][chosen])
    values, codes = fold.values, fold.codes
    for axis in outer:
        pairs, combined_codes = np.unique(axis.codes.astype(np.int64) * len(values) + codes, return_inverse=True)
        if len(pairs) > len(values):
            values = [
                f"{values[pair % len(values)]}, {axis.column} {axis.values[pair // len(values)]}" for pair in pairs
            ]
            codes = combined_codes
    if 1 < len(values) <= min(MAX_SLICE_VALUES, len(codes) / 2):  # Leave-one-out has no spread to show.
        design.folds = Slicing(values, codes)
        design.columns["fold"] = str(fold.column)
