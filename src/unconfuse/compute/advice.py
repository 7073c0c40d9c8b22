"""What to try, in this data's numbers."""

from collections.abc import Iterator

from unconfuse.compute.checks import CHECKS
from unconfuse.compute.facts import Facts
from unconfuse.compute.thresholds import BEST_F1, CHEAPEST_IN_USE, CURRENT, LOWEST_COST
from unconfuse.model.results import Advice, Finding
from unconfuse.wording.numbers import amount, exactly, percent, ratio
from unconfuse.wording.phrases import listed, plural, quoted

_MOST_WEIGHTS = 6
_FEW_CLASSES = 10
_WORTHWHILE = 0.03
_SHARE_OF_A_MAIN_MISTAKE = 0.05


def what_to_try(facts: Facts, findings: list[Finding]) -> list[Advice]:
    steps = {each.code: Advice(title=step, text=each.remedy) for each in findings if (step := CHECKS[each.code].step)}
    more_data = [steps.pop("small-sample")] if "small-sample" in steps else []
    thresholds = list(_better_threshold(facts))
    if thresholds:
        steps.pop("costlier-than-constant", None)  # The threshold says the same, in numbers.
    basics = [steps.pop(code) for code in ("class-never-found", "no-skill") if code in steps]
    # Wrong answers in most of a class matter more than how sure the model is.
    is_mostly_missed = (
        len(facts.sample.present) <= _FEW_CLASSES and (facts.sample.recalls[facts.weakest_first] < 0.5).any()
    )
    later = [steps.pop("miscalibrated")] if is_mostly_missed and "miscalibrated" in steps else []
    others = [*thresholds, *steps.values(), *_commonest_mistake(facts), *_against_imbalance(facts), *later]
    advice = [*basics, *(more_data + others if facts.skill == "unclear" else others + more_data)]
    if facts.skill == "untestable":
        advice.insert(0, Advice(title="Test the other classes.", text="Add rows of each to the test set."))
    if facts.sample.right == facts.sample.total:
        advice.append(Advice(title="Test it on harder data.", text="This test set holds no mistake to learn from."))
    return advice or [Advice(title="Read some of its mistakes.", text="`mistakes: 50` lists them by id or line.")]


def _better_threshold(facts: Facts) -> Iterator[Advice]:
    if len(facts.thresholds) != 1:
        return
    points = {point.rule: point for point in facts.thresholds[0].points}
    current, best = points[CURRENT], points.get(CHEAPEST_IN_USE) or points.get(LOWEST_COST) or points[BEST_F1]
    counts = f"{plural(best.fn, 'miss', 'misses')} and {plural(best.fp, 'false alarm')}"
    if best.rule == BEST_F1:
        is_worthwhile = (best.f1.value or 0) > (current.f1.value or 0) + _WORTHWHILE
        gain = f"On this data F1 rises from {percent(current.f1.value)} to {percent(best.f1.value)}, with {counts}."
    else:
        before, after = (
            (each.cost if best.rule == LOWEST_COST else each.production_cost) or 0 for each in (current, best)
        )
        is_worthwhile, fall = after < (1 - _WORTHWHILE) * before, f"from {amount(before)} to {amount(after)}"
        gain = (
            f"On this data the cost falls {fall}, with {counts}."
            if best.rule == LOWEST_COST
            else f"In production the cost per 1,000 would fall {fall}. On this data it has {counts}."
        )
    if is_worthwhile and best.threshold is not None:
        yield Advice(
            title=f"Try a threshold of {exactly(best.threshold)}.", text=f"{gain} Confirm it on other data first."
        )


def _commonest_mistake(facts: Facts) -> Iterator[Advice]:
    sample, task = facts.sample, facts.sample.task
    if facts.multilabel and sample.right < sample.total:
        worst = int((sample.mass.fn + sample.mass.fp).argmax())
        yield Advice(
            title="Start with the label that is most often wrong.",
            text=f"{quoted(facts.name(worst))} has {plural(sample.mass.fn[worst], 'miss', 'misses')} and "
            f"{plural(sample.mass.fp[worst], 'false alarm')}. Read some, and check its threshold and its labels.",
        )
    if not facts.confusions or facts.skill == "none" or (task.costs and task.negative is not None):
        return
    top = facts.confusions[0]
    cases = facts.noun(top.count, facts.name(top.actual))
    if top.predicted == task.no_answer:
        yield Advice(
            title="Fix the missing answers.", text=f"The commonest mistake is giving no valid answer: {cases}."
        )
    elif task.positive is not None and task.negative is not None:
        misses, alarms = sample.mass.fn[task.positive], sample.mass.fp[task.positive]
        yield Advice(
            title="Decide which mistake is worse.",
            text=f"It has {plural(misses, 'miss', 'misses')} and {plural(alarms, 'false alarm')}. A lower threshold "
            "trades misses for false alarms, and a higher one does the reverse. Set `costs` to see what each choice "
            "would cost.",
        )
    else:
        share = top.count / (sample.total - sample.right)
        mistake = f"{quoted(facts.name(top.actual))} for {quoted(facts.name(top.predicted))} in {facts.noun(top.count)}"
        if share < _SHARE_OF_A_MAIN_MISTAKE:
            yield Advice(
                title="Start with the weakest classes.",
                text=f"Its mistakes are spread thin: the commonest, taking {mistake}, is {percent(share)} of them.",
            )
        else:
            yield Advice(
                title="Start with the commonest mistake.",
                text=f"It mistook {mistake}, {percent(share)} of all its mistakes. Read "
                f"{'that one' if top.count == 1 else 'some'}, to see whether the label or the model is at fault.",
            )


def _against_imbalance(facts: Facts) -> Iterator[Advice]:
    sample = facts.sample
    if not facts.imbalanced or sample.right == sample.total:
        return
    support, noun = sample.mass.support, facts.noun
    if facts.multilabel:
        rare = quoted(facts.name(sample.smallest))
        yield Advice(
            title="Weight the rare labels.",
            text=f"If the training data is as uneven as this, weight each {rare} {noun.one} "
            f"{ratio(facts.size_ratio)} times as much as one without it, or over-sample it, under-sample the "
            "rest or synthesise more. Never change the test set.",
        )
        return
    shown = sample.present if len(sample.present) <= _MOST_WEIGHTS else [sample.largest, sample.smallest]
    weights = listed(
        [
            f"{amount(sample.total / len(sample.present) / support[index])} for {quoted(facts.name(index))}"
            for index in shown
        ],
        _MOST_WEIGHTS,
    )
    extent = "of" if len(shown) == len(sample.present) else "of n ÷ (classes × class size), which run between"
    large, small = quoted(facts.name(sample.largest)), quoted(facts.name(sample.smallest))
    times = ratio(facts.size_ratio)
    yield Advice(
        title="Weight the errors.",
        text=f"If the training data is as uneven as this, use class weights {extent} {weights}.",
    )
    yield Advice(
        title="Or rebalance the training data, never the test set.",
        text=f"Under-sample {large} by keeping 1 in {times}; over-sample {small} by using each {noun.one} {times} "
        f"times; or synthesise {ratio(facts.size_ratio - 1)} new {small} {noun.many} per real one. Real ones are "
        f"better, but rare {noun.many} can be costly to collect, so equal classes are not always possible.",
    )
