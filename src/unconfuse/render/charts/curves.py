"""ROC, precision-recall and reliability charts, for one experiment or several overlaid."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from unconfuse.model.results import Calibration, CalibrationBin, Curve, ExperimentResult
from unconfuse.render import palette
from unconfuse.render.charts.drawing import DASHES, PAGE_WIDTH, drawn
from unconfuse.render.text.fitting import display_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_HEIGHT, _LEFT, _RIGHT, _BELOW, _ABOVE = 166, 33, 9, 27, 16
_WIDEST_STEADY_RANGE = 0.5
# matplotlib's name for each marker, and its outline in a legend.
_MARKERS = {
    "o": "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "s": "M-3-3h6v6h-6z",
    "D": "M0-4l4 4-4 4-4-4z",
    "^": "M0-3.5l3.5 7h-7z",
    "v": "M0 3.5l3.5-7h-7z",
    "P": "M-1-3h2v2h2v2h-2v2h-2v-2h-2v-2h2z",
}
_NO_SKILL: dict[str, Any] = {"color": palette.MUTED, "linewidth": 0.4}


class Key(NamedTuple):
    name: str
    colour: str
    dashes: tuple[float, ...]
    marker: str


@dataclass(frozen=True)
class ScoreChart:
    """Each panel is a picture of its own, and the legend is text, so that a phone can stack them."""

    panels: list[Markup]
    legend: list[Key]
    first: ExperimentResult


def overlayable(experiments: list[ExperimentResult]) -> list[ExperimentResult]:
    """As many as have a colour, if their curves are of the same thing."""

    def subject(each: ExperimentResult) -> tuple[object, ...]:
        return [curve.name for curve in each.curves], each.calibration and each.calibration.subject

    drawable = [each for each in experiments if len(each.curves) == 1 or (not each.curves and each.calibration)]
    alike = [each for each in drawable if subject(each) == subject(drawable[0])][: len(palette.SERIES)]
    return alike if len(alike) > 1 else []


def score_chart(experiments: list[ExperimentResult], key: str) -> ScoreChart | None:
    curves = [curve for each in experiments for curve in each.curves]
    calibrations = [each.calibration for each in experiments if each.calibration]
    overlaid = len(experiments) > 1
    panels: dict[str, Callable[[Axes], None]] = {}
    if curves:
        panels = {"ROC": partial(_draw_roc, curves), "Precision and recall": partial(_draw_precision, curves)}
    if calibrations:
        panels["Reliability"] = partial(_draw_reliability, calibrations, len(curves) > 1 and not overlaid)
    if not panels:
        return None
    width = PAGE_WIDTH // 3 if len(panels) == 3 else PAGE_WIDTH // 2 - 20

    def draw(title: str, figure: "Figure") -> None:
        box = (_LEFT / width, _BELOW / _HEIGHT, 1 - (_LEFT + _RIGHT) / width, 1 - (_BELOW + _ABOVE) / _HEIGHT)
        axes = figure.add_axes(box)
        axes.set_title(title, loc="left", size=8.5, weight="bold", y=1, pad=5)
        panels[title](axes)

    names = display_names([each.name for each in (experiments if overlaid else curves)], 48)
    legend = [Key(*each) for each in zip(names, palette.SERIES, DASHES, _MARKERS.values(), strict=False)]
    drawings = [
        drawn(partial(draw, title), width, _HEIGHT, key=f"{key}-{title}", description=f"Chart: {title}")
        for title in panels
    ]
    return ScoreChart(drawings, legend if len(legend) > 1 else [], experiments[0])


def _line(number: int) -> dict[str, Any]:
    return {"color": palette.SERIES[number], "dashes": DASHES[number]}


def _dot(number: int, size: float) -> dict[str, Any]:
    marker = list(_MARKERS)[number]
    return {"color": palette.SERIES[number], "marker": marker, "markersize": size, "linestyle": "none"}


def _frame(axes: "Axes", across: str, up: str) -> None:
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025))
    for axis, label, position in ((axes.xaxis, across, (0.5, -0.125)), (axes.yaxis, up, (-22 / axes.bbox.width, 0.5))):
        axis.set_ticks([0, 0.5, 1], ["0", "50%", "100%"], size=6.5)
        axis.set_label_text(label)
        axis.set_label_coords(*position)  # Placing labels automatically costs as much as all the drawing.
    axes.tick_params(pad=2)
    axes.grid()
    axes.set_axisbelow(True)


def _mark_the_threshold(axes: "Axes", number: int, x: float, y: float) -> None:
    axes.plot(x, y, markeredgecolor=palette.PAPER, zorder=5, clip_on=False, **_dot(number, 6))


def _draw_roc(curves: list[Curve], axes: "Axes") -> None:
    _frame(axes, "False alarm rate", "Recall")
    axes.plot([0, 1], [0, 1], **_NO_SKILL)
    for number, curve in enumerate(curves):
        axes.plot(*zip(*curve.roc, strict=True), **_line(number))
        if curve.operating_point:
            _mark_the_threshold(axes, number, *curve.operating_point[:2])


def _draw_precision(curves: list[Curve], axes: "Axes") -> None:
    _frame(axes, "Recall", "Precision")
    for prevalence in {round(curve.prevalence, 3): None for curve in curves}:
        axes.plot([0, 1], [prevalence] * 2, **_NO_SKILL)
    for number, curve in enumerate(curves):
        axes.plot(*zip(*curve.precision_recall, strict=True), **_line(number))
        _, recall, precision = curve.operating_point or (0, 0, None)
        if precision is not None:
            _mark_the_threshold(axes, number, recall, precision)


def _is_steady(one: CalibrationBin) -> bool:
    return (one.observed.high or 0) - (one.observed.low or 0) < _WIDEST_STEADY_RANGE


def _draw_reliability(calibrations: list[Calibration], neutral: bool, axes: "Axes") -> None:
    _frame(axes, "Claimed probability", "Observed share")
    axes.plot([0, 1], [0, 1], **_NO_SKILL)
    for number, calibration in enumerate(calibrations):
        colour: dict[str, Any] = {"color": palette.INK if neutral else palette.SERIES[number]}
        claimed = [each.claimed for each in calibration.bins]
        values, lows, highs = (
            [getattr(each.observed, end) for each in calibration.bins] for end in ("value", "low", "high")
        )
        axes.vlines(claimed, lows, highs, alpha=0.4, linewidth=1.2, **colour)
        axes.plot(claimed, values, **_dot(number, 2.6) | colour)
        # A line through bins of two or three rows would be a zigzag of noise.
        steady = [(each.claimed, each.observed.value) for each in calibration.bins if _is_steady(each)]
        axes.plot([x for x, _ in steady], [y or 0 for _, y in steady], linewidth=1, **_line(number) | colour)
