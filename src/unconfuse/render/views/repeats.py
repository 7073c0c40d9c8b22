"""What is left for each experiment's section to say, so that a page says each thing once for a task."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from unconfuse.model.results import (
    About,
    Advice,
    Comparison,
    ExperimentResult,
    Finding,
    GateResult,
    Leaderboard,
    Results,
    WorkedGroup,
)

_FINDINGS_IN_FULL = 3


@dataclass(frozen=True)
class Told:
    """What the verdict at the top of a document spells out."""

    results: Results

    @property
    def _about(self) -> About:
        return self.results.verdict.about or About()

    def experiment(self, result: ExperimentResult) -> bool:
        return result.name == self._about.experiment or result.verdict == self.results.verdict

    def comparison(self, comparison: Comparison) -> bool:
        return _is_at(comparison, self.results.comparisons, self._about.comparison)

    def gate(self, gate: GateResult) -> bool:
        return _is_at(gate, self.results.gates, self._about.gate)

    def board(self, board: Leaderboard) -> bool:
        """A decision between its only two says it all."""
        pairs = ({each.baseline, each.candidate} for each in self.results.comparisons if self.comparison(each))
        is_decided = {each.name for each in board.standings} in pairs
        return is_decided or _is_at(board, self.results.leaderboards, self._about.leaderboard)

    @cached_property
    def subject(self) -> str | None:
        """The experiment that it is about."""
        results = self.results
        names = [
            *(each.name for each in results.experiments if self.experiment(each)),
            *(each.candidate for each in results.comparisons if self.comparison(each)),
            *(each.experiment for each in results.gates if self.gate(each)),
            *(each.standings[0].name for each in results.leaderboards if self.board(each)),
        ]
        return next(iter(names), None)

    @cached_property
    def findings(self) -> list[Finding]:
        """Of the experiment or the comparison that it is about."""
        return [
            *(one for each in self.results.experiments if self.experiment(each) for one in each.findings),
            *(one for each in self.results.comparisons if self.comparison(each) for one in each.findings),
        ]

    @property
    def alarm(self) -> Finding | None:
        """The critical finding that it spells out, whose remedy goes with its next step."""
        covered = self.results.verdict.covers
        return next((each for each in self.findings if each.severity == "critical" and each.code in covered), None)


def _is_at(record: object, records: Sequence[object], place: int | None) -> bool:
    return place is not None and records[place] is record


@dataclass(frozen=True)
class Unsaid:
    is_first: bool  # of its task, so that its tables carry the explanations
    new_metrics: set[str]  # whose questions the page has yet to ask
    has_own_test_set: bool
    has_own_headline: bool
    findings: list[Finding]
    advice: list[Advice]
    worked: list[WorkedGroup]
    shared_with: dict[str, list[str]] = field(default_factory=dict)  # by code: later experiments with the same finding

    @property
    def findings_now_and_later(self) -> tuple[list[Finding], list[Finding]]:
        """Those that go under the verdict, and those that wait, so that a wall of warnings does not bury the matrix."""
        findings = self.findings
        room = max(_FINDINGS_IN_FULL, sum(each.severity == "critical" for each in findings))
        return (findings, []) if len(findings) <= room + 1 else (findings[:room], findings[room:])


@dataclass
class _Task:
    """What the sections on one set of classes have said."""

    topics: set[Hashable] = field(default_factory=set)
    sharers: dict[str, list[str]] = field(default_factory=dict)  # of each whole finding

    def is_new(self, *topic: Hashable) -> bool:
        is_new = topic not in self.topics
        self.topics.add(topic)
        return is_new


class Repeats:
    """Ask it about each section in the page's order."""

    def __init__(self, told: Told) -> None:
        self._tasks: dict[Hashable, _Task] = defaultdict(_Task)
        self._page = _Task()
        for result in told.results.experiments:
            if told.alarm and result.name == told.subject:
                self._task(result).is_new("step", told.alarm.code)

    def _task(self, result: ExperimentResult) -> _Task:
        return self._tasks[result.task, frozenset(result.real_classes), result.positive]

    def unsaid(self, result: ExperimentResult, metrics: list[str], explains: bool) -> Unsaid:
        """`metrics` are those in its open tables."""
        task, findings, shared_with = self._task(result), [], {}
        for finding in (each for each in result.findings if each.code not in result.verdict.covers):
            whole = finding.model_dump_json()
            if finding.severity != "critical" and whole in task.sharers:
                task.sharers[whole].append(result.name)
                continue
            shared_with[finding.code] = task.sharers[whole] = []
            findings.append(finding if task.is_new("step", finding.code) else finding.model_copy(update={"remedy": ""}))
        return Unsaid(
            is_first=explains and task.is_new("explanations"),
            new_metrics={each for each in metrics if explains and self._page.is_new("question", each)},
            has_own_test_set=task.is_new("test set", result.n, result.total, result.n_runs, len(result.folds)),
            has_own_headline=task.is_new("headline", result.headline.metric),
            findings=findings,
            advice=[step for step in result.advice if not step.code or task.is_new("step", step.code)],
            worked=self._worked(result, task) if explains else [],
            shared_with=shared_with,
        )

    def _worked(self, result: ExperimentResult, task: _Task) -> list[WorkedGroup]:
        """Each formula in numbers once for a task, and in symbols once for the page."""
        groups = []
        for group in result.worked:
            formulas = [
                each
                if self._page.is_new(each.metric, *each.steps[:-1])
                else each.model_copy(update={"steps": each.steps[-1:]})
                for each in group.formulas
                if task.is_new("formula", each.metric)
            ]
            groups += [group.model_copy(update={"formulas": formulas})] if formulas else []
        return groups
