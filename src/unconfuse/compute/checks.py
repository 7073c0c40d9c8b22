"""Findings about one experiment. A check is one function; its decorator holds what the reference page says of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unconfuse.compute.facts import IMBALANCE_RATIO, MIN_ROWS_TO_JUDGE_A_CLASS, SMALL_SAMPLE, Facts
from unconfuse.compute.intervals import proportion_bounds
from unconfuse.compute.metrics import METRICS
from unconfuse.compute.slices import ERROR_RATES
from unconfuse.results import Finding, Severity
from unconfuse.wording import count, figure, listed, percent, plural, quoted, ratio, sentences, shortened, told_apart

SEVERITY_ORDER: dict[Severity, int] = {"critical": 0, "warning": 1, "note": 2}


class Seen(NamedTuple):
    severity: Severity
    title: str
    detail: str
    remedy: str

    def as_finding(self, code: str) -> Finding:
        return Finding(code=code, **self._asdict())


@dataclass(frozen=True)
class Check:
    code: str
    severity: str
    when: str
    run: Callable[[Facts], Seen | None]


CHECKS: list[Check] = []


def check(code: str, severity: str, when: str) -> Callable[[Callable[[Facts], Seen | None]], None]:
    return lambda run: CHECKS.append(Check(code, severity, when, run))


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITY_ORDER[finding.severity])


def run_checks(facts: Facts) -> list[Finding]:
    return worst_first([seen.as_finding(each.code) for each in CHECKS if (seen := each.run(facts))])


@check(
    "class-never-found",
    "critical, or a warning if each such class has under 30 rows and they are under 5% of the classes",
    f"A class with {MIN_ROWS_TO_JUDGE_A_CLASS} or more rows has a recall of 0.",
)
def _class_never_found(facts: Facts) -> Seen | None:
    sample, noun = facts.sample, facts.noun
    lost = facts.weakest_first[sample.mass.tp[facts.weakest_first] == 0]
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
)
def _no_skill(facts: Facts) -> Seen | None:
    if facts.skill != "none":
        return None
    estimate = facts.metrics["balanced_accuracy"]
    assert estimate.high is not None and estimate.no_skill is not None
    inverted = estimate.high < 0.8 * estimate.no_skill
    return Seen(
        "critical",
        "The model does worse than guessing." if inverted else "The model does no better than guessing.",
        f"Averaged over the classes it finds {percent(estimate.value)} of the {facts.noun.many} (plausibly "
        f"{percent(estimate.low)} to {percent(estimate.high)}), and guessing finds {percent(estimate.no_skill)}.",
        "Check whether the labels are swapped or numbered differently in training and testing."
        if inverted
        else "Before tuning, check that the predictions line up with their rows, and that the inputs carry any signal.",
    )


def against_the_majority(facts: Facts) -> str:
    sample = facts.sample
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
    if facts.value("accuracy") > facts.value("majority_accuracy") + 1e-13:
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
    return Seen(
        "warning",
        f"The classes are imbalanced, {ratio(facts.size_ratio)} to 1.",
        f"There are {large} and only {small}, so missing that whole class would cost just {hidden.rstrip('%')} "
        "points of accuracy.",
        "Read the results class by class, and weight or rebalance the training data.",
    )


@check("small-sample", "warning", f"A class has 1 to {SMALL_SAMPLE - 1} rows.")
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
        title = f"{len(small):,} classes have under {SMALL_SAMPLE} {noun.many} each."
        detail = (
            f"They are {facts.with_sizes(small)}. The share of {quoted(facts.name(fewest))} that it finds "
            f"could be {doubt}."
        )
    each = "" if len(small) == 1 else " in each"
    return Seen("warning", title, detail, f"Add {needed} more to the test set, to have at least {SMALL_SAMPLE}{each}.")


@check(
    "slice-gap",
    "warning",
    "A slice is worse than the other rows beyond noise, in the headline metric or either error rate, after "
    "Holm's correction.",
)
def _slice_gap(facts: Facts) -> Seen | None:
    gaps = [
        (each.gaps[metric].p or 0, column, value, each, metric)
        for column, values in facts.slices.items()
        for value, each in values.items()
        for metric in each.worse_in
    ]
    if not gaps:
        return None
    _, column, value, worst, metric = min(gaps, key=lambda gap: gap[0])
    gap, record = worst.gaps[metric], METRICS[metric]
    others = [f"{quoted(gap[2])} ({METRICS[gap[4]].in_a_sentence})" for gap in gaps if gap[3] is not worst]
    task = facts.sample.task
    name = record.in_a_sentence
    if task.positive is None and metric in ERROR_RATES:
        name = f"the share of {quoted(facts.name(1 - ERROR_RATES.index(metric)))} that it gets wrong"
    return Seen(
        "warning",
        f"The model does worse where {shortened(column)} is {quoted(value)}.",
        sentences(
            f"On those {facts.noun(worst.n)}, {'its ' * (name == record.in_a_sentence)}{name} is "
            f"{figure(gap.after, record.unit)}, "
            f"against {figure(gap.before, record.unit)} on the rest, which the overall figure hides.",
            f"It also trails on {listed(list(dict.fromkeys(others)), 3)}." if others else None,
        ),
        "Check how well that group is covered in the training data, and whether its labels or inputs differ.",
    )


@check("rows-dropped", "warning", "`invalid: drop` left rows out.")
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
