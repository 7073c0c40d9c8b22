"""The report as a whole."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field, model_validator

from unconfuse.model.results.analyses import Difference
from unconfuse.model.results.base import Definition, Facts, Finding, Record, Verdict
from unconfuse.model.results.comparison import Comparison, RunStamp, Usual
from unconfuse.model.results.experiment import ExperimentResult

_INDENTED_UP_TO_CELLS = 500


class Standing(Record):
    name: str
    rank: int | None  # None where the metric is undefined
    level_with_leader: bool


class Leaderboard(Record):
    metric: str
    standings: list[Standing]
    summary: str
    is_contest: bool = False
    widest_tie: Difference | None = None  # between the leader and the one, of those level, that it could most outdo
    expected: float | None = None  # of the leader on new data, where it may have been the luckiest of several


class GateResult(Record):
    gate: str
    experiment: str
    passed: bool
    message: str
    outcome: Literal["passed", "failed", "inconclusive"]  # The last counts as `passed`, and is not green.
    code: str = ""
    facts: Facts = {}


class TrendPoint(Record):
    created: datetime
    label: str | None
    new_test_set: bool
    runs_ago: int | None = None  # A long trend leaves runs out.
    headline: tuple[float, float, float] | None  # value, low, high
    recalls: dict[str, tuple[float, float, float]]


class SinceLastRun(Record):
    """One experiment against the last run that had it."""

    previous: RunStamp | None
    new_findings: list[Finding]
    resolved_findings: list[Finding]
    classes_added: list[str]
    classes_removed: list[str]
    trend: list[TrendPoint]
    usual: Usual | None = None


class History(Record):
    run: RunStamp
    previous: RunStamp | None
    experiments: dict[str, SinceLastRun]
    experiments_gone: list[str]


class Failure(Record):
    name: str
    message: str


class Presentation(Record):
    """How to render, so that results.json alone gives the same documents."""

    formats: list[str] = ["html", "pdf"]
    audience: Literal["engineer", "stakeholder"] = "engineer"
    paper: Literal["A4", "Letter"] = "A4"
    accent: str | None = Field(None, pattern=r"^#[0-9a-f]{6}$")
    logo: str | None = Field(None, pattern=r"^data:image/(png|jpeg|svg\+xml);base64,[A-Za-z0-9+/=]+$")
    footer: str | None = None
    mail_headers: dict[Literal["From", "To", "Cc", "Subject"], str] = {}


class Results(Record):
    format: int
    tool_version: str
    created: datetime
    title: str
    verdict: Verdict
    experiments: list[ExperimentResult]
    comparisons: list[Comparison]
    leaderboards: list[Leaderboard]
    gates: list[GateResult]
    history: History | None
    failures: list[Failure]
    set_aside: list[str] = []  # beaten baselines and a contest's losers, whose own faults are not the news
    definitions: dict[str, Definition]
    presentation: Presentation

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("format") == 1:
            from unconfuse.model.migrations import from_format_1

            return from_format_1(given)
        return given

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    def to_json(self) -> bytes:
        small = sum(len(each.cells) + len(each.classes) for each in self.experiments) <= _INDENTED_UP_TO_CELLS
        return self.model_dump_json(indent=1 if small else None).encode() + b"\n"
