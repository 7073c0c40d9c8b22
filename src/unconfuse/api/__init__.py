"""The Python API. It runs the same pipeline as the command line."""

from __future__ import annotations

import datetime
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from unconfuse import pipeline
from unconfuse.api.frames import ANSWERS, Frames, by_model, is_table, read_once
from unconfuse.api.report import PathLike, Report, raising_or_warning
from unconfuse.config import loading
from unconfuse.errors import UnconfuseError
from unconfuse.output.stored_results import read_results
from unconfuse.run import Run, run_time

# A list, an array, a pandas or polars column or frame, or the name of a column of `data`.
Column = Any
Gates = Sequence[Mapping[str, Any]]

__all__ = ["Report", "build", "evaluate", "load"]


class Options(TypedDict, total=False):
    """Experiment settings, as in the config."""

    classes: Iterable[Any] | Mapping[Any, Any] | PathLike | None
    where: Mapping[str, Any]
    ignore: Sequence[Any]
    answers: Mapping[Any, Any]
    extract: bool | str
    positive: Any
    invalid: Literal["stop", "drop", "wrong"]
    task: Literal["single-label", "multilabel"]
    threshold: float | Mapping[Any, float] | None
    min_precision: float | None
    min_recall: float | None
    costs: Mapping[Any, float | Mapping[Any, float]] | None
    prevalence: float | None
    headline: str | None
    target: float | str | None
    quiz: bool
    noun: str | Sequence[str]
    descriptions: Mapping[Any, str]
    card: Mapping[str, str]
    explain: bool | Sequence[str]
    period: Literal["day", "week", "month"]
    mistakes: int
    show: str | Sequence[str]
    columns: Mapping[str, str | list[str]]


def evaluate(
    first: Column = None,
    second: Column = None,
    /,
    *,
    actual: Column = None,
    predicted: Column = None,
    data: Any = None,
    score: Column = None,
    confidence: Column = None,
    probabilities: Column = None,
    ids: Column = None,
    count: Column = None,
    weight: Column = None,
    groups: Column = None,
    runs: Column = None,
    folds: Column = None,
    slices: Mapping[str, Column] | Sequence[str] | None = None,
    name: str = "model",
    title: str | None = None,
    baseline: str | None = None,
    gates: Gates = (),
    **options: Unpack[Options],
) -> Report:
    """Evaluate predictions that are in memory, as `evaluate(actual, predicted)` or `evaluate(frame)`.

    A frame's columns are found by their usual names, or named as in `evaluate(frame, actual="outcome")`.
    To compare models, give their answers or scores as a dict, as in `evaluate(actual, {"old": one, "new": other})`.
    """
    from unconfuse.readers.memory import InMemory, is_frame

    if first is not None and actual is not None:
        data, first = first, None
    actual, predicted = actual if first is None else first, predicted if second is None else second
    given = dict(zip(ANSWERS, (predicted, score, confidence, probabilities), strict=True))
    given = {role: values for role, values in given.items() if values is not None}
    named = (one for values in given.values() for one in (values.values() if isinstance(values, Mapping) else [values]))
    if data is None and is_frame(actual) and all(isinstance(each, str) for each in named):
        data, actual = actual, None
    if data is None and actual is None:
        raise UnconfuseError("Pass the true classes as `actual`, or a data frame as `data`.")
    rest = {"actual": actual, "id": ids, "count": count, "weight": weight, "group": groups, "run": runs, "fold": folds}
    given |= {role: values for role, values in rest.items() if values is not None}
    shared: dict[str, Any] = dict(options)
    classes, slices = options.get("classes"), read_once(slices)
    if classes is not None and not isinstance(classes, str | os.PathLike | Mapping):
        shared["classes"] = list(classes)
    frames, experiments = Frames(), []
    for model, own in by_model(given, name, options.get("task") == "multilabel").items():
        memory = InMemory(data)
        columns = {**options.get("columns", {}), **{role: memory.add(role, values) for role, values in own.items()}}
        sliced = memory.add_slices(slices) if is_frame(slices) else slices or []
        experiments.append(
            shared | {"name": model, "predictions": frames.add(memory), "columns": columns, "slices": sliced}
        )
    settings = {"title": title, "baseline": baseline, "gates": _listed(gates), "experiments": experiments}
    job, tables = frames.opened(loading.from_settings(settings))
    with raising_or_warning(run := Run()):
        return Report(pipeline.compute(job, run, tables))


def build(
    config: PathLike | Mapping[str, Any],
    output: PathLike | None = None,
    formats: Sequence[str] | None = None,
    *,
    label: str | None = None,
    date: str | datetime.date | None = None,
    accept: bool = False,
    gates: Gates = (),
) -> Report:
    """Do what `unconfuse build` does. Whatever could be written is on disk before an error is raised.

    In a config given as a dict, `predictions` and `truth` may be frames. `gates` adds to the config's.
    """
    if is_table(config) and not isinstance(config, Mapping):
        raise UnconfuseError('Put a frame in a config: {"experiments": [{"name": "model", "predictions": frame}]}.')
    frames, run, folder = Frames(), Run(label, accept=accept), None if output is None else Path(output)
    source = frames.taken_from(config) if isinstance(config, Mapping) else Path(config)
    with raising_or_warning(run):
        with pipeline.preparing(source, run, folder, formats):
            run.date, chosen = run_time(date), loading.format_names(formats)
            job = loading.from_file(source) if isinstance(source, Path) else loading.from_mapping(source)
            job, tables = frames.opened(_with_gates(job, gates) if gates else job)
        return Report(pipeline.build(job, run, folder, chosen, tables))


def load(path: PathLike) -> Report:
    """Open a results.json from this or any earlier release."""
    return Report(read_results(Path(path)))


def _listed(gates: Gates | Mapping[str, Any]) -> list[Any]:
    return [gates] if isinstance(gates, Mapping) else list(gates or ())


def _with_gates(job: loading.Job, gates: Gates) -> loading.Job:
    names = [{"name": each.name} for each in job.config.experiments]
    added = loading.from_settings({"experiments": names, "gates": _listed(gates)}).config.gates
    return replace(job, config=job.config.model_copy(update={"gates": [*job.config.gates, *added]}))
