"""`ordered`: whether the classes' order can be trusted."""

from itertools import pairwise

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_GRADES
from unconfuse.spelling import natural_parts, number
from unconfuse.wording.phrases import names

_FIX = "List them all in `classes`, from the lowest to the highest."


def check_order(grades: list[str], are_declared: bool) -> None:
    """Without `classes`, the grades must be evenly spaced numbers, or one word with such numbers."""
    if len(grades) > MAX_GRADES:
        raise UnconfuseError(f"`ordered` takes up to {MAX_GRADES:,} grades, not {len(grades):,}.", setting="ordered")
    if are_declared:
        return
    values = [value for grade in grades if (value := number(grade)) is not None]
    if len(values) < len(grades):
        parts = [natural_parts(grade) for grade in grades]
        if len({tuple(each[::2]) for each in parts}) > 1 or len(parts[0]) != 3:
            raise _refusal(f"the names of the classes do not give their order. {_FIX}", grades)
        values = [float(each[1]) for each in parts]
    if len({round(higher - lower, 9) for lower, higher in pairwise(values)}) > 1:
        raise _refusal(f"the grades are unevenly spaced, so one may have no rows. {_FIX}", grades)


def _refusal(problem: str, grades: list[str]) -> UnconfuseError:
    return UnconfuseError(
        f"`ordered` is set, but {problem}", private=f"They are {names(grades, 8)}.", setting="ordered"
    )
