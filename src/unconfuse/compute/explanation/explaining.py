"""The explanations that were asked for, added to the experiments and their comparisons."""

from math import log

import numpy as np

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.explanation.cases import Cases
from unconfuse.compute.explanation.spots import Found, broken_spots, weak_spots
from unconfuse.compute.explanation.timeline import timeline
from unconfuse.model.observations import Floats, sum_by
from unconfuse.model.results import Comparison


def explained(
    experiments: list[Evaluated], pairs: list[Pair], comparisons: list[Comparison]
) -> tuple[list[Evaluated], list[Comparison]]:
    """The report's experiments share the chance of a false alarm, and so do its comparisons."""
    cases = {each.result.name: Cases(each) for each in experiments if each.context}
    searched = [
        at for at, pair in enumerate(pairs) if pair.alignment and pair.new.context and pair.new.context.attributes
    ]
    comparisons = list(comparisons)
    for at in searched:
        own = cases[pairs[at].new.result.name]
        assert own.experiment.context and own.experiment.context.attributes
        found = broken_spots(own, own.experiment.context.attributes, _was_wrong(pairs[at], own), log(len(searched)))
        comparisons[at] = comparisons[at].model_copy(update={"weak_spots": [each.spot for each in found]})
    return [
        _explained(cases[each.result.name], log(len(cases))) if each.context else each for each in experiments
    ], comparisons


def _explained(cases: Cases, cost: float) -> Evaluated:
    context = cases.experiment.context
    assert context
    found: list[Found] = weak_spots(cases, context.attributes or [], cost) if context.attributes else []
    return cases.experiment.with_result(
        weak_spots=[each.spot for each in found],
        searched=None
        if context.attributes is None
        else list(dict.fromkeys(each.column for each in context.attributes)),
        timeline=timeline(cases, context.periods, cost) if context.periods else None,
    )


def _was_wrong(pair: Pair, cases: Cases) -> Floats:
    """For each of the candidate's cases, the share of the baseline's runs that got it wrong, or NaN if it has none."""
    records = np.arange(len(pair.new.rows.outcomes)) if pair.new.records is None else pair.new.records
    case = pair.beside_old(records) % len(cases)
    answers = sum_by(case, len(cases))
    return np.where(answers > 0, sum_by(case, len(cases), pair.old.rows.wrong) / np.maximum(answers, 1), np.nan)
