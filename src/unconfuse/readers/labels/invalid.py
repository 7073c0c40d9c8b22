"""The `invalid` setting: what happens to rows with a missing label or score, or a label outside `classes`."""

from collections.abc import Collection
from itertools import chain, count

from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import NO_ANSWER, Amounts, Flags, Ints
from unconfuse.readers.labels.resolving import UNLISTED
from unconfuse.readers.rows.records import Labels, Records
from unconfuse.readers.table import SOLE_COLUMN
from unconfuse.wording.phrases import plural, quoted

_DROP = "set `invalid: drop` to leave such rows out"
_WRONG = "`invalid: wrong` to count them as mistakes"


def no_answer_name(classes: Collection[str]) -> str:
    """A name for the class that stands for a missing answer, which no real class has."""
    return next(name for name in chain([NO_ANSWER], (f"(no answer {n})" for n in count(2))) if name not in classes)


def bad_label(role: str, column: Labels, codes: Ints, bad: Flags, amounts: Amounts) -> UnconfuseError:
    record = int(bad.argmax())
    label = column.distinct[column.codes[record]]
    start = f"{column.place_of(record)}: the {role} column" + (
        "" if column.name in (role, SOLE_COLUMN) else f" `{column.name}`"
    )
    extent = f"({plural(amounts.rows[bad].sum(), 'row')} with no valid label in all)"
    choices = f"{_DROP}, or {_WRONG}." if role == "predicted" else f"{_DROP}."
    if codes[record] == UNLISTED:
        ignoring = "list it under `ignore`, " * (role == "actual")
        return UnconfuseError(
            f"{start} holds a label that is not in `classes` {extent}. Add it to `classes`, {ignoring}or {choices}",
            private=f"The label is {quoted(label)}.",
        )
    if label:
        return UnconfuseError(
            f"{start} holds {quoted(label)}, which reads as a missing value {extent}. If it is a class, list it in "
            f"`classes`. Otherwise fill it in, or {choices}"
        )
    return UnconfuseError(f"{start} is empty {extent}. Fill it in, or {choices}")


def bad_score(records: Records, column: str, bad: Flags, amounts: Amounts, has_answers: bool) -> UnconfuseError:
    otherwise = "`invalid: wrong` to keep their answers without a score" if has_answers else _WRONG
    return UnconfuseError(
        f"{records.place(int(bad.argmax()))}: the score in `{column}` is missing, infinite or not a number "
        f"({plural(amounts.rows[bad].sum(), 'row')} in all). Correct it, or {_DROP}, or {otherwise}."
    )
