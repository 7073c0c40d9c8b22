"""Judging classes that have an order."""

import numpy as np

from unconfuse.compute.judgement.evidence import Evidence, check
from unconfuse.compute.metrics.kinds.grades import distance
from unconfuse.model.results import Advice, Finding
from unconfuse.wording.kinds import grades as say
from unconfuse.wording.kinds.grades import Nearness

_NOTABLE_LEAN = 0.05
_FEWEST_ROWS = 10


def nearness(seen: Evidence) -> Nearness:
    sample, own = seen.sample, seen.result.metrics["within_one"]
    near = sample.plain(round((own.value or 0) * sample.total, 6))
    return Nearness(sample.right, near, sample.total, own.no_skill or 0)


def far_misses(seen: Evidence) -> list[Advice]:
    sample, names = seen.sample, seen.result.classes
    actual, predicted, mass = sample.outcomes.actual, sample.outcomes.predicted, sample.amounts.mass
    weights = mass * distance(sample.task, actual, predicted) ** 2
    worst = int(weights.argmax())
    facts = {"actual": names[actual[worst]], "predicted": names[predicted[worst]]}
    return [say.far_misses(seen.noun, **facts, number=float(mass[worst]))] if weights[worst] else []


@check(
    "grade-lean",
    "warning",
    "With `ordered`, it errs in one direction twice as often as in the other, and by 5 points, beyond noise.",
    tempers=True,
    of_answers=True,
)
def _grade_lean(seen: Evidence) -> Finding | None:
    if (grading := seen.result.grading) is None or not seen.has_grades:
        return None
    lean, low, high = grading.lean, sum(grading.too_low), sum(grading.too_high)
    if (
        abs(lean.value or 0) < _NOTABLE_LEAN
        or (lean.low or 0) <= 0 <= (lean.high or 0)
        or max(low, high) < 2 * min(low, high)
    ):
        return None
    return say.grade_lean("warning", seen.noun, too_low=low, too_high=high, total=seen.sample.total)


@check(
    "grade-far-off",
    "warning",
    f"With `ordered`, most of a grade's {_FEWEST_ROWS} or more rows are off by two grades or more, and by a "
    "quarter of the scale.",
    tempers=True,
    of_answers=True,
)
def _grade_far_off(seen: Evidence) -> Finding | None:
    sample, outcomes = seen.sample, seen.sample.outcomes
    if not seen.has_grades:
        return None
    far = max(2, -(-(sample.task.real_classes - 1) // 4))
    is_far = distance(sample.task, outcomes.actual, outcomes.predicted) >= far
    amounts = np.bincount(outcomes.actual, sample.amounts.mass * is_far, sample.size)
    excess = (2 * amounts - sample.mass.support) * (sample.rows.support >= _FEWEST_ROWS)
    if excess.max() <= 0:
        return None
    worst = int(excess.argmax())
    return say.grade_far_off("warning", seen.noun, grade=seen.of_class(worst), far_off=float(amounts[worst]), by=far)
