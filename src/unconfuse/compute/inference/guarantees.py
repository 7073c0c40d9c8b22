"""Cut-offs that hold a share above a floor on new data, at 90% confidence.

The best cut-off on the sample misses about half the time. So cut-offs are tested in a fixed order, from the cautious
to the bold, until one fails (Angelopoulos and others 2021, "Learn then test").
"""

from math import log

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.compute.inference.estimators.counts import Estimator, OneClass
from unconfuse.compute.inference.intervals import class_stretches
from unconfuse.compute.inference.planning import rounded_up
from unconfuse.compute.outcomes import Quadrants
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Flags, Floats

_RISK = 0.1
# Where a sequence starts, as a share of the rows that could be right, and its part of the risk. A late start is not
# stopped by one early mistake, and an early one serves a model that is precise only at the very top.
_STARTS = ((0.0, 0.02), (0.3, 0.08))
_GROWTH = 1.04


def _p(shares: Floats, sizes: Floats, floor: float) -> Floats:
    from scipy.special import betainc

    hits = np.nan_to_num(shares) * sizes
    return np.where(hits > 0, betainc(np.maximum(hits, 1e-9), sizes - hits + 1, floor), 1.0)


def _last_to_pass(passes: Flags) -> int:
    return int(np.append(passes, False).argmin()) - 1


def boldest_of_fixed_rows(shares: Floats, size: float, floor: float) -> int | None:
    """For falling shares of the same `size` independent rows, such as recalls."""
    last = _last_to_pass(_p(shares, np.full(len(shares), size), floor) <= _RISK)
    return None if last < 0 else last


def boldest(shares: Floats, sizes: Floats, floor: float, could_be_right: float) -> int | None:
    """For shares of ever more independent rows, such as precisions. The place of the last that is shown to hold."""
    sizes, best = np.maximum.accumulate(sizes), None
    for share, risk in _STARTS if floor < 1 else ():
        start = max(log(risk) / log(floor), share * could_be_right)
        steps = np.arange(int(log(max(sizes[-1] / start, 1)) / log(_GROWTH)) + 2)
        places = np.unique(np.minimum(np.searchsorted(sizes, start * _GROWTH**steps), len(sizes) - 1))
        if (last := _last_to_pass(_p(shares[places], sizes[places], floor) <= risk)) >= 0:
            best = max(best or 0, int(places[last]))
    return best


def rows_to_show(shares: Floats, sizes: Floats, floor: float, rows: int) -> int | None:
    """About how many rows in all would show the floor to hold, if the shares stayed as they are."""
    above = (shares >= floor) & (sizes > 0)
    if floor >= 1 or not above.any():
        return None
    share = np.clip(shares[above], (3 * floor + 1) / 4, (floor + 3) / 4)  # A few rows at 100% promise too much.
    needed = ((1.41 * np.sqrt(floor * (1 - floor)) + 0.84 * np.sqrt(share * (1 - share))) / (share - floor)) ** 2
    return rounded_up(rows * max(float((needed / sizes[above]).min()), 1.5))


def independent_shares(
    estimator: Estimator, rows: Sample, tables: tuple[Quadrants, Quadrants], class_: int
) -> tuple[Floats, Floats]:
    """A share in each of one class's tables, and how many independent rows it is of."""
    assert isinstance(estimator, OneClass)
    (top, bottom), (_, squares) = map(estimator.parts, tables)
    stretch = max(class_stretches(estimator, rows.condensed)[class_], 1) if rows.design.units else 1
    return np.minimum(divide(top, bottom), 1), effective_size(bottom, squares) / stretch
