"""Names, lists and dates as they appear in sentences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from unconfuse.wording.numbers import count

_LONGEST_NAME_IN_PROSE = 72
_LONGEST_PHRASE = 40
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ufffe\uffff]")
_MONTHS = "January February March April May June July August September October November December"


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


def names(items: Iterable[str], most: int = 5, last: str = "and", total: int | None = None) -> str:
    everything = list(items)
    return listed([quoted(name) for name in everything[: most + 1]], most, last, total or len(everything))


def long_date(moment: date) -> str:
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


def sentences(*parts: str | Literal[False] | None) -> str:
    return " ".join(part for part in parts if part)


@dataclass(frozen=True)
class Noun:
    """What one row of the test set is, in the team's own word."""

    one: str = "case"
    many: str = "cases"
    descriptions: dict[str, str] = field(default_factory=dict)  # of classes
    counts: Literal["rows", "weight", "runs"] = "rows"  # what the cells of the matrix hold

    @classmethod
    def of(cls, words: Sequence[str] | None, descriptions: dict[str, str]) -> "Noun":
        """From a plural, or from a singular and a plural."""
        many = shortened((words or [cls.many])[-1], 30)
        one = re.sub(r"(?<=ss|sh|ch|.x)es$|(?<!s)s$", "", re.sub(r"(?<=[^aeiouv])ies$", "y", many))
        return cls(shortened(words[0], 30) if words and len(words) > 1 else one, many, descriptions)

    def stands_in(self, number: float, of_class: str) -> bool:
        """Whether the class's description is short enough to take the place of its name."""
        phrase = self.descriptions.get(of_class, "")
        return number != 1 and 0 < len(phrase) <= _LONGEST_PHRASE and not phrase.endswith(".")

    @classmethod
    def of_groups(cls, column: str | None) -> "Noun":
        """Such as patients, from patient_id. Groups with no column are ids that repeat."""
        word = re.sub(r"(?<=.)([ _.-]id|I[Dd])$", "", column or "").lower().replace("_", " ")
        if not re.fullmatch(r"[a-z]{3,20}( [a-z]+)?", word) or word.endswith("s"):
            return cls("group", "groups") if column else cls("distinct id", "distinct ids")
        return cls(word, re.sub(r"(?<=[^aeiou])ys$", "ies", word + ("es" if word.endswith(("ch", "sh", "x")) else "s")))

    def __call__(self, number: float, of_class: str | None = None) -> str:
        """An amount from the matrix. A sum of weights is no number of cases."""
        if self.counts == "weight":
            return sentences(count(number), of_class is not None and quoted(of_class), "(by weight)")
        is_whole = self.counts == "runs" or abs(number - round(number)) < 1e-9
        return sentences(self.rows(number, of_class), not is_whole and "(by weight)")

    def rows(self, number: float, of_class: str | None = None) -> str:
        """A number of rows."""
        phrase = self.descriptions.get(of_class or "", "")
        if number != 1 and 0 < len(phrase) <= _LONGEST_PHRASE and not phrase.endswith("."):
            return f"{count(number)} {shortened(phrase)}"
        return sentences(
            count(number), of_class is not None and quoted(of_class), self.one if number == 1 else self.many
        )
