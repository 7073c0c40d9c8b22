"""The figures and judgements that every part of results.json is made of."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from unconfuse.wording.numbers import Unit
from unconfuse.wording.phrases import sentences

FORMAT = 2
ALPHA = 0.05
ERROR_RATES = ("false_negative_rate", "false_positive_rate")  # by which slices are judged, beside the headline
SCORES_BY_SLICE = ("roc_auc", "observed_to_expected", "ece")

Amount = int | float  # fractional only under sample weights
Facts = dict[str, Any]  # what a sentence was made from; empty in results of format 1
Severity = Literal["critical", "warning", "note"]
Place = Literal["main", "scores", "others", "slices"]
Decision = Literal["better", "worse", "trade-off", "equivalent", "inconclusive"]
Period = Literal["day", "week", "month"]
Aspect = Literal["length", "date", "hour", "weekday"]  # of a column's text or time
SetKind = Literal["spot", "broken", "fixed", "suspect", "slice"]
Status = Literal["critical", "unclear", "warning", "good"]


SEVERITIES: tuple[Severity, ...] = ("critical", "warning", "note")
WORST_FIRST: tuple[Status, ...] = ("critical", "warning", "unclear", "good")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


def omitted_if_absent() -> Any:
    return Field(None, exclude_if=lambda value: value is None)


def omitted_if_empty(empty: object) -> Any:
    return Field(empty, exclude_if=lambda value: not value)


class InputFile(Record):
    name: str
    role: str
    size: int
    sha256: str


class Step(Record):
    """One side of an equation: a fraction, or plain text if there is no bottom."""

    top: str
    bottom: str | None = omitted_if_absent()


class Definition(Record):
    """A metric as it was defined when the results were computed."""

    name: str
    question: str  # may hold {positive} and {negative}
    formula: list[Step]
    use_when: str
    unit: Unit
    higher_is_better: bool
    ideal: float | None = omitted_if_absent()  # where both more and less are worse

    def has_worsened(self, before: float, after: float) -> bool:
        if self.ideal is not None:
            return abs(after - self.ideal) > abs(before - self.ideal)
        return (after > before) != self.higher_is_better


class Estimate(Record):
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = omitted_if_absent()  # why it is undefined
    no_skill: float | None = omitted_if_absent()
    no_skill_by: str | None = omitted_if_absent()
    runs: list[float | None] | None = omitted_if_absent()  # each run's value; `value` is their mean
    from_runs: float | None = omitted_if_absent()  # the share of the doubt that only more runs would remove
    df: float | None = omitted_if_absent()  # the interval's degrees of freedom, where groups or runs leave few

    @property
    def times_from_one(self) -> float:
        """Of a ratio: the factor by which its whole interval lies above or below 1, or else 1."""
        return max(self.low or 0, 1 / max(self.high, 1e-12) if self.high is not None else 0, 1)


class OneAgainstTheRest(Record):
    tp: Amount
    fn: Amount
    fp: Amount
    tn: Amount
    precision: Estimate
    recall: Estimate
    f1: Estimate


class ClassResult(OneAgainstTheRest):
    support: Amount
    rows: int
    specificity: Estimate
    roc_auc: Estimate | None = omitted_if_absent()
    average_precision: Estimate | None = omitted_if_absent()


class Finding(Record):
    code: str
    severity: Severity
    title: str
    detail: str
    remedy: str
    facts: Facts = {}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        return sentences(self.title, self.detail, self.remedy)


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


class About(Record):
    """What the report's verdict spells out: an experiment's own by its name, and the others by their places."""

    experiment: str | None = None
    comparison: int | None = None
    gate: int | None = None
    leaderboard: int | None = None


class Verdict(Record):
    status: Status
    title: str
    text: str
    covers: list[str] = []  # the finding codes that it already spells out
    next_step: str = ""  # the act that follows from it
    about: About | None = omitted_if_absent()
    code: str = ""
    facts: Facts = {}


UNJUDGED = Verdict(status="unclear", title="", text="")  # until judgement, which comes last
