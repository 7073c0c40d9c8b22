"""An experiment's files as tables, and those as observations. Importing this loads polars."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.environment import defaulting
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Observations
from unconfuse.readers.columns.names import known_column_test
from unconfuse.readers.formats.layout import Hints
from unconfuse.readers.formats.matrices import COLUMNS, check_is_no_matrix, read_matrix
from unconfuse.readers.formats.opening import open_table, unreadable
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.rows.pooling import check_files_are_one_set, check_one_setting, check_one_split
from unconfuse.readers.rows.selecting import Tables, by_model, model_columns, selected
from unconfuse.readers.single_label import read_single_label
from unconfuse.readers.sources import Source
from unconfuse.readers.table import Table
from unconfuse.threads import refuse_forked_child
from unconfuse.wording.phrases import listed, quoted

_ENDINGS_OF_LOGS = (".json", ".jsonl", ".eval")


def open_models(
    sources: dict[str, list[Source]], given: Mapping[str, Table], declared: Classes | None, settings: Experiment
) -> dict[str | None, Callable[[bool], Observations]]:
    """A way to read each model in the files, given whether it will be paired. A lone model has no name."""
    refuse_forked_child()
    log = None
    if isinstance(settings.matrix, str):
        table = read_matrix(
            sources["predictions"],
            Hints(settings, lambda _: False),
            declared.names if declared and not declared.codes else None,
        )
        given, settings = {"predictions": table}, settings.model_copy(update={"columns": COLUMNS})
    elif any(source.suffix in _ENDINGS_OF_LOGS for source in sources["predictions"][:1]):
        from unconfuse.readers.logs.tabling import tabled_logs

        if log := tabled_logs(sources["predictions"], declared, settings):
            given, declared, settings = {"predictions": log.table}, log.classes, log.settings
    hints = Hints(settings, known_column_test(settings))
    predictions = given.get("predictions") or open_table(sources["predictions"], hints)
    truth = open_table(sources["truth"], hints) if sources["truth"] else given.get("truth")
    with _reading(predictions, truth):
        if sources["predictions"] and not (truth or given or settings.columns.probabilities):
            check_is_no_matrix(predictions)
        for setting in ("predictions", "truth"):
            if len(getattr(settings, setting) or ()) == 1:
                check_files_are_one_set(sources[setting], setting)
        chosen = selected(predictions, truth, settings)
        for each in filter(None, chosen):
            check_one_split(each, settings)
        columns = model_columns(*chosen, settings)
        models: Mapping[Any, Callable[[], Tables]] = by_model(*chosen, columns) if columns else {}
    notes = [
        f"Only rows whose `{name}` is {listed([quoted(value) for value in values], 8, last='or')} were read."
        for name, values in settings.where.items()
    ]

    def read(name: str | None, tables: Callable[[], Tables], paired: bool) -> Observations:
        with _reading(predictions, truth):
            own = tables()
            check_one_setting(*own, settings)
            if settings.task == "multilabel":
                from unconfuse.readers.multi_label import read_multi_label

                seen = read_multi_label(*own, declared, settings, paired)
            else:
                seen = read_single_label(*own, declared, settings, paired)
        seen = log.completed(seen, name) if log else seen
        found = seen.reading.columns | ({"model": ", ".join(columns)} if columns else {})
        return replace(seen, reading=replace(seen.reading, columns=found, notes=notes + seen.reading.notes))

    return {name: partial(read, name, tables) for name, tables in (models or {None: lambda: chosen}).items()}


@contextmanager
def _reading(predictions: Table, truth: Table | None) -> Iterator[None]:
    try:
        # By default polars holds hundreds of megabytes of text. Small chunks stay in the cache, and are faster.
        with defaulting("POLARS_CSV_CHUNK_SIZE", "2000000"):
            yield
    except (pl.exceptions.PolarsError, OSError) as error:
        for part in (part for each in (predictions, truth) if each for part in each.parts):
            try:
                part.diagnose() if part.diagnose else part.frame.select(pl.all().null_count()).collect()
            except (pl.exceptions.PolarsError, OSError) as own_error:
                raise unreadable(part.name, own_error) from error
        raise UnconfuseError(
            f"{predictions.name}: a column holds a kind of value that cannot be used. Labels must be text, numbers or "
            "booleans, of the same kind in every part.",
            private=f"({str(error).splitlines()[0]})",
        ) from error
