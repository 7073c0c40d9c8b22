"""Choosing rows before they are read: by `where`, and for each model."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_EXPERIMENTS, MAX_LABEL_LENGTH
from unconfuse.readers.columns.design import candidates
from unconfuse.readers.columns.names import is_off
from unconfuse.readers.columns.roles import Roles, shared_id
from unconfuse.readers.rows.ids import hashed
from unconfuse.readers.rows.joining import key_under_two_names
from unconfuse.readers.rows.pooling import covers_the_same_cases, truth_columns
from unconfuse.readers.table import ROW, Table
from unconfuse.spelling import cleaned, in_default_order, look, number, whole_number
from unconfuse.wording.phrases import names, quoted

Tables = tuple[Table, Table | None]  # predictions and truth
_MOST_CELLS_HELD = 50_000_000


def _spelled(table: Table, name: str, value: str) -> list[str | None]:
    """How a column writes a value: exactly so if it does, else as the same number or in another case."""
    written: list[str | None] = table.distinct(name).to_list()
    if exact := [each for each in written if cleaned(each) == value]:
        return exact + [each for each in written if whole_number(cleaned(each)) == value != cleaned(each)]
    key = _meaning(value)
    return [each for each in written if _meaning(cleaned(each)) == key]


def _meaning(text: str) -> float | str:
    as_number = number({"true": "1", "false": "0"}.get(text.lower(), text))
    return look(text) if as_number is None else float(np.float32(as_number)) if as_number % 1 else as_number


def selected(predictions: Table, truth: Table | None, settings: Experiment) -> Tables:
    for name, wanted in settings.where.items():
        if not (predictions.has(name) or (truth and truth.has(name))):
            predictions.spelling(name)  # raises, naming the columns that there are
        kept = [_where(table, name, wanted) if table and table.has(name) else None for table in (predictions, truth)]
        if truth and kept[0] is None:
            assert kept[1]
            kept[0] = _following(predictions, truth, kept[1], settings)
        elif truth and kept[1] is None:
            assert kept[0]
            kept[1] = _following(truth, predictions, kept[0], settings)
        assert kept[0]
        predictions, truth = kept[0], kept[1]
    return predictions, truth


def _where(table: Table, name: str, wanted: list[str]) -> Table:
    spellings = {value: _spelled(table, name, cleaned(value)) for value in wanted}
    if lacking := [value for value, found in spellings.items() if not found]:
        raise UnconfuseError(
            f"{table.name}: no row that is left has {quoted(lacking[0])} in `{name}`. Correct `where`.",
            private=f"It holds {names(in_default_order(map(cleaned, table.distinct(name))), 8)}.",
            setting="where",
        )
    return table.keeping(name, [each for found in spellings.values() for each in found])


def _following(table: Table, before: Table, after: Table, settings: Experiment) -> Table:
    """A table that lacks the column loses the rows that the other one lost."""
    key = shared_id(table, before, settings)
    keys = (key, key) if key else None
    if keys is None and table.height() == before.height():
        keys = key_under_two_names((table, Roles()), (before, Roles()), settings)
        if keys is None:
            return table.only(table.origins().filter(before.origins().is_in(after.origins().implode())))
    if keys is None:
        return table
    own = table.select({"id": keys[0]}).collect()
    had, has = (hashed(each.select({"id": keys[1]}).collect()["id"]) for each in (before, after))
    return table.only(own[ROW].filter(~np.isin(hashed(own["id"]), np.setdiff1d(had, has))))


def model_columns(predictions: Table, truth: Table | None, settings: Experiment) -> list[str]:
    given = settings.columns.model
    if given and not is_off(settings, "model"):
        return [predictions.spelling(name) for name in ([given] if isinstance(given, str) else given)]
    others = [value for role, value in settings.columns if role != "model" and isinstance(value, str)]
    taken = {predictions.spelling(name) for name in others if predictions.has(name)}
    named = candidates("model", predictions, settings, taken | set(truth_columns(predictions, settings)))
    return [name for name in named if covers_the_same_cases(name, predictions, truth, settings)][:1]


def by_model(predictions: Table, truth: Table | None, columns: list[str]) -> dict[str, Callable[[], Tables]]:
    """Each model's name, in the order of the rows, and a way to get its tables."""
    rows = predictions.select({str(at): name for at, name in enumerate(columns)})
    found = rows.group_by(pl.exclude(ROW).cast(pl.String)).agg(pl.col(ROW).min(), pl.len()).collect(engine="streaming")
    spellings: dict[str, list[tuple[str | None, ...]]] = {}
    for *written, origin, _ in found.sort(ROW).head(4 * MAX_EXPERIMENTS).iter_rows():
        texts = [whole_number(text) or text for text in map(cleaned, written)]
        name = texts[0] if len(columns) == 1 else ", ".join(map("=".join, zip(columns, texts, strict=True)))
        if not 0 < len(name) <= MAX_LABEL_LENGTH:
            place = predictions.places([origin])[0]
            raise UnconfuseError(f"{place}: the model column `{columns[0]}` is empty or too long. Name the model.")
        spellings.setdefault(name, []).append(tuple(written))
    if len(spellings) > MAX_EXPERIMENTS:
        raise UnconfuseError(
            f"{predictions.name}: `{columns[0]}` names more models than the limit of {MAX_EXPERIMENTS:,} experiments. "
            "Choose some with `where`.",
            setting="columns",
        )

    @cache
    def held() -> Table:
        """Parsed once for all the models, unless it is too large to hold."""
        fits = len(spellings) > 1 and found["len"].sum() * len(predictions.header) <= _MOST_CELLS_HELD
        return predictions.in_memory() if fits else predictions

    def tables_of(written: list[tuple[str | None, ...]]) -> Tables:
        own, own_truth = held(), truth
        for name, values in zip(columns, zip(*written, strict=True), strict=True):
            own = own.keeping(name, values)
            if own_truth and own_truth.has(name):
                own_truth = own_truth.keeping(name, _spelled(own_truth, name, cleaned(values[0])))
        return own, own_truth

    return {name: partial(tables_of, written) for name, written in spellings.items()}
