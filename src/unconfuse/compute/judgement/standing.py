"""What tonight's run means for the nights after it."""

from typing import NamedTuple

from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.model.results import Comparison, GateResult


class Standing(NamedTuple):
    accepted: bool  # it fell against no earlier run
    is_reference: bool  # later runs are measured against it, until a better one comes


def standing(name: str, past: Lookback, comparisons: list[Comparison], drop_gates: list[GateResult]) -> Standing:
    against = [each for each in comparisons if each.candidate == name and each.baseline_run]
    has_fallen = any(each.verdict.status == "critical" for each in against)
    has_fallen |= any(each.experiment == name and not each.passed for each in drop_gates)
    oldest_is_beaten = bool(against) and any(finding.code == "improvement" for finding in against[-1].findings)
    starts_afresh = len(against) < len(past.pairs) or not against
    return Standing(
        past.is_accepted or not has_fallen, past.is_accepted or (not has_fallen and (oldest_is_beaten or starts_afresh))
    )
