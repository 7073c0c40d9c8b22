"""The Python API. It runs the same pipeline as the command line."""

from __future__ import annotations

import datetime
import html
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from unconfuse import pipeline
from unconfuse.config import loading
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import ClassResult, Estimate, ExperimentResult, Finding, Results, Verdict
from unconfuse.output.documents import Destination, write_documents
from unconfuse.output.stored_results import read_results
from unconfuse.render.formats import by_file_ending
from unconfuse.render.renderer import Renderer
from unconfuse.render.report_page import report_html
from unconfuse.run import Run, run_time

PathLike = str | os.PathLike[str]
# A list, an array, a pandas or polars column or frame, or the name of a column of `data`.
Column = Any


class Options(TypedDict, total=False):
    """Experiment settings, as in the config."""

    classes: Iterable[Any] | Mapping[Any, Any] | PathLike | None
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
    mistakes: int
    columns: Mapping[str, str | list[str]]


@dataclass(frozen=True, repr=False)
class Report:
    results: Results

    @property
    def verdict(self) -> Verdict:
        return self.results.verdict

    @property
    def passed(self) -> bool:
        """Whether every gate was met."""
        return self.results.passed

    @property
    def experiments(self) -> dict[str, ExperimentResult]:
        return {experiment.name: experiment for experiment in self.results.experiments}

    @property
    def experiment(self) -> ExperimentResult:
        """The only experiment."""
        if len(self.results.experiments) > 1:
            raise UnconfuseError(
                f"This report has several experiments. Pick from `experiments`: {list(self.experiments)}."
            )
        return self.results.experiments[0]

    @property
    def metrics(self) -> dict[str, Estimate]:
        return self.experiment.metrics

    @property
    def per_class(self) -> dict[str, ClassResult]:
        return self.experiment.per_class

    @property
    def findings(self) -> list[Finding]:
        return self.experiment.findings

    def save(self, path: PathLike) -> Path:
        """Write one document, in the format that the file's ending names."""
        target = Path(path).expanduser()
        run, to = Run(), Destination.one_file(target)
        if to is None:
            endings = ", ".join(by_file_ending())
            raise UnconfuseError(f"Cannot tell the format of {target.name}. End its name in {endings} or .json.")
        with _raising_or_warning(run):
            write_documents(self.results, run, to)
        return target

    def __repr__(self) -> str:
        return f"<Report: {self.verdict.title}>"

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        source = html.escape(report_html(Renderer(self.results)))
        return (
            f'<div><iframe srcdoc="{source}" title="Classifier report" '
            'style="width:100%;height:46em;border:0"></iframe></div>'
        )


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
    slices: Mapping[str, Column] | Sequence[str] | None = None,
    name: str = "model",
    title: str | None = None,
    **options: Unpack[Options],
) -> Report:
    """Evaluate predictions that are in memory, as `evaluate(actual, predicted)` or `evaluate(frame)`.

    A frame's columns are found by their usual names, or named as in `evaluate(frame, actual="outcome")`.
    """
    from unconfuse.readers.memory import InMemory, is_frame, is_in_an_engine

    if first is not None and actual is not None:
        data, first = first, None
    actual, predicted = actual if first is None else first, predicted if second is None else second
    given = {"predicted": predicted, "score": score, "confidence": confidence, "probabilities": probabilities}
    if data is None and is_frame(actual) and all(value is None or isinstance(value, str) for value in given.values()):
        data, actual = actual, None
    given |= {"actual": actual, "id": ids, "count": count, "weight": weight}
    if data is None and actual is None:
        raise UnconfuseError("Pass the true classes as `actual`, or a data frame as `data`.")
    memory = InMemory(data)
    columns = {role: memory.add(role, values) for role, values in given.items() if values is not None}
    settings: dict[str, Any] = {"name": name, **options, "columns": {**options.get("columns", {}), **columns}}
    if isinstance(slices, Mapping) or is_frame(slices):
        settings["slices"] = memory.add_slices(slices)
    elif slices:
        settings["slices"] = slices
    classes = options.get("classes")
    if classes is not None and not isinstance(classes, str | os.PathLike | Mapping):
        settings["classes"] = list(classes)
    job = loading.from_settings({"title": title, "experiments": [settings]})
    if not is_in_an_engine(data):
        return Report(pipeline.compute(job, Run(), memory.table()))
    from unconfuse.readers.engines import counted_in_engine

    if memory.columns:
        raise UnconfuseError("With a Spark or DuckDB frame, pass column names and not arrays.")
    table, settings["columns"] = counted_in_engine(data, job.config.experiments[0])
    return Report(pipeline.compute(loading.from_settings({"title": title, "experiments": [settings]}), Run(), table))


def build(
    config: PathLike | Mapping[str, Any],
    output: PathLike | None = None,
    formats: Sequence[str] | None = None,
    *,
    label: str | None = None,
    date: str | datetime.date | None = None,
    accept: bool = False,
) -> Report:
    """Do what `unconfuse build` does. Whatever could be written is on disk before an error is raised."""
    source, folder = config if isinstance(config, Mapping) else Path(config), None if output is None else Path(output)
    run = Run(label, accept=accept)
    with _raising_or_warning(run):
        with pipeline.preparing(source, run, folder, formats):
            run.date, chosen = run_time(date), loading.format_names(formats)
            job = loading.from_file(source) if isinstance(source, Path) else loading.from_mapping(source)
        return Report(pipeline.build(job, run, folder, chosen))


def load(path: PathLike) -> Report:
    """Open a results.json from this or any earlier release."""
    return Report(read_results(Path(path)))


@contextmanager
def _raising_or_warning(run: Run) -> Iterator[None]:
    try:
        yield
    except UnconfuseError as error:
        if not run.errors:
            raise
        run.errors.append(str(error))
    finally:
        for message in dict.fromkeys(run.warnings):
            warnings.warn(message, stacklevel=4)
    if run.errors:
        raise UnconfuseError("\n".join(run.errors))
