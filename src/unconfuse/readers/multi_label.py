"""Tables with any number of true labels a row, to observations."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_CLASSES
from unconfuse.model.observations import Amounts, Flags, Floats, Observations, Reading, Scores
from unconfuse.readers.columns.names import by_usual_name, is_about_rows, is_off
from unconfuse.readers.columns.number_tables import read_columns, read_lists
from unconfuse.readers.columns.per_label import find_label_columns, label_like
from unconfuse.readers.columns.probabilities import ClassColumns
from unconfuse.readers.columns.roles import Roles, own_id, shared_id
from unconfuse.readers.columns.scoring import check_threshold_in_reach, reaches, within_unit_range
from unconfuse.readers.columns.sequences import hold_sequences
from unconfuse.readers.labels import mismatches
from unconfuse.readers.labels.answers import mapped, vocabulary
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.invalid import bad_label, no_answer_name
from unconfuse.readers.labels.lists import ListColumn, holds_a_value_per_label, split_cells
from unconfuse.readers.labels.resolving import resolve_labels
from unconfuse.readers.labels.wrappers import unwrapped
from unconfuse.readers.rows.finishing import finished
from unconfuse.readers.rows.loading import Loaded, add_row_roles, load
from unconfuse.readers.rows.records import Records, too_many_classes
from unconfuse.readers.table import SOLE_COLUMN, Table
from unconfuse.wording.numbers import exactly
from unconfuse.wording.phrases import names, plural, quoted


@dataclass
class _Labelled:
    classes: Classes
    actual: Any
    predicted: Any
    bad: Flags  # records that `invalid: drop` leaves out
    columns: dict[str, str]
    scores: Scores = field(default_factory=Scores)
    notes: list[str] = field(default_factory=list)
    no_answer: int | None = None
    unparsed: Flags | None = None
    of_labels: list[str] = field(default_factory=list)  # the columns that each hold one label


def read_multi_label(
    predictions: Table, truth: Table | None, declared: Classes | None, settings: Experiment, paired: bool
) -> Observations:
    join_on = shared_id(predictions, truth, settings) if truth else None
    tables = [(table, Roles()) for table in (predictions, truth) if table]
    for table, roles in tables:
        roles.add("id", table.spelling(join_on) if join_on else own_id(table, roles, settings))
    labels = label_like([table for table, _ in tables], declared)
    add_row_roles(tables, settings, with_ids=False, labels=labels)
    loaded = load(tables, settings, each_row=True, with_ids=paired or settings.mistakes > 0)
    actual = _single_column("actual", loaded.truth, settings, alone=truth is not None)
    labelled = (
        _from_single_columns(actual, loaded, declared, settings, truth is not None)
        if actual
        else _from_columns(loaded, declared, settings)
    )
    if not labelled.actual[~labelled.bad & (loaded.amounts.rows > 0)].nnz:
        raise UnconfuseError(f"{loaded.truth.table.name}: no row has any true label. Check `columns` and `classes`.")
    if len(labelled.classes.names) > MAX_CLASSES:
        raise too_many_classes(predictions.name, labelled.columns["actual"])
    observations = Observations(
        classes=labelled.classes.names,
        positive=None,
        positive_reason="",
        actual=labelled.actual,
        predicted=labelled.predicted,
        amounts=loaded.amounts,
        reading=Reading(columns=labelled.columns | loaded.columns(), notes=[*loaded.notes, *labelled.notes]),
        scores=labelled.scores,
        multilabel=True,
        no_answer=labelled.no_answer,
        in_row_order=loaded.one_row_each,
        ids=loaded.ids,
    )
    return finished(observations, loaded, settings, labelled.bad, labelled.unparsed, labelled.of_labels)


def _single_column(role: str, records: Records, settings: Experiment, alone: bool) -> str | None:
    """The one column that holds all of a row's labels, if the table has that layout."""
    table, given = records.table, getattr(settings.columns, role)
    if is_off(settings, role):
        return None
    if given is not None:
        return (
            table.spelling(given)
            if isinstance(given, str) and table.has(given) and not given.endswith(("_", ":", "."))
            else None
        )
    free = [name for name in records.roles.free(table) if not is_about_rows(name, settings)]
    if role == "probabilities":
        scores = [
            name for name in free if by_usual_name("score", [name], table) and holds_a_value_per_label(table, name)
        ]
        return by_usual_name("score", scores, table)
    # Not the looser names, by which `true_cat` would pass for the whole truth.
    named = by_usual_name(role, free, table, sure_only=True)
    if named is None and alone and role == "predicted":
        named = by_usual_name("actual", free, table, sure_only=True)
    return named or (
        free[0]
        if alone and len(free) == 1 and (free[0] == SOLE_COLUMN or role == "predicted" or "tag" in free[0].lower())
        else None
    )


def _values(records: Records, columns: str | list[str], *, is_truth: bool = False) -> Floats:
    if isinstance(columns, str):
        return read_lists(records, columns)
    return read_columns(records, columns, np.float32 if is_truth else np.float64)


