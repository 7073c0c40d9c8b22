"""The words for classes that have an order."""

from unconfuse.model.results import ExperimentResult
from unconfuse.wording.numbers import gap
from unconfuse.wording.phrases import quoted


def lean(result: ExperimentResult) -> str:
    assert result.grading
    own, lowest, highest = result.grading.lean, quoted(result.real_classes[0]), quoted(result.real_classes[-1])
    scale = f"The grades rise from {lowest} to {highest}."
    if own.value is None or (own.low or 0) <= 0 <= (own.high or 0):
        return f"{scale} It leans neither high nor low beyond noise."
    more, less = ("high", "low") if own.value > 0 else ("low", "high")
    return (
        f"{scale} It grades too {more} more often than too {less}, by {gap(own.value, 'share')}, which is beyond noise."
    )
