"""The last step of reading: which records are evaluated, in what order, and with what slices, groups and names."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Flags, Ints, Observations, RowSource, Slicing
from unconfuse.readers.columns.names import is_id_name
from unconfuse.readers.columns.others import other_columns
from unconfuse.readers.columns.roles import Roles
from unconfuse.readers.rows.crossing import crossed, references
from unconfuse.readers.rows.design import Design, find_design
from unconfuse.readers.rows.loading import Loaded
from unconfuse.readers.rows.pooling import check_repeats_are_no_grid
from unconfuse.readers.rows.records import Records
from unconfuse.readers.rows.slicing import check_names_no_rows
from unconfuse.wording.phrases import plural

_NEVER_SEARCHED = ("actual", "predicted", "score", "confidence", "probabilities", "count", "weight", "id")


@dataclass(frozen=True)
class RowNames:
    """Names records by id, else by line. It holds no column of the table, so that keeping it costs no memory."""

    records: Records
    order: Ints | None

    @classmethod
    def of(cls, loaded: Loaded, design: Design) -> "RowNames":
        named = (
            each for each in loaded.tables if each.roles.columns.get("id") not in (None, design.columns.get("group"))
        )
        records = next(named, None) or replace(loaded.predictions, roles=Roles())
        return cls(replace(records, frame=records.frame.clear()), design.order)

    def __call__(self, chosen: Ints) -> list[str]:
        chosen = chosen if self.order is None else self.order[chosen]
        if "id" in self.records.roles:
            return self.records.as_written("id", chosen)
        return self.records.table.places(self.records.origins(chosen))


def _source(loaded: Loaded, design: Design, settings: Experiment) -> RowSource:
    source = RowSource(settings.mistakes, RowNames.of(loaded, design))
    if not settings.show:
        return source
    from unconfuse.readers.context.shown import texts_of

    emptied = {id(each): replace(each, frame=each.frame.clear()) for each in loaded.tables}
    holders = [emptied[id(loaded.source_of(name))] for name in settings.show]
    for records, name in zip(holders, settings.show, strict=True):
        records.table.dtype(name)  # raises, unless every part has it
    columns = [records.table.spelling(name) for records, name in zip(holders, settings.show, strict=True)]
    if (group := design.columns.get("group")) in columns:
        raise UnconfuseError(
            f"`{group}` is the group, whose values are never printed. If they may be, show a copy of it under "
            "another name.",
            setting="show",
        )
    return replace(
        source, columns=columns, texts=partial(texts_of, list(zip(holders, columns, strict=True)), design.order)
    )


def finished(
    observations: Observations,
    loaded: Loaded,
    settings: Experiment,
    bad: Flags,
    unparsed: Flags | None,
    of_classes: Collection[str],
) -> Observations:
    """Leave out what `invalid: drop` and counts or weights of 0 leave out, and add the design, slices and row names."""
    amounts, reading = observations.amounts, observations.reading
    dropped = bad if settings.invalid == "drop" else np.zeros_like(bad)
    gone = dropped if amounts.one_each else dropped | (amounts.rows == 0)
    design = find_design(loaded, settings, _truths(observations), gone)
    if design.repeated_ids > len(gone) / design.copies / 3 and "group" not in design.columns:
        check_repeats_are_no_grid(loaded.predictions.table, loaded.predictions.roles, settings)
    lost = round(amounts.rows[design.runs.incomplete if design.runs else dropped].sum())
    if design.runs and lost:
        design.notes.append(f"Some run has no usable row for {plural(lost, 'case')}, which every run leaves out.")
    if (order := design.order) is not None:
        observations = replace(
            observations,
            actual=observations.actual[order],
            predicted=observations.predicted[order],
            amounts=amounts[order],
            scores=observations.scores[order],
            ids=None
            if observations.ids is None or (design.runs and not design.runs.by_id)
            else observations.ids[order],
        )
    if not observations.amounts.mass.any():
        raise UnconfuseError(
            f"{loaded.predictions.table.name}: no row is left to evaluate: each was dropped as invalid, or has a count "
            "or weight of 0. Check `classes` and `columns`."
        )
    reading = replace(
        reading,
        dropped=lost,
        unparsed=0 if unparsed is None else round(amounts.rows[unparsed].sum()),
        repeated_ids=design.repeated_ids,
        columns=reading.columns | design.columns,
        notes=reading.notes + design.notes,
    )
    slices = _slices(observations, loaded, settings, design)
    observations = replace(
        observations,
        reading=reading,
        groups=design.groups,
        runs=design.runs.names if design.runs else [],
        folds=design.folds,
        slices=slices,
        references=references(settings, slices, observations.amounts),
        source=_source(loaded, design, settings) if settings.mistakes else None,
    )
    return _with_context(observations, loaded, settings, design.order, of_classes)


def _with_context(
    seen: Observations, loaded: Loaded, settings: Experiment, order: Ints | None, of_classes: Collection[str]
) -> Observations:
    """`of_classes` are the columns that each hold one class's labels or scores."""
    reading, models = seen.reading, settings.columns.model or []
    taken = {*of_classes, *reading.columns.values(), *([models] if isinstance(models, str) else models)}
    for records in loaded.tables:
        taken |= {records.roles[role] for role in _NEVER_SEARCHED if role in records.roles}
    header = list(dict.fromkeys(name for records in loaded.tables for name in records.table.header))
    others = other_columns(header, taken, settings)
    if not settings.explain:
        unused = set(others) - {*settings.slice_columns, *settings.where, settings.time_column}
        reading = replace(reading, unused_columns=len(unused))
    if not settings.needs_context:
        return replace(seen, reading=reading)
    from unconfuse.readers.context.reading import read_context

    if time := settings.time_column:
        reading = replace(reading, columns=reading.columns | {"time": loaded.source_of(time).table.spelling(time)})
    context = read_context(replace(seen, reading=reading), loaded, order, others, settings)
    return replace(seen, context=context, reading=replace(reading, notes=reading.notes + context.notes))


def _truths(observations: Observations) -> Ints:
    if not observations.multilabel:
        return observations.actual
    return np.asarray(observations.actual @ np.random.default_rng(0).integers(1 << 46, size=len(observations.classes)))


def _slices(observations: Observations, loaded: Loaded, settings: Experiment, design: Design) -> dict[str, Slicing]:
    result = {}
    for name, slices in loaded.slices(settings, design.order).items():
        records, column = loaded.slice_source(name)
        if column == design.columns.get("group"):
            raise UnconfuseError(
                f"{records.table.name}: the slice `{name}` is the group, whose values are never printed. Slice by "
                "another column or, if they may be shown, by a copy of it under another name.",
                setting="slices",
            )
        if column != design.columns.get("run"):  # Each run is shown anyway.
            is_id = is_id_name(column, settings) and column != design.columns.get("fold")
            check_names_no_rows(slices, name, records.table.name, observations.amounts, is_id, design.copies)
            result[name] = slices
    for name, columns in settings.slicings.items():
        if len(columns) > 1 and result.keys() >= set(columns):
            result[name] = crossed([result[column] for column in columns], name)
            table_name = loaded.slice_source(columns[0])[0].table.name
            check_names_no_rows(result[name], name, table_name, observations.amounts, False, design.copies)
    return {name: result[name] for name in settings.slicings if name in result}
