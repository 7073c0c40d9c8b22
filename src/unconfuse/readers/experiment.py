"""The entry to this stage: an experiment's settings, to observations."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.environment import defaulting
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Amounts, Observations, Reading
from unconfuse.readers.labels.classes import Classes, declared_classes
from unconfuse.readers.labels.costs import resolve_costs
from unconfuse.readers.labels.positive import choose_positive
from unconfuse.readers.sources import Source, find_sources, legend
from unconfuse.threads import refuse_forked_child

if TYPE_CHECKING:
    from unconfuse.readers.table import Table


def read_experiment(
    settings: Experiment, folder: Path, *, paired: bool, tables: Mapping[str, "Table"] = {}
) -> Observations:
    """`paired` keeps each row and its id, for comparing with another experiment. `tables` stand in for files."""
    declared, class_files = declared_classes(settings, folder)
    named = {"predictions": settings.predictions or [], "truth": settings.truth or []}
    given = {role: tables[names[0]] for role, names in named.items() if names and names[0] in tables}
    sources = {role: [] if role in given else find_sources(names, folder, role) for role, names in named.items()}
    every_file = [(role, source) for role, found in {**sources, "classes": class_files}.items() for source in found]
    before = [source.version() for _, source in every_file]
    # By default polars holds hundreds of megabytes of text at a time. Small chunks stay in the cache, and are faster.
    with ThreadPoolExecutor(1) as hasher, defaulting("POLARS_CSV_CHUNK_SIZE", "2000000"):
        fingerprints = [hasher.submit(source.fingerprint, role) for role, source in every_file]
        if settings.matrix is not None:
            observations = _from_matrix(settings, declared)
        else:
            try:
                observations = _from_tables(sources, given, declared, settings, paired)
            except UnconfuseError as error:
                raise error.with_private(legend([source for _, source in every_file])) from error.__cause__
        inputs = [fingerprint.result() for fingerprint in fingerprints]
    for (_, source), version in zip(every_file, before, strict=True):
        if source.version() != version:
            raise UnconfuseError(f"{source.name} changed while it was being read. Run again once it is complete.")
    costs = resolve_costs(settings, observations, declared)
    return replace(observations, costs=costs, reading=replace(observations.reading, inputs=inputs))


def _from_tables(
    sources: dict[str, list[Source]],
    given: Mapping[str, "Table"],
    declared: Classes | None,
    settings: Experiment,
    paired: bool,
) -> Observations:
    # Imported here so that hashing overlaps with loading polars, and an inline matrix never loads it.
    import polars as pl

    from unconfuse.readers.columns.roles import known_column_test
    from unconfuse.readers.formats.layout import Hints
    from unconfuse.readers.formats.opening import open_table, unreadable
    from unconfuse.readers.single_label import read_single_label

    refuse_forked_child()
    hints = Hints(settings, known_column_test(settings))
    predictions = given.get("predictions") or open_table(sources["predictions"], hints)
    truth = open_table(sources["truth"], hints) if sources["truth"] else given.get("truth")
    try:
        if settings.task == "multilabel":
            from unconfuse.readers.multi_label import read_multi_label

            return read_multi_label(predictions, truth, declared, settings, paired)
        return read_single_label(predictions, truth, declared, settings, paired)
    except (pl.exceptions.PolarsError, OSError) as error:
        parts = [part for each in (predictions, truth) if each for part in each.parts]
        for part in parts:
            try:
                part.diagnose() if part.diagnose else part.frame.select(pl.all().null_count()).collect()
            except (pl.exceptions.PolarsError, OSError) as own_error:
                raise unreadable(part.name, own_error) from error
        raise UnconfuseError(
            f"{predictions.name}: a column holds a kind of value that cannot be used. Labels must be text, numbers or "
            "booleans, of the same kind in every part.",
            private=f"({str(error).splitlines()[0]})",
        ) from error


def _from_matrix(settings: Experiment, declared: Classes | None) -> Observations:
    counts = np.array(settings.matrix, float)
    classes = declared or Classes([str(number) for number in range(len(counts))])
    if len(classes.names) != len(counts):
        raise UnconfuseError(
            f"`matrix` has {len(counts)} rows, but `classes` names {len(classes.names)}. Give one row per class.",
            setting="matrix",
        )
    positive = choose_positive(settings, classes)
    actual, predicted = np.nonzero(counts)
    return Observations(
        classes=classes.names,
        positive=positive.index,
        positive_reason=positive.reason,
        actual=actual,
        predicted=predicted,
        amounts=Amounts.counted(counts[actual, predicted]),
        reading=Reading(notes=["The counts were given as a matrix, with actual classes in rows."]),
    )
