"""The entry to this stage: the experiments' settings, to observations."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Amounts, Observations, Reading
from unconfuse.readers.labels.classes import Classes, declared_classes
from unconfuse.readers.labels.meaning.abstaining import with_abstention, without_abstentions
from unconfuse.readers.labels.meaning.costs import resolve_costs
from unconfuse.readers.labels.meaning.hierarchy import hierarchy_files, resolve_hierarchy
from unconfuse.readers.labels.meaning.order import check_order
from unconfuse.readers.labels.meaning.positive import choose_positive
from unconfuse.readers.sources import find_sources, legend

if TYPE_CHECKING:
    from unconfuse.readers.table import Table

Read = Callable[[bool], Observations]  # given whether to keep each row and its id, for pairing


@dataclass(frozen=True)
class Opened:
    """An experiment of the config, or one of the models in its files. `read` also raises what opening them did."""

    index: int  # in the config
    settings: Experiment
    read: Read
    is_a_model: bool = False


def open_experiments(
    experiments: Sequence[Experiment], folder: Path, tables: Mapping[str, "Table"] = {}
) -> Iterator[Opened]:
    """`tables` stand in for files. Each is opened in its turn, until one holds models, whose names may clash."""
    opening = ((index, _open(settings, folder, tables)) for index, settings in enumerate(experiments))
    for index, models in opening:
        if None in models:
            yield Opened(index, experiments[index], models[None])
        else:
            yield from _named(experiments, {index: models, **dict(opening)})


def _named(experiments: Sequence[Experiment], opened: dict[int, dict[str | None, Read]]) -> Iterator[Opened]:
    uses = Counter(name or each.name for index, each in enumerate(experiments) for name in opened.get(index, [None]))
    for index in list(opened):
        settings, models = experiments[index], opened.pop(index)
        prefix = f"{settings.name}: " * any(uses[name] > 1 for name in models if name)
        for name, read in models.items():
            own = settings if name is None else settings.model_copy(update={"name": prefix + name})
            yield Opened(index, own, read, name is not None)


def _open(settings: Experiment, folder: Path, tables: Mapping[str, "Table"]) -> dict[str | None, Read]:
    try:
        declared, class_files = declared_classes(settings, folder)
        if declared and settings.abstain and settings.matrix is None:
            declared = without_abstentions(declared, settings)
        parent_files = hierarchy_files(settings, folder)
        named = {"predictions": settings.predictions or [], "truth": settings.truth or []}
        given = {role: tables[names[0]] for role, names in named.items() if names and names[0] in tables}
        sources = {role: [] if role in given else find_sources(names, folder, role) for role, names in named.items()}
        if isinstance(settings.matrix, str):
            sources["predictions"] = find_sources([settings.matrix], folder, "matrix")
    except UnconfuseError as error:
        return {None: partial(_fail, error)}
    files = [
        (role, source)
        for role, found in {**sources, "classes": class_files, "hierarchy": parent_files}.items()
        for source in found
    ]
    before, paths = [source.version() for _, source in files], legend([source for _, source in files])
    hasher = ThreadPoolExecutor(1)
    inputs = hasher.submit(lambda: [source.fingerprint(role) for role, source in files])
    hasher.shutdown(wait=False)

    def complete(read: Read, paired: bool) -> Observations:
        try:
            observations = read(paired)
        except UnconfuseError as error:
            raise error.with_private(paths) from error.__cause__
        reading = replace(observations.reading, inputs=inputs.result())
        for (_, source), version in zip(files, before, strict=True):
            if source.version() != version:
                raise UnconfuseError(f"{source.name} changed while it was being read. Run again once it is complete.")
        if settings.abstain and observations.abstention is None:  # A matrix has it among its classes.
            observations = with_abstention(observations, np.zeros(len(observations.actual), bool), settings)
        classes = Classes(observations.real_classes, declared.codes if declared else {})
        observations = replace(observations, hierarchy=resolve_hierarchy(settings, parent_files, classes))
        if settings.ordered:
            check_order(observations.real_classes, declared is not None or isinstance(settings.matrix, list))
        if observations.source and settings.show:
            from unconfuse.readers.context.shown import thumbnails

            folders = list(dict.fromkeys([*(found[0].path.parent for found in sources.values() if found), folder]))
            observations = replace(
                observations, source=replace(observations.source, thumbnails=partial(thumbnails, folders))
            )
        return replace(observations, costs=resolve_costs(settings, observations, declared), reading=reading)

    if isinstance(settings.matrix, list):
        return {None: partial(complete, lambda _: _from_matrix(settings, declared))}
    # Imported here so that hashing overlaps with loading polars, and an inline matrix never loads it.
    from unconfuse.readers.models import open_models

    try:
        return {name: partial(complete, read) for name, read in open_models(sources, given, declared, settings).items()}
    except UnconfuseError as error:
        return {None: partial(_fail, error.with_private(paths))}


def _fail(error: UnconfuseError, _: bool) -> Observations:
    raise error


def _from_matrix(settings: Experiment, declared: Classes | None) -> Observations:
    counts = np.array(settings.matrix, float)
    counts = counts.T if settings.matrix_rows == "predicted" else counts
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
        reading=Reading(
            notes=[f"The counts were given as a matrix, with {settings.matrix_rows or 'actual'} classes in rows."]
        ),
    )
