"""The heatmap of a matrix too large for a table."""

from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from unconfuse.model.results import ExperimentResult
from unconfuse.render import palette
from unconfuse.render.charts.drawing import PAGE_WIDTH, drawn
from unconfuse.render.charts.shading import depth
from unconfuse.render.text.fitting import brief_count, display_names, text_width
from unconfuse.wording.numbers import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FONT, _COUNT_FONT, _SMALLEST_COUNT_FONT = 7, 6, 5
_LONGEST_NAME = 24
_LARGEST_CELL = 22
_TALLEST = 300  # points, so that it shares a page with the verdict
_PIXELS_PER_CELL = 16
_LEAST_SHARE_WITH_A_COUNT = 0.05


def heatmap(experiment: ExperimentResult, shown: list[int], key: str) -> tuple[Markup, bool]:
    """The `shown` classes, with a last column for any other answers; and whether there was room for counts."""
    size = len(shown)
    labels = display_names([experiment.classes[index] for index in shown], _LONGEST_NAME)
    supports = [experiment.per_class[experiment.classes[index]].support for index in shown]
    position = {index: place for place, index in enumerate(shown)}
    cells: dict[tuple[int, int], float] = {}
    for actual, predicted, amount in experiment.cells:
        if actual in position:
            place = position[actual], position.get(predicted, size)
            cells[place] = cells.get(place, 0) + amount
    rest = "any other" if size < len(experiment.real_classes) else " or ".join(experiment.classes[size:])
    answers = [*labels, rest] if rest else labels
    left = 20 + _FONT * max(map(text_width, labels))
    top = 22 + _FONT * max(map(text_width, answers))
    right = 10 + _FONT * max(text_width(text) for text in ["Total", *map(count, supports)])
    side = min(_LARGEST_CELL, (PAGE_WIDTH - left - right) / len(answers))
    tall = min(side, max(_FONT + 1.5, (_TALLEST - top) / size))
    width, height = left + side * len(answers) + right, top + tall * size + 2
    counts = {
        place: brief_count(amount, 4 if side > 16 else 3)
        for place, amount in cells.items()
        if amount / supports[place[0]] >= _LEAST_SHARE_WITH_A_COUNT
    }
    # All or none, since it is the largest mistakes that would not fit.
    if any(_SMALLEST_COUNT_FONT * text_width(text) > side - 1 for text in counts.values()):
        counts = {}

    def draw(figure: "Figure") -> None:
        import numpy as np

        def write(x: float, y: float, text: str, **style: Any) -> None:
            figure.text(
                x / width, 1 - y / height, text, **{"size": _FONT, "ha": "center", "va": "center_baseline", **style}
            )

        # See-through, so that it suits a dark page too.
        pixels = np.full((size, len(answers), 4), [*palette.channels(palette.MUTED), 14], np.uint8)
        for (row, column), amount in cells.items():
            share = depth(experiment, shown[row], shown[column] if column < size else None, amount / supports[row])
            hue, strength = palette.tint(row == column, palette.level(share))
            pixels[row, column] = [*palette.channels(hue), round(255 * strength)]
            if text := counts.get((row, column)):
                x, y = left + side * (column + 0.5), top + tall * (row + 0.5)
                is_pale = palette.ink_on(palette.mixed(palette.PAPER, hue, strength)) == palette.BLACK
                ink = palette.INK if is_pale else palette.PAPER
                write(x, y, text, size=min(_COUNT_FONT, (side - 1) / text_width(text)), color=ink)
        # One small picture weighs a fraction of what a shape for each cell would.
        pixels = pixels.repeat(_PIXELS_PER_CELL, 0).repeat(_PIXELS_PER_CELL, 1)
        pixels[::_PIXELS_PER_CELL] = pixels[:, ::_PIXELS_PER_CELL] = 0
        axes = figure.add_axes((left / width, 2 / height, side * len(answers) / width, tall * size / height))
        axes.imshow(pixels, interpolation="none", aspect="auto")
        axes.set_axis_off()
        for place, (label, support) in enumerate(zip(labels, supports, strict=True)):
            write(left - 4, top + tall * (place + 0.5), label, ha="right")
            write(width - 1, top + tall * (place + 0.5), count(support), ha="right", color=palette.MUTED)
        for place, label in enumerate(answers):
            write(left + side * (place + 0.5), top - 4, label, rotation=90, ha="left", rotation_mode="anchor")
        write(width - 1, top - 8, "Total", ha="right", color=palette.MUTED)
        write(left + side * len(answers) / 2, 6, "Predicted", size=8, weight="bold")
        write(6, top + tall * size / 2, "Actual", size=8, weight="bold", rotation=90, rotation_mode="anchor")

    description = (
        f"Heatmap of actual against predicted class, for {size} classes. The tables below give its main counts."
    )
    return drawn(draw, width, height, key=key, description=description), bool(counts)
