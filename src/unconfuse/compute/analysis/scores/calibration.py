"""Whether the probabilities mean what they say."""

import numpy as np

from unconfuse.compute.inference.estimators.reliability import (
    BINS,
    has_claims,
    one_label,
    positive_probability,
    reliability,
)
from unconfuse.compute.inference.intervals import bin_intervals
from unconfuse.compute.metrics.kinds.risk import OBSERVED_TO_EXPECTED
from unconfuse.compute.sample import Sample
from unconfuse.model.results import Calibration, CalibrationBin, Estimate

_MOST_LABELS_CHECKED_SINGLY = 1_000


def calibration(sample: Sample) -> Calibration | None:
    if not has_claims(sample) or not (table := reliability(sample)).amounts.mass.any():
        return None
    mass, (observed, low, high) = table.amounts.mass, bin_intervals(sample)
    bins = [
        CalibrationBin(
            up_to=(index + 1) / BINS,
            count=sample.plain(mass[index]),
            claimed=table.claimed[index] / mass[index],
            observed=Estimate(value=observed[index], low=low[index], high=high[index]),
        )
        for index in np.flatnonzero(mass).tolist()
    ]
    if sample.task.multilabel:  # One label's excess can hide another's shortfall, so each is also checked alone.
        labels = sample.counted.present.tolist() if sample.size <= _MOST_LABELS_CHECKED_SINGLY else []
        ratios = {sample.task.classes[each]: OBSERVED_TO_EXPECTED.estimate(one_label(sample, each)) for each in labels}
        return Calibration(subject="labels", bins=bins, by_label=ratios)
    return Calibration(subject="top answer" if positive_probability(sample) is None else "positive class", bins=bins)
