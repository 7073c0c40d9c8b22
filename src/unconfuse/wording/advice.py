"""The words of each step to try."""

from unconfuse.wording.messages import ClassCount, advice
from unconfuse.wording.numbers import amount, exactly, percent, ratio
from unconfuse.wording.phrases import Noun, listed, plural, quoted, sentences

Words = tuple[str, str]


def _mistakes(misses: float, false_alarms: float) -> str:
    return f"{plural(misses, 'miss', 'misses')} and {plural(false_alarms, 'false alarm')}"


@advice("test-other-classes")
def test_other_classes(_: Noun) -> Words:
    return "Test the other classes.", "Add rows of each to the test set."


@advice("harder-data")
def harder_data(_: Noun) -> Words:
    return "Test it on harder data.", "This test set holds no mistake to learn from."


@advice("read-mistakes")
def read_mistakes(_: Noun) -> Words:
    return "Read some of its mistakes.", "`mistakes: 50` lists them by id or line."


@advice("move-threshold")
def move_threshold(
    _: Noun, *, rule: str, threshold: float, before: float, after: float, misses: float, false_alarms: float
) -> Words:
    counts, fall = _mistakes(misses, false_alarms), f"from {amount(before)} to {amount(after)}"
    gain = {
        "best-f1": f"On this data F1 rises from {percent(before)} to {percent(after)}, with {counts}.",
        "lowest-cost": f"On this data the cost falls {fall}, with {counts}.",
        "lowest-production-cost": f"In production the cost per 1,000 would fall {fall}. On this data it has {counts}.",
    }[rule]
    return f"Try a threshold of {exactly(threshold)}.", f"{gain} A gain remains under cross-validation."


@advice("worst-label")
def worst_label(_: Noun, *, label: ClassCount) -> Words:
    return (
        "Start with the label that is most often wrong.",
        f"{quoted(label.name)} has {_mistakes(label.support - label.found, label.false_alarms)}. Read some, and "
        "check its threshold and its labels.",
    )


@advice("missing-answers")
def missing_answers(noun: Noun, *, actual: str, number: float) -> Words:
    return "Fix the missing answers.", f"The commonest mistake is giving no valid answer: {noun(number, actual)}."


@advice("price-mistakes")
def price_mistakes(_: Noun, *, misses: float, false_alarms: float, has_scores: bool) -> Words:
    trade = "A lower threshold trades misses for false alarms, and a higher one does the reverse."
    return "Decide which mistake is worse.", sentences(
        f"It has {_mistakes(misses, false_alarms)}.",
        has_scores and trade,
        f"Set `costs` to see what {'each choice' if has_scores else 'they'} would cost.",
    )


@advice("commonest-mistake")
def commonest_mistake(noun: Noun, *, actual: str, predicted: str, number: float, share: float, is_main: bool) -> Words:
    mistake = f"{quoted(actual)} for {quoted(predicted)} in {noun(number)}"
    if not is_main:
        return (
            "Start with the weakest classes.",
            f"Its mistakes are spread thin: the commonest, taking {mistake}, is {percent(share)} of them.",
        )
    return (
        "Start with the commonest mistake.",
        f"It mistook {mistake}, {percent(share)} of all its mistakes. Read {'that one' if number == 1 else 'some'}, "
        "to see whether the label or the model is at fault.",
    )


@advice("weight-labels")
def weight_labels(noun: Noun, *, rarest: str, size_ratio: float) -> Words:
    return (
        "Weight the rare labels.",
        f"If the training data is as uneven as this, weight each {quoted(rarest)} {noun.one} {ratio(size_ratio)} times "
        "as much as one without it, or over-sample it, under-sample the rest or synthesise more. Never change the "
        "test set.",
    )


@advice("weight-classes")
def weight_classes(_: Noun, *, weights: dict[str, float], is_every_class: bool) -> Words:
    each = listed([f"{amount(weight)} for {quoted(name)}" for name, weight in weights.items()], len(weights))
    extent = "of" if is_every_class else "of n ÷ (classes × class size), which run between"
    return "Weight the errors.", f"If the training data is as uneven as this, use class weights {extent} {each}."


@advice("rebalance")
def rebalance(noun: Noun, *, largest: str, smallest: str, size_ratio: float) -> Words:
    large, small, times = quoted(largest), quoted(smallest), ratio(size_ratio)
    return (
        "Or rebalance the training data, never the test set.",
        f"Under-sample {large} by keeping 1 in {times}; over-sample {small} by using each {noun.one} {times} "
        f"times; or synthesise {ratio(size_ratio - 1)} new {small} {noun.many} per real one. Real ones are "
        f"better, but rare {noun.many} can be costly to collect, so equal classes are not always possible.",
    )
