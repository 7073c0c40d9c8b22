"""The record that defines a metric. Its results, worked formula, place in a document and reference all come from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isnan

from unconfuse.compute.inference.estimators.counts import Quantity
from unconfuse.compute.inference.intervals import interval
from unconfuse.compute.metrics.yardsticks import Yardstick, shuffled
from unconfuse.compute.sample import Sample
from unconfuse.model.results import Definition, Estimate, ExperimentResult, Step
from unconfuse.wording.messages import Measure
from unconfuse.wording.numbers import UNBOUNDED
from unconfuse.wording.phrases import in_a_sentence

Condition = Callable[[Sample], bool]


def single_label(sample: Sample) -> bool:
    return not sample.task.multilabel


def with_positive(sample: Sample) -> bool:
    return sample.task.positive is not None


def without_positive(sample: Sample) -> bool:
    return sample.task.positive is None


def only_classes(sample: Sample) -> bool:
    return single_label(sample) and without_positive(sample)


def multi_label(sample: Sample) -> bool:
    return sample.task.multilabel


def any_task(_: Sample) -> bool:
    return True


def no_task(_: Sample) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Metric(Quantity):
    id: str
    name: str
    question: str
    formula: str  # sides joined by " = ", with " over " between the top and bottom of a fraction
    use_when: str
    applies: Condition = single_label
    leads: Condition = no_task  # is in the main table
    is_shown: Condition = any_task  # in documents; results.json has it wherever it applies
    suits: Condition = no_task  # is the headline by default, because it prices every kind of mistake
    why: str = ""  # it then is
    worked_from: str | None = None  # Its estimator's sums are shown as a formula, under "From the ...".
    depends_on: Callable[[ExperimentResult], object] = lambda _: None  # Results compare only if this is the same.
    ratio_of: str | None = None  # It is a slice's rate over the reference group's, and no experiment has it.
    yardstick: Yardstick | None = shuffled
    undefined_when: str = "there are no rows"
    higher_is_better: bool = True
    ideal: float | None = None  # where both more and less are worse, so that it has no rise or fall to judge
    averages_classes: bool = False  # with each counting the same
    aspect: str | None = None  # "The scores ... worse", if a fall in it is a finding of its own
    matters: bool = False  # A large change in it counts in a decision, beside the headline.
    judges_the_model: bool = True  # and is not only a yardstick

    @property
    def direction(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def steps(self) -> list[Step]:
        sides = (side.partition(" over ") for side in self.formula.split(" = "))
        return [Step(top=top, bottom=bottom or None) for top, _, bottom in sides]

    @property
    def definition(self) -> Definition:
        return Definition(
            name=self.name,
            question=self.question,
            formula=self.steps,
            use_when=self.use_when,
            unit=self.unit,
            higher_is_better=self.higher_is_better,
            ideal=self.ideal,
        )

    @property
    def of_labels(self) -> "Metric":
        """As a multi-label task words it."""
        question, formula, use_when, undefined_when = (
            re.sub(r"\bclass(es)?\b", lambda word: "labels" if word[1] else "label", text)
            for text in (self.question, self.formula, self.use_when, self.undefined_when)
        )
        return replace(self, question=question, formula=formula, use_when=use_when, undefined_when=undefined_when)

    @property
    def in_a_sentence(self) -> str:
        return in_a_sentence(self.name)

    def error(self, value: float) -> float:
        """How far a value is from the best there can be or, where there is no best, from 0."""
        return abs(value) if not self.higher_is_better or self.unit in UNBOUNDED else 1 - value

    @property
    def measure(self) -> Measure:
        return Measure(self.id, self.name, self.unit)

    def meaning(self, result: ExperimentResult) -> object:
        """The settings that it depends on, if any."""
        return (result.positive, self.depends_on(result)) if self.applies is with_positive else self.depends_on(result)

    def means_the_same(self, old: ExperimentResult, new: ExperimentResult) -> bool:
        return self.meaning(old) == self.meaning(new)

    def estimate(self, rows: Sample, *, with_yardstick: bool = True) -> Estimate:
        estimate = interval(self, rows)
        update: dict[str, object] = {}
        if estimate.value is None:
            update["reason"] = (self.of_labels if rows.task.multilabel else self).undefined_when
        if self.yardstick and with_yardstick:
            rival, how = self.yardstick(self.estimator, rows if self.needs_rows else rows.counted)
            update |= {} if isnan(rival) else {"no_skill": self.clipped(round(rival, 14)), "no_skill_by": how}
        return estimate.model_copy(update=update)
