"""The metrics of classes that have an order, where a far miss is worse than a near one."""

from dataclasses import dataclass

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.estimators.counts import Estimator, FromCounts, Proportion, Ratio
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.metrics.yardsticks import always
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats, Ints
from unconfuse.model.results import ExperimentResult
from unconfuse.model.task import Task


def distance(task: Task, actual: Ints, predicted: Ints) -> Floats:
    """In grades. No answer is as far off as any answer could be."""
    furthest = np.maximum(actual, task.real_classes - 1 - actual)
    return np.where(predicted < task.real_classes, np.abs(predicted.astype(float) - actual), furthest)


def _distances(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    answered = sample.answered(outcomes)
    return distance(sample.task, outcomes.actual, outcomes.predicted) * answered, answered


def _near_rows(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    distances, answered = _distances(sample, outcomes)
    return answered * (distances <= 1) * (outcomes.predicted < sample.task.real_classes), answered


@dataclass(frozen=True)
class _WeightedKappa(FromCounts):
    power: int

    def _parts(self, sample: Sample) -> tuple[float, float, float, Floats, Floats]:
        """n, the summed distance, n times that of guessing, and what a row of each truth and answer adds to that."""
        outcomes, classes = sample.outcomes, np.arange(sample.size)
        mass = sample.amounts.mass * sample.answered(outcomes)
        truths, answers = (np.bincount(side, mass, sample.size) for side in (outcomes.actual, outcomes.predicted))
        table = distance(sample.task, classes[:, None], classes) ** self.power
        own = table[outcomes.actual, outcomes.predicted] @ mass
        return mass.sum(), own, float(truths @ table @ answers), table @ answers, truths @ table

    def sums(self, sample: Sample) -> tuple[float, float]:
        n, own, guessing, *_ = self._parts(sample)
        expected = float(divide(guessing, n, 0.0))
        return expected - own, expected

    def value(self, sample: Sample) -> float:
        return float(divide(*self.sums(sample)))

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        n, own, guessing, by_truth, by_answer = self._parts(sample)
        distances, answered = _distances(sample, outcomes)
        change = change * answered
        added = change * distances**self.power
        moved = guessing + change * (by_truth[outcomes.actual] + by_answer[outcomes.predicted] + added)
        return 1 - divide((n + change) * (own + added), moved * (moved > guessing * 1e-12))

    def if_guessing(self, sample: Sample) -> float:
        return 0.0


def _always_the_median(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    return always(estimator, sample, int(np.searchsorted(np.cumsum(sample.mass.support), sample.total / 2)))


def _always_the_nearest(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    nearby = np.convolve(sample.mass.support[: sample.task.real_classes], np.ones(3))[1:-1]
    return always(estimator, sample, int(nearby.argmax()))


def _is_ordered(sample: Sample) -> bool:
    return sample.task.ordered


def _scale(result: ExperimentResult) -> object:
    return result.real_classes


_ONE_GRADE = "the truth and the answers hold one and the same grade"

GRADE_METRICS = [
    Metric(
        id="quadratic_kappa",
        name="Quadratic kappa",
        question="How far from guessing to perfect is it, with far misses counting most?",
        formula="Σ distance² by guessing − Σ distance² over Σ distance² by guessing",
        use_when="classes are grades, and a far miss is much worse than a near one",
        estimator=_WeightedKappa(2),
        applies=_is_ordered,
        leads=_is_ordered,
        suits=_is_ordered,
        why="The classes have an order. Quadratic kappa counts a miss by two grades as four misses by one.",
        worked_from="distances between grades",
        depends_on=_scale,
        undefined_when=_ONE_GRADE,
        unit="coefficient",
    ),
    Metric(
        id="linear_kappa",
        name="Linear kappa",
        question="How far from guessing to perfect is it, with each grade off counting the same?",
        formula="Σ distance by guessing − Σ distance over Σ distance by guessing",
        use_when="classes are grades, and twice as far off is twice as bad",
        estimator=_WeightedKappa(1),
        applies=_is_ordered,
        depends_on=_scale,
        undefined_when=_ONE_GRADE,
        unit="coefficient",
    ),
    Metric(
        id="mean_absolute_error",
        name="Mean absolute error",
        question="How many grades off is it, on average?",
        formula="Σ distance over n",
        use_when="the size of a typical miss is wanted, in grades",
        estimator=Ratio(_distances),
        applies=_is_ordered,
        leads=_is_ordered,
        worked_from="distances between grades",
        depends_on=_scale,
        yardstick=_always_the_median,
        unit="amount",
        higher_is_better=False,
    ),
    Metric(
        id="within_one",
        name="Within one grade",
        question="How often is it right, or only one grade off?",
        formula="cases at most one grade off over n",
        use_when="people who grade often differ by one too",
        estimator=Proportion(_near_rows),
        applies=_is_ordered,
        leads=_is_ordered,
        worked_from="distances between grades",
        depends_on=_scale,
        yardstick=_always_the_nearest,
    ),
]
