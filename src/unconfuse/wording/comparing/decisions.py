"""A comparison's decision, and the act that follows from it."""

from dataclasses import dataclass

from unconfuse.model.results import Finding, WeakSpot
from unconfuse.wording.comparing.changes import Exchange, Move, Sides, rows_changed
from unconfuse.wording.explanations import where
from unconfuse.wording.findings import Words
from unconfuse.wording.messages import verdict
from unconfuse.wording.numbers import amount, count, gap, percent, ratio
from unconfuse.wording.phrases import Noun, continued, plural, quoted, sentences


@dataclass(frozen=True)
class Scope:
    """What a decision rests on."""

    shared: int
    left_out: int
    runs: tuple[int, int]
    is_nightly: bool
    is_paired: bool
    groups: tuple[int, Noun] | None = None
    on_its_own_mix: str | None = None  # the candidate's headline, where it was tested at the baseline's mix

    def in_words(self, noun: Noun, is_a_difference: bool) -> str:
        old, new = self.runs
        runs = f"{old} training runs of each" if old == new else f"{plural(new, 'training run')} against {old}"
        return sentences(
            self.on_its_own_mix and f"On its own test, which has another mix, it has {self.on_its_own_mix}.",
            self.left_out > 0
            and f"This is on the {noun.rows(self.shared)} that both have, leaving out {count(self.left_out)}.",
            f"This averages {runs}."
            if max(self.runs) > 1
            else is_a_difference
            and not self.is_nightly
            and "This is about these two models; training them again could change it.",
        )


def _weak_point(finding: Finding | None) -> str | None:
    return f"One weak point: {continued(finding.title)}" if finding else None


def _keep(sides: Sides) -> str:
    if sides.is_nightly:
        return "Keep the earlier model in use until the cause is found."
    return f"Keep {sides.baseline}."


def with_spot(act: str, noun: Noun, spot: WeakSpot) -> str:
    share = "all" if spot.share_of_mistakes > 1 - 1e-9 else percent(spot.share_of_mistakes, 0)
    return (
        f"{act} Look first {where(spot)}: it broke {count(spot.wrong)} of the {noun(spot.total)} there, {share} of "
        "what it broke."
    )


def _switch_if(sides: Sides, is_grave: bool, condition: str) -> str:
    if is_grave:
        return f"Keep {'the earlier model' if sides.is_nightly else sides.baseline}, unless {condition}."
    return f"{'Use the new model' if sides.is_nightly else f'Switch to {sides}'} only if {condition}."


@verdict("better")
def better(noun: Noun, *, sides: Sides, finding: Finding, but: Finding | None, scope: Scope) -> Words:
    text = sentences(finding.detail, _weak_point(but), scope.in_words(noun, True))
    return finding.title, text, "Use the new model." if sides.is_nightly else f"Switch to {sides}."


@verdict("worse")
def worse(
    noun: Noun,
    *,
    sides: Sides,
    finding: Finding,
    flattering: Move | None,
    overall: Move | None,
    at_mix: bool,
    scope: Scope,
) -> Words:
    """`overall` is the headline, where the finding is about something else."""
    title = finding.title
    if flattering:
        title = (
            f"{flattering.metric.name} {'rose' if flattering.after > flattering.before else 'fell'}, but "
            f"{continued(title)}"
        )
    is_noise = overall and not overall.beyond_noise and overall.before != overall.after
    total = (
        f"Overall, {continued(overall.in_words(at_mix))}{', which alone could be chance' * bool(is_noise)}."
        if overall
        else None
    )
    gain = f"{flattering.in_words()}." if flattering and flattering != overall else None
    text = sentences(finding.detail, gain, total, scope.in_words(noun, True))
    return title, text, _keep(sides)


