"""What the model claimed in each row, and what came true, in bins."""

from dataclasses import dataclass

import numpy as np

from unconfuse.compute.sample import Sample, shared
from unconfuse.model.observations import PROBABILITY_ROUNDING, Amounts, Flags, Floats, Ints, likeliest, sum_by

BINS = 10


@shared
def positive_probability(sample: Sample) -> Floats | None:
    """The score, if it lies in 0..1."""
    score = sample.scores.score
    if score is None:
        return None
    lowest, highest = np.fmin.reduce(score, initial=np.inf), np.fmax.reduce(score, initial=-np.inf)
    if not -PROBABILITY_ROUNDING <= lowest <= highest <= 1 + PROBABILITY_ROUNDING:
        return None
    return score if lowest >= 0 and highest <= 1 else np.clip(score, 0, 1)


@shared
def _top_answers(sample: Sample) -> Ints:
    assert sample.scores.probabilities is not None
    return likeliest(sample.scores.probabilities)


def has_claims(sample: Sample) -> bool:
    scores = sample.scores
    has_any = (
        scores.probabilities is not None or scores.confidence is not None or positive_probability(sample) is not None
    )
    return has_any and not sample.task.multilabel


def claims(sample: Sample) -> tuple[Floats, Flags]:
    """The probability that the model put on something in each row, and whether that came true."""
    actual, scores = sample.outcomes.actual, sample.scores
    if (probability := positive_probability(sample)) is not None:
        return probability, actual == sample.task.positive
    if scores.probabilities is not None:
        top = _top_answers(sample)
        return np.clip(scores.probabilities[np.arange(len(top)), top].astype(float), 0, 1), top == actual
    assert scores.confidence is not None
    return np.clip(scores.confidence, 0, 1), sample.outcomes.right


@dataclass(frozen=True)
class Reliability:
    bin_of: Ints  # BINS for a row without a claim
    amounts: Amounts
    claimed: Floats  # summed, as is `observed`
    observed: Floats


@shared
def reliability(sample: Sample) -> Reliability:
    claimed, happened = claims(sample)
    bin_of, amounts = np.zeros(len(claimed), np.int8), sample.amounts
    for edge in range(1, BINS):  # closed on the right
        bin_of += (claimed > max(edge / BINS, float(np.float32(edge / BINS)))).view(np.int8)
    bin_of[np.isnan(claimed)] = BINS
    claim_sums, outcome_sums = (
        sum_by(bin_of, BINS + 1, each if amounts.one_each else each * amounts.mass)[:BINS]
        for each in (claimed, happened)
    )
    return Reliability(bin_of, amounts.summed(bin_of, BINS + 1)[np.arange(BINS)], claim_sums, outcome_sums)
