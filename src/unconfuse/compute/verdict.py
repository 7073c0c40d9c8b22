"""One experiment in a sentence or three, for a reader with no statistics."""

from typing import NamedTuple

from unconfuse.compute.checks import CHECKS, against_the_majority, slice_in_words
from unconfuse.compute.facts import Facts
from unconfuse.compute.headline import reaches
from unconfuse.compute.metrics import METRICS
from unconfuse.model.results import Finding, Headline, Verdict
from unconfuse.wording.numbers import count, figure, percent, told_apart
from unconfuse.wording.phrases import kinds, plural, quoted, sentences

_TOLERABLE_SHARE_OF_WEAK_CLASSES = 0.1
_TOO_DEAR = "costlier-than-constant"


class _Point(NamedTuple):
    """How the title goes on after "The model beats guessing", and what the text then need not say."""

    words: str
    is_flaw: bool = True
    gives_tally: bool = False
    of_class: int | None = None


def judge(facts: Facts, headline: Headline, findings: list[Finding]) -> Verdict:
    """`findings` come worst first."""
    by_code = {finding.code: finding for finding in findings}
    met = headline.target is None or reaches(facts.metrics[headline.metric].value, headline.target, headline.metric)
    if findings and findings[0].severity == "critical":
        verdict = _alarming(facts, by_code)
    elif facts.skill in ("unclear", "untestable"):
        verdict = _undecided(facts)
    else:
        verdict = _skilled(facts, headline, by_code, met)
    is_no_excuse = verdict.status == "critical" and headline.target is not None and met
    text = sentences(verdict.text, headline.target_reading, "That does not outweigh this." if is_no_excuse else None)
    return verdict.model_copy(update={"text": text})


def _alarming(facts: Facts, by_code: dict[str, Finding]) -> Verdict:
    first = next(iter(by_code.values()))
    title_says_it_all = first.code == "class-never-found" and len(facts.never_found) == 1
    if "below-majority" in by_code:
        text = sentences(None if title_says_it_all else first.detail, against_the_majority(facts))
    elif title_says_it_all:
        text = sentences(_tally(facts), f"The total hides this {kinds(facts.multilabel)[0]}.", first.detail)
    else:  # Accuracy would only bring a second yardstick to a verdict on costs.
        text = sentences(first.detail, None if first.code == _TOO_DEAR else _tally(facts))
    if "no-skill" in by_code and first.code != "no-skill":
        text += f" Taken class by class, it does {'worse' if facts.inverted else 'no better'} than guessing."
    covers = [code for code in (first.code, "no-skill", "below-majority") if code in by_code]
    return Verdict(status="critical", title=first.title, text=text, covers=covers)


def _undecided(facts: Facts) -> Verdict:
    sample = facts.sample
    if facts.skill == "untestable":
        title = "Too few rows to tell: only one class has any."
        text = f"The model found {facts.found(sample.largest)}. Nothing here shows how it does on any other class."
    else:
        title = "Too few rows to tell whether the model beats guessing."
        size = facts.noun(sample.rows.support[sample.smallest], facts.name(sample.smallest))
        text = f"{_tally(facts)} With only {size}, both a useless model and a good one could give this result."
    return Verdict(status="unclear", title=title, text=text)


def _skilled(facts: Facts, headline: Headline, by_code: dict[str, Finding], met: bool) -> Verdict:
    sample = facts.sample
    is_too_dear = _TOO_DEAR in by_code
    point = _Point("saves nothing over a constant answer") if is_too_dear else _flaw(facts)
    point = point or (_achievement(facts) if met else _Point("misses its target"))
    tempering = [each for code, each in by_code.items() if CHECKS[code].tempers]
    title = f"The model beats guessing{', but' if point.is_flaw else ':'} {point.words}."
    if sample.right < sample.total:
        text = sentences(_tally(facts, counted=point.gives_tally), _detail(facts, point.of_class))
    else:
        text = "A perfect score is rare, so check that no test data leaked into training."
        title = title if point.is_flaw else f"The model got all {facts.noun(sample.total)} right."
    reason = tempering[0].title if tempering and not point.is_flaw else None  # for a status that the title belies
    return Verdict(
        status="warning" if point.is_flaw or tempering else "good",
        title=title,
        text=sentences(text, _headline(facts, headline), reason),
        covers=[_TOO_DEAR] * is_too_dear,
    )