@verdict("priced-trade-off")
def priced_trade_off(noun: Noun, *, sides: Sides, exchange: Exchange, is_grave: bool, scope: Scope) -> Words:
    positive, is_bolder = quoted(exchange.positive), exchange.found > 0
    alarm = "false alarm" if exchange.negative is None else f"missed {quoted(exchange.negative)}"
    alarms = f"{alarm}s" if exchange.negative is None else f"{alarm} {noun.many}"
    more, price = (
        "more" if is_bolder else "fewer",
        ratio(exchange.break_even) if exchange.break_even >= 1 else amount(exchange.break_even, 2),
    )
    found, raised = (
        amount(abs(each), 2) if exchange.prevalence else count(round(abs(each)))
        for each in (exchange.found, exchange.false_alarms)
    )
    where = (
        ""
        if exchange.prevalence is None
        else f" in every 1,000, with {percent(exchange.prevalence)} positives in production"
    )
    swap = (
        f"It finds {found} more, but has {raised} more {alarms}"
        if is_bolder
        else f"It has {raised} fewer {alarms}, but misses {found} more"
    )
    miss, false_alarms = f"one missed {positive} {noun.one}", f"{price} {alarm if price == '1' else alarms}"
    condition = f"{miss} costs more than {false_alarms}" if is_bolder else f"{false_alarms} cost more than {miss}"
    return (
        f"{sides} finds {more} {positive} {noun.many} than {sides.baseline}, with {more} {alarms}.",
        sentences(f"{swap}{where}.", scope.in_words(noun, True)),
        _switch_if(sides, is_grave, condition),
    )


@verdict("trade-off")
def trade_off(noun: Noun, *, sides: Sides, gain: Move, loss: Move, at_mix: bool, is_grave: bool, scope: Scope) -> Words:
    moves = (f"{each.in_words(at_mix and not each.where)}." for each in (gain, loss))
    return (
        f"{sides} is better than {sides.baseline} {gain.respect}, but worse {loss.respect}.",
        sentences(*moves, "Both are more than chance explains.", scope.in_words(noun, True)),
        _switch_if(sides, is_grave, "that gain is worth more to you than that loss"),
    )


@verdict("equivalent")
def equivalent(
    noun: Noun,
    *,
    sides: Sides,
    move: Move,
    at_mix: bool,
    margin: float,
    is_chosen: bool,
    but: Finding | None,
    scope: Scope,
) -> Words:
    size = gap(margin, move.metric.unit)
    too_small = f"the {size} that the team set as mattering" if is_chosen else f"{size}, too small to matter"
    text = (
        f"{move.in_words(at_mix)}. {'That is real, but' if move.beyond_noise else 'Any real difference is'} under "
        f"{too_small}."
    )
    return (
        f"{sides} is as good as {sides.baseline}.",
        sentences(text, _weak_point(but), scope.in_words(noun, False)),
        "Nothing needs doing." if sides.is_nightly else "Either will do: choose by price, speed or convenience.",
    )


@verdict("inconclusive")
def inconclusive(
    noun: Noun,
    *,
    sides: Sides,
    move: Move,
    at_mix: bool,
    worst: float,
    best: float,
    is_usual: bool,
    may_be_worse: bool,
    hidden_loss: Move | None,
    rows_needed: int | None,
    needs_runs: bool,
    rows_changed_by: tuple[float | None, float | None],
    but: Finding | None,
    scope: Scope,
) -> Words:
    """`worst` and `best` are the ends of the interval, as gains."""
    unit = move.metric.unit
    if is_usual:
        doubt = "That is within its usual spread from run to run."
    elif worst < 0 < best:
        doubt = f"It could really be anywhere from {gap(worst, unit)} worse to {gap(best, unit)} better."
    else:
        doubt = "That is too little to rule out chance."
    more_rows = rows_needed and f"test on about {noun.rows(rows_needed)} ({count(rows_needed - scope.shared)} more)"
    if rows_needed and scope.groups:  # More rows from the same groups would settle little.
        groups = round(scope.groups[0] * rows_needed / scope.shared)
        more_rows = f"test on about {scope.groups[1].rows(groups)} ({count(groups - scope.groups[0])} more)"
    settle = (
        f"train more runs of each, since more {noun.many} would help little"
        if needs_runs
        else more_rows or "test on harder data"
    )
    if sides.is_nightly:
        act = f"Do not replace the earlier model yet: {settle}." if may_be_worse else "Nothing needs doing."
    else:
        pairing = "" if scope.is_paired else f"score both on the same {noun.many}, with ids, or "
        act = f"Keep {sides.baseline} for now. To settle it, {pairing}{settle}."
    is_identical = rows_changed_by == (0, 0)
    return (
        f"{sides} may be worse than {sides.baseline}, but the test is too small to tell."
        if may_be_worse
        else f"{sides} cannot be told apart from {sides.baseline}.",
        sentences(
            f"{move.in_words(at_mix)}.",
            rows_changed(noun, *rows_changed_by) if is_identical else doubt,
            f"{hidden_loss.in_words()}, which may be chance too." if hidden_loss else None,
            _weak_point(but),
            scope.in_words(noun, False),
        ),
        f"Either will do on these {noun.many}." if is_identical and not sides.is_nightly else act,
    )
