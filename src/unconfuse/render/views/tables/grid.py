"""A plain table of figures with their ranges, which the report and the card both show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from unconfuse.model.results import Estimate
from unconfuse.render.views.tables.figures import span
from unconfuse.render.views.tables.matrix import MatrixTable
from unconfuse.wording.numbers import Unit, figure


class Entry(NamedTuple):
    text: str
    span: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.span})" if self.span else self.text


def with_range(estimate: Estimate, unit: Unit = "share") -> Entry:
    return Entry(figure(estimate.value, unit), span(estimate, unit))


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    left_out: int = 0
    text_columns: int = 1
    note: str = ""
    matrix: MatrixTable | None = None  # These three are for the report alone.
    heatmap: Callable[[str], Markup] | None = None
    chart: Callable[[str], Markup] | None = None  # drawn only if it is shown, given a key for its ids
