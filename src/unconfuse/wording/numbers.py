"""Numbers as they appear in sentences and tables."""

from math import floor, log10
from typing import Literal

Unit = Literal["share", "area", "coefficient", "amount", "number"]  # 94.6%, 0.946, −1 to 1, 0 or more, and any
UNBOUNDED = ("amount", "number")

UNDEFINED = "undefined"
_NOISE = 1e-13  # what summing weights in floating point can leave behind


def _signs(text: str) -> str:
    return text.replace("-", "−")


def _short_of_the_ends(value: float, top: int, digits: int) -> str:
    """Add digits until a value that is not exactly 0 or the top stops looking so."""
    for shown in range(digits, digits + 4):
        if round(abs(value), shown) not in (0, top):
            return _signs(f"{value:.{shown}f}")
    step = 10.0 ** -(digits + 3)
    edge = step if abs(value) < top / 2 else top - step
    towards_zero = (abs(value) < top / 2) == (value > 0)
    return _signs(f"{'<' if towards_zero else '>'}{edge if value > 0 else -edge:.{digits + 3}f}")


def percent(share: float | None, digits: int = 1) -> str:
    if share is None:
        return UNDEFINED
    if abs(share) < _NOISE or abs(share - 1) < _NOISE:
        return f"{round(share) * 100}%"
    return _short_of_the_ends(share * 100, 100, digits) + "%"


def amount(value: float, significant: int = 3) -> str:
    """A cost, weight or threshold: whole numbers in full, others to a few significant digits."""
    if abs(value - round(value)) < _NOISE * max(1, abs(value)):
        return _signs(f"{round(value):,}")
    digits = max(0, significant - 1 - floor(log10(abs(value))))
    return _signs(f"{value:,.{digits}f}" if digits < 9 else f"{value:.{significant}g}")


def exactly(value: float) -> str:
    """A number that someone will type back in, such as a threshold."""
    return repr(value).removesuffix(".0")


def count(value: float) -> str:
    """A number of rows, which is fractional only under sample weights."""
    text = amount(value, 4)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def figure(value: float | None, unit: Unit, extra_digits: int = 0) -> str:
    if value is None:
        return UNDEFINED
    if unit == "share":
        return percent(value, 1 + extra_digits)
    if unit in UNBOUNDED:
        return amount(value, 3 + extra_digits)
    if min(abs(value), abs(abs(value) - 1)) < _NOISE:
        return _signs(str(round(value)))
    return _short_of_the_ends(value, 1, 3 + extra_digits)


def without_point_zero(text: str) -> str:
    """For levels that were chosen and not measured, such as a target or a tick: 80%, not 80.0%."""
    return text.replace(".0%", "%")


def told_apart(first: float, second: float, unit: Unit = "share") -> tuple[str, str]:
    """Two figures with enough digits that "94.6% is below 94.6%" is never printed."""
    for extra_digits in range(5):
        texts = figure(first, unit, extra_digits), figure(second, unit, extra_digits)
        if texts[0] != texts[1] or abs(first - second) < _NOISE:
            break
    return texts


def change(value: float | None, unit: Unit) -> str:
    """A signed difference; shares are given in percentage points."""
    if value is None:
        return UNDEFINED
    return ("+" if value >= _NOISE else "−" if value <= -_NOISE else "") + figure(abs(value), unit).rstrip("%")


def gap(value: float, unit: Unit) -> str:
    size = figure(abs(value), unit).rstrip("%")
    return f"{size} points" if unit == "share" else size


def bare_p(p: float) -> str:
    """For a column of them."""
    return "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {bare_p(p)}"


def ratio(value: float) -> str:
    return count(round(value, 1 if value < 10 else 0))
