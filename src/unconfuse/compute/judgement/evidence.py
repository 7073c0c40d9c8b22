"""One experiment's finished figures, as the checks, the verdict and the advice ask for them, and a check's record."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from unconfuse.compute.analysis.classes import class_results
from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.analysis.kinds.risk import cut_by_default
from unconfuse.compute.metrics.catalogue import estimates
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Ints, Reading
from unconfuse.model.results import CostSummary, Estimate, ExperimentResult, Finding, SliceResult
from unconfuse.wording.findings import Bill, Majority
from unconfuse.wording.messages import MOST_LISTED, ClassCount, Where
from unconfuse.wording.phrases import Noun

_MOST_COARSE_GRADES = 10


class SliceGap(NamedTuple):
    where: Where
    metric: str
    result: SliceResult


@dataclass(frozen=True)
class Evidence:
    result: ExperimentResult
    sample: Sample  # a record for each cell
    reading: Reading
    answered: "Evidence | None" = None  # of the rows that it answered, if it may abstain and answered any

    @classmethod
    def of(cls, experiment: Evaluated) -> "Evidence":
        result, rows, answered = experiment.result, experiment.rows.condensed, None
        if rows.task.abstention is not None and result.metrics["coverage"].value:
            own = rows[rows.answered(rows.outcomes) > 0]
            figures = {"metrics": result.metrics | estimates(own), "per_class": class_results(own), "thresholds": []}
            answered = cls(result.model_copy(update=figures), own.counted, experiment.reading)
        return cls(result, experiment.rows.counted, experiment.reading, answered)

    @property
    def has_grades(self) -> bool:
        """Between two, there is no near miss."""
        return self.sample.task.ordered and self.sample.task.real_classes > 2

    @property
    def is_cut_by_default(self) -> bool:
        return cut_by_default(self.reading, self.result.method.settings.get("threshold"))

    @property
    def has_risks(self) -> bool:
        return "calibration_slope" in self.result.metrics

    @property
    def noun(self) -> Noun:
        return self.result.noun

    @property
    def multilabel(self) -> bool:
        return self.sample.task.multilabel

    @property
    def is_perfect(self) -> bool:
        return bool(self.sample.outcomes.right[self.sample.amounts.mass > 0].all())

    def value(self, metric: str) -> float:
        value = self.result.metrics[metric].value
        return np.nan if value is None else value

    def of_class(self, index: int | np.integer) -> ClassCount:
        own = self.result.per_class[name := self.result.classes[index]]
        return ClassCount(name, own.tp, own.support, own.rows, own.fp)

    def of_classes(self, indices: Ints) -> list[ClassCount]:
        return [self.of_class(index) for index in indices[:MOST_LISTED]]

    @property
    def against_guessing(self) -> Estimate:
        return self.result.metrics[self.skill_metric]

    @property
    def skill_metric(self) -> str:
        return "macro_f1" if self.multilabel else "quadratic_kappa" if self.has_grades else "balanced_accuracy"

    @cached_property
    def skill(self) -> Literal["shown", "none", "unclear", "untestable"]:
        """It is unclear with too few rows to tell, and untestable if only one class has rows."""
        estimate = self.against_guessing
        if len(self.sample.present) < 2 and not self.multilabel:
            return "untestable"
        assert estimate.low is not None and estimate.high is not None and estimate.no_skill is not None
        if estimate.low > estimate.no_skill:
            return "shown"
        return "none" if estimate.high < (1 + estimate.no_skill) / 2 else "unclear"

    @property
    def inverted(self) -> bool:
        """So far below guessing that the labels may be swapped."""
        own = self.against_guessing
        return (own.high or 0) < (-0.2 if self.has_grades else 0.8 * (own.no_skill or 0))

    @property
    def deciding_costs(self) -> CostSummary | None:
        """Whether a model pays depends on how common positives are where it will run, and can be the reverse here."""
        return self.result.production.costs if self.result.production else self.result.costs

    @property
    def bill(self) -> Bill | None:
        costs, production = self.deciding_costs, self.result.production
        prevalence = production.expected.prevalence if production else None
        if costs is None:
            return None
        return Bill(costs.per_thousand.value or 0, costs.constant_per_thousand, costs.constant_answer, prevalence)

    @cached_property
    def majority(self) -> Majority:
        sample, estimate = self.sample, self.result.metrics["hamming_loss" if self.multilabel else "accuracy"]
        answer = None if self.multilabel else self.result.classes[sample.largest]
        saved = float(sample.mass.support[sample.largest]) - sample.right
        return Majority(estimate.value or 0, estimate.no_skill or 0, answer, saved)

    @property
    def below_majority(self) -> bool:
        return (self.majority.ours - self.majority.constant) * (-1 if self.multilabel else 1) <= 1e-13

    @property
    def never_found(self) -> Ints:
        weakest = self.sample.weakest_first
        if self.has_grades and self.sample.size > _MOST_COARSE_GRADES:  # On a fine scale, few answers are exact.
            return weakest[:0]
        return np.extract(self.sample.mass.tp[weakest] == 0, weakest)

    @cached_property
    def slice_gaps(self) -> list[SliceGap]:
        """The clearest first."""
        gaps = (
            SliceGap(Where(column, value), metric, each)
            for column, values in self.result.slices.items()
            for value, each in values.items()
            for metric in each.worse_in
        )
        return sorted(gaps, key=lambda gap: gap.result.gaps[gap.metric].p or 0)


Look = Callable[[Evidence], Finding | None]


@dataclass(frozen=True)
class Check:
    code: str
    severity: str  # in words, for the reference page, as is `when`
    when: str
    look: Look
    tempers: bool  # it is about the model and not the test set, so the verdict is no longer "good"
    of_answers: bool  # it leaves out the rows on which the model abstained


CHECKS: dict[str, Check] = {}


def check(
    code: str, severity: str, when: str, *, tempers: bool = False, of_answers: bool = False
) -> Callable[[Look], Check]:
    return lambda look: CHECKS.setdefault(code, Check(code, severity, when, look, tempers, of_answers))
