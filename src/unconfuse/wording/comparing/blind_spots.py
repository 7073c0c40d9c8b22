"""The words for what went unchecked."""

from datetime import datetime
from typing import Literal

from unconfuse.wording.findings import Words
from unconfuse.wording.messages import finding
from unconfuse.wording.phrases import Noun, long_date, names, quoted


@finding("not-compared")
def not_compared(
    noun: Noun,
    *,
    cause: Literal["classes", "history", "rows"],
    baseline: str | None = None,
    was_due: bool = True,
    classes: tuple[list[str], list[str]] = ([], []),
    sizes: tuple[int, int] = (0, 0),
) -> Words:
    """`baseline` is None for an earlier run. It `was_due` if the config asks for it."""
    if cause == "rows":
        return (
            f"No comparison with {quoted(baseline or '')} was made.",
            f"The two look alike, but were tested on different {noun.many}, so a fall would go unseen.",
            "Name one as the `baseline` to compare them anyway, or set `baseline: none` if they are unrelated.",
        )
    title = f"No comparison with {'an earlier run' if baseline is None else 'the baseline'} was possible."
    if cause == "history":
        return (
            title,
            "The history could not be read, so a fall would go unseen.",
            "See the build's own messages for the cause.",
        )
    theirs, ours = (names(each, 3, total=size) for each, size in zip(classes, sizes, strict=True))
    return (
        title,
        f"That has the classes {theirs}, and this has {ours}, so a fall would go unseen.",
        "If the task is the same, give both the same names with a `classes` map.",
    )


@finding("stale-input")
def stale_input(_: Noun, *, since: datetime) -> Words:
    return (
        "The predictions have not changed since the last run.",
        f"They are byte for byte those of {long_date(since)}, so this report may be old news.",
        "Check that the job that writes them ran.",
    )
