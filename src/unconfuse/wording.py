"""Numbers and names as they appear in sentences and tables."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from math import floor, log10
from typing import Literal

Unit = Literal["share", "area", "coefficient", "amount"]  # 94.6%, 0.946, −1 to 1, and 0 or more

UNDEFINED = "undefined"
_LONGEST_NAME_IN_PROSE = 72
_LONGEST_PHRASE = 40
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ufffe\uffff]")
_MONTHS = "January February March April May June July August September October November December"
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
    if unit == "amount":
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


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def ratio(value: float) -> str:
    return count(round(value, 1 if value < 10 else 0))


def printable(text: str) -> str:
    """Control characters are not allowed in XML, and direction overrides could reverse the figures after them."""
    return _UNPRINTABLE.sub("\ufffd", text)


def shortened(name: str, longest: int = _LONGEST_NAME_IN_PROSE) -> str:
    """Cut from the middle, since long names tend to share their start."""
    name = " ".join(name.split())
    return name if len(name) <= longest else f"{name[: longest // 3]}…{name[longest // 3 + 1 - longest :]}"


def quoted(name: str) -> str:
    name = shortened(name)
    # The marks keep a right-to-left name from pulling the numbers beside it out of order.
    return f"“\u200e{name}\u200e”" if _RIGHT_TO_LEFT.search(name) else f"“{name}”"


def plural(number: float, one: str, many: str | None = None) -> str:
    return f"{count(number)} {one if number == 1 else many or one + 's'}"


def kinds(multilabel: bool) -> tuple[str, str]:
    """What a task's answers are called, in the singular and the plural."""
    return ("label", "labels") if multilabel else ("class", "classes")


def listed(items: Sequence[str], most: int = 5, last: str = "and", total: int | None = None) -> str:
    """Join with commas and a final "and", counting what lies beyond the first `most`."""
    total = len(items) if total is None else total
    shown = list(items[: total if total == most + 1 else most])
    if total > len(shown):
        shown.append(f"{total - len(shown):,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def names(items: Iterable[str], most: int = 5, last: str = "and") -> str:
    everything = list(items)
    return listed([quoted(name) for name in everything[: most + 1]], most, last, len(everything))


def long_date(moment: datetime) -> str:
    return f"{moment.day} {_MONTHS.split()[moment.month - 1]} {moment.year}"  # strftime would follow the locale


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def continued(sentence: str) -> str:
    """As the second half of another."""
    return sentence[:1].lower() + sentence[1:]


def in_a_sentence(name: str) -> str:
    """A metric's name in lower case, unless it starts with an abbreviation or a person."""
    first = name.split()[0]
    keeps_its_capital = first.isupper() or first in ("Brier", "Cohen's", "Hamming", "Matthews")
    return name if keeps_its_capital else continued(name)


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


@dataclass(frozen=True)
class Noun:
    """What one row of the test set is, in the team's own word."""

    one: str = "case"
    many: str = "cases"
    descriptions: dict[str, str] = field(default_factory=dict)  # of classes

    @classmethod
    def of(cls, words: Sequence[str] | None, descriptions: dict[str, str]) -> "Noun":
        """From a plural, or from a singular and a plural."""
        many = shortened((words or [cls.many])[-1], 30)
        one = re.sub(r"(?<=ss|sh|ch|.x)es$|(?<!s)s$", "", re.sub(r"(?<=[^aeiouv])ies$", "y", many))
        return cls(shortened(words[0], 30) if words and len(words) > 1 else one, many, descriptions)

    def __call__(self, number: float, of_class: str | None = None) -> str:
        phrase = self.descriptions.get(of_class or "", "")
        if number != 1 and 0 < len(phrase) <= _LONGEST_PHRASE and not phrase.endswith("."):
            return f"{count(number)} {shortened(phrase)}"
        kind = "" if of_class is None else f"{quoted(of_class)} "
        by_weight = "" if abs(number - round(number)) < 1e-9 else " (by weight)"
        return f"{count(number)} {kind}{self.one if number == 1 else self.many}{by_weight}"
