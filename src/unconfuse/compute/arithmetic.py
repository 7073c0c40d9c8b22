"""Arithmetic that every figure needs."""

import numpy as np
from numpy.typing import ArrayLike

from unconfuse.model.observations import Floats


def divide(top: ArrayLike, bottom: ArrayLike, undefined: float = np.nan) -> Floats:
    top, bottom = np.asarray(top, float), np.asarray(bottom, float)
    result = np.empty(np.broadcast(top, bottom).shape)
    result.fill(undefined)
    np.divide(top, bottom, out=result, where=bottom > 0)
    return result


def effective_size(mass: ArrayLike, squares: ArrayLike) -> Floats:
    """Kish's effective sample size, which without weights is the number of rows."""
    size: Floats = np.asarray(mass, float) * divide(mass, squares, 0.0)
    return size


def mean_where_defined(values: Floats) -> Floats:
    """Down the first axis."""
    return divide(np.nansum(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0))
