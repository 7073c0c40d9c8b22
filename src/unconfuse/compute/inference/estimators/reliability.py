"""What the model claimed in each row, and what came true, in bins."""

from dataclasses import dataclass, replace

import numpy as np

from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample, shared
from unconfuse.model.observations import PROBABILITY_ROUNDING, Amounts, Flags, Floats, Ints, Scores, likeliest, sum_by
from unconfuse.model.task import Task

BINS = 10
_YES_OR_NO = Task(["no", "yes"], positive=1)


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


@shared
def pooled_labels(sample: Sample) -> Sample:
    """A multi-label sample as one of two classes, with a record for each label of each row, label by label."""
    table, amounts, design = sample.scores.probabilities, sample.amounts, sample.design
    assert table is not None
    actual = sample.outcomes.actual.T.toarray().ravel()
    if amounts.one_each and not design.units:
        amounts = Amounts.ones(table.size)
    else:
        each_row = np.tile(np.arange(len(table)), table.shape[1])
        amounts, design = amounts[each_row], design[each_row]
    return Sample(_YES_OR_NO, Outcomes(actual, actual), amounts, Scores(table.ravel("F")), design)


def one_label(sample: Sample, label: int) -> Sample:
    assert sample.scores.probabilities is not None
    actual, scores = sample.outcomes.members(label).view(np.int8), Scores(sample.scores.probabilities[:, label])
    return Sample(_YES_OR_NO, Outcomes(actual, actual), sample.amounts, scores, sample.design)


def by_record(sample: Sample, pulls: Floats) -> Floats:
    """From a pull for each claim. A row's labels are not independent, so theirs are summed."""
    return pulls.reshape(-1, len(sample.outcomes)).sum(axis=0) if sample.task.multilabel else pulls


def has_claims(sample: Sample) -> bool:
    scores = sample.scores
    if sample.task.multilabel:
        return scores.probabilities is not None and positive_probability(pooled_labels(sample)) is not None
    return scores.probabilities is not None or scores.confidence is not None or positive_probability(sample) is not None


def claims(sample: Sample) -> tuple[Floats, Flags]:
    """The probability that the model put on something in each row, and whether that came true."""
    sample = pooled_labels(sample) if sample.task.multilabel else sample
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
    if stretch := sample.stretch:
        table = reliability(stretch.original)
        return replace(table, amounts=table.amounts.stretched(stretch.factor))
    if sample.task.multilabel:
        return reliability(pooled_labels(sample))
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
