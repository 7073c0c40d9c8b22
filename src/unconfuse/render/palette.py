"""Colours. Blue and orange stay apart under every common kind of colour blindness."""

from math import ceil

RIGHT, WRONG, ALARM = "#1d5fa9", "#b4470b", "#b3261e"
INK, MUTED, RULE, PAPER = "#1c2534", "#5b6577", "#dde1e8", "#ffffff"
SERIES = (RIGHT, WRONG, "#0b7a5b", "#8a4fa8", "#b0306e", "#a07800")
BLACK = "#000000"
# The gap is where neither black nor white text reads well.
_STRENGTHS = (0.035, 0.09, 0.16, 0.23, 0.3, 0.37, 0.44, 0.52, 0.6, 0.86, 0.91, 0.96, 1)
_LEVELS = len(_STRENGTHS) - 1


def channels(colour: str) -> list[int]:
    return [int(colour[start : start + 2], 16) for start in (1, 3, 5)]


def mixed(ground: str, colour: str, strength: float) -> str:
    pairs = zip(channels(ground), channels(colour), strict=True)
    return "#" + "".join(f"{round(base + (top - base) * strength):02x}" for base, top in pairs)


def _luminance(colour: str) -> float:
    red, green, blue = (float(((channel / 255 + 0.055) / 1.055) ** 2.4) for channel in channels(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def ink_on(colour: str) -> str:
    """Black or white, whichever has the WCAG contrast of 4.5 or more."""
    return PAPER if _luminance(colour) < 0.18 else BLACK


def readable(accent: str, on_dark: bool = False) -> str:
    """A brand colour, darkened or lightened until text in it can be read."""
    steps = (mixed(accent, PAPER if on_dark else BLACK, step / 20) for step in range(21))
    return next(colour for colour in steps if (_luminance(colour) > 0.3 if on_dark else _luminance(colour) < 0.16))


def in_the_dark() -> dict[str, str]:
    """What each colour of a chart becomes on a dark page."""
    greys = {INK: "#e6e9ef", MUTED: "#a3adbd", RULE: "#333b49"}
    return greys | {colour: readable(colour, on_dark=True) for colour in (*SERIES, ALARM)}


def level(share: float) -> int:
    """Small shares get more than their due, so that a 3% confusion can be seen."""
    return ceil(round(float(share**0.8) * _LEVELS, 9))


def tint(right: bool, shade_level: int) -> tuple[str, float]:
    """A cell's colour, and how much of the page it covers up."""
    return RIGHT if right else WRONG, _STRENGTHS[shade_level]


def shade(right: bool, shade_level: int, ground: str = PAPER) -> str:
    return mixed(ground, *tint(right, shade_level))


def shades(ground: str = PAPER) -> list[tuple[str, str, str]]:
    """The class name, background and text colour of every matrix cell."""
    return [
        (f"{'r' if right else 'w'}{each}", colour, ink_on(colour))
        for right in (True, False)
        for each in range(_LEVELS + 1)
        for colour in [shade(right, each, ground)]
    ]
