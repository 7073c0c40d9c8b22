"""The words for classes that have parents."""

from unconfuse.wording.numbers import percent


def near_mistakes(kept_within: float | None, parent_accuracy: float) -> str:
    """After a verdict on the classes."""
    if kept_within is None:
        return ""
    return (
        f"Of its mistakes, {percent(kept_within, 0)} stay within a parent, so {percent(parent_accuracy)} of its "
        "answers are under the right one."
    )
