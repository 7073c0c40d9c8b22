"""The explanations that were asked for, added to the experiments and their comparisons."""

from math import log

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.explanation.cases import Cases
from unconfuse.compute.explanation.changes import Change, wrong_alike
from unconfuse.compute.explanation.listing import Lister
from unconfuse.compute.explanation.spots import Found, broken_spots, weak_spots
from unconfuse.compute.explanation.timeline import timeline
from unconfuse.model.observations import Flags
from unconfuse.model.results import Comparison


def explained(
    experiments: list[Evaluated], pairs: list[Pair], comparisons: list[Comparison]
) -> tuple[list[Evaluated], list[Comparison]]:
    """The report's experiments share the chance of a false alarm, and so do its comparisons."""
    cases = {each.result.name: Cases(each) for each in experiments}
    changes = {
        at: Change(pair, cases[each.candidate], each.baseline_in_words)
        for at, (pair, each) in enumerate(zip(pairs, comparisons, strict=True))
        if pair.alignment
    }
    searched = {at: change for at, change in changes.items() if change.cases.attributes}
    comparisons, broken = list(comparisons), list[tuple[Change, Found]]()
    for at, change in searched.items():
        found = broken_spots(change, log(len(searched)))
        broken += [(change, each) for each in found]
        comparisons[at] = comparisons[at].model_copy(update={"weak_spots": [each.spot for each in found]})
    cost = log(sum(bool(each.context) for each in experiments) or 1)
    alike = _alike(cases, list(changes.values())) if any(each.source for each in experiments) else {}
    return [
        _explained(own, cost, list(changes.values()), broken, alike.get(name)) for name, own in cases.items()
    ], comparisons


def _alike(cases: dict[str, Cases], changes: list[Change]) -> dict[str, tuple[Flags, int]]:
    """Among the models of this report. An earlier run of one is no second opinion."""
    families: dict[str, list[Change]] = {}
    for change in (each for each in changes if not each.pair.run):
        families.setdefault(change.pair.old.result.name, []).append(change)
    return {
        name: (flags, len(family) + 1)
        for baseline, family in families.items()
        for name, flags in zip(
            [baseline, *(each.pair.new.result.name for each in family)],
            wrong_alike(cases[baseline], family),
            strict=True,
        )
    }


def _explained(
    cases: Cases,
    cost: float,
    changes: list[Change],
    broken: list[tuple[Change, Found]],
    alike: tuple[Flags, int] | None,
) -> Evaluated:
    experiment, context = cases.experiment, cases.experiment.context
    found = weak_spots(cases, cost) if cases.attributes else []
    if context and context.attributes is not None:
        columns = list(dict.fromkeys(each.column for each in context.attributes))
        experiment = experiment.with_result(searched=columns, weak_spots=[each.spot for each in found])
    if context and context.periods:
        experiment = experiment.with_result(timeline=timeline(cases, context.periods, cost))
    if experiment.source and experiment.sureness:
        alike = alike or (cases.wrong_in_one_way, 1)
        changes = [each for each in changes if each.cases is cases]
        broken = [each for each in broken if each[0].cases is cases]
        lister = Lister(cases, experiment.source, experiment.sureness, found, changes, broken, alike)
        mistakes, listing = lister.listed()
        experiment = experiment.with_result(mistakes=mistakes, listing=listing)
    return experiment
