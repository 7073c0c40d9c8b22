"""One experiment's observations, to its part of results.json."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unconfuse.compute.advice import what_to_try
from unconfuse.compute.calibration import calibration
from unconfuse.compute.checks import run_checks
from unconfuse.compute.costs import COST, as_tested, cost_summary
from unconfuse.compute.curves import curves
from unconfuse.compute.facts import Facts
from unconfuse.compute.findings import worst_first
from unconfuse.compute.headline import choose_headline
from unconfuse.compute.intervals import Measurement
from unconfuse.compute.matrix_metrics import table_columns
from unconfuse.compute.metric import Metric
from unconfuse.compute.metrics import METRICS
from unconfuse.compute.mistakes import list_mistakes
from unconfuse.compute.prevalence import production
from unconfuse.compute.sample import Sample
from unconfuse.compute.score_estimators import OverRankings
from unconfuse.compute.score_metrics import ranking_by_class
from unconfuse.compute.slices import slice_results
from unconfuse.compute.thresholds import threshold_tables
from unconfuse.compute.verdict import judge
from unconfuse.compute.worked import quiz, worked_formulas, worked_scores
from unconfuse.config.models import Experiment
from unconfuse.model.observations import Ints, Observations, Scores, Slicing
from unconfuse.model.results import ClassResult, Estimate, ExperimentResult, Finding, Method
from unconfuse.wording.phrases import Noun

_MOST_PROBABILITIES_KEPT = 5_000_000


@dataclass(frozen=True)
class Evaluated:
    """A result, with as much of its rows as comparing it needs."""

    result: ExperimentResult
    rows: Sample
    in_row_order: bool
    ids: NDArray[np.uint64] | None
    measurements: dict[str, Measurement] = field(default_factory=dict)  # of the score metrics, row by row
    slicings: dict[str, Slicing] = field(default_factory=dict)

    @cached_property
    def class_sizes(self) -> tuple[int, ...]:
        """Equal for experiments on the same rows, and quick to compare."""
        counted = self.rows.counted
        return (counted.n, *sorted(counted.rows.support[counted.present].round().astype(int).tolist()))

    def measurement(self, metric: Metric) -> Measurement | None:
        if metric.id in self.measurements or not (metric.needs_rows and metric.applies(self.rows)):
            return self.measurements.get(metric.id)
        return None if self.result.metrics[metric.id].value is None else metric.estimator.measure(self.rows)

    def restricted(self, chosen: Ints) -> "Evaluated":
        """With the figures of these records alone. Those from scores that were not kept stay as they are."""
        rows, result = self.rows[chosen], self.result
        counted = rows.counted
        update = {
            "n": counted.n,
            "total": counted.plain(counted.total),
            "cells": counted.cells(),
            "metrics": result.metrics | _estimates(rows),
            "per_class": class_results(rows),
            "slices": {
                column: {value: own.model_copy(update={"metrics": {}}) for value, own in values.items()}
                for column, values in result.slices.items()
            },
        }
        slicings = {column: Slicing(each.values, each.codes[chosen]) for column, each in self.slicings.items()}
        ids = None if self.ids is None else self.ids[chosen]
        return Evaluated(result.model_copy(update=update), rows, self.in_row_order, ids, {}, slicings)

    def repriced(self) -> "Evaluated":
        """Format 1 gave the cost at the test set's rate, even with a prevalence."""
        if self.rows.task.prevalence is None or COST.id not in self.result.metrics or not COST.applies(self.rows):
            return self
        metrics = self.result.metrics | {COST.id: COST.estimate(self.rows.counted)}
        return replace(self, result=self.result.model_copy(update={"metrics": metrics}))

    def with_finding(self, finding: Finding) -> "Evaluated":
        return replace(
            self, result=self.result.model_copy(update={"findings": worst_first([finding, *self.result.findings])})
        )

    def renamed(self, names: list[str]) -> "Evaluated":
        result = self.result
        new_name = dict(zip(result.classes, names, strict=True))
        update = {
            "classes": names,
            "per_class": dict(zip(names, result.per_class.values(), strict=True)),
            "positive": new_name.get(result.positive or ""),
        }
        return replace(
            self,
            result=result.model_copy(update=update),
            rows=replace(self.rows, task=replace(self.rows.task, classes=names)),
        )


