"""The metrics that need scores or probabilities."""

from collections.abc import Callable

import numpy as np

from unconfuse.compute.inference.estimators.counts import Estimator
from unconfuse.compute.inference.estimators.ranking import has_ranking, rankings
from unconfuse.compute.inference.estimators.reliability import has_claims, positive_probability
from unconfuse.compute.inference.estimators.scores import (
    AREA_UNDER_ROC,
    AVERAGE_PRECISION,
    CalibrationError,
    RowAverage,
)
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats, Ints

_SMALLEST_PROBABILITY = float(np.finfo(float).eps)  # as in scikit-learn
_TOP = 5
_VALUES_AT_A_TIME = 1_000_000


def _has_probabilities(sample: Sample) -> bool:
    return not sample.task.multilabel and (
        sample.scores.probabilities is not None or positive_probability(sample) is not None
    )


def _by_slab(sample: Sample, figure: Callable[[Floats, Floats, Ints], Floats]) -> Floats:
    """figure(probabilities, those of the true classes, true classes), a few rows at a time to bound the memory."""
    table, actual = sample.scores.probabilities, sample.outcomes.actual
    assert table is not None
    step, figures = max(1, _VALUES_AT_A_TIME // table.shape[1]), np.empty(len(actual))
    for start in range(0, len(actual), step):
        slab, truth = table[start : start + step].astype(float), actual[start : start + step]
        unscored = ~np.isfinite(slab.sum(axis=1))
        slab[unscored] = 0
        figures[start : start + step] = np.where(
            unscored, np.nan, figure(slab, slab[np.arange(len(truth)), truth], truth)
        )
    return figures


def _probability_of_the_truth(sample: Sample) -> Floats:
    probability = positive_probability(sample)
    assert probability is not None
    truth: Floats = probability - (sample.outcomes.actual != sample.task.positive)
    np.abs(truth, out=truth)
    return truth


def _log_losses(sample: Sample) -> Floats:
    truth = (
        _probability_of_the_truth(sample)
        if sample.scores.probabilities is None
        else _by_slab(sample, lambda _, own, __: own)
    )
    np.clip(truth, _SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY, out=truth)
    np.log(truth, out=truth)
    truth *= -1
    return truth


def _squared_errors(sample: Sample) -> Floats:
    if sample.scores.probabilities is None:
        errors = _probability_of_the_truth(sample)
        errors -= 1
        errors *= errors
        return errors
    halved = 2 if sample.task.real_classes == 2 else 1  # as in scikit-learn
    return _by_slab(sample, lambda slab, own, _: (np.einsum("ij,ij->i", slab, slab) - own**2 + (1 - own) ** 2) / halved)


def _in_the_top(sample: Sample) -> Floats:
    def within(slab: Floats, own: Floats, truth: Ints) -> Floats:
        # Among ties the later class ranks higher, as in scikit-learn.
        later = np.arange(slab.shape[1]) > truth[:, None]
        ahead = (slab > own[:, None]) | ((slab == own[:, None]) & later)
        return np.asarray(ahead.sum(axis=1) < _TOP, float)

    return _by_slab(sample, within)


def _class_shares(sample: Sample) -> Floats:
    counted = sample.counted
    return counted.mass.support[counted.present] / counted.total


def _from_shares(
    figure: Callable[[Floats, Sample], float], how: str
) -> Callable[[Estimator, Sample], tuple[float, str]]:
    return lambda _, sample: (float(figure(_class_shares(sample), sample)), how)


def _prevalence(_: Estimator, sample: Sample) -> tuple[float, str]:
    shares = [each.totals[0] / sum(each.totals) for each in rankings(sample).values()]
    return sum(shares) / len(shares) if shares else np.nan, "guessing"


SCORE_METRICS = [
    Metric(
        id="roc_auc",
        name="ROC AUC",
        question="How often does a real case outscore another?",
        formula="positive-negative pairs in the right order over all such pairs",
        use_when="the threshold is not yet chosen; a tie counts half",
        estimator=AREA_UNDER_ROC,
        aspect="rank the cases",
        matters=True,
        applies=has_ranking,
        yardstick=lambda *_: (0.5, "guessing"),
        undefined_when="only one class has rows",
        unit="area",
        worked_from="scores",
    ),
    Metric(
        id="average_precision",
        name="Average precision",
        question="How precise is it, across all levels of recall?",
        formula="sum of the precision at each positive's score over positives",
        use_when="positives are rare and the threshold is not yet chosen",
        estimator=AVERAGE_PRECISION,
        depends_on=lambda result: result.positive,
        applies=has_ranking,
        yardstick=_prevalence,
        undefined_when="only one class has rows",
        unit="area",
        worked_from="scores",
    ),
    Metric(
        id="top_5_accuracy",
        name="Top-5 accuracy",
        question="How often is the truth among its five likeliest?",
        formula="cases with the truth in the top five over n",
        use_when="a person picks from a shortlist",
        estimator=RowAverage(_in_the_top),
        applies=lambda sample: _has_probabilities(sample) and sample.task.real_classes > _TOP,
        yardstick=_from_shares(lambda shares, _: np.sort(shares)[-_TOP:].sum(), "the five largest"),
        worked_from="scores",
    ),
    Metric(
        id="log_loss",
        name="Log loss",
        question="How surprised is it by the truth? Lower is better.",
        formula="sum of −ln(probability of the truth) over n",
        use_when="being sure and wrong must be punished hard",
        estimator=RowAverage(_log_losses, of_a_mistake=2.0),
        applies=_has_probabilities,
        yardstick=_from_shares(lambda shares, _: -(shares * np.log(shares)).sum(), "the base rates"),
        unit="amount",
        higher_is_better=False,
        worked_from="scores",
    ),
    Metric(
        id="brier",
        name="Brier score",
        question="How far off are its probabilities? Lower is better.",
        formula="sum of (probability − outcome)² over n",
        use_when="the probabilities themselves are used",
        estimator=RowAverage(_squared_errors, of_a_mistake=0.6),
        applies=_has_probabilities,
        yardstick=_from_shares(
            lambda shares, sample: (1 - (shares**2).sum()) / (2 if sample.task.is_binary else 1), "the base rates"
        ),
        unit="amount",
        higher_is_better=False,
        worked_from="scores",
    ),
    Metric(
        id="ece",
        name="Calibration error",
        question="When it says 80%, how far off is that?",
        formula="sum of each bin's size × |observed − claimed| over n",
        use_when="people act on its certainty; also called ECE",
        estimator=CalibrationError(),
        aspect="match real frequencies",
        depends_on=lambda result: (result.positive, result.calibration and result.calibration.subject),
        applies=has_claims,
        yardstick=None,
        higher_is_better=False,
        worked_from="scores",
    ),
]
