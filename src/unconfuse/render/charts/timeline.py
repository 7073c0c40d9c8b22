"""The headline metric in each period of one file."""

from datetime import date
from typing import TYPE_CHECKING

from markupsafe import Markup

from unconfuse.model.results import Definition, Timeline
from unconfuse.render import palette
from unconfuse.render.charts.drawing import PAGE_WIDTH, drawn
from unconfuse.wording.numbers import figure, without_point_zero
from unconfuse.wording.phrases import long_date

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEIGHT, _BELOW, _ABOVE, _LEFT, _RIGHT = 150, 16, 12, 34, 26
_MOST_TICKS, _MOST_MARKERS = 7, 60
_NAN = float("nan")


def _tick(start: date, timeline: Timeline) -> str:
    day, month, year = long_date(start).split()
    has_years = timeline.points[0].start.year != timeline.points[-1].start.year
    return f"{month[:3]} {year}" if timeline.period == "month" else f"{day} {month[:3]}{f' {year}' * has_years}"


def timeline_chart(timeline: Timeline, metric: Definition, key: str) -> Markup:
    points = timeline.points
    days = [point.start.toordinal() for point in points]
    values, lows, highs = (
        [_NAN if (each := getattr(point.headline, end)) is None else each for point in points]
        for end in ("value", "low", "high")
    )

    def draw(canvas: "Figure") -> None:
        from matplotlib.ticker import MaxNLocator

        width, height = 1 - (_LEFT + _RIGHT) / PAGE_WIDTH, 1 - (_BELOW + _ABOVE) / _HEIGHT
        axes = canvas.add_axes((_LEFT / PAGE_WIDTH, _BELOW / _HEIGHT, width, height))
        axes.fill_between(days, lows, highs, color=palette.RIGHT, alpha=0.14, linewidth=0)
        axes.plot(days, values, color=palette.RIGHT, marker="o", markersize=2.6 * (len(days) <= _MOST_MARKERS))
        low = [(day, value) for day, value, point in zip(days, values, points, strict=True) if point.is_low]
        if low:
            axes.plot(*zip(*low, strict=True), "v", color=palette.ALARM, markersize=5.5 if len(low) < 30 else 2.5)
        if timeline.onset:
            at = days.index(timeline.onset.toordinal())
            between = (days[at - 1] + days[at]) / 2
            axes.axvline(between, color=palette.ALARM, linewidth=0.7, linestyle=(0, (3, 2)))
            place = axes.get_xaxis_transform()
            axes.text(between, 1.02, "fall began", color=palette.ALARM, ha="center", va="bottom", transform=place)
        ticks = points[:1]
        for point in points:
            ticks += [point] * ((point.start - ticks[-1].start).days >= max((days[-1] - days[0]) / _MOST_TICKS, 1))
        axes.set_xticks([each.start.toordinal() for each in ticks], [_tick(each.start, timeline) for each in ticks])
        bottom, top = axes.get_ylim()
        levels = [
            level
            for level in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(bottom, top)
            if bottom <= level <= top and (metric.unit == "amount" or level < 1 + 1e-9)
        ]
        axes.set_yticks(levels, [without_point_zero(figure(level, metric.unit)) for level in levels])
        axes.grid(axis="y")
        axes.set_axisbelow(True)
        axes.spines["left"].set_visible(False)

    first, last = (figure(point.headline.value, metric.unit) for point in (points[0], points[-1]))
    description = f"Chart: {metric.name} by {timeline.period}, from {first} to {last}"
    return drawn(draw, PAGE_WIDTH, _HEIGHT, key=key, description=description)
