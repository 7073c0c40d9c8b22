"""Fitting names and counts into the room that there is."""

import re
from collections import Counter
from unicodedata import east_asian_width

from unconfuse.wording.numbers import count
from unconfuse.wording.phrases import printable, shortened


def text_width(text: str) -> float:
    """In ems, erring on the wide side."""
    return sum(
        1.0 if east_asian_width(letter) in "WF" or letter in "MWmw@%…" else 0.72 if letter.isupper() else 0.62
        for letter in text
    )


def without_endless_words(name: str) -> str:
    """A word that fills several lines is unreadable anyway. Paths and other scripts can break, and are left whole."""
    return re.sub(r"[A-Za-zÀ-ž0-9]{49,}", lambda word: shortened(word[0], 40), name)


def display_names(names: list[str], longest: int) -> list[str]:
    """Shortened where needed, and numbered where shortening would make two the same."""
    names = [without_endless_words(printable(name)) for name in names]
    short = [shortened(name, longest if text_width(name) < 0.8 * len(name) else longest * 2 // 3) for name in names]
    uses = Counter(short)
    return [name if uses[name] == 1 else f"{name} #{number}" for number, name in enumerate(short, 1)]


def brief_count(value: float, room: int) -> str:
    """The count in full if it fits in `room` characters, else rounded, as 12k."""
    if len(text := count(value)) <= room:
        return text
    for suffix, size in (("", 1), ("k", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12)):
        if value / size < 999.5:
            finer = f"{value / size:.1f}{suffix}"
            return "<1" if value < 0.05 else finer if len(finer) <= room else f"{value / size:.0f}{suffix}"
    return f"{value:.0e}"
