"""Whether probabilities are right in scale: their sum against the cases, and their slope."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from unconfuse.compute.inference.estimators.counts import Estimator
from unconfuse.compute.inference.estimators.reliability import by_record, claims, reliability
from unconfuse.compute.inference.estimators.scores import FromScores
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.inference.shares import Z
from unconfuse.compute.sample import Sample, shared
from unconfuse.model.observations import Amounts, Floats, sum_by

_MOST_ROWS_FITTED_SINGLY = 100_000
_STEPS_PER_LOGIT = 512  # Rows this close are fitted as one, which moves the slope by under a millionth.
_MOST_ITERATIONS = 50
_FEWEST_SURPRISES = 5


class ObservedToExpected(FromScores):
    def sums(self, sample: Sample) -> tuple[float, float]:
        table = reliability(sample)
        return float(table.observed.sum()), float(table.claimed.sum())

    def measure(self, sample: Sample) -> Measurement:
        (claimed, happened), (observed, expected) = claims(sample), self.sums(sample)
        pull = claimed * (-observed / expected)
        pull += happened
        pull /= expected
        pull[np.isnan(pull)] = 0
        measured = Measurement(observed / expected, by_record(sample, pull))
        # Where hardly a row went against its probability, the spread that is seen says little of those that could.
        one_row = sample.counted.total / sample.counted.effective_n / expected
        surprises = measured.variance(sample.amounts) / one_row**2
        unseen = Z * Z * one_row * max(1 - surprises / _FEWEST_SURPRISES, 0)
        return replace(measured, unseen=(unseen, unseen))


@dataclass(frozen=True)
class _Fit:
    """A logistic regression of the outcome on the logit of its probability."""

    intercept: float
    slope: float
    inverse: Floats  # the slope's row of the inverse information
    points: tuple[Floats, Floats, Amounts]  # logits, outcomes, and how much each stands for

    def pulls(self, logits: Floats, outcomes: Floats) -> Floats:
        leverage: Floats = self.inverse[0] + self.inverse[1] * logits
        return (outcomes - _expit(self.intercept + self.slope * logits)) * leverage


def _expit(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def _logits(sample: Sample) -> tuple[Floats, Floats]:
    """With the outcomes. A probability of exactly 0 or 1 has no finite logit, and is passed over."""
    claimed, happened = claims(sample)
    with np.errstate(divide="ignore"):
        return np.log(claimed / (1 - claimed), dtype=float), happened.view(np.int8)


def _points(sample: Sample) -> tuple[Floats, Floats, Amounts]:
    (logits, outcomes), amounts = _logits(sample), sample.amounts
    if not (usable := np.isfinite(logits) & (amounts.mass > 0)).all():
        logits, outcomes, amounts = logits[usable], outcomes[usable], amounts[usable]
    if len(logits) <= _MOST_ROWS_FITTED_SINGLY:
        return logits, outcomes, amounts
    cells = ((logits - logits.min()) * _STEPS_PER_LOGIT).astype(np.int32) * 2 + outcomes
    size = int(cells.max()) + 1
    sums = sum_by(cells, size, logits if amounts.one_each else logits * amounts.mass)
    amounts = amounts.summed(cells, size)
    filled = np.flatnonzero(amounts.mass)
    return sums[filled] / amounts.mass[filled], filled % 2.0, amounts[filled]


@shared
def _fit(sample: Sample) -> _Fit | None:
    """By Newton's method. There is no fit unless the scores of the two outcomes overlap."""
    points = logits, outcomes, amounts = _points(sample)
    events, others = logits[outcomes == 1], logits[outcomes == 0]
    if not (len(events) and len(others) and events.min() < others.max() and others.min() < events.max()):
        return None
    terms, mass = np.array([np.ones(len(logits)), logits]), amounts.mass

    def misfit(line: Floats) -> float:
        return float(np.logaddexp(0, (line @ terms) * (1 - 2 * outcomes)) @ mass)

    rate = float(outcomes @ mass / mass.sum())
    line = np.array([np.log(rate / (1 - rate)), 0])
    for _ in range(_MOST_ITERATIONS):
        fitted = _expit(line @ terms)
        inverse = np.linalg.pinv((terms * (mass * fitted * (1 - fitted))) @ terms.T)
        step, before = inverse @ (terms @ (mass * (outcomes - fitted))), misfit(line)
        if np.abs(step).max() < 1e-7:
            return _Fit(line[0] + step[0], line[1] + step[1], inverse[1], points)
        while misfit(line + step) > before * (1 + 1e-12):
            step /= 2
        line += step
    return None


class CalibrationSlope(Estimator):
    needs_rows = True

    def value(self, sample: Sample) -> float:
        fit = _fit(sample.unstretched)
        return np.nan if fit is None else fit.slope

    def measure(self, sample: Sample) -> Measurement:
        fit, (logits, outcomes) = _fit(sample), _logits(sample)
        assert fit
        unusable = ~np.isfinite(logits)
        logits[unusable] = 0
        pull = fit.pulls(logits, outcomes)
        pull[unusable] = 0
        return Measurement(fit.slope, pull)

    def bounds(self, sample: Sample) -> tuple[float, float]:
        """By the larger of the variance that is seen and the one that the fit expects, as few cases show too little."""
        fit = _fit(sample.unstretched)
        assert fit
        logits, outcomes, amounts = fit.points
        fitted, leverage = _expit(fit.intercept + fit.slope * logits), fit.inverse[0] + fit.inverse[1] * logits
        variances = (each * leverage**2 @ amounts.squares for each in ((outcomes - fitted) ** 2, fitted * (1 - fitted)))
        half = Z * sqrt(max(variances) * (sample.stretch.factor if sample.stretch else 1))
        # The slope rests on the rows that went against the fit. Where they are few, this widens z to about t.
        df = max(2 * float((outcomes - fitted) ** 2 @ amounts.rows), 1)
        half *= 1 + 1.2 / df + 1.5 / df**2
        return fit.slope - half, fit.slope + half
