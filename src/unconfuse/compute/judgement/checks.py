"""Findings about one experiment. A check is one function; its decorator holds what the reference page says of it."""

import numpy as np

from unconfuse.compute.analysis.classes import best_renumbering
from unconfuse.compute.judgement.evidence import CHECKS as CHECKS
from unconfuse.compute.judgement.evidence import Evidence, check
from unconfuse.compute.judgement.kinds import abstention, grades, risk  # noqa: F401 (for their checks)
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.sample import IMBALANCE_RATIO, MIN_ROWS_TO_JUDGE_A_CLASS, SMALL_SAMPLE
from unconfuse.model.results import ERROR_RATES, Finding, Severity, worst_first
from unconfuse.wording import explanations
from unconfuse.wording import findings as say
from unconfuse.wording.messages import MOST_LISTED

_TOLERABLE_CALIBRATION_ERROR = 0.05
_NOTABLE_FALL_IN_PRECISION = 0.1


def run_checks(evidence: Evidence) -> list[Finding]:
    """Where the model answered nothing, nothing is said of its answers."""
    of_answers = evidence if evidence.sample.task.abstention is None else evidence.answered
    views = ((each, of_answers if each.of_answers else evidence) for each in CHECKS.values())
    found = {each.code: finding for each, seen in views if seen and (finding := each.look(seen))}
    if "poor-threshold" in found:  # These would blame the model for its threshold.
        blaming = ("no-skill", "below-majority", *["class-never-found"] * evidence.is_cut_by_default)
        found = {code: each for code, each in found.items() if code not in blaming}
    return worst_first(list(found.values()))


@check(
    "renumbered", "critical", "One renumbering of the answers would put most of the mistakes right.", of_answers=True
)
def _renumbered(seen: Evidence) -> Finding | None:
    renumbering = best_renumbering(seen.sample)
    if renumbering is None:
        return None
    names, (meant, right) = seen.result.classes, renumbering
    swaps = [(names[answer], names[actual]) for answer, actual in meant.items()]
    total = seen.sample.total
    return say.renumbered(
        "critical",
        seen.noun,
        swaps=swaps[:MOST_LISTED],
        number=len(swaps),
        accuracy=seen.sample.right / total,
        if_renumbered=right / total,
    )


@check(
    "class-never-found",
    "critical, or a warning if each such class has under 30 rows and they are under 5% of the classes",
    f"A class with {MIN_ROWS_TO_JUDGE_A_CLASS} or more rows has a recall of 0.",
    tempers=True,
    of_answers=True,
)
def _class_never_found(seen: Evidence) -> Finding | None:
    sample, lost = seen.sample, seen.never_found
    if not len(lost):
        return None
    minor = sample.rows.support[lost].max() < SMALL_SAMPLE and len(lost) < 0.05 * sample.task.real_classes
    support = sample.mass.support[lost].sum()
    return say.class_never_found(
        "warning" if minor else "critical",
        seen.noun,
        classes=seen.of_classes(lost),
        number=len(lost),
        support=support,
        multilabel=seen.multilabel,
    )


@check(
    "no-skill",
    "critical",
    "The interval of balanced accuracy reaches down to chance, and not up to halfway between chance and 100%.",
    of_answers=True,
)
def _no_skill(seen: Evidence) -> Finding | None:
    if seen.skill != "none":
        return None
    own = seen.against_guessing
    value, low, high, guessing = (each or 0 for each in (own.value, own.low, own.high, own.no_skill))
    return say.no_skill(
        "critical",
        seen.noun,
        value=value,
        low=low,
        high=high,
        guessing=guessing,
        multilabel=seen.multilabel,
        inverted=seen.inverted,
        has_grades=seen.has_grades,
    )


