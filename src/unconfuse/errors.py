"""The one error that users see."""

from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path

_MOST_CHOICES = 40


class UnconfuseError(Exception):
    """Bad config or input. The message names the place, the cause and the fix.

    `private` may quote ids or row text, so it reaches the terminal but never a document.
    `setting` is the experiment key at fault, by which the config's line is added.
    """

    def __init__(self, message: str, *, private: str = "", setting: str | None = None) -> None:
        super().__init__(f"{message} {private}".strip())
        self.message = message
        self.private = private
        self.setting = setting

    def with_private(self, more: str) -> "UnconfuseError":
        return UnconfuseError(self.message, private=f"{self.private} {more}".strip(), setting=self.setting)


def nearest(typed: str, valid: Iterable[str], cutoff: float = 0.5) -> str | None:
    """The valid word that a typo most likely stands for."""
    from difflib import get_close_matches

    by_lower_case = {word.lower(): word for word in valid}
    matches = get_close_matches(typed.lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(typed: str, valid: Iterable[str]) -> str:
    match = nearest(typed, valid)
    return f" Did you mean `{match}`?" if match else ""


def choices(typed: str, valid: Collection[str]) -> str:
    """The nearest valid word or, if none is near, the list."""
    shown = ", ".join(islice(valid, _MOST_CHOICES)) + ", …" * (len(valid) > _MOST_CHOICES)
    return did_you_mean(typed, valid) or f" Choose from {shown}."


def similar_file(missing: Path) -> str:
    """By stem, since a shared ending makes any two short names look alike."""
    by_stem = {entry.stem: entry.name for entry in missing.parent.iterdir()} if missing.parent.is_dir() else {}
    match = nearest(missing.stem, by_stem, cutoff=0.6)
    return f" Did you mean `{by_stem[match]}`?" if match else ""
