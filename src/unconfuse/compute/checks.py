"""Findings about one experiment. A check is one function; its decorator holds what the reference page says of it."""

from collections.abc import Callable

import numpy as np

from unconfuse.compute.facts import IMBALANCE_RATIO, MIN_ROWS_TO_JUDGE_A_CLASS, SMALL_SAMPLE, Facts, SliceGap
from unconfuse.compute.findings import Check, Look, Seen, worst_first
from unconfuse.compute.intervals import proportion_bounds
from unconfuse.compute.metrics import METRICS
from unconfuse.model.results import ERROR_RATES, Finding
from unconfuse.wording.numbers import amount, count, figure, gap, percent, ratio, told_apart
from unconfuse.wording.phrases import kinds, listed, plural, quoted, sentences, shortened

_TOLERABLE_CALIBRATION_ERROR = 0.05
_NOTABLE_FALL_IN_PRECISION = 0.1


CHECKS: dict[str, Check] = {}


def check(
    code: str, severity: str, when: str, *, step: str | None = None, tempers: bool = False
) -> Callable[[Look], Check]:
    return lambda look: CHECKS.setdefault(code, Check(code, severity, when, look, step, tempers))


def run_checks(facts: Facts) -> list[Finding]:
    return worst_first([seen.as_finding(code) for code, each in CHECKS.items() if (seen := each.look(facts))])


@check(
    "class-never-found",
    "critical, or a warning if each such class has under 30 rows and they are under 5% of the classes",
    f"A class with {MIN_ROWS_TO_JUDGE_A_CLASS} or more rows has a recall of 0.",
    step="Find out why it is never found.",
    tempers=True,
)
def _class_never_found(facts: Facts) -> Seen | None:
    sample, noun, lost = facts.sample, facts.noun, facts.never_found
    if not len(lost):
        return None
    minor = sample.rows.support[lost].max() < SMALL_SAMPLE and len(lost) < 0.05 * sample.task.real_classes
    if len(lost) == 1:
        title, detail = f"The model found {facts.found(lost[0])}.", "Anyone who relies on it will miss them all."
    else:
        title = f"The model found 0 of {noun(sample.mass.support[lost].sum())} in {len(lost):,} classes."
        detail = f"They are {facts.with_sizes(lost)}. Anyone who relies on it will miss them all."
    them = quoted(facts.name(lost[0])) if len(lost) == 1 else "each of these classes"
    remedy = f"Check that {them} is in the training data under the same label, and that the model can give that answer."
    return Seen("warning" if minor else "critical", title, detail, remedy)


@check(
    "no-skill",
    "critical",
    "The interval of balanced accuracy reaches down to chance, and not up to halfway between chance and 100%.",
    step="Rule out a mix-up.",
)
def _no_skill(facts: Facts) -> Seen | None:
    if facts.skill != "none":
        return None
    estimate = facts.metrics[facts.skill_metric]
    measured = "Its macro F1 is" if facts.multilabel else "Averaged over the classes, the share that it finds is"
    return Seen(
        "critical",
        "The model does worse than guessing." if facts.inverted else "The model does no better than guessing.",
        f"{measured} {percent(estimate.value)} (plausibly {percent(estimate.low)} to {percent(estimate.high)}), and "
        f"guessing gets {percent(estimate.no_skill)}.",
        "Check whether the labels are swapped or numbered differently in training and testing."
        if facts.inverted
        else "Before tuning, check that the predictions line up with their rows, and that the inputs carry any signal.",
    )


def against_the_majority(facts: Facts) -> str:
    sample = facts.sample
    if facts.multilabel:
        loss = facts.metrics["hamming_loss"]
        ours, rival = told_apart(loss.value or 0, loss.no_skill or 0)
        return (
            f"It gets {ours} of its yes-or-no answers wrong; one fixed answer for every {facts.noun.one} would "
            f"get {rival} wrong."
        )
    saved = float(sample.mass.support[sample.largest]) - sample.right
    accuracy, majority = told_apart(facts.value("accuracy"), facts.value("majority_accuracy"))
    guessing = f"always guessing {quoted(facts.name(sample.largest))}"
    if abs(saved) < sample.total * 1e-12:
        return f"Its {accuracy} accuracy is exactly that of {guessing}."
    fewer = f"{count(saved)} fewer {'mistake' if saved == 1 else 'mistakes'}"
    return f"Its {accuracy} accuracy is below the {majority} of {guessing}, which would make {fewer}."


