"""The metrics of a test for a condition, and of a model whose probabilities are read as risks."""

import numpy as np

from unconfuse.compute.inference.estimators.counts import Estimator, OneClass
from unconfuse.compute.inference.estimators.ratios import RatioOfShares
from unconfuse.compute.inference.estimators.reliability import has_claims, positive_probability
from unconfuse.compute.inference.estimators.risk import CalibrationSlope, ObservedToExpected
from unconfuse.compute.metrics.cost import AtPrevalence
from unconfuse.compute.metrics.record import Metric, with_positive
from unconfuse.compute.metrics.yardsticks import always
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats


def has_risks(sample: Sample) -> bool:
    return positive_probability(sample) is not None


def _is_a_test(sample: Sample) -> bool:
    """It looks for one thing, which is not the usual state."""
    return _has_prevalence(sample) or (sample.task.is_binary and sample.task.positive != sample.counted.largest)


def _has_prevalence(sample: Sample) -> bool:
    return sample.task.prevalence is not None


def _has_an_exchange_rate(sample: Sample) -> bool:
    return sample.task.exchange_rate is not None


def _benefits(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    task = sample.task
    worth = np.where(outcomes.actual == task.positive, 1, -(task.exchange_rate or 0))
    return worth * (outcomes.predicted == task.positive), np.ones(len(outcomes))


def _all_or_none(estimator: Estimator, sample: Sample) -> tuple[float, str]:
    return max(always(estimator, sample, answer) for answer in (0, 1))


NET_BENEFIT = Metric(
    id="net_benefit",
    name="Net benefit",
    question="How many finds per case are left, once its false alarms are paid for?",
    formula="TP − FP × finds that a false alarm costs over n",
    use_when="choosing between the model, acting on every case and acting on none",
    estimator=AtPrevalence(_benefits),
    applies=_has_an_exchange_rate,
    leads=_has_an_exchange_rate,
    worked_from="threshold",
    depends_on=lambda result: (
        result.positive,
        result.decision_curve and result.decision_curve.exchange_rate,
        result.method.settings.get("prevalence"),
    ),
    yardstick=_all_or_none,
    undefined_when="`prevalence` needs both positive and other rows",
    unit="number",
)
LIKELIHOOD_RATIOS = [
    Metric(
        id="positive_likelihood_ratio",
        name="Positive likelihood ratio",
        question="When it says {positive}, by what do the odds of that multiply?",
        formula="recall over false alarm rate",
        use_when="carrying a test over to another prevalence; 10 or more is strong",
        estimator=RatioOfShares(OneClass(lambda q: (q.tp, q.support)), OneClass(lambda q: (q.fp, q.negatives))),
        applies=with_positive,
        is_shown=_is_a_test,
        leads=_has_prevalence,
        worked_from="rates",
        undefined_when="it raised no false alarm, or the class has no rows",
        unit="amount",
    ),
    Metric(
        id="negative_likelihood_ratio",
        name="Negative likelihood ratio",
        question="When it says {negative}, by what do the odds of {positive} multiply?",
        formula="miss rate over specificity",
        use_when="an all-clear must rule the class out; 0.1 or less is strong",
        estimator=RatioOfShares(OneClass(lambda q: (q.fn, q.support)), OneClass(lambda q: (q.tn, q.negatives))),
        applies=with_positive,
        is_shown=_is_a_test,
        leads=_has_prevalence,
        worked_from="rates",
        undefined_when="it cleared no case rightly, or the class has no rows",
        unit="amount",
        higher_is_better=False,
    ),
]
OBSERVED_TO_EXPECTED = Metric(
    id="observed_to_expected",
    name="Observed to expected",
    question="How many times as common is the class as it expects? 1 is right.",
    formula="real cases over sum of the probabilities",
    use_when="risks are small, so that a few points can be several times too much",
    estimator=ObservedToExpected(),
    applies=lambda sample: has_claims(sample) if sample.task.multilabel else has_risks(sample),
    worked_from="scores",
    depends_on=lambda result: result.positive,
    yardstick=None,
    undefined_when="every probability is 0",
    unit="amount",
    ideal=1,
)
RISK_METRICS = [
    OBSERVED_TO_EXPECTED,
    Metric(
        id="calibration_slope",
        name="Calibration slope",
        question="Are its probabilities too extreme (under 1) or too timid (over 1)?",
        formula="slope of a logistic fit of the outcome on the probability's logit",
        use_when="checking for overfitting, which gives a slope under 1",
        estimator=CalibrationSlope(),
        applies=has_risks,
        yardstick=None,
        undefined_when="the two classes' probabilities do not overlap",
        unit="number",
        ideal=1,
    ),
]
