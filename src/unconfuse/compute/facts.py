"""What is known about one experiment, as the checks, the verdict and the advice ask for it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from unconfuse.compute.sample import Sample
from unconfuse.config.models import Experiment
from unconfuse.model.observations import Ints, Reading
from unconfuse.model.results import Calibration, Confusion, CostSummary, Estimate, Production, SliceResult, Thresholds
from unconfuse.wording.numbers import amount, count, percent
from unconfuse.wording.phrases import Noun, listed, quoted

IMBALANCE_RATIO = 3
SMALL_SAMPLE = 30
MIN_ROWS_TO_JUDGE_A_CLASS = 5
_MOST_CONFUSIONS = 25


class SliceGap(NamedTuple):
    column: str
    value: str
    metric: str
    result: SliceResult


@dataclass(frozen=True)
class Facts:
    sample: Sample
    metrics: dict[str, Estimate]
    settings: Experiment
    reading: Reading
    noun: Noun
    slices: dict[str, dict[str, SliceResult]] = field(default_factory=dict)
    calibration: Calibration | None = None
    thresholds: list[Thresholds] = field(default_factory=list)
    costs: CostSummary | None = None
    production: Production | None = None

    @property
    def multilabel(self) -> bool:
        return self.sample.outcomes.multilabel

    @property
    def skill_metric(self) -> str:
        return "macro_f1" if self.multilabel else "balanced_accuracy"

    def name(self, index: int | np.integer) -> str:
        return self.sample.task.classes[index]

    def value(self, metric: str) -> float:
        value = self.metrics[metric].value
        return np.nan if value is None else value

    def found(self, index: int | np.integer) -> str:
        """Such as: 0 of 220 “failure” cases."""
        counts = self.sample.mass
        return f"{count(counts.tp[index])} of {self.noun(counts.support[index], self.name(index))}"

    def with_sizes(self, classes: Ints, most: int = 4) -> str:
        sizes = self.sample.rows.support
        return listed(
            [f"{quoted(self.name(index))} ({count(sizes[index])})" for index in classes[: most + 1]],
            most,
            total=len(classes),
        )

    @cached_property
    def size_ratio(self) -> float:
        """The largest class to the smallest or, with several labels, the rarest label's absence to its presence."""
        support = self.sample.mass.support
        if self.multilabel:
            return float(self.sample.total / support[self.sample.smallest] - 1)
        return float(support[self.sample.largest] / support[self.sample.smallest])

    @property
    def imbalanced(self) -> bool:
        return self.size_ratio >= IMBALANCE_RATIO - 1e-12

    @cached_property
    def skill(self) -> Literal["shown", "none", "unclear", "untestable"]:
        """It is unclear with too few rows to tell, and untestable if only one class has rows."""
        estimate = self.metrics[self.skill_metric]
        if len(self.sample.present) < 2 and not self.multilabel:
            return "untestable"
        assert estimate.low is not None and estimate.high is not None and estimate.no_skill is not None
        if estimate.low > estimate.no_skill:
            return "shown"
        return "none" if estimate.high < (1 + estimate.no_skill) / 2 else "unclear"

    @cached_property
    def weakest_first(self) -> Ints:
        """Classes with enough rows to judge, by recall and then by size."""
        sample = self.sample
        judged = sample.present[sample.rows.support[sample.present] >= MIN_ROWS_TO_JUDGE_A_CLASS]
        return judged[np.lexsort((-sample.mass.support[judged], sample.recalls[judged]))]

    @property
    def deciding_costs(self) -> CostSummary | None:
        """Whether a model pays depends on how common positives are where it will run, and can be the reverse here."""
        return self.production.costs if self.production else self.costs

    @property
    def cost_in_words(self) -> str:
        costs = self.deciding_costs
        assert costs
        start = "Its mistakes cost"
        if self.production:
            start = (
                f"With {percent(self.production.expected.prevalence)} positives in production, its mistakes would cost"
            )
        return (
            f"{start} {amount(costs.per_thousand.value or 0)} per 1,000 {self.noun.many}, against "
            f"{amount(costs.constant_per_thousand)} for always answering {quoted(costs.constant_answer)}."
        )

    @property
    def inverted(self) -> bool:
        """So far below guessing that the labels may be swapped."""
        estimate = self.metrics[self.skill_metric]
        return (estimate.high or 0) < 0.8 * (estimate.no_skill or 0)

    @property
    def below_majority(self) -> bool:
        estimate = self.metrics["hamming_loss" if self.multilabel else "accuracy"]
        return ((estimate.value or 0) - (estimate.no_skill or 0)) * (-1 if self.multilabel else 1) <= 1e-13

    @property
    def never_found(self) -> Ints:
        return np.extract(self.sample.mass.tp[self.weakest_first] == 0, self.weakest_first)

    @cached_property
    def slice_gaps(self) -> list[SliceGap]:
        """The clearest first."""
        gaps = (
            SliceGap(column, value, metric, each)
            for column, values in self.slices.items()
            for value, each in values.items()
            for metric in each.worse_in
        )
        return sorted(gaps, key=lambda gap: gap.result.gaps[gap.metric].p or 0)

    @cached_property
    def confusions(self) -> list[Confusion]:
        sample = self.sample
        if sample.outcomes.multilabel:
            return []
        actual, predicted, mass = sample.outcomes.actual, sample.outcomes.predicted, sample.amounts.mass
        wrong = np.flatnonzero((actual != predicted) & (mass > 0))
        shares = mass[wrong] / sample.mass.support[actual[wrong]]
        return [
            Confusion(
                actual=int(actual[wrong[at]]),
                predicted=int(predicted[wrong[at]]),
                count=sample.plain(mass[wrong[at]]),
                share=min(float(shares[at]), 1.0),
            )
            for at in np.lexsort((-shares, -mass[wrong]))[:_MOST_CONFUSIONS]
        ]