@check(
    "below-majority",
    "critical with `no-skill`, else a note",
    "Accuracy is no higher than that of always guessing the largest class.",
)
def _below_majority(facts: Facts) -> Seen | None:
    if not facts.below_majority:
        return None
    title = "A constant answer is right at least as often."
    if facts.skill == "none":
        return Seen("critical", title, against_the_majority(facts), "Do not quote the accuracy as a sign of quality.")
    fair = "That can be a fair price for finding rare cases." if facts.skill == "shown" and facts.imbalanced else None
    return Seen(
        "note",
        title,
        sentences(against_the_majority(facts), fair),
        "Judge it by what it finds and misses in each class.",
    )


def slice_in_words(gap: SliceGap) -> str:
    return f"where {shortened(gap.column)} is {quoted(gap.value)}"


@check(
    "slice-gap",
    "warning",
    "A slice is worse than the other rows beyond noise, in the headline metric or either error rate, after "
    "Holm's correction.",
    step="Look at the weakest group.",
    tempers=True,
)
def _slice_gap(facts: Facts) -> Seen | None:
    if not facts.slice_gaps:
        return None
    worst = facts.slice_gaps[0]
    found, metric = worst.result.gaps[worst.metric], METRICS[worst.metric]
    others = dict.fromkeys(
        f"{quoted(each.value)} ({METRICS[each.metric].in_a_sentence})"
        for each in facts.slice_gaps
        if each.result is not worst.result
    )
    measure = f"its {metric.in_a_sentence}"
    if facts.sample.task.positive is None and metric.id in ERROR_RATES:
        measure = f"the share of {quoted(facts.name(1 - ERROR_RATES.index(metric.id)))} that it gets wrong"
    return Seen(
        "warning",
        f"The model does worse {slice_in_words(worst)}.",
        sentences(
            f"In that group of {facts.noun(worst.result.n)}, {measure} is {figure(found.after, metric.unit)}, "
            f"against {figure(found.before, metric.unit)} on the rest, which the overall figure hides.",
            f"It also trails on {listed(list(others), 3)}." if others else None,
        ),
        "Check how well that group is covered in the training data, and whether its labels or inputs differ.",
    )


@check("rows-dropped", "warning", "`invalid: drop` left rows out.", tempers=True)
def _rows_dropped(facts: Facts) -> Seen | None:
    dropped = facts.reading.dropped
    if not dropped:
        return None
    everything = dropped + facts.sample.n
    return Seen(
        "warning",
        f"{count(dropped)} of {plural(everything, 'row')} {'was' if dropped == 1 else 'were'} left out "
        f"({percent(dropped / everything)}).",
        "A label or score was missing or not among the classes. If those are the hard cases, every figure here "
        "is too kind.",
        "Fill them in, or count missing answers as mistakes with `invalid: wrong`.",
    )


@check(
    "score-unused",
    "warning",
    "A column that looks like a score does not agree with the predictions, and was set aside.",
)
def _score_unused(facts: Facts) -> Seen | None:
    if not facts.reading.unused_scores:
        return None
    return Seen(
        "warning",
        "A score column was set aside.",
        " ".join(facts.reading.unused_scores),
        "The matrix is unaffected, but curves and calibration need a score that can be trusted.",
    )


@check(
    "costlier-than-constant",
    "critical if beyond noise, else a warning",
    "With `costs`, one constant answer would cost no more. With `prevalence`, that is judged at the rate "
    "in production.",
    step="Make it pay.",
    tempers=True,
)
def _costlier_than_constant(facts: Facts) -> Seen | None:
    costs = facts.deciding_costs
    if costs is None or not costs.total or costs.total < costs.constant_total:
        return None
    return Seen(
        "critical" if (costs.per_thousand.low or 0) > costs.constant_per_thousand else "warning",
        f"Always answering {quoted(costs.constant_answer)} would cost "
        f"{'less' if costs.constant_total < costs.total else 'the same'}.",
        facts.cost_in_words,
        "Move the threshold towards the cheaper kind of mistake, or train with these costs as weights.",
    )


