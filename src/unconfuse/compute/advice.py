"""What to try, in this data's numbers."""

from collections.abc import Iterator

from unconfuse.compute.facts import Facts
from unconfuse.observations import NO_ANSWER
from unconfuse.results import Advice, Finding
from unconfuse.wording import amount, listed, percent, plural, quoted, ratio

_FIRST_STEPS = {
    "class-never-found": "Find out why it is never found.",
    "no-skill": "Rule out a mix-up.",
    "slice-gap": "Look at the weakest group.",
    "small-sample": "Test on more.",
}
_MOST_WEIGHTS = 6


def what_to_try(facts: Facts, findings: list[Finding]) -> list[Advice]:
    urgent = [finding for finding in findings if finding.code in _FIRST_STEPS]
    steps = [
        (finding.code == "small-sample", Advice(title=_FIRST_STEPS[finding.code], text=finding.remedy))
        for finding in urgent
    ]
    advice = [
        *(step for can_wait, step in steps if not can_wait),
        *_commonest_mistake(facts),
        *_against_imbalance(facts),
        *(step for can_wait, step in steps if can_wait),
    ]
    return advice or [Advice(title="Test it on harder data.", text="This test set holds no mistake to learn from.")]


def _commonest_mistake(facts: Facts) -> Iterator[Advice]:
    sample, task = facts.sample, facts.sample.task
    if not facts.confusions or facts.skill == "none":
        return
    top = facts.confusions[0]
    cases = facts.noun(top.count, facts.name(top.actual))
    if facts.name(top.predicted) == NO_ANSWER:
        yield Advice(
            title="Fix the missing answers.", text=f"The commonest mistake is giving no valid answer: {cases}."
        )
    elif task.positive is not None and task.negative is not None:
        misses, alarms = sample.mass.fn[task.positive], sample.mass.fp[task.positive]
        yield Advice(
            title="Decide which mistake is worse.",
            text=f"It has {plural(misses, 'miss', 'misses')} and {plural(alarms, 'false alarm')}. A lower "
            "threshold trades "
            "misses for false alarms, and a higher one does the reverse.",
        )
    else:
        share = percent(top.count / (sample.total - sample.right))
        yield Advice(
            title="Start with the commonest mistake.",
            text=f"It mistook {quoted(facts.name(top.actual))} for {quoted(facts.name(top.predicted))} in "
            f"{facts.noun(top.count)}, "
            f"{share} of all its mistakes. Read some: "
            "the labels may be wrong, the two classes may overlap, or the model may lack what tells them apart.",
        )


def _against_imbalance(facts: Facts) -> Iterator[Advice]:
    sample = facts.sample
    if not facts.imbalanced or sample.right == sample.total:
        return
    support, noun = sample.mass.support, facts.noun
    shown = sample.present if len(sample.present) <= _MOST_WEIGHTS else [sample.largest, sample.smallest]
    weights = listed(
        [
            f"{amount(sample.total / len(sample.present) / support[index])} for {quoted(facts.name(index))}"
            for index in shown
        ],
        _MOST_WEIGHTS,
    )
    extent = "of" if len(shown) == len(sample.present) else "of n ÷ (classes × class size), which run between"
    large, small, times = (
        quoted(facts.name(sample.largest)),
        quoted(facts.name(sample.smallest)),
        ratio(facts.size_ratio),
    )
    yield Advice(
        title="Weight the errors.",
        text=f"If the training data is as uneven as this, use class weights {extent} {weights}.",
    )
    yield Advice(
        title="Or rebalance the training data, never the test set.",
        text=f"Under-sample {large} by keeping 1 in {times}; over-sample {small} by using each {noun.one} "
        f"{times} times; or "
        f"synthesise {ratio(facts.size_ratio - 1)} new {small} {noun.many} per real one. Real ones are better, but "
        f"rare {noun.many} "
        "can be costly to collect, so equal classes are not always possible.",
    )
