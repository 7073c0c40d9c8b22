"""Conditions that a run must meet."""

from collections.abc import Collection, Iterator
from math import inf
from typing import NamedTuple

from unconfuse.compute import differences
from unconfuse.compute.changes import CHANGE_CHECKS, NOT_COMPARED
from unconfuse.compute.checks import CHECKS
from unconfuse.compute.experiment import Evaluated
from unconfuse.compute.findings import SEVERITY_ORDER
from unconfuse.compute.metric import with_positive
from unconfuse.compute.metrics import HEADLINE_CHOICES, METRICS
from unconfuse.compute.pairing import Pair
from unconfuse.compute.watched import Watched
from unconfuse.config.models import Gate
from unconfuse.errors import choices
from unconfuse.model.results import Comparison, GateResult
from unconfuse.wording.numbers import figure, gap, told_apart
from unconfuse.wording.phrases import capitalised, listed, quoted, sentences

_EACH = "*"
_MOST_OTHERS = 3


def fault_in(gate: Gate, sliced_by: Collection[str]) -> str | None:
    """What is wrong with a gate, as far as can be told without data."""
    if gate.finding is not None:
        known = [*SEVERITY_ORDER, *CHECKS, *(code for code, _, _ in CHANGE_CHECKS)]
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
            f"{listed([each.id for each in METRICS.values() if each.applies is with_positive], 9, 'or')}."
        )
    for column, _ in _wanted_slices(gate):
        if column not in sliced_by:
            return f"no experiment is sliced by `{column}`. Add `slices: [{column}]` to one, or under `defaults`."
    for limit in (gate.min, gate.max, gate.max_drop):
        if limit is not None and metric.clipped(limit) != limit:
            return f"{metric.in_a_sentence} cannot be {limit:g}. Write a share as 0.8 or 80%."
    return None


def describe(gate: Gate) -> str:
    if gate.finding is not None:
        return f"There must be no {gate.finding} finding"
    metric = METRICS[str(gate.metric)]
    limits = [
        f"{words} {gap(limit, metric.unit) if words.startswith('may') else figure(limit, metric.unit)}"
        for words, limit in (
            ("must be at least", gate.min),
            ("must be at most", gate.max),
            ("may worsen by at most", gate.max_drop),
        )
        if limit is not None
    ]
    of_class = gate.class_ and ("of each class" if gate.class_ == _EACH else f"of {quoted(gate.class_)}")
    where = [
        f"where {column} is {quoted(value)}" if value else f"in each {column}" for column, value in _wanted_slices(gate)
    ]
    return sentences(metric.name, of_class, listed(where), listed(limits))


def _wanted_slices(gate: Gate) -> list[tuple[str, str]]:
    if isinstance(gate.slice, dict):
        return list(gate.slice.items())
    return [gate.slice.partition("=")[::2]] if gate.slice else []


def _targets(gate: Gate, experiment: Evaluated) -> Iterator[Watched]:
    result, metric = experiment.result, METRICS[str(gate.metric)]
    classes: list[str | None] = [None] if gate.class_ is None and metric.id in result.metrics else []
    if gate.class_ is not None:
        each_class = gate.class_ == _EACH and _EACH not in result.per_class
        classes = [
            name for name, own in result.per_class.items() if (own.support if each_class else name == gate.class_)
        ]
    slices: list[tuple[str, str] | None] = [] if gate.slice else [None]
    for column, wanted in _wanted_slices(gate):
        values = result.slices.get(column, {}).items()
        slices += [(column, value) for value, own in values if (value == wanted if wanted else not own.too_small)]
    targets = (Watched(metric, name, part) for name in classes for part in slices)
    return (target for target in targets if not metric.needs_rows or target.recorded(experiment))


class _Outcome(NamedTuple):
    passed: bool
    sentence: str
    in_a_list: str = ""  # for when another has the sentence
    margin: float = 0.0


def _level(gate: Gate, target: Watched, experiment: Evaluated) -> _Outcome:
    estimate, unit, subject = target.estimate(experiment), target.metric.unit, capitalised(str(target))
    if estimate is None or estimate.value is None:
        reason = f", as {estimate.reason}" if estimate else ""
        return _Outcome(False, f"{subject} is undefined{reason}.", f"{target.part} (undefined)", -inf)
    value, margins = figure(estimate.value, unit), [inf]
    for limit, sign, word in ((gate.min, 1, "under"), (gate.max, -1, "over")):
        if limit is not None:
            margins.append(sign * (estimate.value - limit))
            if margins[-1] < -1e-12:
                value, bound = told_apart(estimate.value, limit, unit)
                sentence = f"{subject} is {value}, {word} the limit of {bound}."
                return _Outcome(False, sentence, f"{target.part} ({value})", margins[-1])
    return _Outcome(True, f"{subject} is {value}.", f"{target.part} ({value})", min(margins))


