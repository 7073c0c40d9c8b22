"""The words for classes that have an order."""

from dataclasses import dataclass

from unconfuse.model.results import ExperimentResult
from unconfuse.wording.findings import Words
from unconfuse.wording.messages import ClassCount, advice, finding, verdict
from unconfuse.wording.numbers import count, gap, percent, told_apart
from unconfuse.wording.phrases import Noun, quoted
from unconfuse.wording.verdicts import Remarks, one_in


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


@dataclass(frozen=True)
class Nearness:
    exact: float
    near: float  # or exact
    total: float
    constant: float  # the share that one constant answer gets near


@finding("grade-lean")
def grade_lean(noun: Noun, *, too_low: float, too_high: float, total: float) -> Words:
    (fewer, less), (most, more) = sorted([(too_low, "low"), (too_high, "high")])
    return (
        f"The model grades too {more}.",
        f"Of {noun(total)}, it put {count(most)} too {more} and {count(fewer)} too {less}.",
        f"Move the cut points between grades {'up' if more == 'high' else 'down'}, on other data than this.",
    )


@finding("grade-far-off")
def grade_far_off(noun: Noun, *, grade: ClassCount, far_off: float, by: int) -> Words:
    return (
        f"The model is far off on most {quoted(grade.name)} {noun.many}.",
        f"It put {count(far_off)} of {count(grade.support)} at least {by} grades away.",
        "Check how many of that grade the training data has, and train with a loss that grows with the distance.",
    )


@advice("far-misses")
def far_misses(noun: Noun, *, actual: str, predicted: str, number: float) -> tuple[str, str]:
    return (
        "Start with the misses that weigh most.",
        f"By number and distance, those are {noun(number, actual)} graded {quoted(predicted)}. Read some, to see "
        "whether the grade or the model is at fault.",
    )


@verdict("graded")
def graded(noun: Noun, *, nearness: Nearness, remarks: Remarks) -> Words:
    near, far = nearness.near, nearness.total - nearness.near
    if near / nearness.total <= nearness.constant:  # As on three grades, where the middle one is always near.
        exact = nearness.exact / nearness.total
        return remarks.around(
            noun,
            f"The model gave {count(nearness.exact)} of {noun(nearness.total)} exactly the right grade.",
            f"That is {percent(exact)}. It was one grade off in {count(near - nearness.exact)}, and further in "
            f"{count(far)}.",
            f"a wrong grade in {one_in(1 - exact)} {noun.many}",
        )
    ours, constant = told_apart(near / nearness.total, nearness.constant)
    return remarks.around(
        noun,
        f"The model was at most one grade off in {count(near)} of {noun(nearness.total)}.",
        f"That is {ours}; one fixed grade would get {constant}. It got {count(nearness.exact)} exactly right, and was "
        f"two or more grades off in {count(far)}.",
        f"a miss by two grades or more in {one_in(far / nearness.total)} {noun.many}" if far else "misses by one grade",
    )
