"""The parts of one experiment's figures."""

from typing import Literal

from unconfuse.model.results.base import (
    ALPHA,
    Amount,
    ClassResult,
    Estimate,
    Facts,
    OneAgainstTheRest,
    Record,
    Step,
    omitted_if_absent,
    omitted_if_empty,
)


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