def _from_columns(loaded: Loaded, declared: Classes | None, settings: Experiment) -> _Labelled:
    likely = label_like([records.table for records in loaded.tables], declared)
    sides = [
        (
            each.table,
            [name for name in each.roles.free(each.table) if name in likely or not is_about_rows(name, settings)],
        )
        for each in (loaded.predictions, loaded.truth)
    ]
    found = find_label_columns(sides[0], sides[1], declared, settings)
    labels = list(found.actual)
    classes = Classes(labels)
    if declared:
        labels.sort(key=lambda label: declared.find(label) or 0)
        if [declared.find(label) for label in labels] != list(range(len(declared.names))):
            raise UnconfuseError(
                f"{loaded.truth.table.name} needs exactly one column for each of `classes`, but has {names(labels)}.",
                setting="classes",
            )
        classes = declared
    roles = {"actual": found.actual, "predicted": found.predicted, "probabilities": found.scores}
    values = {
        role: _values(
            loaded.truth if role == "actual" else loaded.predictions,
            [columns[label] for label in labels],
            is_truth=role == "actual",
        )
        for role, columns in roles.items()
        if columns
    }
    described = {role: str(ClassColumns(columns, declared=True)) for role, columns in roles.items() if columns}
    labelled = _from_values(values, classes, loaded, settings, described)
    return replace(labelled, of_labels=[name for columns in roles.values() for name in columns.values()])


def _are_tags(truth: tuple[Table, str], answers: tuple[Table, str]) -> bool:
    return not holds_a_value_per_label(*truth) and hold_sequences(truth, answers)


def _from_single_columns(
    actual: str, loaded: Loaded, declared: Classes | None, settings: Experiment, alone: bool
) -> _Labelled:
    table = loaded.predictions.table
    found = {role: _single_column(role, loaded.predictions, settings, alone) for role in ("predicted", "probabilities")}
    columns = {"actual": actual} | {role: name for role, name in found.items() if name}
    if len(columns) == 1:
        raise UnconfuseError(
            f"{table.name}: `{actual}` holds lists, so the answers must too. Name their column with `columns: "
            f"{{predicted: ...}}`."
        )
    if "predicted" in columns and _are_tags((loaded.truth.table, actual), (table, columns["predicted"])):
        raise UnconfuseError(
            f"{table.name}: `{actual}` and `{columns['predicted']}` hold lists of the same lengths in which labels "
            f"repeat, so they seem to tag each token. As sets of labels they would hide mistakes. Remove `task: "
            f"multilabel`, and each token is a case.",
            setting="task",
        )
    records = {role: loaded.truth if role == "actual" else loaded.predictions for role in columns}
    values = {
        role: _values(records[role], name)
        for role, name in columns.items()
        if holds_a_value_per_label(records[role].table, name)
    }
    widths = {each.shape[1] for each in values.values()} | ({len(declared.names)} if declared and values else set())
    if len(widths) > 1:
        raise UnconfuseError(f"{table.name}: the lists and `classes` must have one length, not {sorted(widths)}.")
    declared = declared or (Classes([str(code) for code in range(widths.pop())], declared=True) if widths else None)
    if len(values) == len(columns):
        assert declared
        return _from_values(values, declared, loaded, settings, columns)
    lists = {role: ListColumn.read(records[role], name) for role, name in columns.items() if role not in values}
    labelled = _from_lists(lists, declared, loaded, settings, columns)
    if not values:
        if settings.threshold is not None:
            raise UnconfuseError(f"`threshold` needs scores, and {table.name} has none.", setting="threshold")
        return labelled
    size = len(declared.names) if declared else 0
    values |= {role: getattr(labelled, role)[:, :size].toarray().astype(float) for role in lists}
    assert declared
    complete = _from_values(values, declared, loaded, settings, columns)
    return replace(complete, bad=complete.bad | labelled.bad, notes=labelled.notes + complete.notes)


