"""Tables with one true class a row, to observations."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_CLASSES
from unconfuse.model.observations import Amounts, Ints, Observations, Reading
from unconfuse.readers.columns.missing import missing_column
from unconfuse.readers.columns.names import is_off
from unconfuse.readers.columns.numbers import holds_fractions
from unconfuse.readers.columns.outputs import prediction_roles
from unconfuse.readers.columns.probabilities import find_class_columns, labels_with_probabilities, unseen_classes
from unconfuse.readers.columns.roles import Roles, shared_id, truth_roles, undeclared_count
from unconfuse.readers.columns.scoring import Scoring
from unconfuse.readers.labels import mismatches, placeholders
from unconfuse.readers.labels.answers import in_the_truths_terms
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.invalid import bad_label, bad_score, no_answer_name
from unconfuse.readers.labels.meaning.abstaining import abstentions, places_that_abstain, with_abstention
from unconfuse.readers.labels.meaning.positive import choose_positive, usual_partner
from unconfuse.readers.labels.resolving import resolve_labels
from unconfuse.readers.labels.wrappers import unwrapped
from unconfuse.readers.rows.finishing import finished
from unconfuse.readers.rows.loading import Loaded, add_row_roles, load
from unconfuse.readers.rows.records import LABEL_ROLES, MOST_SPELLINGS, Labels, too_many_classes
from unconfuse.readers.rows.tokens import spread
from unconfuse.readers.table import Table, column_key
from unconfuse.wording.phrases import names, plural

_ROWS_TO_DOUBT_A_PERFECT_SCORE = 20
_ROWS_TO_SPOT_A_REPEAT = 10_000


def read_single_label(
    predictions: Table, truth: Table | None, declared: Classes | None, settings: Experiment, paired: bool
) -> Observations:
    with_ids = paired or settings.mistakes > 0
    tables = _roles(predictions, truth, settings, with_ids or truth is not None)
    roles = tables[0][1]
    scored = "predicted" not in roles or any(role in roles for role in ("score", "confidence", "probabilities"))
    for table, own in tables:
        plain = (
            role
            for role in LABEL_ROLES
            if role in own and not (own.has_sequences or table.dtype(own[role]).is_nested())
        )
        own.limited = tuple(role for role in plain if not _is_unlimited(role, declared, settings))
    each_row = with_ids or scored or bool(settings.slicings) or settings.needs_context or roles.has_sequences
    loaded, columns = _labelled(tables, declared, settings, each_row, with_ids)
    labelling = resolve_labels(columns, declared)
    if len(columns) == 2:
        mismatches.check_comparable(columns[0], columns[1], labelling, loaded.amounts)

    class_columns = find_class_columns(predictions, roles, settings, labelling.classes)
    if class_columns and not loaded.predictions.in_row_order:
        loaded, columns = _labelled(tables, declared, settings, True, False)
    if not declared:
        has_scores = labels_with_probabilities(predictions, roles, class_columns, labelling.classes)
        columns = placeholders.settled(columns, has_scores, loaded.amounts)
        labelling = resolve_labels(columns, None) if columns[-1].unparsed else labelling
    if not declared and (unseen := unseen_classes(predictions, roles, class_columns, labelling.classes)):
        labelling = resolve_labels(columns, None, unseen)
    if not declared and len(columns) == 1 and len(labelling.classes.names) == 1:  # A score implies a second class.
        labelling = resolve_labels(columns, None, usual_partner(labelling.classes.names[0]))
    classes = labelling.classes
    actual, *answers = labelling.codes(columns)
    _stop_on_bad_labels(loaded, columns, [actual, *answers], settings)
    if not (answers or (scored and (class_columns or roles.columns.keys() & {"score", "confidence", "probabilities"}))):
        raise missing_column(predictions, "predicted")
    _check_class_count(classes, columns[0])

    scoring = Scoring(
        loaded.predictions, settings, classes, choose_positive(settings, classes), answers[0] if answers else None
    )
    scoring.run(class_columns)
    assert scoring.predicted is not None
    _check_guesses(loaded, settings, actual, scoring.predicted, has_scores=bool(scoring.columns or scoring.unused))
    observations = Observations(
        classes=classes.names,
        positive=scoring.positive.index,
        positive_reason=scoring.positive.reason,
        actual=actual,
        predicted=scoring.predicted,
        amounts=loaded.amounts,
        reading=Reading(
            columns=loaded.columns() | scoring.columns,
            notes=[
                *loaded.notes,
                *dict.fromkeys(note for column in columns for note in column.notes),
                *labelling.merges(),
                *scoring.notes,
                *_overlooked(predictions, roles, scoring),
                *_about_tags(classes),
            ],
            unused_scores=scoring.unused,
        ),
        scores=scoring.scores,
        in_row_order=loaded.one_row_each,
        ids=loaded.ids,
    )
    bad, unparsed = (actual < 0) | (scoring.predicted < 0), columns[-1].is_unparsed if columns[-1].unparsed else None
    if settings.abstain:
        abstains = columns[-1].abstains
        observations = with_abstention(observations, abstains, settings)
        bad &= (actual < 0) | ~abstains
        unparsed, scoring.unscored = (
            None if each is None else each & ~abstains for each in (unparsed, scoring.unscored)
        )
    if scoring.unscored is not None and loaded.amounts.rows[scoring.unscored].any():
        if settings.invalid == "stop":
            column, has_answers = (
                next(iter(scoring.columns.values())),
                bool((scoring.predicted[scoring.unscored] >= 0).all()),
            )
            raise bad_score(loaded.predictions, column, scoring.unscored, loaded.amounts, has_answers)
        if settings.invalid == "wrong":
            rows = plural(loaded.amounts.rows[scoring.unscored].sum(), "row")
            observations.reading.notes.append(f"The figures from scores leave out {rows} that had none.")
        bad |= scoring.unscored & (settings.invalid == "drop")
    return finished(
        _with_no_answer(observations) if settings.invalid != "drop" else observations,
        loaded,
        settings,
        bad,
        unparsed,
        class_columns.by_label.values() if class_columns else (),
    )


def _about_tags(classes: Classes) -> list[str]:
    are_tags = "O" in classes.names and any(re.match(r"[BI]-\w", name) for name in classes.names)
    return ["Each token's tag is scored. That is not the F1 of whole entities, which seqeval gives."] * are_tags


def _overlooked(table: Table, roles: Roles, scoring: Scoring) -> list[str]:
    if scoring.columns or scoring.unused or len(scoring.classes.names) != 2 or is_off(scoring.settings, "score"):
        return []
    named = (name for name in roles.free(table) if re.search("prob(a|ability)?$|^prob", column_key(name)))
    likely = [name for name in named if holds_fractions(table.sample(name))]
    return [f"`{name}` was not read. If it is the score, set `columns: {{score: {name}}}`." for name in likely[:1]]


def _roles(predictions: Table, truth: Table | None, settings: Experiment, with_ids: bool) -> list[tuple[Table, Roles]]:
    if truth is None:
        tables = [(predictions, prediction_roles(predictions, settings, None, None))]
    else:
        join_on = shared_id(predictions, truth, settings)
        true_roles = truth_roles(truth, settings, join_on)
        roles = prediction_roles(predictions, settings, join_on, (truth, true_roles["actual"]))
        true_roles.has_sequences = roles.has_sequences
        tables = [(predictions, roles), (truth, true_roles)]
    add_row_roles(tables, settings, with_ids)
    return tables


def _is_unlimited(role: str, declared: Classes | None, settings: Experiment) -> bool:
    """Free-text answers may take any number of forms when they are all going to count as wrong, or be dropped."""
    return role == "predicted" and bool(settings.extract or (declared and settings.invalid != "stop"))


def _without_rowless_labels(columns: list[Labels], amounts: Amounts) -> list[Labels]:
    """A label that has only counts of 0 is no class, as it would not be in the same data written a row each."""
    if amounts.one_each or amounts.rows.all():
        return columns
    counted = {column.distinct[code] for column in columns for code in np.unique(column.codes[amounts.rows > 0])}
    if len(counted) < 2:
        return columns
    return [
        replace(column, distinct=[label if label in counted else "" for label in column.distinct]) for column in columns
    ]


def _label_columns(loaded: Loaded, declared: Classes | None, settings: Experiment) -> list[Labels]:
    columns = []
    for role, records in (("actual", loaded.truth), ("predicted", loaded.predictions)):
        if role in records.roles:
            column = records.labels(role, None if _is_unlimited(role, declared, settings) else MOST_SPELLINGS)
            if column is None:
                raise too_many_classes(records.table.name, records.roles[role])
            columns.append(column)
    return unwrapped(columns, declared, settings)


def _labelled(
    tables: list[tuple[Table, Roles]], declared: Classes | None, settings: Experiment, each_row: bool, with_ids: bool
) -> tuple[Loaded, list[Labels]]:
    """The records that count, with their truths and, if they have them, their answers in the same terms."""
    loaded = load(tables, settings, each_row=each_row, with_ids=with_ids)
    loaded = spread(loaded) if tables[0][1].has_sequences else loaded
    columns = _label_columns(loaded, declared, settings)
    placeholders.check_not_withheld(columns[0], declared)
    if settings.ignore and (ignored := placeholders.ignored(columns[0], settings)).any():
        if ignored.all():
            raise UnconfuseError(f"{columns[0].table_name}: `ignore` leaves no row.", setting="ignore")
        note = f"`ignore` left out {plural(loaded.amounts.rows[ignored].sum(), 'row')}."
        loaded = replace(loaded.taken(np.flatnonzero(~ignored)), notes=[*loaded.notes, note])
        columns = _label_columns(loaded, declared, settings)
    mismatches.check_sizes(columns[0])
    if not declared:
        mismatches.check_truth_is_classes(columns[0], loaded.amounts.rows.sum())
        columns = _without_rowless_labels(columns, loaded.amounts)
    if len(columns) == 2:
        header = loaded.predictions.table.header
        given = columns[1]
        answers = given.without(abstentions(given.distinct, settings)) if settings.abstain else given
        columns[1] = in_the_truths_terms(columns[0], answers, declared, settings, loaded.amounts, header)
        if settings.abstain:
            columns[1] = replace(
                columns[1], abstaining=places_that_abstain(given.distinct, columns[1].unparsed, settings)
            )
    return loaded, columns


def _stop_on_bad_labels(loaded: Loaded, columns: list[Labels], codes: list[Ints], settings: Experiment) -> None:
    # A row with no truth cannot be counted as wrong, and a threshold overrides the predicted column.
    stops = {
        "actual": settings.invalid != "drop",
        "predicted": settings.invalid == "stop" and settings.threshold is None,
    }
    for (role, stop), column, own in zip(stops.items(), columns, codes, strict=False):
        if stop and own.min() < 0 and (bad := (own < 0) & (loaded.amounts.rows > 0) & ~column.is_unparsed).any():
            raise bad_label(role, column, own, bad, loaded.amounts)


def _check_class_count(classes: Classes, actual: Labels) -> None:
    if len(classes.names) > MAX_CLASSES:
        raise too_many_classes(actual.table_name, actual.name)
    if len(classes.names) < 2:
        seen = "every row has one and the same label" if classes.names else "no row has a label"
        raise UnconfuseError(
            f"{actual.table_name}: {seen}. List all the classes in `classes`, with those that have no rows.",
            private=f"The only label is {names(classes.names)}." if classes.names else "",
        )


def _check_guesses(loaded: Loaded, settings: Experiment, actual: Ints, predicted: Ints, has_scores: bool) -> None:
    table, roles = loaded.predictions.table, loaded.predictions.roles
    if roles.predicted_is_a_guess and has_scores and np.array_equal(actual, predicted):
        raise UnconfuseError(
            f"{table.name}: `{roles['predicted']}` equals the truth in every row, so it may be a copy of it. "
            f"Set `columns: {{predicted: {roles['predicted']}}}` if it is the model's answer, or `predicted: none`."
        )
    if "probabilities" in roles and "predicted" not in roles and not (actual == 0).any() and settings.classes is None:
        right, shifted = (int(np.count_nonzero(actual == predicted + shift)) for shift in (0, 1))
        if shifted > max(right, len(actual) / 2):
            raise UnconfuseError(
                f"{table.name}: the true classes seem to be numbered from 1, and the probabilities from 0. "
                "List the model's classes, in its order, in `classes`."
            )
    if "predicted" not in roles and "actual" in roles.found and np.array_equal(actual, predicted):
        _check_label_is_no_answer(table, roles)
    name = undeclared_count(table, roles, settings)
    if name is None or "predicted" not in roles:
        return
    keys = np.column_stack([actual, predicted, *(each.codes for each in loaded.slices(settings, None).values())])
    if len(np.unique(keys[:_ROWS_TO_SPOT_A_REPEAT], axis=0)) < min(len(keys), _ROWS_TO_SPOT_A_REPEAT):
        return
    if len(np.unique(keys, axis=0)) == loaded.amounts.rows.sum() and (table.sample(name).cast(str) != "1").any():
        raise UnconfuseError(
            f"{table.name}: no pair of labels repeats{' within a slice' * bool(settings.slicings)}, so `{name}` may "
            f"say how many cases each row stands for. If so, set `columns: {{count: {name}}}`; if not, `columns: "
            "{count: none}`."
        )


def _check_label_is_no_answer(table: Table, roles: Roles) -> None:
    """The scores give `label` in every row. If another column has the same labels, that may be the truth."""
    if column_key(roles["actual"]) not in ("label", "labels", "class") or not table.is_narrow:
        return
    own = table.sample(roles["actual"]).cast(pl.String)
    for name in filter(table.has_throughout, roles.free(table)):
        other = table.sample(name).cast(pl.String)
        if len(own) == len(other) >= _ROWS_TO_DOUBT_A_PERFECT_SCORE and set(own) == set(other):
            raise UnconfuseError(
                f"{table.name}: `{roles['actual']}` follows from the scores in every row, so it may be the model's "
                f"answer. If `{name}` is the truth, set `columns: {{actual: {name}, predicted: {roles['actual']}}}`. "
                f"If the model really is perfect, name `{roles['actual']}` as `actual`."
            )


def _with_no_answer(observations: Observations) -> Observations:
    unanswered = observations.predicted < 0
    if not (unanswered & (observations.amounts.rows > 0)).any():
        return observations
    name = no_answer_name(observations.classes)
    rows = plural(observations.amounts.rows[unanswered].sum(), "row")
    notes = [*observations.reading.notes, f"{rows} with no valid prediction counted as wrong, under {name}."]
    return replace(
        observations,
        classes=[*observations.classes, name],
        no_answer=len(observations.classes),
        predicted=np.where(unanswered, len(observations.classes), observations.predicted),
        reading=replace(observations.reading, notes=notes),
    )
