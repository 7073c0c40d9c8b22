"""One experiment against another, or against an earlier run."""

from datetime import datetime
from typing import Literal

from unconfuse.model.results.analyses import Difference
from unconfuse.model.results.base import Amount, Decision, Finding, Record, Verdict, omitted_if_absent
from unconfuse.model.results.explanations import WeakSpot
from unconfuse.wording.phrases import long_date, quoted, shortened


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
