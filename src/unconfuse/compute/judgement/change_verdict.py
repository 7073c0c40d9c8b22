"""The verdict on a comparison."""

from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.judgement.change_checks import change_findings, falls, sides_of
from unconfuse.compute.judgement.decision import LARGE, Change, move_of
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.matrix import RECALL
from unconfuse.model.results import Comparison, Finding, Status, Verdict
from unconfuse.wording.comparing import decisions as say
from unconfuse.wording.comparing.changes import Move
from unconfuse.wording.comparing.decisions import Scope

_OF_THE_TEST_SETS = ("different-test-set", "mix-shift")


def judged_change(figures: Comparison, pair: Pair, margin: float | None) -> Comparison:
    change = Change(figures, pair, margin)
    findings, exchange = change_findings(change), change.exchange
    update = {
        "decision": change.decision,
        "margin": change.margin,
        "break_even": exchange.break_even if exchange and change.decision == "trade-off" else None,
        "rows_needed": change.rows_needed,
        "fallen_classes": [each.class_name for each in falls(change.classes)],
        "findings": findings,
        "verdict": _verdict(change, findings),
    }
    return figures.model_copy(update=update)


def _status(change: Change, findings: list[Finding], losses: list[Finding]) -> Status:
    figures = change.figures
    if any(each.severity == "critical" for each in findings) or (change.decision == "worse" and not figures.is_contest):
        return "critical"
    if change.decision == "inconclusive" and change.may_be_worse:
        return "unclear"
    is_doubtful = losses or change.decision in ("worse", "trade-off") or not (figures.paired or figures.baseline_run)
    return "warning" if is_doubtful else "good"


def _verdict(change: Change, findings: list[Finding]) -> Verdict:
    figures, noun, sides = change.figures, change.new.noun, sides_of(change)
    by_code = {each.code: each for each in findings}
    losses = [each for each in findings if each.severity != "note" and each.code not in _OF_THE_TEST_SETS]
    status, but, at_mix = _status(change, findings, losses), next(iter(losses), None), figures.is_reweighted
    scope = Scope(
        change.new.n,
        figures.left_out,
        (change.old.n_runs or 1, change.new.n_runs or 1),
        sides.is_nightly,
        figures.paired,
        (change.new.n_groups, change.new.group_noun) if change.new.n_groups and change.new.group_noun else None,
        change.metric.measure(change.new.metrics[figures.headline].value)
        if at_mix
        and abs((figures.headline_test.after or 0) - (change.new.metrics[figures.headline].value or 0)) > change.margin
        else None,
    )
    is_grave = status == "critical"
    covers: list[str] = [code for code in ("regression", "improvement") if code in by_code]
    match change.decision:
        case "better":
            verdict = say.better(status, noun, sides=sides, finding=by_code["improvement"], but=but, scope=scope)
        case "equivalent":
            verdict = say.equivalent(
                status,
                noun,
                sides=sides,
                move=change.headline,
                at_mix=at_mix,
                margin=change.margin,
                is_chosen=change.chosen_margin is not None,
                but=but,
                scope=scope,
            )
        case "inconclusive":
            verdict = _inconclusive(change, status, but, scope)
        case "trade-off" if change.exchange and all(
            each.where is None and each in (change.headline, *change.classes) for each in falls(change.weighty)
        ):
            verdict = say.priced_trade_off(
                status, noun, sides=sides, exchange=change.exchange, is_grave=is_grave, scope=scope
            )
            covers += _spelled_out(falls(change.classes), by_code)
        case "trade-off":
            gain, loss = (
                max(
                    (each for each in change.weighty if each.is_gain),
                    key=lambda each: (each is change.headline, abs(each.after - each.before)),
                ),
                falls(change.weighty)[0],
            )
            verdict = say.trade_off(
                status, noun, sides=sides, gain=gain, loss=loss, at_mix=at_mix, is_grave=is_grave, scope=scope
            )
            covers += _spelled_out([loss], by_code)
        case _:
            # It leads with the headline, unless a class was ruined or the headline did not fall.
            cause = (
                by_code["class-regression"] if change.ruined else by_code.get("regression") or next(iter(losses), None)
            )
            assert cause
            verdict, covers = _worse(change, status, cause, scope), list(dict.fromkeys([cause.code, *covers]))
    next_step = (
        say.with_spot(verdict.next_step, noun, figures.weak_spots[0]) if figures.weak_spots else verdict.next_step
    )
    return verdict.model_copy(update={"covers": covers, "next_step": next_step})


def _spelled_out(losses: list[Move], by_code: dict[str, Finding]) -> list[str]:
    """The findings that would only say these losses again."""
    codes = {
        "class-regression" if each.class_name is not None else "slice-regression"
        for each in losses
        if each.class_name is not None or each.where
    }
    return [code for code in sorted(codes) if code in by_code and not by_code[code].facts["number_of_others"]]


def _worse(change: Change, status: Status, finding: Finding, scope: Scope) -> Verdict:
    figures, right = change.figures, change.new.share_right_id
    is_of_the_headline = finding.code == "regression"
    overall = (
        [move_of(METRICS[right], figures.differences[right]), change.headline] if figures.paired else [change.headline]
    )
    return say.worse(
        status,
        change.new.noun,
        sides=sides_of(change),
        finding=finding,
        flattering=None
        if is_of_the_headline
        else next((each for each in overall if each.is_gain and each.beyond_noise), None),
        overall=None if is_of_the_headline else change.headline,
        at_mix=figures.is_reweighted,
        scope=scope,
    )


def _inconclusive(change: Change, status: Status, but: Finding | None, scope: Scope) -> Verdict:
    figures, test, usual = change.figures, change.figures.headline_test, change.figures.usual
    worst, best = sorted(change.metric.direction * (end or 0) for end in (test.low, test.high))
    positive = figures.per_class.get(change.new.positive or "")
    is_hidden = (
        change.may_be_worse and positive and (positive.recall.value or 0) <= -LARGE and change.metric is not RECALL
    )
    return say.inconclusive(
        status,
        change.new.noun,
        sides=sides_of(change),
        move=change.headline,
        at_mix=figures.is_reweighted,
        worst=worst,
        best=best,
        is_usual=usual is not None and usual.low <= (change.new.metrics[figures.headline].value or 0) <= usual.high,
        may_be_worse=change.may_be_worse,
        hidden_loss=move_of(RECALL, positive.recall, change.new.positive) if is_hidden and positive else None,
        rows_needed=change.rows_needed,
        needs_runs=test.from_runs is not None and (change.rows_needed is None or test.from_runs > 0.5),
        rows_changed_by=(None, None)
        if figures.against_usual or change.may_abstain
        else (figures.fixed, figures.broken),
        but=but,
        scope=scope,
    )