def _headline(facts: Facts, headline: Headline) -> str | None:
    """The figure to judge by, unless the tally or the target gives it."""
    if facts.costs:
        return facts.cost_in_words
    metric, value = METRICS[headline.metric], facts.metrics[headline.metric].value
    if headline.metric == "accuracy" or headline.target is not None or facts.sample.right == facts.sample.total:
        return None
    return f"{metric.name}, the figure to judge it by, is {figure(value, metric.unit)}."


def _flaw(facts: Facts) -> _Point | None:
    """What a reader would be wrong to assume from "it beats guessing"."""
    sample, positive = facts.sample, facts.sample.task.positive
    weak = facts.weakest_first[sample.recalls[facts.weakest_first] < 0.5]
    if len(weak) == 1 and len(sample.present) <= 1 / _TOLERABLE_SHARE_OF_WEAK_CLASSES:
        return _Point(f"finds only {facts.found(weak[0])}", of_class=int(weak[0]))
    if len(weak) > max(1, _TOLERABLE_SHARE_OF_WEAK_CLASSES * len(sample.present)):
        return _Point(f"misses most {facts.noun.many} in {len(weak):,} of {len(sample.present):,} classes")
    if positive is not None and facts.value("precision") < 0.5:
        return _Point(f"most of its {quoted(facts.name(positive))} answers are false alarms")
    if facts.slice_gaps:
        return _Point(f"does worse {slice_in_words(facts.slice_gaps[0])}")
    return None


def _achievement(facts: Facts) -> _Point:
    """The count of right answers, unless that would flatter the model or belie the title."""
    sample = facts.sample
    if not facts.multilabel and len(sample.present) == 2 and (facts.imbalanced or facts.below_majority):
        return _Point(f"it found {facts.found(sample.smallest)}", is_flaw=False, of_class=sample.smallest)
    if not facts.multilabel and facts.below_majority:
        return _Point(f"it finds {percent(facts.value('balanced_accuracy'))} of the average class", is_flaw=False)
    return _Point(f"it got {count(sample.right)} of {facts.noun(sample.total)} right", is_flaw=False, gives_tally=True)


def _false_alarms(number: float) -> str:
    return plural(number, "false alarm") if number else "no false alarms"


def _tally(facts: Facts, counted: bool = False) -> str:
    sample = facts.sample
    right = f"{count(sample.right)} of {facts.noun(sample.total)}"
    if facts.multilabel:
        share = percent(facts.value("exact_match"))
        found = f"{count(sample.mass.tp.sum())} of {plural(sample.mass.support.sum(), 'true label')}"
        start = (
            f"That is {share}, counting only those with every label right"
            if counted
            else f"It got every label right in {right} ({share})"
        )
        return f"{start}. It found {found}, with {_false_alarms(sample.mass.fp.sum())}."
    accuracy, majority = told_apart(facts.value("accuracy"), facts.value("majority_accuracy"))
    start = f"That is {accuracy}" if counted else f"It got {right} right ({accuracy})"
    are_even = facts.size_ratio == 1 and len(sample.present) > 1
    guess = "giving the same answer" if are_even else f"guessing {quoted(facts.name(sample.largest))}"
    catch = ", but find nothing else" if facts.skill == "shown" and facts.below_majority else ""
    return f"{start}; always {guess} would get {majority}{catch}."


def _detail(facts: Facts, already_counted: int | None) -> str | None:
    """On the class that matters most: the positive one, unless that is the easy one, else the weakest."""
    sample, task = facts.sample, facts.sample.task
    counts, positive = sample.mass, task.positive
    if facts.multilabel and already_counted is None and len(judged := facts.weakest_first):
        label = judged[(counts.tp[judged] / (counts.support + counts.called)[judged]).argmin()]  # by F1
        found, alarms = (
            f"{count(counts.tp[label])} of {count(counts.support[label])}",
            _false_alarms(counts.fp[label]),
        )
        return f"It is weakest on {quoted(facts.name(label))}, where it found {found} with {alarms}."
    if positive is not None and counts.support[positive] and already_counted in (None, positive):
        alarms = _false_alarms(counts.fp[positive])
        if already_counted == positive:
            return f"It raised {alarms}."
        if task.negative is None or positive != sample.largest or not facts.imbalanced:
            return f"It found {facts.found(positive)}, with {alarms}."
    if already_counted is not None or not len(facts.weakest_first) or sample.recalls[facts.weakest_first[0]] == 1:
        return None
    weakest = facts.weakest_first[0]
    found = f"{count(counts.tp[weakest])} of {count(counts.support[weakest])} ({percent(sample.recalls[weakest])})"
    return f"It is weakest on {quoted(facts.name(weakest))}, where it found {found}."
