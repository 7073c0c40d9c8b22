"""When two labels are the same label."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property

BOOLEANS = {"false": "0", "true": "1"}
_MISSING = {"", "nan", "null", "n/a", "#n/a", "<na>", "\\n", "#value!", "#div/0!", "#ref!", "#name?", "#num!"}
_NUMBER = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
# Not 01 or 1e3, which are codes.
_WHOLE = re.compile(r"([-+−]?(?:0|[1-9][0-9]*))(?:\.0*|,00?)?")
_NUMBER_WITHIN = re.compile(r"((?:(?<!\S)[-−])?[0-9]+)")  # The dash of grade-2 is no minus.
_SAVED_BY_NUMPY = re.compile(r"-?[0-9]\.[0-9]+[eE][-+][0-9]{2}")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def cleaned(label: str | None) -> str:
    label = (label or "").strip()
    return label if label.isascii() else unicodedata.normalize("NFC", label).strip("\ufeff\u200b").strip()


def is_missing(label: str) -> bool:
    # Only the capitals of NA, since `Na` and `na` are an element and a language.
    return label == "NA" or label.lower() in _MISSING


def number(label: str) -> float | None:
    return float(label.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(label) else None


def whole_number(label: str) -> str | None:
    """The plain spelling of 1.0, +1 or 1.000000e+00."""
    if match := _WHOLE.fullmatch(label):
        return str(int(match[1].replace("−", "-")))
    if _SAVED_BY_NUMPY.fullmatch(label) and float(label).is_integer() and abs(float(label)) < 1e6:
        return str(int(float(label)))
    return None


def look(label: str) -> str:
    """What is left of a label without its case, character width, final period and invisible marks."""
    if not label.isascii():
        label = _INVISIBLE.sub("", unicodedata.normalize("NFKC", label))
    return " ".join(label.casefold().split()).removesuffix(".") or label


def are_numbers(labels: Iterable[str]) -> bool:
    return all(number(label) is not None or label.lower() in BOOLEANS for label in labels)


def natural_parts(label: str) -> list[str | float]:
    """Text and whole numbers in turn."""
    parts = _NUMBER_WITHIN.split(label)
    return [float(part.replace("−", "-")) if at % 2 else part for at, part in enumerate(parts)]


def in_default_order(labels: Iterable[str]) -> list[str]:
    """Numbers by their value, within a name too: class 2 comes before class 10."""
    ordered = sorted(labels)
    values = {label: value for label in ordered if (value := number(label)) is not None}
    return (
        sorted(ordered, key=values.__getitem__) if len(values) == len(ordered) else sorted(ordered, key=natural_parts)
    )


class Spellings:
    """Finds a label exactly as listed or, failing that, by the one listed spelling that it looks like."""

    def __init__(self, exact: Mapping[str, int]) -> None:
        self.exact = exact

    @cached_property
    def _two_valued(self) -> bool:
        return all((whole_number(label) or BOOLEANS.get(label.lower())) in ("0", "1") for label in self.exact)

    def _key(self, label: str) -> str:
        key = whole_number(label) or look(label)
        return BOOLEANS.get(key, key) if self._two_valued else key

    @cached_property
    def _alike(self) -> dict[str, int | None]:
        alike: dict[str, int | None] = {}
        for label, index in self.exact.items():
            key = self._key(label)
            alike[key] = index if alike.get(key, index) == index else None
        return alike

    def find(self, label: str) -> int | None:
        return self.exact[label] if label in self.exact else self._alike.get(self._key(label))
