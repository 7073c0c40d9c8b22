"""One experiment's observations, to its figures. Judging them comes later."""

from dataclasses import replace
from math import isnan
from pathlib import PurePath
from typing import Any

from unconfuse.compute.analysis.classes import class_results, confusions
from unconfuse.compute.analysis.confused import confused_groups
from unconfuse.compute.analysis.costs import as_tested, cost_summary
from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.analysis.headline import choose_headline
from unconfuse.compute.analysis.kinds.abstention import selection
from unconfuse.compute.analysis.kinds.grades import grading
from unconfuse.compute.analysis.kinds.groups import by_group
from unconfuse.compute.analysis.kinds.hierarchy import levels
from unconfuse.compute.analysis.kinds.risk import cut_by_default, decision_curve, exchange_rate, wastes_its_scores
from unconfuse.compute.analysis.production import production
from unconfuse.compute.analysis.scores.calibration import calibration
from unconfuse.compute.analysis.scores.curves import curves
from unconfuse.compute.analysis.scores.mistakes import sureness
from unconfuse.compute.analysis.scores.thresholds import threshold_tables
from unconfuse.compute.analysis.slices import beside_the_headline, slice_results, split
from unconfuse.compute.analysis.workings import worked_example
from unconfuse.compute.inference.intervals import measure, value_of
from unconfuse.compute.metrics.catalogue import METRICS, estimates
from unconfuse.compute.metrics.matrix import ACCURACY, MATRIX_METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.sample import Sample
from unconfuse.config.models import Experiment
from unconfuse.model.observations import Observations, Scores, Slicing
from unconfuse.model.results import UNJUDGED, ExperimentResult, Fold, Method, Place
from unconfuse.model.task import Task
from unconfuse.wording.phrases import Noun
from unconfuse.wording.worked import formulas, quiz

_MOST_PROBABILITIES_KEPT = 5_000_000


def evaluate(observations: Observations, settings: Experiment, *, paired: bool = False) -> Evaluated:
    """`paired` keeps what a row-by-row comparison of the score metrics needs, which is far less than the scores."""
    rows = Sample.of(observations, _task(observations, settings))
    rows = replace(rows, task=replace(rows.task, exchange_rate=exchange_rate(rows, settings.threshold)))
    result = _result(rows, observations, settings)
    defined = [METRICS[name] for name, estimate in result.metrics.items() if estimate.value is not None]
    measurements = {each.id: measure(each.estimator, rows).compact() for each in defined if each.needs_rows and paired}
    table = rows.scores.probabilities
    is_small = paired and (table is None or table.size <= _MOST_PROBABILITIES_KEPT)
    kept = replace(rows, scores=rows.scores if is_small or METRICS[result.headline.metric].needs_rows else Scores())
    if not rows.task.multilabel:
        vars(kept).update(condensed=rows.condensed, counted=rows.counted)
    seen = observations
    return Evaluated(
        result,
        kept,
        seen.in_row_order,
        seen.ids,
        measurements,
        seen.slices,
        seen.reading,
        seen.context,
        seen.source,
        sureness(rows) if seen.source else None,
    )


def _task(seen: Observations, settings: Experiment) -> Task:
    return Task(
        seen.classes,
        seen.positive,
        seen.costs,
        seen.no_answer,
        settings.prevalence,
        seen.multilabel,
        settings.ordered,
        seen.abstention,
        seen.hierarchy[0].of if seen.hierarchy else None,
    )


def _result(rows: Sample, seen: Observations, settings: Experiment) -> ExperimentResult:
    sample, task, reading, metrics = rows.counted, rows.task, seen.reading, estimates(rows)
    noun = Noun.of(settings.noun, _descriptions(settings, task.classes))
    noun = replace(noun, counts="weight" if sample.amounts.weighted else "runs" if seen.runs else "rows")
    is_wasteful, is_cut_by_default = wastes_its_scores(rows, metrics), cut_by_default(reading, settings.threshold)
    headline = choose_headline(sample, metrics, settings, noun, is_wasteful and is_cut_by_default)
    result = ExperimentResult(
        name=settings.name,
        task="multilabel" if task.multilabel else "single-label",
        n=sample.n,
        total=sample.plain(sample.total),
        effective_n=sample.effective_n if sample.amounts.weighted else None,
        n_groups=seen.groups.size if seen.groups else None,
        n_runs=len(seen.runs) or None,
        group_noun=Noun.of_groups(seen.groups.column) if seen.groups else None,
        run_names=seen.runs,
        folds=_folds(rows, seen.folds, METRICS[headline.metric]) if seen.folds else [],
        dropped=reading.dropped,
        noun=noun,
        classes=task.classes,
        positive=task.name(task.positive),
        negative=task.name(task.negative),
        no_answer=task.name(task.no_answer),
        positive_reason=seen.positive_reason,
        cells=sample.cells(),
        metrics=metrics,
        shown=_shown(rows, headline.metric, is_sliced=bool(seen.slices)),
        per_class=class_results(rows),
        confusions=confusions(sample),
        confused_groups=confused_groups(sample),
        slices=by_group(rows, seen, slice_results(rows, seen.slices, METRICS[headline.metric])),
        mistakes=[],
        curves=curves(rows),
        calibration=calibration(rows),
        thresholds=threshold_tables(rows, settings),
        costs=cost_summary(as_tested(rows.condensed)) if task.costs else None,
        production=production(rows.condensed, metrics, settings.prevalence),
        abstention=task.name(task.abstention),
        levels=levels(rows, seen.hierarchy),
        references=seen.references,
        selection=selection(rows, settings),
        wastes_scores=is_wasteful,
        grading=grading(rows),
        decision_curve=decision_curve(rows),
        headline=headline,
        verdict=UNJUDGED,
        findings=[],
        advice=[],
        worked=[],
        quiz=[],
        card=settings.card.model_dump(exclude_none=True),
        method=Method(
            inputs=reading.inputs,
            columns=reading.columns,
            notes=reading.notes,
            unused_columns=reading.unused_columns,
            settings=_recorded(settings),
        ),
    )
    example = worked_example(rows, result)
    worked = formulas(example)
    return result.model_copy(update={"worked": worked, "quiz": quiz(example, worked) if settings.quiz else []})


def _shown(rows: Sample, headline: str, is_sliced: bool) -> dict[Place, list[str]]:
    applicable = [
        metric
        for metric in METRICS.values()
        if metric.applies(rows) and metric.judges_the_model and metric.is_shown(rows)
    ]
    leading = [metric for metric in applicable if metric.leads(rows)]
    if rows.task.ordered or rows.task.abstention is not None:  # The usual ones misjudge these, and give way.
        leading = [*(metric for metric in leading if metric not in MATRIX_METRICS), ACCURACY]
    main = list(dict.fromkeys([headline, *(metric.id for metric in leading)]))
    rest = [metric for metric in applicable if metric.id not in main]
    return {
        "main": main,
        "scores": [metric.id for metric in rest if metric.needs_rows],
        "others": [metric.id for metric in rest if not metric.needs_rows],
        "slices": list(dict.fromkeys([headline, *beside_the_headline(rows)])) if is_sliced else [],
    }


def _folds(rows: Sample, folds: Slicing, headline: Metric) -> list[Fold]:
    return [
        Fold(name=name, n=own.n, value=None if isnan(value := value_of(headline, own)) else value)
        for name, own, _ in split(rows, folds, headline.needs_rows)
    ]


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
    for key in ("classes", "hierarchy"):
        if isinstance(recorded.get(key), str):
            recorded[key] = PurePath(recorded[key]).name
    return recorded | {"invalid": settings.invalid}