def evaluate(observations: Observations, settings: Experiment, *, paired: bool = False) -> Evaluated:
    """`paired` keeps what a row-by-row comparison of the score metrics needs, which is far less than the scores."""
    rows = Sample.of(observations, settings.prevalence)
    result = _result(rows, observations, settings)
    defined = [METRICS[name] for name, estimate in result.metrics.items() if estimate.value is not None]
    measurements = {
        metric.id: metric.estimator.measure(rows).compact() for metric in defined if metric.needs_rows and paired
    }
    table = rows.scores.probabilities
    is_small = paired and (table is None or table.size <= _MOST_PROBABILITIES_KEPT)
    kept = replace(rows, scores=rows.scores if is_small or METRICS[result.headline.metric].needs_rows else Scores())
    if not rows.outcomes.multilabel:
        vars(kept)["counted"] = rows.counted
    return Evaluated(result, kept, observations.in_row_order, observations.ids, measurements, observations.slices)


def _result(rows: Sample, observations: Observations, settings: Experiment) -> ExperimentResult:
    sample, task = rows.counted, rows.task
    metrics = _estimates(rows)
    facts = Facts(
        sample, metrics, settings, observations.reading, Noun.of(settings.noun, _descriptions(settings, task.classes))
    )
    headline = choose_headline(facts)
    facts = replace(
        facts,
        slices=slice_results(rows, observations.slices, METRICS[headline.metric]),
        calibration=calibration(rows),
        thresholds=threshold_tables(rows, settings),
        costs=cost_summary(as_tested(sample)) if task.costs else None,
        production=production(sample, metrics, settings.prevalence),
    )
    findings = run_checks(facts)
    per_class = class_results(rows)
    worked = worked_formulas(facts, per_class) + worked_scores(rows, facts)
    reading = observations.reading
    return ExperimentResult(
        name=settings.name,
        task="multilabel" if sample.outcomes.multilabel else "single-label",
        n=sample.n,
        total=sample.plain(sample.total),
        effective_n=sample.effective_n if sample.amounts.weighted else None,
        dropped=reading.dropped,
        noun=facts.noun,
        classes=task.classes,
        positive=None if task.positive is None else task.classes[task.positive],
        negative=None if task.negative is None else task.classes[task.negative],
        no_answer=None if task.no_answer is None else task.classes[task.no_answer],
        positive_reason=observations.positive_reason,
        cells=sample.cells(),
        metrics=metrics,
        per_class=per_class,
        confusions=facts.confusions,
        slices=facts.slices,
        mistakes=list_mistakes(rows, observations.identify, settings.mistakes),
        curves=curves(rows),
        calibration=facts.calibration,
        thresholds=facts.thresholds,
        costs=facts.costs,
        production=facts.production,
        headline=headline,
        verdict=judge(facts, headline, findings),
        findings=findings,
        advice=what_to_try(facts, findings),
        worked=worked,
        quiz=quiz(facts, per_class, headline, worked) if settings.quiz else [],
        card=settings.card.model_dump(exclude_none=True),
        method=Method(
            inputs=reading.inputs, columns=reading.columns, notes=reading.notes, settings=_recorded(settings)
        ),
    )


def _estimates(rows: Sample) -> dict[str, Estimate]:
    applicable = [metric for metric in METRICS.values() if metric.applies(rows)]

    def of(metrics: list[Metric]) -> dict[str, Estimate]:
        return {metric.id: metric.estimate(metric.input_from(rows)) for metric in metrics}

    # Sorting the scores takes about as long as all the rest, and numpy lets the two run at once.
    with ThreadPoolExecutor(1) as second_core:
        ranked = second_core.submit(of, [metric for metric in applicable if isinstance(metric.estimator, OverRankings)])
        estimates = (
            of([metric for metric in applicable if not isinstance(metric.estimator, OverRankings)]) | ranked.result()
        )
    return {metric.id: estimates[metric.id] for metric in applicable}


def class_results(rows: Sample) -> dict[str, ClassResult]:
    sample = rows.counted
    columns = table_columns(sample, sample.mass, sample.squares)
    columns |= {
        "support": sample.plain(sample.mass.support),
        "rows": sample.rows.support.round().astype(np.int64).tolist(),
    }
    columns |= ranking_by_class(rows)
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return dict(zip(sample.task.classes, map(ClassResult.model_validate, records), strict=True))


def _descriptions(settings: Experiment, classes: list[str]) -> dict[str, str]:
    """A class may be described under its code. One with no rows this time is no mistake."""
    name_of = settings.classes if isinstance(settings.classes, dict) else {}
    described = {
        name if name in classes else name_of.get(name, name): text for name, text in settings.descriptions.items()
    }
    return {name: described[name] for name in classes if name in described}


def _recorded(settings: Experiment) -> dict[str, Any]:
    """The settings that were given. Paths are left to `inputs`, which holds them in a form that is safe to share."""
    recorded = settings.model_dump(
        mode="json", exclude_unset=True, exclude={"name", "predictions", "truth", "matrix", "card", "descriptions"}
    )
    if isinstance(settings.classes, str):
        recorded["classes"] = PurePath(settings.classes).name
    return recorded | {"invalid": settings.invalid}
