"""Results for each value of a column, and whether a value fares worse than the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unconfuse.compute.differences import corrected, unpaired
from unconfuse.compute.facts import SMALL_SAMPLE
from unconfuse.compute.metric import Metric
from unconfuse.compute.metrics import METRICS
from unconfuse.compute.sample import Outcomes, Sample
from unconfuse.model.observations import Ints, Slicing, grouped
from unconfuse.model.results import ERROR_RATES, Difference, SliceResult

_FEWEST_ROWS_TO_TEST = 10
_MANY_SLICES = 100  # beyond which a slice gets only its main metrics
_MAIN_METRICS = ("accuracy", "balanced_accuracy", "macro_f1", "precision", "recall", "f1", "micro_f1", "exact_match")


def slice_results(rows: Sample, slicings: dict[str, Slicing], headline: Metric) -> dict[str, dict[str, SliceResult]]:
    if not slicings:
        return {}
    applicable = [name for name, metric in METRICS.items() if metric.applies(rows) and not metric.needs_rows]
    if sum(len(each.values) for each in slicings.values()) > _MANY_SLICES:
        applicable = [name for name in applicable if name in _MAIN_METRICS]
    if rows.task.positive is None and rows.task.real_classes == 2 and not rows.outcomes.multilabel:
        # Both classes' error rates count, whichever is positive.
        rows = replace(rows, task=replace(rows.task, positive=1))
    tested = list(dict.fromkeys([headline.id, *(name for name in ERROR_RATES if METRICS[name].applies(rows))]))
    drafts = {
        (column, value): _draft(own, rest, list(dict.fromkeys([*applicable, *tested])), tested)
        for column, slicing in slicings.items()
        for value, own, rest in _split(rows, slicing, headline.needs_rows)
    }
    # One family: every test of every slice of every column.
    adjusted = iter(corrected([gap for draft in drafts.values() for gap in draft.gaps.values()]))
    results: dict[str, dict[str, SliceResult]] = {column: {} for column in slicings}
    for (column, value), draft in drafts.items():
        gaps = {name: next(adjusted) for name in draft.gaps}
        worse = [
            name for name, gap in gaps.items() if gap.beyond_noise and METRICS[name].direction * (gap.value or 0) < 0
        ]
        results[column][value] = draft.model_copy(
            update={"gaps": gaps, "worse_in": worse, "too_small": draft.n < SMALL_SAMPLE and not worse}
        )

    def badness(item: tuple[str, SliceResult]) -> tuple[bool, float]:
        value = item[1].metrics[headline.id].value
        return item[1].too_small, np.inf if value is None else headline.direction * value

    return {column: dict(sorted(values.items(), key=badness)) for column, values in results.items()}


def _split(rows: Sample, slicing: Slicing, keep_rows: bool) -> Iterator[tuple[str, Sample, Sample]]:
    codes: Ints = slicing.codes
    if not keep_rows and not rows.outcomes.multilabel:
        columns = [codes, rows.outcomes.actual, rows.outcomes.predicted]
        (codes, actual, predicted), amounts = grouped(
            columns, [len(slicing.values), rows.size, rows.size], rows.amounts
        )
        rows = Sample(rows.task, Outcomes(actual, predicted), amounts)
    for code in np.flatnonzero(rows.amounts.summed(codes, len(slicing.values)).mass):
        yield slicing.values[code], rows[codes == code], rows[codes != code]


def _draft(own: Sample, rest: Sample, reported: list[str], tested: list[str]) -> SliceResult:
    counted = own.counted
    metrics = {name: METRICS[name].estimate(METRICS[name].input_from(own), with_yardstick=False) for name in reported}
    gaps: dict[str, Difference] = {}
    for name in tested if counted.n >= _FEWEST_ROWS_TO_TEST else ():
        metric = METRICS[name]
        others = metric.input_from(rest)
        if name in ("balanced_accuracy", "macro_recall", "macro_f1", "macro_precision") and not own.outcomes.multilabel:
            # An average is compared over the same classes.
            others = others[np.isin(others.outcomes.actual, counted.present)]
        if others.amounts.mass.any():
            estimates = metric.estimate(others, with_yardstick=False), metrics[name]
            gaps[name] = unpaired(metric, others, counted, estimates)
    return SliceResult(n=counted.n, cells=counted.cells(), metrics=metrics, gaps=gaps, worse_in=[], too_small=False)
