"""A few named lines over shares."""

from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from unconfuse.render import palette
from unconfuse.render.charts.drawing import DASHES, drawn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDTH, _HEIGHT = 235, 135


class Line(NamedTuple):
    name: str
    points: list[tuple[float, float]]
    dot: tuple[float, float] | None = None


def line_chart(
    lines: list[Line], across: str, up: str, limits: tuple[float, float], of_shares: bool, key: str
) -> Markup:
    """The lines after the first are its yardsticks. `limits` and `of_shares` are of the upright axis."""

    def draw(figure: "Figure") -> None:
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        axes = figure.add_axes((0.17, 0.2, 0.79, 0.68 if len(lines) > 1 else 0.77))
        for number, line in enumerate(lines):
            colour = palette.MUTED if number else palette.RIGHT
            style = {"color": colour, "dashes": DASHES[number], "linewidth": 0.9 if number else 1.4}
            axes.plot(*zip(*line.points, strict=True), label=line.name, **style)  # type: ignore[arg-type]
            if line.dot:
                axes.plot(*line.dot, "o", color=colour, markeredgecolor=palette.PAPER, zorder=5)
        axes.set(xlabel=across, ylabel=up, ylim=limits)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        for axis in (axes.xaxis, axes.yaxis)[: 1 + of_shares]:
            axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))
        axes.tick_params(pad=2, labelsize=7)
        axes.grid()
        axes.set_axisbelow(True)
        if len(lines) > 1:
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=len(lines), frameon=False, fontsize=7)

    return drawn(draw, _WIDTH, _HEIGHT, key=key, description=f"Chart: {up} by {across.lower()}")
