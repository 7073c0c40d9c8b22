"""What a model with no skill would score, and how it would get there."""

from collections.abc import Callable

from unconfuse.compute.inference.estimators.counts import Estimator
from unconfuse.compute.sample import Sample
from unconfuse.wording.phrases import quoted

Yardstick = Callable[[Estimator, Sample], tuple[float, str]]


def shuffled(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    """The model's own answers, dealt to the rows at random."""
    return estimator.if_guessing(sample), "guessing"


def always(estimator: Estimator, sample: Sample, answer: int) -> tuple[float, str]:
    return estimator.value(sample.always(answer)), f"always {quoted(sample.task.classes[answer])}"


def always_largest(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    return always(estimator, sample, sample.largest)


def always_positive(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    assert sample.task.positive is not None
    return always(estimator, sample, sample.task.positive)


def chance(_: Estimator, sample: Sample) -> tuple[float, str]:
    return 1 / len(sample.present), "guessing"
