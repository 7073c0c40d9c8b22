"""Results for each value of a column, and whether a value fares worse than the rest."""

from collections.abc import Iterator

import numpy as np

from unconfuse.compute.inference.differences import corrected, unpaired
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import SMALL_SAMPLE, Codes, Sample
from unconfuse.model.observations import Slicing
from unconfuse.model.results import ERROR_RATES, Difference, SliceResult

_FEWEST_ROWS_TO_TEST = 10
_MANY_SLICES = 100  # beyond which a slice gets only its main metrics


def slice_results(rows: Sample, slicings: dict[str, Slicing], headline: Metric) -> dict[str, dict[str, SliceResult]]:
    if not slicings:
        return {}
    is_many = sum(len(each.values) for each in slicings.values()) > _MANY_SLICES
    applicable = [
        name
        for name, metric in METRICS.items()
        if metric.applies(rows) and not metric.needs_rows and (metric.leads(rows) or not is_many)
    ]
    if rows.task.positive is None and rows.task.is_binary:  # Both classes' error rates count, whichever is positive.
        rows = rows.with_positive(1)
    tested = list(dict.fromkeys([headline.id, *(name for name in ERROR_RATES if METRICS[name].applies(rows))]))
    drafts = {
        (column, value): _draft(own, rest, list(dict.fromkeys([*applicable, *tested])), tested)
        for column, slicing in slicings.items()
        for value, own, rest in split(rows, slicing, headline.needs_rows)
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


def split(rows: Sample, slicing: Slicing, keep_rows: bool) -> Iterator[tuple[str, Sample, Sample]]:
    """Each value with its own records and the rest."""
    codes = slicing.codes
    if not keep_rows and not rows.task.multilabel:
        columns = [
            Codes(codes, len(slicing.values)),
            Codes(rows.outcomes.actual, rows.size),
            Codes(rows.outcomes.predicted, rows.size),
        ]
        (codes, actual, predicted), amounts, design = rows.design.merging(columns, rows.amounts)
        rows = Sample(rows.task, Outcomes(actual, predicted), amounts, design=design)
    for code in np.flatnonzero(rows.amounts.summed(codes, len(slicing.values)).mass):
        yield slicing.values[code], rows[codes == code], rows[codes != code]


def _draft(own: Sample, rest: Sample, reported: list[str], tested: list[str]) -> SliceResult:
    counted = own.counted
    metrics = {name: METRICS[name].estimate(own, with_yardstick=False) for name in reported}
    gaps: dict[str, Difference] = {}
    for name in tested if counted.n >= _FEWEST_ROWS_TO_TEST else ():
        metric = METRICS[name]
        others, part = metric.input_from(rest), metric.input_from(own)
        sizes = others.counted.mass.support * (counted.mass.support > 0)
        if name in ERROR_RATES or own.task.multilabel:
            if others.amounts.mass.any():
                gaps[name] = unpaired(metric, others, part, (None, metrics[name]))
        elif sizes.any():  # A slice is no worse for having more of a hard class, so it is given the rest's mix.
            gaps[name] = unpaired(
                metric, others[sizes[others.outcomes.actual] > 0], part.at_mix(part.outcomes.actual, sizes)
            )
    return SliceResult(n=counted.n, cells=counted.cells(), metrics=metrics, gaps=gaps, worse_in=[], too_small=False)
