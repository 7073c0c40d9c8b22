"""Findings about a comparison."""

from collections.abc import Callable
from dataclasses import dataclass

from unconfuse.compute.comparison.mix import shares
from unconfuse.compute.judgement.decision import Change, is_large
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.model.results import ExperimentResult, Finding, Severity, worst_first
from unconfuse.wording.comparing import changes as say
from unconfuse.wording.comparing.changes import Move, Sides
from unconfuse.wording.kinds import abstention
from unconfuse.wording.messages import MOST_LISTED, ClassCount, Where

Look = Callable[[Change], Finding | None]


@dataclass(frozen=True)
class ChangeCheck:
    code: str
    severity: str
    when: str
    look: Look


CHANGE_CHECKS: dict[str, ChangeCheck] = {}


def check(code: str, severity: str, when: str) -> Callable[[Look], ChangeCheck]:
    return lambda look: CHANGE_CHECKS.setdefault(code, ChangeCheck(code, severity, when, look))


def change_findings(change: Change) -> list[Finding]:
    findings = worst_first([finding for each in CHANGE_CHECKS.values() if (finding := each.look(change))])
    if not change.figures.is_contest:
        return findings
    return [
        each.model_copy(update={"severity": "warning"}) if each.severity == "critical" else each for each in findings
    ]


def sides_of(change: Change) -> Sides:
    figures = change.figures
    baseline = "its usual run" if figures.against_usual and change.headline_moved else figures.baseline_in_words
    return Sides(figures.candidate, baseline, figures.baseline_run is not None)


def falls(moves: list[Move]) -> list[Move]:
    return [each for each in moves if not each.is_gain]


def _severity(change: Change, move: Move) -> Severity:
    is_grave = is_large(METRICS[move.metric.id], move.after - move.before, move.before)
    return "critical" if is_grave or (move in change.weighty and change.decision == "worse") else "warning"


@check(
    "class-regression",
    "critical from 5 points or if it makes the decision `worse`, else a warning. With `costs` or `ordered`, "
    "critical only if the class is lost.",
    "One class's recall fell beyond noise, or from 80% or more to 0 on 10 or more rows, whatever the totals did.",
)
def _class_regression(change: Change) -> Finding | None:
    fallen = [*change.ruined, *(each for each in falls(change.classes) if each not in change.ruined)]
    if not fallen or (change.decision == "equivalent" and not any(each.matters for each in fallen)):
        return None
    name, figures = str(fallen[0].class_name), change.figures
    before, now = (
        ClassCount(name, own.tp, own.support, own.rows, own.fp)
        for own in (change.old.per_class[name], change.new.per_class[name])
    )
    lost = next((each for each in figures.lost_rows if each.actual == name and len(change.new.classes) > 2), None)
    severity = "critical" if change.ruined else "warning" if change.is_priced else _severity(change, fallen[0])
    return say.class_regression(
        severity,
        change.new.noun,
        sides=Sides(figures.candidate, figures.baseline_in_words, figures.baseline_run is not None),
        now=now,
        before=before,
        goes_to=(lost.predicted, lost.count / (figures.per_class[name].broken or 1)) if lost else None,
        others=fallen[1:MOST_LISTED],
        number_of_others=len(fallen) - 1,
    )


def _of_the_headline(change: Change, words: Callable[..., Finding], severity: Severity) -> Finding:
    figures, move = change.figures, change.gain or change.headline
    # Counts of rows that point the other way than the headline would only muddle it.
    agrees = (
        not (figures.against_usual or change.may_abstain)
        and ((figures.fixed or 0) > (figures.broken or 0)) == change.headline.is_gain
    )
    fixed, broken = (figures.fixed, figures.broken) if agrees else (None, None)
    is_decisive = change.decision == ("better" if move.is_gain else "worse")
    return words(
        severity,
        change.new.noun,
        sides=sides_of(change),
        move=move,
        at_mix=figures.is_reweighted and move is change.headline,
        fixed=fixed,
        broken=broken,
        is_decisive=is_decisive,
    )


