"""Results for each value of a column, and whether a value fares worse than the rest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from unconfuse.compute.inference.differences import corrected, unpaired
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.kinds.abstention import COVERAGE, SELECTIVE_ACCURACY
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import SMALL_SAMPLE, Codes, Sample
from unconfuse.model.observations import Amounts, Flags, Ints, Slicing
from unconfuse.model.results import ERROR_RATES, Difference, SliceResult

_FEWEST_ROWS_TO_TEST = 10
_MANY_SLICES = 100  # beyond which a slice gets only its main metrics
_MANY_CLASSES = 100  # and beyond this too, only those that are shown

Rest = Callable[[Flags | None], Sample]  # the other records, of the chosen classes or of all


def slice_results(rows: Sample, slicings: dict[str, Slicing], headline: Metric) -> dict[str, dict[str, SliceResult]]:
    if not slicings:
        return {}
    is_many = sum(len(each.values) for each in slicings.values()) > _MANY_SLICES
    applicable = [
        name
        for name, metric in METRICS.items()
        if metric.applies(rows) and not metric.needs_rows and (metric.leads(rows) or not is_many)
    ]
    if is_many and rows.size > _MANY_CLASSES:
        applicable = list(beside_the_headline(rows))
    if rows.task.positive is None and rows.task.is_binary:  # Both classes' error rates count, whichever is positive.
        rows = rows.with_positive(1)
    tested = list(dict.fromkeys([headline.id, *(name for name in ERROR_RATES if METRICS[name].applies(rows))]))
    if rows.task.abstention is not None:  # The error rates would count each abstention as a miss.
        tested = list(dict.fromkeys([headline.id, COVERAGE.id]))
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


def _merged(rows: Sample, slicing: Slicing, keep_rows: bool) -> tuple[Sample, Ints]:
    if keep_rows or rows.task.multilabel:
        return rows, slicing.codes
    sides = (Codes(side, rows.size) for side in (rows.outcomes.actual, rows.outcomes.predicted))
    (codes, actual, predicted), amounts, design = rows.design.merging(
        [Codes(slicing.codes, len(slicing.values)), *sides], rows.amounts
    )
    return Sample(rows.task, Outcomes(actual, predicted), amounts, design=design), codes


def split(rows: Sample, slicing: Slicing, keep_rows: bool) -> Iterator[tuple[str, Sample, Rest]]:
    """Each value with its own records, and a way to get the rest."""
    merged, codes = _merged(rows, slicing, keep_rows)
    order = np.argsort(codes, kind="stable")
    places = np.split(order, np.searchsorted(codes[order], np.arange(1, len(slicing.values))))

    def rest(code: int, own: Sample, classes: Flags | None) -> Sample:
        if merged is rows or rows.design.units:
            return merged[(codes != code) & (True if classes is None else classes[merged.outcomes.actual])]
        return _without(rows.counted, own, classes)

    for code, place in enumerate(places):
        if (own := merged[place]).amounts.mass.any():
            yield slicing.values[code], own, partial(rest, code, own)


def _without(whole: Sample, part: Sample, classes: Flags | None) -> Sample:
    """By subtracting cells, since going through every record for each of many slices takes too long."""
    whole = whole if classes is None else whole[np.flatnonzero(classes[whole.outcomes.actual])]
    keys, own = (side.outcomes.actual.astype(np.int64) * whole.size + side.outcomes.predicted for side in (whole, part))
    taken = part.amounts.summed(np.searchsorted(keys, own), len(keys))
    rows, mass, squares = (
        np.maximum(getattr(whole.amounts, kind) - getattr(taken, kind), 0) for kind in ("rows", "mass", "squares")
    )
    rest = replace(whole, amounts=Amounts(rows, mass, squares) if whole.amounts.weighted else Amounts.counted(rows))
    return rest[rows > 0.5].as_counted()


def _draft(own: Sample, rest: Rest, reported: list[str], tested: list[str]) -> SliceResult:
    counted = own.counted
    metrics = {name: METRICS[name].estimate(own, with_yardstick=False) for name in reported}
    gaps: dict[str, Difference] = {}
    for name in tested if counted.n >= _FEWEST_ROWS_TO_TEST else ():
        metric, as_it_is = METRICS[name], name in ERROR_RATES or own.task.multilabel
        others, part = metric.input_from(rest(None if as_it_is else counted.mass.support > 0)), metric.input_from(own)
        if not others.amounts.mass.any():
            continue
        if as_it_is:
            gaps[name] = unpaired(metric, others, part, (None, metrics[name]))
        else:  # A slice is no worse for having more of a hard class, so it is given the rest's mix.
            gaps[name] = unpaired(metric, others, part.at_mix(part.outcomes.actual, others.counted.mass.support))
    return SliceResult(n=counted.n, cells=counted.cells(), metrics=metrics, gaps=gaps, worse_in=[], too_small=False)


def beside_the_headline(rows: Sample) -> Sequence[str]:
    """The metrics that a table of slices has room for."""
    if rows.task.abstention is not None:
        return [SELECTIVE_ACCURACY.id, COVERAGE.id]
    if rows.task.positive is not None or rows.task.is_binary:
        return ERROR_RATES
    if rows.task.ordered:
        return ["mean_absolute_error", "within_one"]
    return ["macro_f1"] if rows.task.multilabel else ["accuracy", "macro_f1"]
