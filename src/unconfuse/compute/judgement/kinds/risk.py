"""Judging scores that are read as risks."""

from unconfuse.compute.judgement.evidence import Evidence, check
from unconfuse.model.results import Finding
from unconfuse.wording.findings import Scale
from unconfuse.wording.kinds import risk as say

TOLERABLE_FACTOR = 1.5


@check(
    "poor-threshold",
    "critical in place of `no-skill`, unless the threshold is the default; else a warning",
    "ROC AUC is 0.6 or more and above 0.5 beyond noise, and the answers keep under a quarter of the best threshold's "
    "lead over guessing.",
    tempers=True,
)
def _poor_threshold(seen: Evidence) -> Finding | None:
    result, positive = seen.result, seen.sample.task.positive
    if not result.wastes_scores or positive is None:
        return None
    now, *others = result.thresholds[0].points
    best = [each for each in others if each.code in ("best-f1", "lowest-cost", "lowest-production-cost")][-1]
    if seen.skill == "shown" and best.code != "best-f1" and not best.holds_up:  # At these costs, the caution pays.
        return None
    return say.poor_threshold(
        "critical" if seen.skill == "none" and not seen.is_cut_by_default else "warning",
        seen.noun,
        auc=seen.value("roc_auc"),
        threshold=now.threshold,
        is_default=seen.is_cut_by_default,
        now=seen.of_class(positive),
        better=(best.threshold, best.tp, best.fp) if best.threshold is not None and best.tp != now.tp else None,
        is_priced=result.costs is not None,
    )


def out_of_scale(seen: Evidence) -> Scale | None:
    """The class or label whose cases are furthest from the sum of its probabilities, if that is too far."""
    result = seen.result
    # A test set with another prevalence than production's is meant to have another rate.
    if result.calibration is None or result.production:
        return None
    ratios = result.calibration.by_label
    if result.positive is not None and "observed_to_expected" in result.metrics:
        ratios = {result.positive: result.metrics["observed_to_expected"]}
    name = max(ratios, key=lambda name: ratios[name].times_from_one, default=None)
    if name is None or ratios[name].times_from_one <= TOLERABLE_FACTOR or not (ratio := ratios[name].value):
        return None
    return Scale(name, result.per_class[name].support, result.per_class[name].support / ratio)
