"""Whether the probabilities mean what they say."""

import numpy as np

from unconfuse.compute.inference.intervals import bin_intervals
from unconfuse.compute.inference.reliability import BINS, has_claims, positive_probability, reliability
from unconfuse.compute.sample import Sample
from unconfuse.model.results import Calibration, CalibrationBin, Estimate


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
    return Calibration(subject="top answer" if positive_probability(sample) is None else "positive class", bins=bins)
