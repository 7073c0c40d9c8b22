"""What the other columns say about each case. With runs, the cases are the first run's records."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np

from unconfuse.model.results import Aspect, Period

if TYPE_CHECKING:
    from unconfuse.model.observations import Ints

# No value, word or weak spot is printed unless so many rows share it and, where there are groups, so many groups.
FEWEST_ROWS, FEWEST_GROUPS = 20, 5


@dataclass(frozen=True)
class Attribute:
    column: str
    aspect: Aspect | None


@dataclass(frozen=True)
class Categories(Attribute):
    values: list[str | None]  # None for a missing one
    codes: Ints  # one past the values, for a value that is too rare to print


@dataclass(frozen=True)
class Bins(Attribute):
    """In order, each with round ends that are inclusive. The outermost ends are None."""

    lows: list[float | date | None]
    highs: list[float | date | None]
    codes: Ints  # one past the bins, for a missing value


@dataclass(frozen=True)
class Words(Attribute):
    words: list[str]
    table: Any  # sparse, of cases by words


Searched = Categories | Bins | Words


@dataclass(frozen=True)
class Periods:
    period: Period
    starts: list[date]  # of those that have rows, in order
    codes: Ints  # one past the periods, for a case with no time


@dataclass(frozen=True)
class Context:
    attributes: list[Searched] | None = None  # None if no search was asked for
    periods: Periods | None = None
    notes: list[str] = field(default_factory=list)


def one_code_each(actual: Ints, predicted: Ints) -> tuple[Ints, Ints]:
    """With several labels, a number for each set of them."""
    if actual.ndim == 1:
        return actual, predicted
    keys = np.random.default_rng(0).integers(1 << 46, size=actual.shape[1])
    codes = np.unique(np.append(actual @ keys, predicted @ keys), return_inverse=True)[1]
    return codes[: actual.shape[0]], codes[actual.shape[0] :]