def _drops(allowed: float, targets: list[Watched], against: list[tuple[Pair, Comparison]]) -> Iterator[_Outcome]:
    """The gate's own tests are one family. It was set beforehand, so the report's others do not count against it."""
    tests = [
        (target, comparison, change, pair)
        for target in targets
        for pair, comparison in against
        if (change := target.change(pair))
    ]
    for (target, comparison, _, pair), change in zip(
        tests, differences.corrected([test[2] for test in tests]), strict=True
    ):
        if change.value is None or change.before is None or change.after is None or change.p_holm is None:
            continue
        if (margin := allowed + target.metric.direction * change.value) < -1e-12:
            before, after = told_apart(change.before, change.after, target.metric.unit)
            movement = f"from {before} to {after} against {comparison.baseline_in_words}"
            noise = f"{'beyond' if change.beyond_noise else 'within'} noise"
            own = target.estimate(pair.new)
            subject = str(target)
            if pair.left_out:
                subject = f"on the rows that both have, {subject}"
            elif own and own.value is not None and abs(own.value - change.after) > 1e-9:
                subject = f"at the baseline's mix of classes, {subject}"
            sentence = f"{capitalised(subject)} went {movement}, {noise}."
            yield _Outcome(
                not change.beyond_noise,
                sentence,
                sentences(target.part, f"against {comparison.baseline_in_words} ({before} to {after})"),
                margin,
            )
    if not tests and any(target.estimate(pair.old) for target in targets for pair, _ in against):
        yield _Outcome(
            False, "It cannot be compared, because the positive class, the costs or the kind of score changed."
        )
    elif not tests:
        yield _Outcome(True, "There is nothing to compare it with yet.")


def _of_findings(gate: Gate, experiment: Evaluated, against: list[tuple[Pair, Comparison]]) -> list[_Outcome]:
    findings = [*(finding for _, comparison in against for finding in comparison.findings), *experiment.result.findings]
    worst = next((rank for severity, rank in SEVERITY_ORDER.items() if severity == gate.finding), -1)
    hits = [each for each in findings if each.code == gate.finding or SEVERITY_ORDER[each.severity] <= worst]
    return [_Outcome(False, each.title) for each in hits] or [_Outcome(True, "There is none.")]


def _of_a_metric(
    gate: Gate, experiment: Evaluated, against: list[tuple[Pair, Comparison]], has_history: bool
) -> list[_Outcome]:
    """Nothing, if the gate does not apply."""
    targets, codes = list(_targets(gate, experiment)), {finding.code for finding in experiment.result.findings}
    # A figure that was there to be watched, and has gone, is undefined and not exempt.
    is_lost = not targets and (
        any(next(_targets(gate, pair.old), None) for pair, _ in against)
        or ("score-unused" in codes and METRICS[str(gate.metric)].needs_rows)
    )
    is_blind = gate.max_drop is not None and NOT_COMPARED in codes
    only_drop = gate.min is None and gate.max is None
    if not is_lost and (not targets or (only_drop and not (against or has_history or is_blind))):
        return []
    outcomes = [_level(gate, target, experiment) for target in targets]
    outcomes += [_Outcome(False, "It is undefined: its score, class or slice is missing this time.")] * is_lost
    outcomes += [_Outcome(False, "It could not be compared with a baseline or an earlier run.")] * is_blind
    return outcomes if gate.max_drop is None else [*outcomes, *_drops(gate.max_drop, targets, against)]


def _message(outcomes: list[_Outcome]) -> str:
    """The figure that is furthest out, or nearest the limit, and then the others."""
    first, *rest = sorted(dict.fromkeys(outcomes), key=lambda each: each.margin)
    said = [each.sentence for each in rest if not each.in_a_list]
    others = [each.in_a_list for each in rest if each.in_a_list and not each.passed]
    more = f"({len(said) - 1:,} more.)" if said[1:] else None
    also = f"It also fails {listed(others, _MOST_OTHERS)}." if others else None
    return sentences(first.sentence, *said[:1], more, also)


def check_gate(
    gate: Gate, experiments: list[Evaluated], compared: list[tuple[Pair, Comparison]], has_history: bool
) -> list[GateResult]:
    """A result for each experiment that the gate applies to."""
    results = []
    for experiment in experiments:
        name = experiment.result.name
        if gate.experiment and name not in gate.experiment:
            continue
        against = [(pair, comparison) for pair, comparison in compared if comparison.candidate == name]
        if gate.finding is not None:
            outcomes = _of_findings(gate, experiment, against)
        elif not (outcomes := _of_a_metric(gate, experiment, against, has_history)):
            continue
        passed = all(each.passed for each in outcomes)
        message = _message([each for each in outcomes if each.passed == passed])
        results.append(GateResult(gate=describe(gate), experiment=name, passed=passed, message=message))
    return results
