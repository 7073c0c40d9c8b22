"""ROC, precision-recall and reliability charts, for one experiment or several overlaid."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from unconfuse.model.results import Calibration, CalibrationBin, Curve, ExperimentResult
from unconfuse.render import palette
from unconfuse.render.charts.drawing import DASHES, PAGE_WIDTH, drawn
from unconfuse.render.text.fitting import display_names, text_width
from unconfuse.wording.phrases import listed, quoted, sentences

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SIDE, _GAP, _BELOW, _ABOVE, _LEGEND_ROW = 124, 39, 27, 16, 11
_WIDEST_STEADY_RANGE = 0.5
_MARKERS = "osD^vP"
_NO_SKILL: dict[str, Any] = {"color": palette.MUTED, "linewidth": 0.6, "linestyle": (0, (2, 2))}


@dataclass(frozen=True)
class ScoreChart:
    svg: Markup
    caption: str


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
    if not curves and not calibrations:
        return None
    overlaid = len(experiments) > 1
    legend = (
        display_names([each.name for each in (experiments if overlaid else curves)], 32)
        if overlaid or len(curves) > 1
        else []
    )
    panels = 2 * bool(curves) + bool(calibrations)
    widths = [34 + 7.5 * text_width(name) for name in legend]
    per_row = max(1, int((PAGE_WIDTH - _GAP) // max(widths, default=1)))
    legend_height = _LEGEND_ROW * -(-len(legend) // per_row)
    height = _BELOW + _SIDE + _ABOVE + legend_height
    side = _SIDE if panels == 3 else 1.55 * _SIDE
    margin = (PAGE_WIDTH - panels * (side + _GAP)) / 2

    def draw(figure: "Figure") -> None:
        boxes = ((margin + _GAP - 8 + (side + _GAP) * place, _BELOW + legend_height) for place in range(panels))
        axes = [figure.add_axes((x / PAGE_WIDTH, y / height, side / PAGE_WIDTH, _SIDE / height)) for x, y in boxes]
        if curves:
            _draw_curves(axes[0], axes[1], curves)
        if calibrations:
            _draw_reliability(axes[-1], calibrations, neutral=len(curves) > 1 and not overlaid)
        if legend:
            from matplotlib.lines import Line2D

            handles = [
                Line2D([], [], marker=_MARKERS[number], markersize=3.5, **_style(number))
                for number in range(len(legend))
            ]
            # A label that starts with _ would be skipped.
            figure.legend(
                handles,
                [f" {name}" for name in legend],
                loc="lower center",
                ncols=per_row,
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                labelspacing=0.3,
                handlelength=3,
            )

    titles = [*(["ROC", "precision-recall"] if curves else []), *(["reliability"] if calibrations else [])]
    description = f"Charts: {listed(titles)}. The tables nearby give their figures."
    return ScoreChart(
        drawn(draw, PAGE_WIDTH, height, key=key, description=description), _caption(experiments, curves, calibrations)
    )


def _caption(experiments: list[ExperimentResult], curves: list[Curve], calibrations: list[Calibration]) -> str:
    first = experiments[0]
    averaged = bool(curves) and curves[0].name not in first.per_class
    return sentences(
        f"Each point of a curve is one threshold{f'; the curves are the {curves[0].name}' if averaged else ''}. The "
        "dot is where the model runs now, and the dashed line is no skill."
        if curves
        else None,
        (
            f"Reliability compares the probability given to {quoted(first.positive or '')} with how often it occurred"
            if calibrations[0].subject == "positive class"
            else "Reliability compares the confidence in each answer with how often it was right"
        )
        + "; points below the diagonal claim too much, and bars are 95% ranges."
        if calibrations
        else None,
    )


def _style(number: int) -> dict[str, Any]:
    return {"color": palette.SERIES[number], "linestyle": DASHES[number]}


def _frame(axes: "Axes", title: str, across: str, up: str) -> None:
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025))
    for axis, label, position in ((axes.xaxis, across, (0.5, -0.125)), (axes.yaxis, up, (-22 / axes.bbox.width, 0.5))):
        axis.set_ticks([0, 0.5, 1], ["0", "50%", "100%"], size=6.5)
        axis.set_label_text(label)
        axis.set_label_coords(*position)  # Placing labels automatically costs as much as all the drawing.
    axes.set_title(title, loc="left", size=8.5, weight="bold", y=1, pad=5)
    axes.tick_params(pad=2)
    axes.grid()
    axes.set_axisbelow(True)


def _draw_curves(roc: "Axes", steps: "Axes", curves: list[Curve]) -> None:
    _frame(roc, "ROC", "False alarm rate", "Recall")
    _frame(steps, "Precision and recall", "Recall", "Precision")
    roc.plot([0, 1], [0, 1], **_NO_SKILL)
    for prevalence in {round(curve.prevalence, 3): None for curve in curves}:
        steps.plot([0, 1], [prevalence] * 2, **_NO_SKILL)
    for number, curve in enumerate(curves):
        roc.plot(*zip(*curve.roc, strict=True), **_style(number))
        steps.plot(*zip(*curve.precision_recall, strict=True), **_style(number))
        if curve.operating_point:
            alarms, recall, precision = curve.operating_point
            dot: dict[str, Any] = {
                "marker": _MARKERS[number],
                "color": palette.SERIES[number],
                "markeredgecolor": "white",
                "markersize": 6,
                "zorder": 5,
                "clip_on": False,
            }
            roc.plot(alarms, recall, **dot)
            if precision is not None:
                steps.plot(recall, precision, **dot)


def _is_steady(one: CalibrationBin) -> bool:
    return (one.observed.high or 0) - (one.observed.low or 0) < _WIDEST_STEADY_RANGE


def _draw_reliability(axes: "Axes", calibrations: list[Calibration], neutral: bool) -> None:
    _frame(axes, "Reliability", "Claimed probability", "Observed share")
    axes.plot([0, 1], [0, 1], **_NO_SKILL)
    for number, calibration in enumerate(calibrations):
        style: dict[str, Any] = _style(number) | ({"color": palette.INK} if neutral else {})
        claimed = [each.claimed for each in calibration.bins]
        values, lows, highs = (
            [getattr(each.observed, end) for each in calibration.bins] for end in ("value", "low", "high")
        )
        axes.vlines(claimed, lows, highs, color=palette.mixed(palette.PAPER, style["color"], 0.4), linewidth=1.2)
        axes.plot(claimed, values, marker=_MARKERS[number], markersize=2.6, linestyle="none", color=style["color"])
        # A line through bins of two or three rows would be a zigzag of noise.
        steady = [(each.claimed, each.observed.value) for each in calibration.bins if _is_steady(each)]
        axes.plot([x for x, _ in steady], [y or 0 for _, y in steady], linewidth=1, **style)
