"""One run's options, and what it made or met."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from datetime import date as Day
from pathlib import Path
from typing import TYPE_CHECKING

from unconfuse.errors import UnconfuseError

if TYPE_CHECKING:
    from unconfuse.render.second_process import SecondProcess


@dataclass
class Run:
    label: str | None = None
    date: datetime | None = None
    accept: bool = False
    progress: Callable[[str], object] = lambda _: None
    second: SecondProcess | None = None
    written: list[Path] = field(default_factory=list)
    set_aside: list[Path] = field(default_factory=list)  # documents of other runs
    inputs: set[tuple[int, int]] = field(default_factory=set)  # each file's device and inode
    archived: bool = False
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        """One part's failure does not cost the others."""
        try:
            yield
        except UnconfuseError as error:
            self.errors.append(str(error))


def now() -> datetime:
    return datetime.now(UTC).astimezone().replace(microsecond=0)


def run_time(date: str | Day | None) -> datetime | None:
    """The time to file a run under. A bare date gets the present time of day."""
    if date is None:
        return None
    present = now()
    text = date.isoformat() if isinstance(date, Day) else str(date)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise UnconfuseError(f"The date `{date}` is not clear. Write it as 2027-01-31 or 2027-01-31T02:00.") from None
    if len(text) <= len("2027-01-31"):
        moment = datetime.combine(moment.date(), present.time())
    moment = moment if moment.tzinfo else moment.astimezone()
    if moment.replace(microsecond=0) > present:
        raise UnconfuseError(f"The date {date} is in the future, and would hide that run from the ones before it.")
    return moment
