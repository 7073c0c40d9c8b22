"""results.json: all that passes from compute to render, and the archive format.

A released field keeps its name and meaning. New fields need a default, so that older files still open.
"""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field, model_validator

from unconfuse.wording.numbers import Unit
from unconfuse.wording.phrases import Noun, long_date, quoted, sentences, shortened

FORMAT = 2
ALPHA = 0.05
ERROR_RATES = ("false_negative_rate", "false_positive_rate")  # by which slices are judged, beside the headline
SCORES_BY_SLICE = ("roc_auc", "observed_to_expected", "ece")
_INDENTED_UP_TO_CELLS = 500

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


class Headline(Record):
    metric: str
    why: str
    target: float | None = None
    target_reading: str | None = None
    meets_target: bool | None = None


class Confusion(Record):
    actual: int
    predicted: int
    count: Amount
    share: float  # of the actual class


class ConfusedGroup(Record):
    classes: list[int]
    count: Amount  # of the mistakes that stay within it
    share: float  # of its classes' mistakes


class Advice(Record):
    title: str
    text: str
    code: str = ""  # that of a finding, if this is its remedy
    facts: Facts = {}


class WorkedFormula(Record):
    metric: str
    name: str
    steps: list[Step]
    result: str


class WorkedGroup(Record):
    introduction: str
    formulas: list[WorkedFormula]


class Question(Record):
    question: str
    answer: str


class Difference(Record):
    """Candidate minus baseline, or a slice minus the rest."""

    value: float | None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_holm: float | None = None
    before: float | None = None
    after: float | None = None
    from_runs: float | None = omitted_if_absent()

    @property
    def beyond_noise(self) -> bool:
        return self.p_holm is not None and self.p_holm < ALPHA


class SliceResult(Record):
    n: int
    cells: list[tuple[int, int, Amount]]
    metrics: dict[str, Estimate]
    gaps: dict[str, Difference]  # against all other rows, for the headline and the error rates
    worse_in: list[str]
    too_small: bool
    rates: dict[str, Estimate] = omitted_if_empty({})  # With `fairness`: the base rate, and those that have ratios.
    ratios: dict[str, Estimate] = omitted_if_empty({})  # to the reference group


class Curve(Record):
    """Thinned for drawing. The metrics come from every score."""

    name: str
    roc: list[tuple[float, float]]  # false alarm rate, recall
    precision_recall: list[tuple[float, float]]  # recall, precision
    prevalence: float
    operating_point: tuple[float, float, float | None] | None  # false alarm rate, recall, precision


class CalibrationBin(Record):
    up_to: float
    count: Amount
    claimed: float
    observed: Estimate


class Calibration(Record):
    subject: Literal["positive class", "top answer", "labels"]
    bins: list[CalibrationBin]
    by_label: dict[str, Estimate] = omitted_if_empty({})  # observed to expected


class OperatingPoint(OneAgainstTheRest):
    rule: str
    code: Literal["current", "best-f1", "lowest-cost", "lowest-production-cost", "min-precision", "min-recall", ""] = ""
    threshold: float | None  # None if unknown, or if the rule is to flag nothing
    cost: float | None = omitted_if_absent()
    holds_up: bool | None = omitted_if_absent()  # whether a worthwhile gain survives cross-validation
    production_cost: float | None = omitted_if_absent()  # per 1,000, at the expected prevalence

    def figure_for(self, rule: str) -> float:
        """The one that a rule seeks the best of."""
        return {"best-f1": self.f1.value, "lowest-cost": self.cost}.get(rule, self.production_cost) or 0


class Thresholds(Record):
    class_name: str
    points: list[OperatingPoint]
    unmet: list[str]


class CostSummary(Record):
    total: float
    per_thousand: Estimate
    constant_answer: str
    constant_total: float
    constant_per_thousand: float
    prices: str = ""  # in words


class Rates(Record):
    """At one prevalence, with recall and the false alarm rate as measured."""

    prevalence: float
    precision: Estimate
    found_per_thousand: Estimate
    misses_per_thousand: Estimate
    false_alarms_per_thousand: Estimate
    cost_per_thousand: Estimate | None = omitted_if_absent()


class Production(Record):
    tested: Rates
    expected: Rates
    costs: CostSummary | None = omitted_if_absent()  # at the expected prevalence


class Grading(Record):
    too_low: list[Amount]  # by one grade, by two, and so on
    too_high: list[Amount]
    lean: Estimate  # the share that is too high, less the share that is too low


class DecisionCurve(Record):
    exchange_rate: float  # how many finds a false alarm costs
    prevalence: float
    points: list[tuple[float, float]]  # the risk from which to act, and the net benefit

    @property
    def risk(self) -> float:
        """From which acting pays."""
        return self.exchange_rate / (1 + self.exchange_rate)


