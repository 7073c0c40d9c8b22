"""One share divided by another, as in a likelihood ratio or a ratio between two groups."""

from dataclasses import dataclass
from math import exp, hypot, log

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.estimators.counts import FromCounts, OneClass
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats
from unconfuse.model.results import Estimate

Ends = tuple[float, float, float]  # value, low, high


def ratio_distances(top: Ends, bottom: Ends) -> tuple[float, float]:
    """How far down and up the log of a ratio may lie, from the value and bounds of two independent figures above 0."""
    (top_down, top_up), (bottom_down, bottom_up) = (
        (log(value / max(low, 1e-100)), log(high / value)) for value, low, high in (top, bottom)
    )
    return hypot(top_down, bottom_up), hypot(top_up, bottom_down)


def _ratio_bounds(top: Ends, bottom: Ends) -> tuple[float, float]:
    if not top[0]:
        return 0.0, _ratio_bounds((top[2],) * 3, bottom)[1]
    down, up = ratio_distances(top, bottom)
    return top[0] / bottom[0] * exp(-down), top[0] / bottom[0] * exp(up)


def ratio_interval(top: Estimate, bottom: Estimate) -> Estimate:
    """Of shares of different rows, each with the interval that its design gave it."""
    if top.value is None or not bottom.value:
        return Estimate(value=None)
    low, high = _ratio_bounds(*((each.value or 0, each.low or 0, each.high or 0) for each in (top, bottom)))
    return Estimate(value=top.value / bottom.value, low=low, high=high)


@dataclass(frozen=True)
class RatioOfShares(FromCounts):
    """The two are shares of different rows."""

    top: OneClass
    bottom: OneClass

    def sums(self, sample: Sample) -> tuple[float, float]:
        return self.top.value(sample), self.bottom.value(sample)

    def value(self, sample: Sample) -> float:
        return float(divide(*self.sums(sample)))

    def after(self, sample: Sample, outcomes: Outcomes, change: Floats) -> Floats:
        return divide(self.top.after(sample, outcomes, change), self.bottom.after(sample, outcomes, change))

    def if_guessing(self, sample: Sample) -> float:
        return float(divide(self.top.if_guessing(sample), self.bottom.if_guessing(sample)))

    def bounds(self, sample: Sample) -> tuple[float, float]:
        return _ratio_bounds(*((each.value(sample), *each.bounds(sample)) for each in (self.top, self.bottom)))
