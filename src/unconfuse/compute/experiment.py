"""One experiment's observations, to its part of results.json."""

from math import isnan
from pathlib import PurePath
from typing import Any

import numpy as np

from unconfuse.compute.advice import what_to_try
from unconfuse.compute.checks import run_checks
from unconfuse.compute.estimators import OneClass
from unconfuse.compute.facts import Facts, amount_for_json
from unconfuse.compute.headline import choose_headline
from unconfuse.compute.matrix_metrics import PER_CLASS_METRICS
from unconfuse.compute.metrics import METRICS
from unconfuse.compute.sample import Sample, Task
from unconfuse.compute.verdict import judge
from unconfuse.compute.worked import quiz, worked_formulas
from unconfuse.config.models import Experiment
from unconfuse.observations import Floats, Observations
from unconfuse.results import ClassResult, Estimate, ExperimentResult, Method
from unconfuse.wording import Noun


def evaluate(observations: Observations, settings: Experiment) -> ExperimentResult:
    task = Task(observations.classes, observations.positive)
    sample = Sample.of(task, observations)
    metrics = {name: metric.estimate(sample) for name, metric in METRICS.items() if metric.applies(sample)}
    facts = Facts(sample, metrics, settings, observations.reading, Noun())
    headline = choose_headline(facts)
    findings = run_checks(facts)
    per_class = class_results(sample)
    worked = worked_formulas(facts, per_class)
    reading = observations.reading
    return ExperimentResult(
        name=settings.name,
        n=sample.n,
        total=amount_for_json(sample.total, sample),
        effective_n=sample.effective_n if sample.amounts.weighted else None,
        dropped=reading.dropped,
        noun=facts.noun,
        classes=task.classes,
        positive=None if task.positive is None else task.classes[task.positive],
        negative=None if task.negative is None else task.classes[task.negative],
        positive_reason=observations.positive_reason,
        cells=cells(sample),
        metrics=metrics,
        per_class=per_class,
        confusions=facts.confusions,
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


def amounts_for_json(values: Floats, sample: Sample) -> list[Any]:
    result: list[Any] = (values if sample.amounts.weighted else values.round().astype(np.int64)).tolist()
    return result


def cells(sample: Sample) -> list[tuple[int, int, int | float]]:
    if sample.outcomes.multilabel:
        return []
    filled = sample.amounts.mass > 0
    actual, predicted = sample.outcomes.actual[filled].tolist(), sample.outcomes.predicted[filled].tolist()
    return list(zip(actual, predicted, amounts_for_json(sample.amounts.mass[filled], sample), strict=True))


def class_results(sample: Sample) -> dict[str, ClassResult]:
    counts = sample.mass
    columns: dict[str, list[Any]] = {
        key: amounts_for_json(getattr(counts, key), sample) for key in ("support", "tp", "fn", "fp", "tn")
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
