"""One experiment's finished figures, as the checks, the verdict and the advice ask for them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Ints, Reading
from unconfuse.model.results import CostSummary, Estimate, ExperimentResult, SliceResult
from unconfuse.wording.findings import Bill, Majority
from unconfuse.wording.messages import MOST_LISTED, ClassCount, Where
from unconfuse.wording.phrases import Noun


class SliceGap(NamedTuple):
    where: Where
    metric: str
    result: SliceResult


@dataclass(frozen=True)
class Evidence:
    result: ExperimentResult
    sample: Sample  # a record for each cell
    reading: Reading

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
        return self.result.metrics["macro_f1" if self.multilabel else "balanced_accuracy"]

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
        return (self.against_guessing.high or 0) < 0.8 * (self.against_guessing.no_skill or 0)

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
