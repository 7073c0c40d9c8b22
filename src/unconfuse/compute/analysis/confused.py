"""Groups of classes that are taken for each other, where there are too many classes to see that in the matrix."""

from math import log

import numpy as np

from unconfuse.compute.sample import Sample
from unconfuse.model.results import ALPHA, ConfusedGroup

_FEWEST_CLASSES = 16
_LARGEST_GROUP, _MOST_GROUPS, _MOST_LINKS = 12, 50, 5_000


def _links(sample: Sample) -> list[tuple[int, int]]:
    """Pairs that are mixed up more often than if mistakes went to classes by their size, the closest first."""
    from unconfuse.compute.inference.scan import bennett

    actual, predicted, counts = sample.outcomes.actual, sample.outcomes.predicted, sample.mass
    wrong = (actual != predicted) & (predicted < sample.task.real_classes)
    keys = np.minimum(actual, predicted).astype(np.int64) * sample.size + np.maximum(actual, predicted)
    pairs, pair_of = np.unique(keys[wrong], return_inverse=True)
    (one, other), mass = np.divmod(pairs, sample.size), np.bincount(pair_of, sample.amounts.mass[wrong])
    by_chance = (counts.fn[one] * counts.support[other] + counts.fn[other] * counts.support[one]) / sample.total
    weight = sample.total / sample.effective_n
    evidence = bennett(np.maximum(mass - by_chance, 0) / weight, by_chance / weight)
    clear = np.flatnonzero(
        (evidence > log(sample.size**2 / 2 / ALPHA)) & (counts.support[one] * counts.support[other] > 0)
    )
    closeness = mass[clear] / (counts.support[one] + counts.support[other])[clear]
    clear = clear[np.argsort(-closeness, kind="stable")[:_MOST_LINKS]]
    return list(zip(one[clear].tolist(), other[clear].tolist(), strict=True))


def confused_groups(sample: Sample) -> list[ConfusedGroup]:
    """Two groups merge if most pairs between them are linked, so that one catch-all class joins no others."""
    if sample.task.multilabel or sample.task.real_classes < _FEWEST_CLASSES or not (links := _links(sample)):
        return []
    linked = {*links, *((other, one) for one, other in links)}
    members: dict[int, list[int]] = {}
    for one, other in links:
        first, second = members.setdefault(one, [one]), members.setdefault(other, [other])
        if first is not second and len(first) + len(second) <= _LARGEST_GROUP:
            between = sum((ours, theirs) in linked for ours in first for theirs in second)
            if 2 * between > len(first) * len(second):
                members |= dict.fromkeys(merged := first + second, merged)
    group_of = np.arange(sample.size)
    group_of[list(members)] = [each[0] for each in members.values()]
    actual, predicted = sample.outcomes.actual, sample.outcomes.predicted
    is_within = (actual != predicted) & (group_of[actual] == group_of[predicted])
    within = np.bincount(group_of[actual], sample.amounts.mass * is_within, sample.size)
    return [
        ConfusedGroup(
            classes=sorted(members[head]),
            count=sample.plain(within[head]),
            share=min(within[head] / sample.mass.fn[members[head]].sum(), 1),
        )
        for head in np.argsort(-within, kind="stable")[: min(np.count_nonzero(within), _MOST_GROUPS)].tolist()
    ]
