"""The record that defines a metric. Its results, worked formula, glossary entry and reference all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isnan

from unconfuse.compute.estimators import Estimator
from unconfuse.compute.sample import Sample
from unconfuse.compute.yardsticks import Yardstick, shuffled
from unconfuse.model.results import Definition, Estimate, Step
from unconfuse.wording.numbers import Unit
from unconfuse.wording.phrases import in_a_sentence

_RANGES: dict[Unit, tuple[float, float]] = {"share": (0, 1), "area": (0, 1), "coefficient": (-1, 1), "amount": (0, inf)}


def single_label(sample: Sample) -> bool:
    return not sample.outcomes.multilabel


def with_positive(sample: Sample) -> bool:
    return sample.task.positive is not None


def multi_label(sample: Sample) -> bool:
    return sample.outcomes.multilabel


def any_task(_: Sample) -> bool:
    return True


@dataclass(frozen=True, kw_only=True)
class Metric:
    id: str
    name: str
    question: str
    formula: str  # sides joined by " = ", with " over " between the top and bottom of a fraction
    use_when: str
    estimator: Estimator
    applies: Callable[[Sample], bool] = single_label
    yardstick: Yardstick | None = shuffled
    undefined_when: str = "there are no rows"
    unit: Unit = "share"
    higher_is_better: bool = True
    needs_rows: bool = False  # with their scores; the cells of the matrix are not enough

    @property
    def direction(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def largest_difference(self) -> float:
        lowest, highest = _RANGES[self.unit]
        return highest - lowest

    def input_from(self, rows: Sample) -> Sample:
        return rows if self.needs_rows else rows.counted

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
        )

    @property
    def in_a_sentence(self) -> str:
        return in_a_sentence(self.name)

    def clipped(self, value: float) -> float:
        lowest, highest = _RANGES[self.unit]
        return min(max(value, lowest), highest) + 0.0

    def estimate(self, sample: Sample, *, with_yardstick: bool = True) -> Estimate:
        value = self.estimator.value(sample)
        rival, how = self.yardstick(self.estimator, sample) if self.yardstick and with_yardstick else (None, None)
        rival, how = (None, None) if rival is None or isnan(rival) else (self.clipped(round(rival, 14)), how)
        if isnan(value):
            return Estimate(value=None, reason=self.undefined_when, no_skill=rival, no_skill_by=how)
        low, high = self.estimator.bounds(sample)
        value, low, high = map(self.clipped, (value, min(low, value), max(high, value)))
        return Estimate(value=value, low=low, high=high, no_skill=rival, no_skill_by=how)
