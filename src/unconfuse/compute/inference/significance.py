"""The formulas behind the tests in differences.py."""

import math
from collections.abc import Sequence

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size
from unconfuse.model.observations import Floats


def two_sided(z: Floats) -> Floats:
    return np.asarray(np.vectorize(math.erfc, [float])(np.abs(z) / math.sqrt(2)))  # Loading scipy takes longer.


def mcnemar(fixed: Floats, broken: Floats, squares: Floats) -> Floats:
    """`squares` is the summed squared weight of the rows that changed."""
    from scipy.special import betainc

    changed = effective_size(fixed + broken, squares)
    fewer = changed * divide(np.minimum(fixed, broken), fixed + broken, 0.0)
    return np.where(changed > 0, np.minimum(2 * betainc(changed - fewer, fewer + 1, 0.5), 1), 1.0)


def two_proportions(first: Floats, first_size: Floats, second: Floats, second_size: Floats) -> Floats:
    """The likelihood-ratio test with Yates's correction: near Fisher's exact test, and defined for effective sizes."""
    from scipy.special import erfc, xlogy

    sizes = np.array([first_size, second_size])
    hits = np.array([first, second]) * sizes
    pooled = divide(hits.sum(axis=0), sizes.sum(axis=0))
    observed, expected = np.array([hits, sizes - hits]), np.array([pooled * sizes, (1 - pooled) * sizes])
    observed -= np.clip(observed - expected, -0.5, 0.5)
    statistic = 2 * xlogy(observed, divide(observed, expected, 1.0)).sum(axis=(0, 1))
    p: Floats = erfc(np.sqrt(np.maximum(statistic, 0) / 2))
    return p


def holm(p_values: Sequence[float] | Floats) -> Floats:
    """Holm's step-down adjustment. A NaN is no test: it stays NaN and does not count."""
    p = np.asarray(p_values, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
