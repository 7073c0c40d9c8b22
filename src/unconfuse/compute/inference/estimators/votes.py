"""Where one case was answered several times: how often its commonest answer is right."""

from typing import NamedTuple

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.compute.inference.estimators.counts import Estimator
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.inference.shares import proportion_bounds, unseen_share
from unconfuse.compute.sample import Sample, shared
from unconfuse.model.observations import Floats, grouped, sum_by

_FEWEST_VOTES = 3  # With two, the vote is right as often as a single answer.
_FEW_GROUPS = 10


class _Votes(NamedTuple):
    """Each has an entry for each group."""

    right: Floats  # A tie that includes the truth gets its share, as if it were broken at random.
    rows: Floats
    weight: Floats  # A group counts once, however many rows it has.

    @property
    def size(self) -> float:
        return float(effective_size(self.weight.sum(), self.weight @ self.weight))


@shared
def _votes(sample: Sample) -> _Votes | None:
    """None unless there are groups that each have one true class."""
    if sample.stretch:
        return _votes(sample.stretch.original)
    if not sample.design.units or sample.design.runs or sample.task.multilabel:
        return None
    units, outcomes = sample.design.units, sample.outcomes
    truth = np.zeros(units.size, outcomes.actual.dtype)
    truth[units.codes] = outcomes.actual
    if not np.array_equal(truth[units.codes], outcomes.actual):
        return None
    (unit, answer), cast = grouped([units.codes, outcomes.predicted], [units.size, sample.size], sample.amounts)
    votes, most = cast.rows * (answer != sample.task.no_answer), np.zeros(units.size)
    np.maximum.at(most, unit, votes)
    leads = (votes == most[unit]) & (votes > 0)
    right, leaders, rows, mass = (
        sum_by(unit, units.size, each) for each in (leads & (answer == truth[unit]), leads, cast.rows, cast.mass)
    )
    return _Votes(divide(right, leaders, 0.0), rows, divide(mass, rows, 0.0))


class MajorityVote(Estimator):
    needs_rows = True

    def value(self, sample: Sample) -> float:
        votes = _votes(sample)
        return float(divide(votes.right @ votes.weight, votes.weight.sum())) if votes else np.nan

    def measure(self, sample: Sample) -> Measurement:
        votes, value = _votes(sample), self.value(sample)
        units = (sample.stretch.original if sample.stretch else sample).design.units
        assert votes and units
        pull = divide(votes.right - value, votes.rows * votes.weight.sum(), 0.0)[units.codes]
        # A handful of lost or won votes says little of how often they come.
        down, up = ((share * votes.size < _FEW_GROUPS) * unseen_share(votes.size) / 2 for share in (1 - value, value))
        return Measurement(value, pull, unseen=(down, up))

    def bounds(self, sample: Sample) -> tuple[float, float]:
        """It is a share of the groups, which are independent."""
        votes = _votes(sample)
        assert votes
        low, high = proportion_bounds(np.array(self.value(sample)), votes.size)
        return float(low[0]), float(high[0])


def was_answered_often(sample: Sample) -> bool:
    votes = _votes(sample)
    return votes is not None and bool(np.median(votes.rows[votes.rows > 0]) >= _FEWEST_VOTES)