@check(
    "below-majority",
    "critical with `no-skill`, else a note",
    "Accuracy is no higher than that of always guessing the largest class.",
    of_answers=True,
)
def _below_majority(seen: Evidence) -> Finding | None:
    if not seen.below_majority or seen.has_grades:
        return None
    has_skill, may_be_fair = seen.skill != "none", seen.skill == "shown" and seen.sample.imbalanced
    return say.below_majority(
        "note" if has_skill else "critical",
        seen.noun,
        majority=seen.majority,
        has_skill=has_skill,
        may_be_fair=may_be_fair,
    )


@check(
    "drift",
    "warning",
    "With `columns.time`, mistakes rose beyond noise from some period to the last, at the same mix of classes.",
    tempers=True,
)
def _drift(seen: Evidence) -> Finding | None:
    line = seen.result.timeline
    if not (line and line.fall and line.onset):
        return None
    return explanations.drift("warning", seen.noun, fall=line.fall, period=line.period)


@check("recent-fall", "warning", "The same, but in the last period alone.", tempers=True)
def _recent_fall(seen: Evidence) -> Finding | None:
    line = seen.result.timeline
    if not (line and line.fall) or line.onset:
        return None
    return explanations.recent_fall("warning", seen.noun, fall=line.fall, period=line.period)


@check(
    "weak-spot",
    "warning",
    "With `explain`, rows that meet up to three conditions are wrong more often than their classes account for, "
    "after correcting for the search.",
    tempers=True,
)
def _weak_spot(seen: Evidence) -> Finding | None:
    spots = seen.result.weak_spots
    return explanations.weak_spot("warning", seen.noun, spot=spots[0], number=len(spots)) if spots else None


@check(
    "slice-gap",
    "warning",
    "A slice is worse than the other rows beyond noise, in the headline metric or either error rate, after "
    "Holm's correction.",
    tempers=True,
)
def _slice_gap(seen: Evidence) -> Finding | None:
    if not seen.slice_gaps:
        return None
    worst = seen.slice_gaps[0]
    gap, is_unnamed_rate = worst.result.gaps[worst.metric], seen.result.positive is None and worst.metric in ERROR_RATES
    others = [(each.where, METRICS[each.metric].measure) for each in seen.slice_gaps if each.result is not worst.result]
    return say.slice_gap(
        "warning",
        seen.noun,
        where=worst.where,
        n=worst.result.n,
        metric=METRICS[worst.metric].measure,
        missed_class=seen.result.classes[1 - ERROR_RATES.index(worst.metric)] if is_unnamed_rate else None,
        own=gap.after or 0,
        rest=gap.before or 0,
        at_same_mix=abs((gap.after or 0) - (worst.result.metrics[worst.metric].value or 0)) > 5e-4,
        others=others[:MOST_LISTED],
        number_of_others=len(others),
    )


@check(
    "unparsed-answers",
    "warning",
    "Some answers are text that names no class, or several, and count as wrong.",
    tempers=True,
)
def _unparsed_answers(seen: Evidence) -> Finding | None:
    unparsed, answers = seen.reading.unparsed, seen.result.n * (seen.result.n_runs or 1)
    return say.unparsed_answers("warning", seen.noun, unparsed=unparsed, answers=answers) if unparsed else None


@check("repeated-ids", "warning", "An id occurs in several rows, and no column says why.")
def _repeated_ids(seen: Evidence) -> Finding | None:
    repeats = seen.reading.repeated_ids
    return say.repeated_ids("warning", seen.noun, repeats=repeats, rows=seen.result.n) if repeats else None


@check("rows-dropped", "warning", "`invalid: drop` left rows out.", tempers=True)
def _rows_dropped(seen: Evidence) -> Finding | None:
    dropped, kept = seen.result.dropped, seen.result.n
    return say.rows_dropped("warning", seen.noun, dropped=dropped, rows=dropped + kept) if dropped else None


@check(
    "score-unused",
    "warning",
    "A column that looks like a score does not agree with the predictions, and was set aside.",
)
def _score_unused(seen: Evidence) -> Finding | None:
    reasons = seen.reading.unused_scores
    return say.score_unused("warning", seen.noun, reasons=reasons) if reasons else None


