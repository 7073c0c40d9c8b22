"""One experiment in a sentence or three, for a reader with no statistics."""

from unconfuse.compute.checks import against_the_majority
from unconfuse.compute.facts import Facts
from unconfuse.compute.headline import reaches
from unconfuse.results import Finding, Headline, Status, Verdict
from unconfuse.wording import amount, count, percent, plural, quoted, sentences, told_apart

# Findings about the model that temper a verdict, as opposed to those about the test set.
_TEMPERING = (
    "class-never-found",
    "slice-gap",
    "rows-dropped",
    "costlier-than-constant",
    "prevalence-gap",
    "miscalibrated",
)
_TOLERABLE_SHARE_OF_WEAK_CLASSES = 0.1


def judge(facts: Facts, headline: Headline, findings: list[Finding]) -> Verdict:
    by_code = {finding.code: finding for finding in findings}
    met = headline.target is None or reaches(facts.metrics[headline.metric].value, headline.target, headline.metric)
    if critical := [finding for finding in findings if finding.severity == "critical"]:
        first = critical[0]
        lost_one = first.code == "class-never-found" and first.detail.startswith("Anyone")
        comparison = against_the_majority(facts) if "below-majority" in by_code else _tally(facts)
        text = sentences(
            None if lost_one else first.detail,
            comparison
            if "below-majority" in by_code or not lost_one
            else sentences(comparison, f"That hides this {'label' if facts.multilabel else 'class'}.", first.detail),
            f"Taken class by class, {by_code['no-skill'].title.replace('The model', 'it')}"
            if "no-skill" in by_code and first.code != "no-skill"
            else None,
            headline.target_reading,
            "That does not outweigh this." if headline.target is not None and met else None,
        )
        covers = [code for code in (first.code, "no-skill", "below-majority") if code in by_code]
        return Verdict(status="critical", title=first.title, text=text, covers=covers)
    if facts.skill in ("unclear", "untestable"):
        return _undecided(facts, headline)
    weakness = _weakness(facts)
    if not weakness and "slice-gap" in by_code:
        weakness = by_code.pop("slice-gap").title.removeprefix("The model ").removesuffix(".")
    tempering = next((by_code[code] for code in _TEMPERING if code in by_code), None)
    status: Status = "warning" if weakness or tempering or not met else "good"
    perfect = facts.sample.right == facts.sample.total
    if weakness:
        title = f"The model beats guessing, but {weakness}."
    elif not met:
        title = "The model beats guessing, but misses its target."
    elif perfect:
        title = f"The model got all {facts.noun(facts.sample.total)} right."
    else:
        title = (
            f"The model beats guessing: it got {count(facts.sample.right)} of {facts.noun(facts.sample.total)} right."
        )
    text = sentences(
        "A perfect score is rare, so check that no test data leaked into training." if perfect else None,
        None if perfect else _tally(facts, counted=not weakness and met),
        None if perfect or (weakness or "").startswith("finds only") else _detail(facts),
        _cost(facts),
        tempering.title if tempering and tempering.code != "costlier-than-constant" else None,
        headline.target_reading,
    )
    return Verdict(status=status, title=title, text=text)


def _cost(facts: Facts) -> str | None:
    costs = facts.costs
    if costs is None:
        return None
    return (
        f"Its mistakes cost {amount(costs.per_thousand.value or 0)} per 1,000 {facts.noun.many}, against "
        f"{amount(costs.constant_per_thousand)} for always answering {quoted(costs.constant_answer)}."
    )


def about(name: str, verdict: Verdict) -> str:
    """A verdict's title, for where it must say which experiment it means."""
    subject = quoted(name)
    return (
        subject + verdict.title.removeprefix("The model")
        if verdict.title.startswith("The model ")
        else f"{subject}: {verdict.title}"
    )


def _tally(facts: Facts, counted: bool = False) -> str:
    sample = facts.sample
    if facts.multilabel:
        share = percent(facts.value("exact_match"))
        start = (
            f"That is {share}, counting only those with every label right"
            if counted
            else f"It got every label right in {count(sample.right)} of {facts.noun(sample.total)} ({share})"
        )
        return (
            f"{start}. It found {count(sample.mass.tp.sum())} of "
            f"{plural(sample.mass.support.sum(), 'true label')}, with "
            f"{plural(sample.mass.fp.sum(), 'false alarm')}."
        )
    accuracy, majority = told_apart(facts.value("accuracy"), facts.value("majority_accuracy"))
    start = (
        f"That is {accuracy}"
        if counted
        else f"It got {count(sample.right)} of {facts.noun(sample.total)} right ({accuracy})"
    )
    guess = (
        "giving the same answer"
        if facts.size_ratio == 1 and len(sample.present) > 1
        else f"guessing {quoted(facts.name(sample.largest))}"
    )
    return f"{start}; always {guess} would get {majority}."


def _undecided(facts: Facts, headline: Headline) -> Verdict:
    sample = facts.sample
    if facts.skill == "untestable":
        title = "Too few rows to tell: only one class has any."
        text = f"The model found {facts.found(sample.largest)}. Nothing here shows how it does on any other class."
    else:
        title = "Too few rows to tell whether the model beats guessing."
        size = facts.noun(sample.rows.support[sample.smallest], facts.name(sample.smallest))
        text = f"{_tally(facts)} With only {size}, both a useless model and a good one could give this result."
    return Verdict(status="unclear", title=title, text=sentences(text, headline.target_reading))


def _weakness(facts: Facts) -> str | None:
    """What a reader would be wrong to assume from "it beats guessing"."""
    sample, positive = facts.sample, facts.sample.task.positive
    weak = facts.weakest_first[sample.recalls[facts.weakest_first] < 0.5]
    if len(weak) == 1 and len(sample.present) <= 1 / _TOLERABLE_SHARE_OF_WEAK_CLASSES:
        return f"finds only {facts.found(weak[0])}"
    if len(weak) > max(1, _TOLERABLE_SHARE_OF_WEAK_CLASSES * len(sample.present)):
        return f"misses most {facts.noun.many} in {len(weak):,} of {len(sample.present):,} classes"
    if positive is not None and facts.value("precision") < 0.5:
        return f"most of its {quoted(facts.name(positive))} answers are false alarms"
    return None


def _detail(facts: Facts) -> str | None:
    sample, positive = facts.sample, facts.sample.task.positive
    if (
        positive is not None
        and sample.mass.support[positive]
        and (sample.task.negative is None or positive != sample.largest or not facts.imbalanced)
    ):
        return f"It found {facts.found(positive)}, with {plural(sample.mass.fp[positive], 'false alarm')}."
    if len(facts.weakest_first) and sample.recalls[weakest := facts.weakest_first[0]] < 1:
        counts = sample.mass
        found = f"{count(counts.tp[weakest])} of {count(counts.support[weakest])}"
        return (
            f"It is weakest on {quoted(facts.name(weakest))}, where it found {found} "
            f"({percent(sample.recalls[weakest])})."
        )
    return None