class Level(Record):
    """The results with each class counted as its ancestor."""

    classes: list[str]  # The experiment's for abstaining and for no answer follow the parents.
    parent_of: list[int]  # for each of the experiment's real classes
    fingerprint: str  # of the hierarchy
    cells: list[tuple[int, int, Amount]]
    metrics: dict[str, Estimate]
    from_probabilities: dict[str, Estimate]  # summed by parent
    per_class: dict[str, ClassResult]
    confusions: list[Confusion]
    kept_within: Estimate  # the share of the experiment's mistakes that stay within a parent

    @property
    def size(self) -> int:
        return max(self.parent_of) + 1


class CutOff(Record):
    """What answering only from some confidence gives."""

    code: Literal["current", "min-accuracy", "share"]
    confidence: float | None
    answered: Amount
    wrong: Amount
    coverage: float
    accuracy: Estimate


class Selection(Record):
    curve: list[tuple[float, float]]  # coverage, accuracy when it answers
    points: list[CutOff]
    floor: float | None  # of the accuracy, which a point is shown to hold on new data if any can be
    rows_needed: int | None  # if none can


class Mistake(Record):
    row: str  # its id, or its file and line
    actual: str
    predicted: str
    certainty: float | None = None
    turn: int = 0  # The rows of the first turns, however few, cover the cells and sets as well as they can.
    sets: list[int] = []  # places in the listing's
    shown: list[str] = []  # the texts of the `show` columns
    runs: int | None = omitted_if_absent()  # that gave this answer
    before: str | None = omitted_if_absent()  # the baseline's answer, for a row that was fixed


class RowSet(Record):
    kind: SetKind
    name: str
    total: int


class Listing(Record):
    """What goes with the listed mistakes. The totals count rows of the file, listed or not."""

    total: int | None
    cells: list[tuple[str, str, int]] = []  # These three have the cells and classes with a listed row.
    by_actual: dict[str, int] = {}
    by_predicted: dict[str, int] = {}
    sets: list[RowSet] = []
    fixed: list[Mistake] = []
    columns: list[str] = []
    thumbnails: dict[str, Annotated[str, Field(pattern=r"^data:image/(png|jpeg);base64,[A-Za-z0-9+/=]+$")]] = {}


class OneOf(Record):
    column: str
    values: list[str | None]  # None for a missing one
    aspect: Aspect | None = omitted_if_absent()


class Within(Record):
    """Both ends are inclusive, and None is open."""

    column: str
    low: float | date | None
    high: float | date | None
    under: float | None = omitted_if_absent()  # a rounder number than `high`, which the same rows lie below
    aspect: Aspect | None = omitted_if_absent()


class Contains(Record):
    column: str
    word: str


Condition = OneOf | Within | Contains


class WeakSpot(Record):
    """In a comparison, its mistakes are the answers that broke."""

    conditions: list[Condition]
    n: int
    total: Amount
    wrong: Amount
    fixed: Amount | None = omitted_if_absent()
    share_of_rows: float
    share_of_mistakes: float
    elsewhere: float  # the other rows' rate of mistakes
    expected: float  # the same at this spot's mix of classes
    rate: Estimate  # to expect in new data, which allows for the spot's having been picked


class TimelinePoint(Record):
    start: date
    n: int
    headline: Estimate
    is_low: bool  # in a stretch that is worse beyond noise


class Fall(Record):
    """From a period to the end."""

    start: date
    of_class: str | None  # if it is clearest in a rare class
    wrong: Amount
    total: Amount
    expected: float  # the earlier rate of mistakes, at this mix of classes


class Timeline(Record):
    period: Period
    points: list[TimelinePoint]
    onset: date | None  # of a fall that has lasted beyond one period
    fall: Fall | None


class Fold(Record):
    name: str
    n: int
    value: float | None  # of the headline


class Method(Record):
    inputs: list[InputFile]
    columns: dict[str, str]
    notes: list[str]
    unused_columns: int = 0  # that `explain` would search
    settings: dict[str, Any]


