"""Conditions that a run must meet."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from math import inf
from typing import Literal, NamedTuple

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.figure import Figure
from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference.differences import corrected
from unconfuse.compute.judgement.blind_spots import BLIND_SPOTS, NOT_COMPARED
from unconfuse.compute.judgement.change_checks import CHANGE_CHECKS
from unconfuse.compute.judgement.checks import CHECKS
from unconfuse.compute.metrics.catalogue import HEADLINE_CHOICES, METRICS
from unconfuse.compute.metrics.record import with_positive
from unconfuse.config.models import Gate
from unconfuse.errors import choices
from unconfuse.model.results import SEVERITIES, Comparison, GateResult
from unconfuse.wording.comparing import gates as words
from unconfuse.wording.comparing.gates import Reading, Subject
from unconfuse.wording.messages import MOST_LISTED, Where, as_facts
from unconfuse.wording.phrases import listed

_EACH = "*"
_ROUNDING = 1e-12
Against = list[tuple[Pair, Comparison]]


class _Outcome(NamedTuple):
    outcome: Literal["failed", "inconclusive", "passed"]  # in alphabetical order, the worst first
    reading: Reading
    margin: float = 0.0


def fault_in(gate: Gate, sliced_by: Collection[str]) -> str | None:
    """What is wrong with a gate, as far as can be told without data."""
    if gate.finding is not None:
        known = [*SEVERITIES, *CHECKS, *CHANGE_CHECKS, *BLIND_SPOTS]
        return (
            None
            if gate.finding in known
            else f"`{gate.finding}` is no finding or severity.{choices(gate.finding, known)}"
        )
    if gate.metric not in HEADLINE_CHOICES:
        return f"`{gate.metric}` is not a metric.{choices(str(gate.metric), HEADLINE_CHOICES)}"
    metric = METRICS[gate.metric]
    if gate.class_ and metric.applies is not with_positive:
        return (
            "a gate on a class takes "
            f"{listed([each.id for each in METRICS.values() if each.applies is with_positive], 12, 'or')}."
        )
    if metric.ideal is not None and gate.max_drop is not None:
        return f"{metric.in_a_sentence} is best at {metric.ideal:g}, so it takes `min` and `max`, and no `max_drop`."
    for column, _ in _wanted_slices(gate):
        if column not in sliced_by:
            return f"no experiment is sliced by `{column}`. Add `slices: [{column}]` to one, or under `defaults`."
    for limit in (gate.min, gate.max, gate.max_drop):
        if limit is not None and metric.clipped(limit) != limit:
            return f"{metric.in_a_sentence} cannot be {limit:g}. Write a share as 0.8 or 80%."
    return None


def describe(gate: Gate) -> str:
    if gate.finding is not None:
        return words.finding_label(gate.finding)
    limits = gate.min, gate.max, gate.max_drop
    return words.label(METRICS[str(gate.metric)].measure, gate.class_, _wanted_slices(gate), limits, gate.strict)


def _wanted_slices(gate: Gate) -> list[tuple[str, str]]:
    if isinstance(gate.slice, dict):
        return list(gate.slice.items())
    return [gate.slice.partition("=")[::2]] if gate.slice else []


def gated_figures(gate: Gate, experiment: Evaluated) -> Iterator[Figure]:
    result, metric = experiment.result, METRICS[str(gate.metric)]
    classes: list[str | None] = (
        [None] if gate.class_ is None and (metric.id in result.metrics or metric.ratio_of) else []
    )
    if gate.class_ is not None:
        each_class = gate.class_ == _EACH and _EACH not in result.per_class
        classes = [
            name for name, own in result.per_class.items() if (own.support if each_class else name == gate.class_)
        ]
    slices: list[tuple[str, str] | None] = [] if gate.slice or metric.ratio_of else [None]
    every_reference = [(column, "") for column in result.references if metric.ratio_of]
    for column, wanted in _wanted_slices(gate) or every_reference:
        values = result.slices.get(column, {}).items()
        slices += [(column, value) for value, own in values if (value == wanted if wanted else not own.too_small)]
    targets = (Figure(metric, name, part) for name in classes for part in slices)
    return (target for target in targets if not (metric.needs_rows or metric.ratio_of) or target.recorded(experiment))


def _subject(figure: Figure) -> Subject:
    return Subject(figure.metric.measure, figure.class_name, figure.slice and Where(*figure.slice))


def _level(gate: Gate, figure: Figure, experiment: Evaluated) -> _Outcome:
    estimate, subject = figure.estimate(experiment), _subject(figure)
    if estimate is None or estimate.value is None:
        return _Outcome("failed", Reading("undefined", subject, about=(estimate and estimate.reason) or ""), -inf)
    margins = [inf]
    for limit, sign, code, end in ((gate.min, 1, "under", estimate.low), (gate.max, -1, "over", estimate.high)):
        if limit is not None and end is not None:
            margins.append(sign * (estimate.value - limit))
            if margins[-1] < -_ROUNDING:
                return _Outcome("failed", Reading(code, subject, estimate.value, limit), margins[-1])
            if gate.strict and sign * (end - limit) < -_ROUNDING:
                return _Outcome("failed", Reading("unproven", subject, estimate.value, limit, bound=end), margins[-1])
    return _Outcome("passed", Reading("level", subject, estimate.value), min(margins))


def _drops(gate: Gate, figures: list[Figure], against: Against, past: Lookback) -> Iterator[_Outcome]:
    """The gate's own tests are one family. It was set beforehand, so the report's others do not count against it."""
    assert gate.max_drop is not None
    tests = [
        (figure, pair, comparison, change)
        for figure in figures
        for pair, comparison in against
        if (change := figure.change(pair))
    ]
    for (figure, pair, comparison, _), by_rows in zip(tests, corrected([test[-1] for test in tests]), strict=True):
        change = past.allowing_for_nights(figure, pair, by_rows, len(figures), len(tests))
        if change.value is None or change.after is None or change.low is None or change.high is None:
            continue
        own, direction = figure.estimate(pair.new), figure.metric.direction
        is_reweighted = own and own.value is not None and abs(own.value - change.after) > 1e-9
        reading = Reading(
            "drop",
            _subject(figure),
            change.after,
            before=change.before,
            scope="shared rows" if pair.left_out else "mix" if is_reweighted else None,
            beyond_noise=change.beyond_noise,
            about=comparison.baseline_in_words if change.before == by_rows.before else "its usual run",
        )
        margin, worst = gate.max_drop + direction * change.value, min(direction * change.low, direction * change.high)
        if margin < -_ROUNDING and change.beyond_noise:
            yield _Outcome("failed", reading, margin)
        elif gate.strict and gate.max_drop + worst < -_ROUNDING:
            yield _Outcome("failed", replace(reading, code="unproven-drop", bound=worst), margin)
        elif margin < -_ROUNDING:
            band = past.band(figure) if pair.run else None  # A lucky earlier night casts no doubt on an ordinary one.
            if band is None or gate.max_drop + direction * (change.after - band.level) < -_ROUNDING:
                yield _Outcome("inconclusive", reading, margin)
    if not tests and any(figure.estimate(pair.old) for figure in figures for pair, _ in against):
        yield _Outcome("failed", Reading("changed-meaning"))
    elif not tests:
        yield _Outcome("passed", Reading("first-run"))


def _of_findings(gate: Gate, experiment: Evaluated, against: Against) -> list[_Outcome]:
    findings = [*(finding for _, comparison in against for finding in comparison.findings), *experiment.result.findings]
    severities = SEVERITIES[: SEVERITIES.index(gate.finding) + 1] if gate.finding in SEVERITIES else ()
    hits = [each for each in findings if each.code == gate.finding or each.severity in severities]
    outcomes = [_Outcome("failed", Reading("finding", about=each.title)) for each in hits]
    # A fall is among what this gate is there to stop, so it cannot pass where a fall would have gone unseen.
    watches_changes = severities or gate.finding in CHANGE_CHECKS
    for unseen in (each for each in findings if each.code == NOT_COMPARED and watches_changes and not hits):
        outcomes.append(
            _Outcome("failed" if unseen.facts.get("was_due", True) else "inconclusive", Reading("not-compared"))
        )
    return outcomes or [_Outcome("passed", Reading("no-finding"))]


def _of_a_metric(
    gate: Gate, experiment: Evaluated, against: Against, lookbacks: Mapping[str, Lookback]
) -> list[_Outcome]:
    """Nothing, if the gate does not apply."""
    figures, codes = list(gated_figures(gate, experiment)), {finding.code for finding in experiment.result.findings}
    # A figure that was there to be watched, and has gone, is undefined and not exempt.
    is_lost = not figures and (
        any(next(gated_figures(gate, pair.old), None) for pair, _ in against)
        or ("score-unused" in codes and METRICS[str(gate.metric)].needs_rows)
    )
    is_blind = gate.max_drop is not None and NOT_COMPARED in codes
    only_drop = gate.min is None and gate.max is None
    if not is_lost and (not figures or (only_drop and not (against or lookbacks or is_blind))):
        return []
    outcomes = [_level(gate, figure, experiment) for figure in figures]
    outcomes += [_Outcome("failed", Reading("figure-gone"))] * is_lost
    outcomes += [_Outcome("failed", Reading("not-compared"))] * is_blind
    return (
        outcomes
        if gate.max_drop is None
        else [*outcomes, *_drops(gate, figures, against, lookbacks.get(experiment.result.name, Lookback()))]
    )


def _result(gate: Gate, experiment: str, outcomes: list[_Outcome]) -> GateResult:
    worst = min(each.outcome for each in outcomes)
    readings = list(
        dict.fromkeys(each.reading for each in sorted(outcomes, key=lambda each: each.margin) if each.outcome == worst)
    )
    shown, failed = readings[:MOST_LISTED], worst == "failed"
    return GateResult(
        gate=describe(gate),
        experiment=experiment,
        passed=not failed,
        outcome=worst,
        message=words.message(readings=shown, number=len(readings), failed=failed),
        code=readings[0].code,
        facts=as_facts({"readings": shown, "number": len(readings), "failed": failed}),
    )


def check_gate(
    gate: Gate, experiments: list[Evaluated], unread: list[str], compared: Against, lookbacks: Mapping[str, Lookback]
) -> list[GateResult]:
    """A result for each experiment that the gate applies to. One that could not be checked fails."""
    outcomes = {name: [_Outcome("failed", Reading("unread"))] for name in unread}
    for experiment in experiments:
        name = experiment.result.name
        against = [(pair, comparison) for pair, comparison in compared if comparison.candidate == name]
        if not gate.experiment or name in gate.experiment:
            outcomes[name] = (
                _of_findings(gate, experiment, against)
                if gate.finding
                else _of_a_metric(gate, experiment, against, lookbacks)
            )
    results = [
        _result(gate, name, own) for name, own in outcomes.items() if own and name in (gate.experiment or [name])
    ]
    return results or [
        _result(gate, (gate.experiment or [experiments[0].result.name])[0], [_Outcome("failed", Reading("no-match"))])
    ]
