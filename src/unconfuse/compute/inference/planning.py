"""What to expect of new data: how much of it would settle a question, and how a winner will fare on it."""

from collections.abc import Sequence
from math import ceil, floor, inf, log10

import numpy as np

from unconfuse.compute.inference.shares import Z
from unconfuse.model.results import ALPHA, Difference

_POWER = 1.036  # the normal quantile of 85%


def rounded_up(rows: float) -> int:
    step = 10 ** max(floor(log10(rows)) - 1, 0)
    return int(ceil(rows / step) * step)


def rows_to_settle(change: Difference, margin: float, rows: int) -> int | None:
    """To show the measured gap to be real, or to lie within the margin. None if only more runs would do."""
    from scipy.special import ndtri

    if change.value is None or change.low is None or change.high is None:
        return None
    error, gap = (change.high - change.low) / 2 / Z, abs(change.value)
    tests = (change.p_holm or 1) / change.p if change.p and (change.p_holm or 1) < 1 else 1
    needed = max(
        gap / (_POWER - ndtri(ALPHA / 2 / tests)), (margin - gap) / (Z + (1.44 if 3 * gap < margin else _POWER))
    )
    from_runs = change.from_runs or 0
    left_for_cases = needed**2 - from_runs * error**2
    times = (1 - from_runs) * error**2 / left_for_cases if left_for_cases > 0 else inf
    return None if times * rows > 1e15 else rounded_up(rows * max(times, 1.5))


def after_selection(values: Sequence[float], gaps: Sequence[Difference]) -> float:
    """The first and best of some level values, shrunk to their mean by the share of their spread that is luck."""
    luck = np.mean([(((each.high or 0) - (each.low or 0)) / 2 / Z) ** 2 / 2 for each in gaps])
    real = max(float(np.var(values, ddof=1) - luck), 0)
    return float(np.mean(values) + (values[0] - np.mean(values)) * real / (real + luck or 1))
