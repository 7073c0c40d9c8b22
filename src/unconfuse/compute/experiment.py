"""One experiment's observations, to its part of results.json."""

from dataclasses import dataclass, replace
from math import isnan
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unconfuse.compute.advice import what_to_try
from unconfuse.compute.checks import run_checks
from unconfuse.compute.estimators import OneClass
from unconfuse.compute.facts import Facts
from unconfuse.compute.headline import choose_headline
from unconfuse.compute.matrix_metrics import PER_CLASS_METRICS
from unconfuse.compute.metrics import METRICS
from unconfuse.compute.mistakes import list_mistakes
from unconfuse.compute.sample import Sample
from unconfuse.compute.slices import slice_results
from unconfuse.compute.verdict import judge
from unconfuse.compute.worked import quiz, worked_formulas
from unconfuse.config.models import Experiment
from unconfuse.observations import Observations
from unconfuse.results import ClassResult, Estimate, ExperimentResult, Method
from unconfuse.wording import Noun


@dataclass(frozen=True)
class Evaluated:
    """A result, with as much of its rows as comparing it needs."""

    result: ExperimentResult
    rows: Sample
    in_row_order: bool
    ids: NDArray[np.uint64] | None


def evaluate(observations: Observations, settings: Experiment) -> Evaluated:
    rows = Sample.of(observations)
    return Evaluated(_result(rows, observations, settings), rows, observations.in_row_order, observations.ids)


def _result(rows: Sample, observations: Observations, settings: Experiment) -> ExperimentResult:
    sample, task = rows.counted, rows.task
    metrics = {
        name: metric.estimate(metric.input_from(rows)) for name, metric in METRICS.items() if metric.applies(rows)
    }
    facts = Facts(sample, metrics, settings, observations.reading, Noun())
    headline = choose_headline(facts)
    facts = replace(facts, slices=slice_results(rows, observations.slices, METRICS[headline.metric]))
    findings = run_checks(facts)
    per_class = class_results(sample)
    worked = worked_formulas(facts, per_class)
    reading = observations.reading
    return ExperimentResult(
        name=settings.name,
        n=sample.n,
        total=sample.plain(sample.total),
        effective_n=sample.effective_n if sample.amounts.weighted else None,
        dropped=reading.dropped,
        noun=facts.noun,
        classes=task.classes,
        positive=None if task.positive is None else task.classes[task.positive],
        negative=None if task.negative is None else task.classes[task.negative],
        positive_reason=observations.positive_reason,
        cells=sample.cells(),
        metrics=metrics,
        per_class=per_class,
        confusions=facts.confusions,
        slices=facts.slices,
        mistakes=list_mistakes(rows, observations.identify, settings.mistakes),
        headline=headline,
        verdict=judge(facts, headline, findings),
        findings=findings,
        advice=what_to_try(facts, findings),
        worked=worked,
        quiz=quiz(facts, per_class, headline, worked) if settings.quiz else [],
        method=Method(
            inputs=reading.inputs, columns=reading.columns, notes=reading.notes, settings=_recorded(settings)
        ),
    )


def class_results(sample: Sample) -> dict[str, ClassResult]:
    counts = sample.mass
    columns: dict[str, list[Any]] = {
        key: sample.plain(getattr(counts, key)) for key in ("support", "tp", "fn", "fp", "tn")
    }
    columns["rows"] = sample.rows.support.round().astype(np.int64).tolist()
    for metric in PER_CLASS_METRICS:
        assert isinstance(metric.estimator, OneClass)
        undefined = Estimate(value=None, reason=metric.undefined_when)
        figures = zip(*(array.tolist() for array in metric.estimator.for_each_class(sample)), strict=True)
        columns[metric.id] = [
            undefined if isnan(value) else {"value": value, "low": low, "high": high} for value, low, high in figures
        ]
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return dict(zip(sample.task.classes, map(ClassResult.model_validate, rows), strict=True))


def _recorded(settings: Experiment) -> dict[str, Any]:
    """The settings that were given. Paths are left to `inputs`, which holds them in a form that is safe to share."""
    recorded = settings.model_dump(mode="json", exclude_unset=True, exclude={"name", "predictions", "truth", "matrix"})
    if isinstance(settings.classes, str):
        recorded["classes"] = PurePath(settings.classes).name
    return recorded | {"invalid": settings.invalid}
