"""matplotlib figures as inline SVG with stable bytes."""

import io
import re
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from unconfuse.render import palette
from unconfuse.render.turns import TURN

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POINTS_PER_INCH = 72
PAGE_WIDTH = 490  # points between the margins; figures are drawn at their printed size
DASHES = ((), (4, 1.5), (1, 1), (5, 1.5, 1, 1.5), (2.5, 2.5), (8, 2))  # for greyscale
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.family": "DejaVu Sans",
    "font.size": 7.5,
    "text.color": palette.INK,
    "axes.facecolor": "none",
    "axes.edgecolor": palette.RULE,
    "axes.labelcolor": palette.MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": palette.MUTED,
    "ytick.color": palette.MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": palette.RULE,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.4,
}


def load_matplotlib() -> None:
    with TURN:  # Two threads that import its modules at once can each see the other's half-made ones.
        import_module("matplotlib.figure")
        import_module("matplotlib.backends.backend_svg")


def drawn(draw: Callable[["Figure"], None], width: float, height: float, *, key: str, description: str) -> Markup:
    """`key` keeps the ids of one figure apart from those of the others on its page."""
    load_matplotlib()
    import matplotlib
    from matplotlib.figure import Figure

    text = io.StringIO()
    with TURN, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # A user's matplotlibrc must not change the document.
        matplotlib.rcParams.update({**_STYLE, "svg.hashsalt": key})
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # The viewer picks the fonts.
        figure = Figure(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH), dpi=POINTS_PER_INCH, frameon=False)
        draw(figure)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    body = text.getvalue().split("<svg", 1)[1].split(">", 1)[1]
    body = re.sub(r"<style.*?</style>", "", body, flags=re.DOTALL)  # Inline, its `*` rule would reach the whole page.
    body = re.sub(r"<[^>]+>", lambda tag: _tidied(tag[0]), body)
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 {width:g} '
        f'{height:g}" '
        f'width="{width:g}pt" height="{height:g}pt" role="img" aria-label="{escape(description)}" '
        f'stroke-linejoin="round" style="--width:{width:g}px">' + re.sub(r">\s+<", "><", body).strip()
    )


def _tidied(tag: str) -> str:
    tag = re.sub(r'^<g id="[^"]*"', "<g", tag).replace("'DejaVu Sans'", "Report, sans-serif")
    return tag if tag.startswith("<image") else re.sub(r"(\.\d\d)\d+", r"\1", re.sub(r"\s+", " ", tag))
