"""An experiment's headline metric and weakest classes over the archived runs."""

from bisect import bisect_left
from collections.abc import Collection
from datetime import datetime
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from unconfuse.model.results import Definition, TrendPoint, Usual
from unconfuse.render import palette
from unconfuse.render.charts.drawing import DASHES, PAGE_WIDTH, drawn
from unconfuse.render.text.fitting import display_names, text_width
from unconfuse.wording.numbers import UNBOUNDED, Unit, figure, without_point_zero
from unconfuse.wording.phrases import long_date

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDTH, _HEIGHT, _BELOW, _ABOVE, _LEFT, _RIGHT = PAGE_WIDTH // 2, 140, 16, 17, 34, 16
_LABEL_SPACING = 9
_DAYS_WITHOUT_A_YEAR = 200
_NAN = float("nan")
Figures = list[tuple[float, float, float] | None]


def trend_chart(
    points: list[TrendPoint], headline: Definition, usual: Usual | None, fallen: Collection[str], key: str
) -> list[Markup]:
    """Two panels. Classes that have `fallen` stand out, and the others go grey."""
    classes = list(points[-1].recalls)
    labels, places = display_names(classes, 16), positions(points)
    colours = list(palette.SERIES)
    if set(fallen) & set(classes):
        colours = [palette.ALARM if name in fallen else palette.MUTED for name in classes]

    def axes_on(canvas: "Figure", right: float) -> "Axes":
        return canvas.add_axes(
            (_LEFT / _WIDTH, _BELOW / _HEIGHT, 1 - (_LEFT + right) / _WIDTH, 1 - (_BELOW + _ABOVE) / _HEIGHT)
        )

    def draw_headline(canvas: "Figure") -> None:
        axes = axes_on(canvas, _RIGHT)
        _series(axes, places, [point.headline for point in points], palette.INK, with_ranges=not usual)
        if usual:
            axes.use_sticky_edges = False
            axes.axhspan(usual.low, usual.high, color=palette.RIGHT, alpha=0.16, linewidth=0)
        _frame(axes, headline.name, points, headline.unit)

    def draw_classes(canvas: "Figure") -> None:
        axes = axes_on(canvas, max(_RIGHT, 6 + 7.5 * max(map(text_width, labels), default=0)))
        for name, colour, dashes in zip(classes, colours, DASHES, strict=False):
            _series(axes, places, [point.recalls.get(name) for point in points], colour, dashes)
        _frame(axes, "The lowest recalls", points, "share")
        # Each line is named at its end, from the lowest up, nudged apart where they meet.
        (bottom, top), height = axes.get_ylim(), _HEIGHT - _BELOW - _ABOVE
        floor = 0.0
        for place, (name, label, colour) in enumerate(zip(classes, labels, colours, strict=False)):
            ceiling = height - _LABEL_SPACING * (len(classes) - 1 - place)
            y = min(max((points[-1].recalls[name][0] - bottom) / (top - bottom) * height, floor), ceiling)
            axes.text(1.02, y / height, label, color=colour, va="center", transform=axes.transAxes)
            floor = y + _LABEL_SPACING

    first, last = (figure(point.headline and point.headline[0], headline.unit) for point in (points[0], points[-1]))
    panels = {
        f"Chart: {headline.name}, from {first} to {last}": draw_headline,
        "Chart: the lowest recalls": draw_classes,
    }
    return [drawn(draw, _WIDTH, _HEIGHT, key=key + name, description=name) for name, draw in panels.items()]


def positions(points: list[TrendPoint]) -> list[int]:
    """In runs from the first."""
    return [
        at if each.runs_ago is None else (points[0].runs_ago or 0) - each.runs_ago for at, each in enumerate(points)
    ]


def _series(
    axes: "Axes",
    places: list[int],
    figures: Figures,
    colour: str,
    dashes: tuple[float, ...] = (),
    with_ranges: bool = True,
) -> None:
    values, lows, highs = zip(*(each or (_NAN,) * 3 for each in figures), strict=True)
    if with_ranges:
        axes.fill_between(places, lows, highs, color=colour, alpha=0.12, linewidth=0)
    marked = None if len(values) <= 31 else [-1]
    style: dict[str, Any] = (
        {"linewidth": 1.5, "zorder": 3} if colour == palette.ALARM else {"linewidth": 0.8, "dashes": dashes}
    )
    axes.plot(places, values, color=colour, marker="o", markersize=2.2, markevery=marked, **style)


def _date(moment: datetime, with_year: bool) -> str:
    day, month, year = long_date(moment).split()
    return f"{month[:3]} {year}" if with_year else f"{day} {month[:3]}"


def _frame(axes: "Axes", title: str, points: list[TrendPoint], unit: Unit) -> None:
    from matplotlib.ticker import MaxNLocator

    axes.set_title(title, loc="left", size=8.5, weight="bold", y=1, pad=6)
    places, is_long = positions(points), (points[-1].created - points[0].created).days > _DAYS_WITHOUT_A_YEAR
    gaps = 3 if axes.bbox.width > 150 else 2
    ticks = sorted({bisect_left(places, round(places[-1] * part / gaps)) for part in range(gaps + 1)})
    axes.set_xticks([places[at] for at in ticks], [_date(points[at].created, is_long) for at in ticks])
    bottom, top = axes.get_ylim()
    levels = [each for each in MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(bottom, top) if bottom <= each <= top]
    levels = [each for each in levels if unit in UNBOUNDED or each < 1 + 1e-9]
    axes.set_yticks(levels, [without_point_zero(figure(each, unit)) for each in levels])
    axes.grid(axis="y")
    axes.set_axisbelow(True)
    axes.spines["left"].set_visible(False)
    if marks_changes(points):
        for place in (place for place, point in zip(places, points, strict=True) if point.new_test_set):
            axes.axvline(place - 0.5, color=palette.MUTED, linewidth=0.7, linestyle=(0, (1, 2)))


def marks_changes(points: list[TrendPoint]) -> bool:
    """Not when the test set is new nearly every time, as the marks would hide the chart."""
    return 0 < sum(point.new_test_set for point in points) <= max(3, len(points) / 2)
