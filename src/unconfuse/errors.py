"""The one error that users see."""

from collections.abc import Iterable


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


def nearest(typed: str, valid: Iterable[str]) -> str | None:
    """The valid word that a typo most likely stands for."""
    from difflib import get_close_matches

    by_lower_case = {word.lower(): word for word in valid}
    matches = get_close_matches(typed.lower(), by_lower_case, n=1, cutoff=0.5)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(typed: str, valid: Iterable[str]) -> str:
    match = nearest(typed, valid)
    return f" Did you mean `{match}`?" if match else ""
