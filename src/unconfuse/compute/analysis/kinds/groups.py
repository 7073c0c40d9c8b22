"""What slices get beyond their matrix: how good their scores are, and their ratios to a reference group."""

from dataclasses import replace

from unconfuse.compute.analysis.slices import split
from unconfuse.compute.inference.estimators.ratios import ratio_interval
from unconfuse.compute.inference.intervals import interval
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.kinds.fairness import BASE_RATE, COMPARED_RATES
from unconfuse.compute.sample import Sample
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Observations, Slicing
from unconfuse.model.results import SCORES_BY_SLICE, Estimate, SliceResult

Slices = dict[str, SliceResult]
_MOST_SCORED = 60  # values of one column, as each takes a pass over the rows


def by_group(rows: Sample, seen: Observations, slices: dict[str, Slices]) -> dict[str, Slices]:
    if seen.references and rows.task.positive is None:
        raise UnconfuseError("`fairness` compares rates of the positive class. Set `positive`.", setting="fairness")
    slices = {column: _with_scores(rows, seen.slices[column], own) for column, own in slices.items()}
    return slices | {
        column: _with_ratios(rows, seen.slices[column], slices[column], reference)
        for column, reference in seen.references.items()
    }


def _with_scores(rows: Sample, slicing: Slicing, slices: Slices) -> Slices:
    if rows.scores.score is None or len(slices) > _MOST_SCORED:
        return slices
    metrics = [METRICS[name] for name in SCORES_BY_SLICE if METRICS[name].applies(rows)]
    rows, scored = replace(rows, scores=replace(rows.scores, probabilities=None)), dict(slices)
    for code, value in enumerate(slicing.values):
        if value in slices:
            own = rows[(slicing.codes == code).nonzero()[0]]
            added = {each.id: each.estimate(own, with_yardstick=False) for each in metrics if each.applies(own)}
            scored[value] = slices[value].model_copy(update={"metrics": added | slices[value].metrics})
    return scored


def _with_ratios(rows: Sample, slicing: Slicing, slices: Slices, reference: str) -> Slices:
    rates = {
        value: {"base_rate": interval(BASE_RATE, own)} | {each.id: interval(each, own) for each in COMPARED_RATES}
        for value, own, *_ in split(rows, slicing, keep_rows=False)
    }

    def ratio(value: str, rate: str) -> Estimate:
        own, standard = rates[value][rate], rates.get(reference, {}).get(rate, Estimate(value=None))
        if own.value is None:
            return Estimate(value=None, reason="the group has no rows that this rate is of")
        if not standard.value:
            return Estimate(value=None, reason="the reference group's rate is 0, or has no rows")
        return Estimate(value=1, low=1, high=1) if value == reference else ratio_interval(own, standard)

    return {
        value: own.model_copy(
            update={"rates": rates[value], "ratios": {each.id: ratio(value, each.id) for each in COMPARED_RATES}}
        )
        for value, own in slices.items()
    }
