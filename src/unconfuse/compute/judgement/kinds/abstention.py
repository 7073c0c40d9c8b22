"""Judging a model that may abstain."""

import numpy as np

from unconfuse.compute.judgement.evidence import Evidence, check
from unconfuse.model.results import Finding, Severity
from unconfuse.wording.kinds import abstention as say

_FEWEST_ROWS = 10


@check(
    "mostly-abstains",
    "critical if it answers nothing, else a warning",
    f"With `abstain`, it abstains on most rows, or on most of a class with {_FEWEST_ROWS} or more.",
    tempers=True,
)
def _mostly_abstains(seen: Evidence) -> Finding | None:
    sample = seen.sample
    if sample.task.abstention is None:
        return None
    abstained = np.bincount(
        sample.outcomes.actual, sample.amounts.mass * (1 - sample.answered(sample.outcomes)), sample.size
    )
    if (coverage := seen.value("coverage")) < 0.5:
        severity: Severity = "warning" if coverage else "critical"
        return say.mostly_abstains(
            severity, seen.noun, abstained=float(abstained.sum()), total=sample.total, of_class=None
        )
    excess = (2 * abstained - sample.mass.support) * (sample.rows.support >= _FEWEST_ROWS)
    if excess.max() <= 0:
        return None
    own = seen.of_class(worst := excess.argmax())
    return say.mostly_abstains(
        "warning", seen.noun, abstained=float(abstained[worst]), total=own.support, of_class=own.name
    )
