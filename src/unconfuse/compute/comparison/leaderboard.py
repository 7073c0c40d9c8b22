"""Ranking experiments that can be compared, and saying when the ranking means nothing."""

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.metric_changes import headline_of, headline_test, shared_metrics
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference.differences import corrected
from unconfuse.compute.inference.planning import after_selection
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.model.results import Comparison, Difference, Leaderboard, Standing


def rank(
    experiments: list[Evaluated], pairs: list[Pair], comparisons: list[Comparison], baseline: str | None
) -> list[Leaderboard]:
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
    return [_board(group, compared, baseline) for group in groups if len(group) > 1]


def _common_metric(group: list[Evaluated]) -> Metric:
    pairs = [Pair.of(group[0], other) for other in group[1:]]
    candidates = [*map(headline_of, pairs), METRICS["macro_f1"]]
    return next(metric for metric in candidates if all(metric in shared_metrics(pair) for pair in pairs))


def _board(group: list[Evaluated], compared: dict[frozenset[str], Comparison], baseline: str | None) -> Leaderboard:
    metric = _common_metric(group)
    values = {each.result.name: each.result.metrics[metric.id].value for each in group}
    scores = {name: round(metric.direction * value, 12) for name, value in values.items() if value is not None}
    leader, *others = sorted(group, key=lambda each: -scores.get(each.result.name, -float("inf")))

    is_contest = len(group) > 2 and baseline not in values

    def lead_over(other: Evaluated) -> tuple[Difference, bool]:
        known = compared.get(frozenset((leader.result.name, other.result.name)))
        if known and known.headline == metric.id:
            test, sign = known.headline_test, 1 if known.candidate == leader.result.name else -1
        else:
            test, sign = headline_test(Pair.of(other, leader), metric), 1
        if is_contest or not known or known.headline != metric.id:
            test = _among(test, len(group))
        return test, test.value is None or (test.beyond_noise and sign * metric.direction * test.value > 0)

    leads = {other.result.name: lead_over(other) for other in others}
    level = {name: test for name, (test, is_clear) in leads.items() if not is_clear}
    standings = [
        Standing(
            name=name,
            rank=1 + sum(score > scores[name] for score in scores.values()) if name in scores else None,
            level_with_leader=name in level,
        )
        for name in (each.result.name for each in (leader, *others))
    ]
    widest = max(level.values(), key=lambda each: max(abs(each.low or 0), abs(each.high or 0)), default=None)
    tied = [value for name in (leader.result.name, *level) if (value := values[name]) is not None]
    expected = after_selection(tied, list(level.values())) if is_contest and len(tied) > 1 else None
    return Leaderboard(
        metric=metric.id, standings=standings, summary="", is_contest=is_contest, widest_tie=widest, expected=expected
    )


def _among(test: Difference, entrants: int) -> Difference:
    (strict,) = corrected([test], chosen_among=entrants)
    return max(strict, test, key=lambda each: each.p_holm or 0)


def contested(comparison: Comparison, boards: list[Leaderboard]) -> Comparison:
    """In a contest, a comparison with the first is corrected as the ranking is, so that the two agree."""
    for board in (each for each in boards if each.is_contest and not comparison.baseline_run):
        if comparison.candidate in (each.name for each in board.standings):
            test, own = _among(comparison.headline_test, len(board.standings)), comparison.differences
            own = own | {comparison.headline: test} if own[comparison.headline] == comparison.headline_test else own
            return comparison.model_copy(update={"is_contest": True, "headline_test": test, "differences": own})
    return comparison