def _from_lists(
    lists: dict[str, ListColumn],
    declared: Classes | None,
    loaded: Loaded,
    settings: Experiment,
    columns: dict[str, str],
) -> _Labelled:
    items = dict(zip(lists, split_cells(list(lists.values()), declared), strict=True))
    label_columns = unwrapped([each.labels for each in items.values()], declared, settings)
    if "predicted" in items:
        label_columns[-1] = answers = mapped(label_columns[-1], settings)
        if not declared:
            label_columns[-1] = answers.without(vocabulary(label_columns[0], None).free_texts(answers.distinct))
    for column in label_columns:
        mismatches.check_sizes(column)
    labelling = resolve_labels(label_columns, declared)
    codes = dict(zip(items, labelling.codes(label_columns), strict=True))
    classes, bad, no_answer = labelling.classes, np.zeros(len(loaded.predictions), bool), None
    if (
        len(codes) == 2
        and len(codes["predicted"])
        and not np.intersect1d(codes["actual"], codes["predicted"]).size
        and not declared
    ):
        raise UnconfuseError(
            f"{loaded.predictions.table.name}: the answers share no label with the truth. Map them with `classes`."
        )
    for role, own in codes.items():
        if not (own < 0).any():
            continue
        if settings.invalid == "drop":
            bad |= items[role].records_with(own < 0)
        elif role == "predicted" and (settings.invalid == "wrong" or label_columns[-1].is_unparsed[own < 0].all()):
            no_answer = len(classes.names)
            classes = replace(classes, names=[*classes.names, no_answer_name(classes.names)])
            codes[role] = np.where(own < 0, no_answer, own)
        else:
            cells = items[role].cell_of_item
            rows = loaded.amounts.summed(lists[role].codes, len(lists[role].cells)).rows[cells]
            raise bad_label(role, items[role].labels, own, own < 0, Amounts.counted(rows))
    tables = {role: items[role].table(own, len(classes.names)) for role, own in codes.items()}
    return _Labelled(
        classes,
        tables.get("actual"),
        tables.get("predicted"),
        bad,
        columns,
        notes=[*(note for column in label_columns for note in column.notes), *labelling.merges()],
        no_answer=no_answer,
        unparsed=items["predicted"].records_with(label_columns[-1].is_unparsed) if label_columns[-1].unparsed else None,
    )


def _from_values(
    values: dict[str, Floats], classes: Classes, loaded: Loaded, settings: Experiment, columns: dict[str, str]
) -> _Labelled:
    """From tables of records by labels."""
    actual, answers, scores = values["actual"], values.get("predicted"), values.get("probabilities")
    if answers is not None and scores is None and _has_fractions(answers):
        answers, scores = None, answers
    problems = [("actual", loaded.truth, (actual != 0) & (actual != 1), "0 or 1")]
    thresholds, notes = None, []
    if answers is not None and (scores is None or settings.threshold is None):
        if settings.threshold is not None:
            raise UnconfuseError(
                f"`threshold` needs scores, and {loaded.predictions.table.name} has only 0 and 1.", setting="threshold"
            )
        problems.append(("predicted", loaded.predictions, (answers != 0) & (answers != 1), "0 or 1"))
        predicted = answers == 1
    else:
        assert scores is not None
        thresholds = _thresholds(classes, scores, settings)
        predicted = reaches(scores, thresholds)
        cuts = exactly(float(thresholds[0])) if len(set(thresholds)) == 1 else "that label's threshold"
        notes.append(f"A label is given where its score is {cuts} or more.")
    if scores is not None:
        problems.append(("score", loaded.predictions, ~np.isfinite(scores), "a finite number"))
        scores = np.where(np.isinf(scores), np.nan, scores) if np.isinf(scores).any() else scores
    bad = np.zeros(len(actual), bool)
    for role, records, unusable, wanted in problems:
        if not unusable.any():
            continue
        if settings.invalid == "drop":
            bad |= unusable.any(axis=1)
        elif settings.invalid == "wrong" and role != "actual":
            predicted = (
                np.where(unusable, actual == 0, predicted)
                if role == "predicted" or thresholds is not None
                else predicted
            )
        else:
            record, label = np.argwhere(unusable)[0]
            raise UnconfuseError(
                f"{records.place(int(record))}: the {role} value for {quoted(classes.names[label])} is not {wanted} "
                f"({plural(unusable.any(axis=1).sum(), 'row')} in all). Correct it, or set `invalid: drop`."
            )
    kept = Scores(probabilities=scores, label_thresholds=thresholds)
    return _Labelled(classes, _sparse(actual == 1), _sparse(predicted), bad, columns, kept, notes)


def _has_fractions(values: Floats) -> bool:
    return any((np.isfinite(column) & (column != np.floor(column))).any() for column in values.T)


def _sparse(flags: Flags) -> Any:
    labels, records = np.divmod(np.flatnonzero(flags.T), len(flags))  # in the order in which columns are stored
    return csr_array((np.ones(len(records), np.int8), (records.astype(np.int32), labels.astype(np.int32))), flags.shape)


def _thresholds(classes: Classes, scores: Floats, settings: Experiment) -> Floats:
    given = settings.threshold
    thresholds = np.full(len(classes.names), given if isinstance(given, float) else np.nan)
    for label, threshold in given.items() if isinstance(given, dict) else ():
        index = classes.find(label)
        if index is None:
            raise UnconfuseError(
                f"`threshold` names {quoted(label)}, which is not one of the labels.",
                private=f"They are {names(classes.names, 8)}.",
                setting="threshold",
            )
        thresholds[index] = threshold
    check_threshold_in_reach(float(np.fmax.reduce(thresholds, initial=0)), scores)
    unset = np.isnan(thresholds)
    if unset.any() and not within_unit_range(np.nan_to_num(scores[:, unset], posinf=0, neginf=0)):
        raise UnconfuseError(
            "The scores do not lie in 0..1, so the default cut of 0.5 means nothing. Set `threshold` for every label.",
            setting="threshold",
        )
    return np.where(unset, 0.5, thresholds)