class ExperimentResult(Record):
    name: str
    task: Literal["single-label", "multilabel"]
    n: int
    total: Amount  # of the cells: n, or the sum of the weights
    effective_n: float | None = omitted_if_absent()  # only under sample weights
    n_groups: int | None = None
    n_runs: int | None = None  # Counts and figures are then means over the runs, and n is the cases of one.
    group_noun: Noun | None = omitted_if_absent()
    run_names: list[str] = []
    folds: list[Fold] = []
    dropped: int
    noun: Noun
    classes: list[str]
    positive: str | None
    negative: str | None  # where there are two classes
    no_answer: str | None = None  # the class that stands for a missing answer
    abstention: str | None = omitted_if_absent()  # the class for leaving a case to someone else
    positive_reason: str
    cells: list[tuple[int, int, Amount]]
    metrics: dict[str, Estimate]
    shown: dict[Place, list[str]] = {}  # the metrics that each part of a document has
    per_class: dict[str, ClassResult]
    confusions: list[Confusion]
    confused_groups: list[ConfusedGroup] = []  # only where there are many classes
    slices: dict[str, dict[str, SliceResult]]  # by column and value, worst first
    searched: list[str] | None = omitted_if_absent()  # the columns, with `explain`
    weak_spots: list[WeakSpot] = []
    timeline: Timeline | None = None
    mistakes: list[Mistake]
    listing: Listing | None = omitted_if_absent()
    curves: list[Curve]
    calibration: Calibration | None
    thresholds: list[Thresholds]
    costs: CostSummary | None
    production: Production | None
    grading: Grading | None = omitted_if_absent()  # where the classes have an order
    selection: Selection | None = omitted_if_absent()
    levels: list[Level] = omitted_if_empty([])  # the nearest first
    references: dict[str, str] = omitted_if_empty({})  # by slice, the group that its ratios are to
    wastes_scores: bool = omitted_if_empty(False)  # They tell the classes apart, and its answers keep little of that.
    decision_curve: DecisionCurve | None = omitted_if_absent()
    headline: Headline
    verdict: Verdict
    findings: list[Finding]
    advice: list[Advice]
    worked: list[WorkedGroup]
    quiz: list[Question]
    card: dict[str, str]  # what its author wrote, by section
    method: Method

    def without_rows(self) -> "ExperimentResult":
        """With no row's id, text or image, for what is kept for years or passed on."""
        settings = {key: value for key, value in self.method.settings.items() if key not in ("mistakes", "show")}
        method = self.method.model_copy(update={"settings": settings})
        return self.model_copy(update={"mistakes": [], "listing": None, "method": method})

    @property
    def share_right_id(self) -> str:
        """The metric that counts the cases whose whole answer is right."""
        return "exact_match" if self.task == "multilabel" else "accuracy"

    @property
    def real_classes(self) -> list[str]:
        """Those that a row can truly have. Any for abstaining and for no answer come after them."""
        return self.classes[: len(self.classes) - (self.no_answer is not None) - (self.abstention is not None)]


class ClassChange(Record):
    support: Amount  # in the candidate's test set
    baseline_support: Amount
    recall: Difference
    fixed: Amount | None = omitted_if_absent()
    broken: Amount | None = omitted_if_absent()


class SliceChange(Record):
    n: int
    metric: str
    change: Difference


class Usual(Record):
    """The headline over the ordinary nights, and the range in which 95% of them lie."""

    level: float
    low: float
    high: float
    nights: int


class LostRows(Record):
    """Rows that the baseline got right, and the answer that they get now."""

    actual: str
    predicted: str
    count: Amount


class RunStamp(Record):
    id: str
    created: datetime
    label: str | None


class EarlierRun(RunStamp):
    role: Literal["previous", "last accepted", "reference"]


class Comparison(Record):
    baseline: str
    baseline_run: EarlierRun | None  # set when the baseline is this experiment in an archived run
    baseline_n: int
    candidate: str
    paired: bool
    paired_by: Literal["id", "order"] | None
    left_out: int = 0  # rows that only one side has, where the two are paired on the rest
    fixed: Amount | None
    broken: Amount | None
    mcnemar_p: float | None
    headline: str
    headline_test: Difference  # on different rows, at the baseline's class mix
    differences: dict[str, Difference]
    per_class: dict[str, ClassChange]
    slices: dict[str, dict[str, SliceChange]] = {}  # by column and value, the largest fall first
    shifted_column: str | None = None  # whose mix changed, so that the tests are at the baseline's mix of it too
    usual: Usual | None = None  # If known, the tests allow for how much nights differ.
    against_usual: bool = False  # `headline_test` starts from the usual level, and not from the one run
    is_contest: bool = False  # The baseline is only the first of three or more, so a loss is no incident.
    decision: Decision | None = None  # None in format 1
    margin: float | None = None
    break_even: float | None = None
    rows_needed: int | None = None  # in all
    fallen_classes: list[str] = []  # the largest fall first
    lost_rows: list[LostRows]
    weak_spots: list[WeakSpot] = []
    changed_classes: list[str]  # those whose rows of the matrix changed most
    changed_cells: list[tuple[int, int, Amount, float]]  # actual, predicted, change in count and in row share
    findings: list[Finding]
    verdict: Verdict

    @property
    def is_telling(self) -> bool:
        """Whether it bears on a verdict. An older run than the last does only when it shows a loss."""
        if self.baseline_run and self.baseline_run.role != "previous":
            return self.verdict.status == "critical" or self.decision == "trade-off"
        return not self.is_contest

    @property
    def is_reweighted(self) -> bool:
        own = self.differences[self.headline].value or 0
        return not self.against_usual and abs((self.headline_test.value or 0) - own) > 1e-9

    @property
    def baseline_in_words(self) -> str:
        run = self.baseline_run
        if run is None:
            return quoted(self.baseline)
        when = ", ".join([long_date(run.created), *([shortened(run.label, 24)] if run.label else [])])
        return "the last run" if run.role == "previous" else f"the {run.role} run ({when})"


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
