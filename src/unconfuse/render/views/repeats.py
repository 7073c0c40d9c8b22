"""What is left for each experiment's section to say, so that a page says each thing once for a task."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from unconfuse.model.results import (
    Advice,
    Comparison,
    ExperimentResult,
    Finding,
    GateResult,
    Leaderboard,
    Verdict,
    WorkedGroup,
)

_FINDINGS_IN_FULL = 3


@dataclass(frozen=True)
class Told:
    """What the verdict at the top of a document spells out."""

    verdict: Verdict

    def experiment(self, result: ExperimentResult) -> bool:
        return result.verdict.title == self.verdict.title or result.verdict.text in self.verdict.text

    def comparison(self, comparison: Comparison) -> bool:
        return comparison.verdict.title == self.verdict.title

    def gate(self, gate: GateResult) -> bool:
        return gate.message in self.verdict.text

    def board(self, board: Leaderboard) -> bool:
        return board.summary in self.verdict.text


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

    def __init__(self, advised: ExperimentResult | None) -> None:
        """The verdict's next step is the first advice of the experiment that is `advised`."""
        self._tasks: dict[Hashable, _Task] = defaultdict(_Task)
        self._page = _Task()
        self._advised = advised
        if advised:
            self._task(advised).is_new("step", advised.advice[0].code)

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
        steps = result.advice[result is self._advised :]
        return Unsaid(
            is_first=explains and task.is_new("explanations"),
            new_metrics={each for each in metrics if explains and self._page.is_new("question", each)},
            has_own_test_set=task.is_new("test set", result.n, result.total, result.n_runs, len(result.folds)),
            has_own_headline=task.is_new("headline", result.headline.metric),
            findings=findings,
            advice=[step for step in steps if not step.code or task.is_new("step", step.code)],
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
