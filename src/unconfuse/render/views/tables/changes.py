"""A figure before and after, and whether the change is beyond noise."""

from dataclasses import dataclass

from unconfuse.model.results import Definition, Difference, Estimate
from unconfuse.render.views.tables.figures import Gauge, gauge
from unconfuse.wording.numbers import UNBOUNDED, change, figure


@dataclass(frozen=True)
class ChangeRow:
    name: str
    size: str
    before: str
    after: str
    change: str
    span: str
    gauge: Gauge | None
    tone: str  # critical, good, note for no clear change, or empty where it is undefined
    p: float | None


def change_rows(items: list[tuple[str, str, Difference, Definition]]) -> list[ChangeRow]:
    """Shares go on one scale, with no change in the middle."""

    def reach(difference: Difference) -> float:
        return max(abs(difference.low or 0), abs(difference.high or 0))

    widest = max((reach(each) for _, _, each, definition in items if definition.unit not in UNBOUNDED), default=1)
    rows = []
    for name, size, each, definition in items:
        unit, limit = definition.unit, reach(each) if definition.unit in UNBOUNDED else widest
        worse = each.beyond_noise and definition.has_worsened(each.before or 0, each.after or 0)
        tone = "critical" if worse else "good" if each.beyond_noise else "note"
        rows.append(
            ChangeRow(
                name,
                size,
                figure(each.before, unit),
                figure(each.after, unit),
                change(each.value, unit),
                "" if each.value is None else f"{change(each.low, unit)} to {change(each.high, unit)}",
                gauge(Estimate(value=each.value, low=each.low, high=each.high), -limit, limit, 0, alarming=worse),
                "" if each.value is None else tone,
                each.p_holm,
            )
        )
    return rows