@check(
    "regression",
    "critical, or a warning in a trade-off",
    "The headline got worse beyond noise, and perhaps by more than the margin.",
)
def _regression(change: Change) -> Finding | None:
    if not change.headline_moved or change.headline.is_gain:
        return None
    return _of_the_headline(change, say.regression, "critical" if change.decision == "worse" else "warning")


@check(
    "improvement",
    "note",
    "The headline got better beyond noise, and perhaps by more than the margin. Or it held, and coverage rose.",
)
def _improvement(change: Change) -> Finding | None:
    return _of_the_headline(change, say.improvement, "note") if change.gain else None


@check(
    "coverage-regression",
    "critical if it makes the decision `worse`, else a warning",
    "It abstains more, beyond noise and by over a point.",
)
def _coverage_regression(change: Change) -> Finding | None:
    if (move := change.coverage) is None or move.is_gain:
        return None
    severity: Severity = "critical" if change.decision == "worse" else "warning"
    return abstention.coverage_regression(severity, change.new.noun, sides=sides_of(change), move=move)


@check(
    "slice-regression",
    "critical from 5 points or if it makes the decision `worse`, else a warning",
    "A named slice fell beyond noise.",
)
def _slice_regression(change: Change) -> Finding | None:
    fallen = sorted(falls(change.slices), key=lambda each: not each.matters)
    if not fallen or not (where := fallen[0].where) or (change.decision == "equivalent" and not fallen[0].matters):
        return None
    n = change.figures.slices[where.column][where.value].n
    return say.slice_regression(
        _severity(change, fallen[0]),
        change.new.noun,
        sides=sides_of(change),
        move=fallen[0],
        n=n,
        others=fallen[1:MOST_LISTED],
        number_of_others=len(fallen) - 1,
    )


@check(
    "score-regression",
    "critical if it makes the decision `worse`, else a warning",
    "The scores rank or calibrate worse beyond noise, and by more than a twentieth of their error.",
)
def _score_regression(change: Change) -> Finding | None:
    fallen = [each for each in falls(change.other_metrics) if METRICS[each.metric.id].aspect]
    if not fallen:
        return None
    severity: Severity = "critical" if change.decision == "worse" and fallen[0] in change.weighty else "warning"
    return say.score_regression(
        severity, change.new.noun, sides=sides_of(change), aspect=str(METRICS[fallen[0].metric.id].aspect), moves=fallen
    )


@check(
    "mix-shift",
    "warning",
    "On different rows, the mix of a named slice changed. The tests are then at the baseline's mix.",
)
def _mix_shift(change: Change) -> Finding | None:
    if (column := change.figures.shifted_column) is None:
        return None
    values = list(change.new.slices[column] | change.old.slices[column])
    each = zip(values, *(shares(side, column, values) for side in (change.old, change.new)), strict=True)
    value, before, after = max(each, key=lambda item: item[2] - item[1])
    return say.mix_shift("warning", change.new.noun, where=Where(column, value), before=before, after=after)


@check("different-test-set", "warning", "The two sides could not be paired row by row.")
def _different_test_set(change: Change) -> Finding | None:
    old, new = change.old, change.new
    if change.figures.paired:
        return None

    def share(side: ExperimentResult, name: str) -> float:
        return side.per_class[name].support / side.total if name in side.per_class else 0

    names = dict.fromkeys([*([new.positive] if new.positive else []), *old.classes, *new.classes])
    shifted = max(names, key=lambda name: round(abs(share(new, name) - share(old, name)), 12))
    return say.different_test_set(
        "warning",
        new.noun,
        sizes=(old.n, new.n),
        shifted=shifted,
        shares=(share(old, shifted), share(new, shifted)),
        dropped=(old.dropped, new.dropped),
        multilabel=new.task == "multilabel",
    )
