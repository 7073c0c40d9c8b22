"""Every matrix and figure as a table."""

from collections.abc import Iterator

from unconfuse.model.results import Comparison, Difference, Estimate, ExperimentResult, Results
from unconfuse.render.document import Document, file_names
from unconfuse.render.renderer import Renderer
from unconfuse.render.spreadsheets import csv_document
from unconfuse.render.views.states import states
from unconfuse.render.views.tables.classes import mix_ups

_MOST_CLASSES_IN_A_GRID = 200
_MIX_UPS = ("taken_for", "taken_for_count", "taken_for_it", "taken_for_it_count")
_CHANGE = ("before", "after", "difference", "low", "high", "p", "p_holm")


def _ends(estimate: Estimate | Difference) -> tuple[float | None, ...]:
    return estimate.value, estimate.low, estimate.high


def _change(one: Difference) -> tuple[float | None, ...]:
    return one.before, one.after, *_ends(one), one.p, one.p_holm


def _matrix(name: str, experiment: ExperimentResult) -> Iterator[Document]:
    classes = experiment.classes
    cells = [(classes[actual], classes[predicted], count) for actual, predicted, count in experiment.cells]
    yield csv_document(f"{name}-cells", ("actual", "predicted", "count"), cells)
    if len(classes) <= _MOST_CLASSES_IN_A_GRID:
        grid: list[list[object]] = [[label, *[0] * len(classes)] for label in experiment.real_classes]
        for actual, predicted, count in experiment.cells:
            grid[actual][1 + predicted] = count
        yield csv_document(f"{name}-matrix", ("actual (rows) by predicted (columns)", *classes), grid)


def _judgement(results: Results) -> Iterator[Document]:
    """So that figures are not read without what the report says of them."""
    everyone = states(results)
    verdicts = [
        ("", results.verdict.status, results.verdict.title, results.verdict.next_step),
        *((name, each.status, each.verdict.title, each.verdict.next_step) for name, each in everyone.items()),
        *((each.name, "unread", each.message, "") for each in results.failures),
    ]
    yield csv_document("verdicts", ("experiment", "status", "verdict", "next_step"), verdicts)
    findings = [(name, one.code, one.severity, one.message) for name, each in everyone.items() for one in each.findings]
    yield csv_document("findings", ("experiment", "code", "severity", "message"), findings)
    if results.gates:
        gates = ((each.experiment, each.gate, each.outcome, each.message) for each in results.gates)
        yield csv_document("gates", ("experiment", "gate", "outcome", "message"), gates)


def documents(renderer: Renderer) -> Iterator[Document]:
    """An undefined value is an empty cell."""
    results = renderer.results
    experiments, ends = results.experiments, ("value", "low", "high")
    yield from _judgement(results)
    yield csv_document(
        "metrics",
        ("experiment", "metric", *ends, "no_skill"),
        (
            (each.name, metric, *_ends(one), one.no_skill)
            for each in experiments
            for metric, one in each.metrics.items()
        ),
    )
    counts, figures = ("support", "tp", "fn", "fp", "tn"), ("precision", "recall", "specificity", "f1")
    yield csv_document(
        "classes",
        (
            "experiment",
            "class",
            *counts,
            *(f"{metric}{end}" for metric in figures for end in ("", "_low", "_high")),
            *_MIX_UPS,
        ),
        (
            (
                each.name,
                label,
                *(getattr(own, key) for key in counts),
                *(end for key in figures for end in _ends(getattr(own, key))),
                *(part for side in sides for part in next(iter(side[label]), (None, None))),
            )
            for each, sides in zip(experiments, map(mix_ups, experiments), strict=True)
            for label, own in each.per_class.items()
        ),
    )
    for name, experiment in zip(file_names(results), experiments, strict=True):
        yield from _matrix(name, experiment) if experiment.cells else ()
    runs = [
        (each.name, run, metric, value)
        for each in experiments
        for metric, one in each.metrics.items()
        for run, value in zip(each.run_names, one.runs or (), strict=False)
    ]
    if runs:
        yield csv_document("runs", ("experiment", "run", "metric", "value"), runs)
    if folds := [
        (each.name, one.name, one.n, each.headline.metric, one.value) for each in experiments for one in each.folds
    ]:
        yield csv_document("folds", ("experiment", "fold", "n", "metric", "value"), folds)
    slices = [
        (each.name, column, value, own.n, metric, *_ends(one))
        for each in experiments
        for column, values in each.slices.items()
        for value, own in values.items()
        for metric, one in (
            own.metrics | own.rates | {f"{rate}_ratio": each for rate, each in own.ratios.items()}
        ).items()
    ]
    if slices:
        yield csv_document("slices", ("experiment", "column", "slice", "n", "metric", *ends), slices)
    changes = [
        (each.baseline, each.candidate, metric, label, *_change(one))
        for each in results.comparisons
        for metric, label, one in (
            *((metric, None, one) for metric, one in each.differences.items()),
            *(("recall", label, own.recall) for label, own in each.per_class.items()),
        )
    ]
    if changes:
        header = ("baseline", "candidate", "metric", "class", *_CHANGE)
        yield csv_document("comparisons", header, changes)
        yield from _decisions(results.comparisons)


def _decisions(comparisons: list[Comparison]) -> Iterator[Document]:
    fields = ("baseline", "candidate", "decision", "margin", "break_even", "rows_needed")
    rows = (
        (*(getattr(each, name) for name in fields), each.baseline_run and each.baseline_run.id, each.verdict.title)
        for each in comparisons
    )
    yield csv_document("decisions", (*fields, "baseline_run", "verdict"), rows)
    slices = [
        (each.baseline, each.candidate, column, value, own.n, own.metric, *_change(own.change))
        for each in comparisons
        for column, values in each.slices.items()
        for value, own in values.items()
    ]
    if slices:
        yield csv_document(
            "slice-changes", ("baseline", "candidate", "column", "slice", "n", "metric", *_CHANGE), slices
        )
