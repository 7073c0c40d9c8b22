"""Conditions that a run must meet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from unconfuse.compute import differences
from unconfuse.compute.changes import CHANGE_CHECKS, NOT_COMPARED
from unconfuse.compute.checks import CHECKS
from unconfuse.compute.comparison import headline_test, shared_metrics
from unconfuse.compute.experiment import Evaluated
from unconfuse.compute.findings import SEVERITY_ORDER
from unconfuse.compute.metric import Metric, with_positive
from unconfuse.compute.metrics import HEADLINE_CHOICES, METRICS
from unconfuse.compute.pairing import Pair
from unconfuse.compute.sample import Outcomes, Sample, Task
from unconfuse.config.models import Gate
from unconfuse.errors import did_you_mean
from unconfuse.observations import Flags, Scores
from unconfuse.results import Comparison, Difference, Estimate, GateResult
from unconfuse.wording import capitalised, figure, gap, listed, p_value, quoted, sentences, shortened, told_apart

_EACH = "*"
_MOST_REASONS = 2


def fault_in(gate: Gate) -> str | None:
    """What is wrong with a gate, as far as can be told without data."""
    if gate.finding is not None:
        known = [*SEVERITY_ORDER, *CHECKS, *(code for code, _, _ in CHANGE_CHECKS)]
        return (
            None
            if gate.finding in known
            else f"`{gate.finding}` is no finding or severity.{did_you_mean(gate.finding, known)}"
        )
    if gate.metric not in HEADLINE_CHOICES:
        return f"`{gate.metric}` is not a metric.{did_you_mean(str(gate.metric), HEADLINE_CHOICES)}"
    metric = METRICS[gate.metric]
    if gate.class_ and metric.applies is not with_positive:
        return (
            "a gate on a class takes "
            f"{listed([each.id for each in METRICS.values() if each.applies is with_positive], 9, 'or')}."
        )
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


@dataclass(frozen=True)
class _Target:
    """One figure that a gate watches."""

    metric: Metric
    class_name: str | None
    slice: tuple[str, str] | None

    def __str__(self) -> str:
        of_class = None if self.class_name is None else f"of {quoted(self.class_name)}"
        where = self.slice and f"where {shortened(self.slice[0])} is {quoted(self.slice[1])}"
        return sentences(self.metric.in_a_sentence, of_class, where or None)

    def rows_of(self, experiment: Evaluated) -> Flags | None:
        if self.slice is None:
            return None
        slicing = experiment.slicings[self.slice[0]]
        return np.asarray(slicing.codes == slicing.values.index(self.slice[1]))

    def narrowed(self, rows: Sample, chosen: Flags | None = None) -> Sample:
        """Only the chosen rows, and only the class against the rest."""
        rows = replace(rows, scores=Scores()) if chosen is None else replace(rows, scores=Scores())[chosen]
        if self.class_name is None:
            return rows
        index = rows.task.classes.index(self.class_name)
        if rows.task.real_classes == 2 and not rows.outcomes.multilabel:
            return replace(rows, task=replace(rows.task, positive=index))
        sides = (rows.outcomes.actual, rows.outcomes.predicted)
        flags = (side[:, [index]].toarray().ravel() if rows.outcomes.multilabel else side == index for side in sides)
        return Sample(Task(["rest", "class"], 1), Outcomes(*(each.astype(np.int8) for each in flags)), rows.amounts)

    def recorded(self, experiment: Evaluated) -> Estimate | None:
        """The figure, if results.json has it."""
        result = experiment.result
        if self.slice is None and self.class_name is None:
            return result.metrics.get(self.metric.id)
        if self.slice is None:
            return getattr(result.per_class.get(str(self.class_name)), self.metric.id, None)
        own = result.slices.get(self.slice[0], {}).get(self.slice[1])
        return own.metrics.get(self.metric.id) if own and self.class_name is None else None

    def sample(self, experiment: Evaluated) -> Sample | None:
        result = experiment.result
        if self.metric.needs_rows or self.class_name not in (None, *result.classes):
            return None
        if self.slice is None:
            return self.narrowed(experiment.rows.counted).counted
        if self.slice[1] not in result.slices.get(self.slice[0], {}):
            return None
        if self.slice[0] in experiment.slicings:
            return self.narrowed(experiment.rows, self.rows_of(experiment)).counted
        own = result.slices[self.slice[0]][self.slice[1]]
        return self.narrowed(Sample.from_cells(experiment.rows.task, own.cells, own.n)).counted if own.cells else None

    def estimate(self, experiment: Evaluated) -> Estimate | None:
        if (recorded := self.recorded(experiment)) is not None:
            return recorded
        sample = self.sample(experiment)
        return None if sample is None else self.metric.estimate(sample, with_yardstick=False)

    def change(self, pair: Pair) -> Difference | None:
        """None where the old side lacks this figure."""
        before, after = self.estimate(pair.old), self.estimate(pair.new)
        if before is None or after is None or (self.class_name is None and self.metric not in shared_metrics(pair)):
            return None
        if self.slice is None and self.class_name is None:
            return headline_test(pair, self.metric)
        if pair.alignment and not self.metric.needs_rows:
            joint = pair.joint if self.slice is None else pair.joint_within(self.rows_of(pair.new))
            return differences.paired(self.metric, *map(self.narrowed, joint))
        old, new = self.sample(pair.old), self.sample(pair.new)
        if old is None or new is None or pair.old.rows.outcomes.multilabel:
            return differences.unpaired_estimates(self.metric, before, after)
        return differences.unpaired(self.metric, old, new, (before, after))


def _targets(gate: Gate, experiment: Evaluated) -> Iterator[_Target]:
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
    targets = (_Target(metric, name, part) for name in classes for part in slices)
    return (target for target in targets if not metric.needs_rows or target.recorded(experiment))


def _levels(gate: Gate, target: _Target, experiment: Evaluated) -> tuple[bool, str]:
    estimate, unit = target.estimate(experiment), target.metric.unit
    if estimate is None or estimate.value is None:
        return False, f"{capitalised(str(target))} is undefined{f', as {estimate.reason}' if estimate else ''}."
    for limit, sign, word in ((gate.min, 1, "under"), (gate.max, -1, "over")):
        if limit is not None and sign * (estimate.value - limit) < -1e-12:
            value, bound = told_apart(estimate.value, limit, unit)
            return False, f"{capitalised(str(target))} is {value}, {word} the limit of {bound}."
    return True, f"{capitalised(str(target))} is {figure(estimate.value, unit)}."


def _drops(
    allowed: float, targets: list[_Target], against: list[tuple[Pair, Comparison]]
) -> Iterator[tuple[bool, str]]:
    """The gate's own tests are one family. It was set beforehand, so the report's others do not count against it."""
    tests = [
        (target, comparison, change)
        for target in targets
        for pair, comparison in against
        if (change := target.change(pair))
    ]
    for (target, comparison, _), change in zip(tests, differences.corrected([test[2] for test in tests]), strict=True):
        if change.value is None or change.before is None or change.after is None or change.p_holm is None:
            continue
        if -target.metric.direction * change.value > allowed + 1e-12:
            before, after = told_apart(change.before, change.after, target.metric.unit)
            movement = (
                f"{capitalised(str(target))} went from {before} to {after} against {comparison.baseline_in_words}"
            )
            noise = "beyond" if change.beyond_noise else "within"
            yield not change.beyond_noise, f"{movement}, {noise} noise ({p_value(change.p_holm)})."
    if not tests and any(target.estimate(pair.old) for target in targets for pair, _ in against):
        yield False, "It cannot be compared, because the positive class, the costs or the kind of score changed."
    elif not tests:
        yield True, "There is nothing to compare it with yet."


def _findings(gate: Gate, experiment: Evaluated, against: list[tuple[Pair, Comparison]]) -> list[tuple[bool, str]]:
    findings = [*(finding for _, comparison in against for finding in comparison.findings), *experiment.result.findings]
    worst = next((rank for severity, rank in SEVERITY_ORDER.items() if severity == gate.finding), -1)
    hits = [each for each in findings if each.code == gate.finding or SEVERITY_ORDER[each.severity] <= worst]
    return [(False, each.title) for each in hits] or [(True, "There is none.")]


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
            outcomes = _findings(gate, experiment, against)
        else:
            targets = list(_targets(gate, experiment))
            only_drop = gate.min is None and gate.max is None
            codes = {finding.code for finding in experiment.result.findings}
            # A figure that was there to be watched, and has gone, is undefined and not exempt.
            is_lost = not targets and (
                any(next(_targets(gate, pair.old), None) for pair, _ in against)
                or ("score-unused" in codes and METRICS[str(gate.metric)].needs_rows)
            )
            is_blind = gate.max_drop is not None and NOT_COMPARED in codes
            if not is_lost and (not targets or (only_drop and not (against or has_history or is_blind))):
                continue
            outcomes = [_levels(gate, target, experiment) for target in targets]
            outcomes += [(False, "It is undefined: its score, class or slice is missing this time.")] * is_lost
            outcomes += [(False, "It cannot be compared, because the classes changed.")] * is_blind
            if gate.max_drop is not None:
                outcomes += _drops(gate.max_drop, targets, against)
        passed = all(ok for ok, _ in outcomes)
        reasons = list(dict.fromkeys(text for ok, text in outcomes if ok == passed))
        more = f"({len(reasons) - _MOST_REASONS:,} more like these.)" if len(reasons) > _MOST_REASONS else None
        results.append(
            GateResult(
                gate=describe(gate), experiment=name, passed=passed, message=sentences(*reasons[:_MOST_REASONS], more)
            )
        )
    return results