@check(
    "prevalence-gap",
    "warning",
    "At the `prevalence` expected in production, precision is at least 10 points lower.",
    step="Prepare for rarer positives.",
    tempers=True,
)
def _prevalence_gap(facts: Facts) -> Seen | None:
    if facts.production is None:
        return None
    tested, expected = facts.production.tested, facts.production.expected
    if (
        tested.precision.value is None
        or tested.precision.value - (expected.precision.value or 0) < _NOTABLE_FALL_IN_PRECISION
    ):
        return None
    alarms, finds = (
        amount(each.value or 0, 2) for each in (expected.false_alarms_per_thousand, expected.found_per_thousand)
    )
    return Seen(
        "warning",
        f"In production, precision would fall to {percent(expected.precision.value)}.",
        f"It is {percent(tested.precision.value)} here, where {percent(tested.prevalence)} of {facts.noun.many} are "
        f"positive. If {percent(expected.prevalence)} are, expect {alarms} false alarms for {finds} real finds in "
        "every 1,000.",
        "Plan for that many false alarms, or choose the threshold for that rate.",
    )


@check(
    "miscalibrated",
    "warning",
    "The whole interval of the calibration error lies above 5 points.",
    step="Fix the probabilities.",
    tempers=True,
)
def _miscalibrated(facts: Facts) -> Seen | None:
    if facts.calibration is None or (facts.metrics["ece"].low or 0) <= _TOLERABLE_CALIBRATION_ERROR:
        return None
    worst = max(facts.calibration.bins, key=lambda each: each.count * abs(each.claimed - (each.observed.value or 0)))
    claimed, observed = told_apart(worst.claimed, worst.observed.value or 0)
    too_high = worst.claimed > (worst.observed.value or 0)
    if facts.calibration.subject == "top answer":
        title, outcome = f"The model is {'over' if too_high else 'under'}confident.", "were right"
    else:
        title, outcome = (
            "The scores cannot be read as probabilities.",
            f"were {quoted(facts.name(facts.sample.task.positive or 0))}",
        )
    return Seen(
        "warning",
        title,
        f"In {facts.noun(worst.count)} where it claimed about {claimed}, {observed} {outcome}. On average it is off by "
        f"{gap(facts.value('ece'), 'share')}, which misleads anyone who acts on its certainty.",
        "Recalibrate on held-out data, with temperature scaling or isotonic regression.",
    )


# Last, as these two are about the test set and come up often.
@check(
    "imbalance",
    "warning",
    f"The largest class has at least {IMBALANCE_RATIO} times the rows of the smallest that has any.",
)
def _imbalance(facts: Facts) -> Seen | None:
    if not facts.imbalanced:
        return None
    sample = facts.sample
    large, small = (
        facts.noun(sample.mass.support[index], facts.name(index)) for index in (sample.largest, sample.smallest)
    )
    hidden = percent(float(sample.mass.support[sample.smallest]) / sample.total)
    if facts.multilabel:
        return Seen(
            "warning",
            f"The labels are imbalanced, up to {ratio(facts.size_ratio)} to 1.",
            f"There are only {small} among {count(sample.total)}, so never giving that label is wrong just {hidden} "
            "of the time.",
            "Read the results label by label, and weight the rare labels in training.",
        )
    return Seen(
        "warning",
        f"The classes are imbalanced, {ratio(facts.size_ratio)} to 1.",
        f"There are {large} and only {small}, so a model could miss that whole class and still have a high accuracy.",
        "Read the results class by class, and weight or rebalance the training data.",
    )


@check("small-sample", "warning", f"A class has 1 to {SMALL_SAMPLE - 1} rows.", step="Test on more.")
def _small_sample(facts: Facts) -> Seen | None:
    rows = facts.sample.rows.support
    small = np.flatnonzero((rows > 0) & (rows < SMALL_SAMPLE))
    if not len(small):
        return None
    small = small[np.argsort(rows[small], kind="stable")]
    fewest, noun = small[0], facts.noun
    low, high = proportion_bounds(facts.sample.rows.tp[fewest] / rows[fewest], rows[fewest])
    doubt = f"anywhere from {percent(low[0], 0)} to {percent(high[0], 0)}"
    needed = count((SMALL_SAMPLE - rows[small]).sum())
    if len(small) == 1:
        title, detail = (
            f"The test set has only {noun(rows[fewest], facts.name(fewest))}.",
            f"The share that it finds could be {doubt}.",
        )
    else:
        title = f"{plural(len(small), *kinds(facts.multilabel))} have under {SMALL_SAMPLE} {noun.many} each."
        detail = (
            f"They are {facts.with_sizes(small)}. The share of {quoted(facts.name(fewest))} that it finds "
            f"could be {doubt}."
        )
    each = "" if len(small) == 1 else " in each"
    return Seen("warning", title, detail, f"Add {needed} more to the test set, to have at least {SMALL_SAMPLE}{each}.")