@check(
    "costlier-than-constant",
    "critical if beyond noise, else a warning",
    "With `costs`, one constant answer would cost no more. With `prevalence`, that is judged at the rate "
    "in production.",
    tempers=True,
)
def _costlier_than_constant(seen: Evidence) -> Finding | None:
    costs, bill = seen.deciding_costs, seen.bill
    if costs is None or bill is None or not costs.total or costs.total < costs.constant_total:
        return None
    severity: Severity = "critical" if (costs.per_thousand.low or 0) > costs.constant_per_thousand else "warning"
    return say.costlier_than_constant(severity, seen.noun, bill=bill, is_level=costs.total == costs.constant_total)


@check(
    "prevalence-gap",
    "warning",
    "At the `prevalence` expected in production, precision is at least 10 points lower.",
    tempers=True,
)
def _prevalence_gap(seen: Evidence) -> Finding | None:
    if seen.result.production is None:
        return None
    tested, expected = seen.result.production.tested, seen.result.production.expected
    precision = tested.precision.value
    if precision is None or precision - (expected.precision.value or 0) < _NOTABLE_FALL_IN_PRECISION:
        return None
    return say.prevalence_gap(
        "warning",
        seen.noun,
        precision=precision,
        prevalence=tested.prevalence,
        expected_precision=expected.precision.value,
        expected_prevalence=expected.prevalence,
        false_alarms=expected.false_alarms_per_thousand.value or 0,
        finds=expected.found_per_thousand.value or 0,
    )


@check(
    "miscalibrated",
    "warning",
    "The whole interval of the calibration error lies above 5 points, or that of observed to expected is off by a "
    f"factor of {risk.TOLERABLE_FACTOR}.",
    tempers=True,
)
def _miscalibrated(seen: Evidence) -> Finding | None:
    calibration, scale = seen.result.calibration, risk.out_of_scale(seen)
    if calibration is None or ((seen.result.metrics["ece"].low or 0) <= _TOLERABLE_CALIBRATION_ERROR and not scale):
        return None
    worst = max(calibration.bins, key=lambda each: each.count * abs(each.claimed - (each.observed.value or 0)))
    return say.miscalibrated(
        "warning",
        seen.noun,
        of_class=seen.result.positive if calibration.subject == "positive class" else None,
        in_bin=worst.count,
        claimed=worst.claimed,
        observed=worst.observed.value or 0,
        error=seen.value("ece"),
        scale=scale,
        multilabel=seen.multilabel,
    )


# Last, as these two are about the test set and come up often.
@check(
    "imbalance",
    "warning",
    f"The largest class has at least {IMBALANCE_RATIO} times the rows of the smallest that has any.",
)
def _imbalance(seen: Evidence) -> Finding | None:
    sample = seen.sample
    if not sample.imbalanced:
        return None
    largest, smallest = ((own.support, own.name) for own in map(seen.of_class, (sample.largest, sample.smallest)))
    return say.imbalance(
        "warning",
        seen.noun,
        largest=largest,
        smallest=smallest,
        size_ratio=sample.size_ratio,
        total=sample.total,
        multilabel=seen.multilabel,
        has_risks=seen.has_risks,
    )


@check("small-sample", "warning", f"A class has 1 to {SMALL_SAMPLE - 1} rows.")
def _small_sample(seen: Evidence) -> Finding | None:
    rows = seen.sample.rows.support
    small = np.flatnonzero((rows > 0) & (rows < SMALL_SAMPLE))
    if not len(small):
        return None
    small = small[np.argsort(rows[small], kind="stable")]
    recall = seen.result.per_class[seen.result.classes[small[0]]].recall
    return say.small_sample(
        "warning",
        seen.noun,
        classes=seen.of_classes(small),
        number=len(small),
        low=recall.low or 0,
        high=recall.high or 0,
        needed=(SMALL_SAMPLE - rows[small]).sum(),
        enough=SMALL_SAMPLE,
        multilabel=seen.multilabel,
    )
