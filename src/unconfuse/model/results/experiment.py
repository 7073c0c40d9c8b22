"""One experiment."""

from typing import Any, Literal

from unconfuse.model.results.analyses import (
    Advice,
    Calibration,
    ConfusedGroup,
    Confusion,
    CostSummary,
    Curve,
    DecisionCurve,
    Grading,
    Headline,
    Level,
    Production,
    Question,
    Selection,
    SliceResult,
    Thresholds,
    WorkedGroup,
)
from unconfuse.model.results.base import (
    Amount,
    ClassResult,
    Estimate,
    Finding,
    InputFile,
    Place,
    Record,
    Verdict,
    omitted_if_absent,
    omitted_if_empty,
)
from unconfuse.model.results.explanations import Listing, Mistake, Timeline, WeakSpot
from unconfuse.wording.phrases import Noun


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
