"""Finding the header among a sheet's or text file's first rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError

HEAD_ROWS = 60
_NUMBER = re.compile(r"[-+]?[0-9.,]+([eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Hints:
    settings: Experiment
    is_known_column: Callable[[str], bool]
    whole_sheet: bool = False  # with any titles, and no header


def is_blank(row: Sequence[str]) -> bool:
    return not any(cell.strip() for cell in row)


def known_header(rows: Sequence[Sequence[str]], hints: Hints) -> tuple[int, int]:
    """How many known column names the likeliest header holds, and which row that is."""
    known = [len({cell.strip() for cell in row if hints.is_known_column(cell.strip())}) for row in rows]
    best = max(known, default=0)
    if not best:
        return 0, 0
    at = known.index(best)
    # A row that is followed by the same words is data whose labels happen to be `target` or `true`.
    repeats = sum(list(row) == list(rows[at]) for row in rows) > 2
    is_value = best == 1 and (at > widest_header(rows) or repeats)
    return (0, 0) if is_value else (best, at)


def widest_header(rows: Sequence[Sequence[str]]) -> int:
    """Without known names, the first row about as full as the usual one: titles fill only a cell or two."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(count for count in reversed(filled) if count).most_common(1)
    needed = (usual[0][0] if usual[0][0] <= 2 else usual[0][0] - 1) if usual else 0
    return next((at for at, count in enumerate(filled) if count >= needed), 0)


def lone_column_has_header(values: Sequence[str], name: str, hints: Hints, *, header_is_usual: bool) -> bool:
    """Whether the first value of a one-column file is a heading. A wrong guess would add or lose a row."""
    if hints.settings.header is not None:
        return hints.settings.header
    first, *rest = [value.strip().strip('"') for value in values if value.strip()] or [""]
    numbers_follow = bool(rest) and all(_NUMBER.fullmatch(value) for value in rest)
    if first == "0" and header_is_usual:  # what pandas calls a column with no name
        if not any(_NUMBER.fullmatch(value) for value in rest):
            return True
    elif first in rest or _NUMBER.fullmatch(first):
        return False
    elif hints.is_known_column(first) and first.lower() != "true":
        return True
    elif not header_is_usual and not numbers_follow and (len(rest) < 10 or len(set(rest)) > len(rest) / 4):
        return False
    elif header_is_usual and numbers_follow:
        return True
    raise UnconfuseError(
        f"{name}, line 1: the first line may be a heading or a label. Say which with `header: true` or "
        "`header: false`.",
        private=f"It reads `{first[:60]}`.",
    )
