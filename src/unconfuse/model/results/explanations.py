"""Where and when a model fails, and its rows."""

from datetime import date
from typing import Annotated

from pydantic import Field

from unconfuse.model.results.base import Amount, Aspect, Estimate, Period, Record, SetKind, omitted_if_absent


class Mistake(Record):
    row: str  # its id, or its file and line
    actual: str
    predicted: str
    certainty: float | None = None
    turn: int = 0  # The rows of the first turns, however few, cover the cells and sets as well as they can.
    sets: list[int] = []  # places in the listing's
    shown: list[str] = []  # the texts of the `show` columns
    runs: int | None = omitted_if_absent()  # that gave this answer
    before: str | None = omitted_if_absent()  # the baseline's answer, for a row that was fixed


class RowSet(Record):
    kind: SetKind
    name: str
    total: int


class Listing(Record):
    """What goes with the listed mistakes. The totals count rows of the file, listed or not."""

    total: int | None
    cells: list[tuple[str, str, int]] = []  # These three have the cells and classes with a listed row.
    by_actual: dict[str, int] = {}
    by_predicted: dict[str, int] = {}
    sets: list[RowSet] = []
    fixed: list[Mistake] = []
    columns: list[str] = []
    thumbnails: dict[str, Annotated[str, Field(pattern=r"^data:image/(png|jpeg);base64,[A-Za-z0-9+/=]+$")]] = {}


class OneOf(Record):
    column: str
    values: list[str | None]  # None for a missing one
    aspect: Aspect | None = omitted_if_absent()


class Within(Record):
    """Both ends are inclusive, and None is open."""

    column: str
    low: float | date | None
    high: float | date | None
    under: float | None = omitted_if_absent()  # a rounder number than `high`, which the same rows lie below
    aspect: Aspect | None = omitted_if_absent()


class Contains(Record):
    column: str
    word: str


Condition = OneOf | Within | Contains


class WeakSpot(Record):
    """In a comparison, its mistakes are the answers that broke."""

    conditions: list[Condition]
    n: int
    total: Amount
    wrong: Amount
    fixed: Amount | None = omitted_if_absent()
    share_of_rows: float
    share_of_mistakes: float
    elsewhere: float  # the other rows' rate of mistakes
    expected: float  # the same at this spot's mix of classes
    rate: Estimate  # to expect in new data, which allows for the spot's having been picked


class TimelinePoint(Record):
    start: date
    n: int
    headline: Estimate
    is_low: bool  # in a stretch that is worse beyond noise


class Fall(Record):
    """From a period to the end."""

    start: date
    of_class: str | None  # if it is clearest in a rare class
    wrong: Amount
    total: Amount
    expected: float  # the earlier rate of mistakes, at this mix of classes


class Timeline(Record):
    period: Period
    points: list[TimelinePoint]
    onset: date | None  # of a fall that has lasted beyond one period
    fall: Fall | None
