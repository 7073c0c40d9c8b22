"""Ranking experiments that can be compared, and saying when the ranking means nothing."""

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.metric_changes import headline_of, headline_test, shared_metrics
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference.differences import corrected
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.model.results import Comparison, Leaderboard, Standing
from unconfuse.wording.numbers import figure
from unconfuse.wording.phrases import continued, names, quoted, sentences

_UNPAIRED = "Their rows could not be paired, which hides small gaps: give the files a shared `id` column."


def rank(experiments: list[Evaluated], pairs: list[Pair], comparisons: list[Comparison]) -> list[Leaderboard]:
    """Experiments share a board if they were compared, or have the same classes in the same numbers."""
    baseline_of = {pair.new.result.name: pair.old for pair in pairs}
    groups: list[list[Evaluated]] = []
    for root in (each for each in experiments if each.result.name not in baseline_of):
        family = [root, *(pair.new for pair in pairs if pair.old.result.name == root.result.name)]
        alike = (
            group
            for group in groups
            if group[0].class_sizes == root.class_sizes and Pair.of(group[0], root).same_class_sizes
        )
        if group := next(alike, None):
            group += family
        else:
            groups.append(family)
    compared = {frozenset((each.baseline, each.candidate)): each for each in comparisons if not each.baseline_run}
    return [_board(group, compared) for group in groups if len(group) > 1]


def _common_metric(group: list[Evaluated]) -> Metric:
    pairs = [Pair.of(group[0], other) for other in group[1:]]
    candidates = [*map(headline_of, pairs), METRICS["macro_f1"]]
    return next(metric for metric in candidates if all(metric in shared_metrics(pair) for pair in pairs))


def _board(group: list[Evaluated], compared: dict[frozenset[str], Comparison]) -> Leaderboard:
    metric = _common_metric(group)
    values = {each.result.name: each.result.metrics[metric.id].value for each in group}
    scores = {name: round(metric.direction * value, 12) for name, value in values.items() if value is not None}
    leader, *others = sorted(group, key=lambda each: -scores.get(each.result.name, -float("inf")))

    def is_level(other: Evaluated) -> bool:
        known = compared.get(frozenset((leader.result.name, other.result.name)))
        if known and known.headline == metric.id:
            test, beyond_noise = known.headline_test, known.headline_test.beyond_noise
            sign = 1 if known.candidate == leader.result.name else -1
        else:
            test, sign = headline_test(Pair.of(other, leader), metric), 1
            beyond_noise = corrected([test], chosen_among=len(group))[0].beyond_noise
        return test.value is not None and not (beyond_noise and sign * metric.direction * test.value > 0)

    def could_pair(other: Evaluated) -> bool:
        return leader.in_row_order and other.in_row_order and not Pair.of(other, leader).alignment

    level = [other.result.name for other in others if is_level(other)]
    standings = [
        Standing(
            name=name,
            rank=1 + sum(score > scores[name] for score in scores.values()) if name in scores else None,
            level_with_leader=name in level,
        )
        for name in (each.result.name for each in (leader, *others))
    ]
    best = (
        f"{quoted(leader.result.name)} has the best {metric.in_a_sentence}, "
        f"{figure(values[leader.result.name], metric.unit)}"
    )
    flaws = [finding for each in compared.values() if each.candidate == leader.result.name for finding in each.findings]
    flaw = next((each for each in [*flaws, *leader.result.findings] if each.severity == "critical"), None)
    summary = sentences(
        f"{best}, but this test set cannot tell it apart from {names(level, 3, 'or')}."
        if level
        else f"{best}, and its lead is beyond noise.",
        _UNPAIRED if any(each.result.name in level and could_pair(each) for each in others) else None,
        None if flaw is None else f"Do not choose it on that alone: {continued(flaw.title)}",
    )
    return Leaderboard(metric=metric.id, standings=standings, summary=summary)
