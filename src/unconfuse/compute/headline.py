"""The metric to judge by, why, and how it stands against a target."""

from unconfuse.compute.facts import Facts
from unconfuse.compute.metrics import METRICS
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Headline
from unconfuse.wording.numbers import figure, percent, ratio, told_apart, without_point_zero
from unconfuse.wording.phrases import capitalised, listed, quoted

_EVEN_HANDED = "Balanced accuracy counts every class the same."


def _suited(facts: Facts) -> tuple[str, str]:
    sample = facts.sample
    if sample.task.costs:
        rate = sample.task.prevalence
        elsewhere = "" if rate is None else f" It is counted at the {percent(rate)} positives expected in production."
        return "cost_per_row", f"The mistakes have prices, and their average is what using this model costs.{elsewhere}"
    if facts.multilabel:
        return (
            "macro_f1",
            f"Each {facts.noun.one} can have several labels or none. Macro F1 counts every label the same, and gives "
            "no credit for the many that are rightly left off.",
        )
    if len(sample.present) < 2:
        return "accuracy", "Only one class has any rows, so accuracy is the share of that class that is found."
    if not facts.imbalanced:
        sizes = (
            "equally common"
            if facts.size_ratio < 1.05
            else f"close enough in size ({ratio(facts.size_ratio)} to 1 at most)"
        )
        return "accuracy", f"The classes are {sizes}, so the share of right answers is a fair summary."
    large, small = quoted(facts.name(sample.largest)), quoted(facts.name(sample.smallest))
    uneven = f"{large} outnumbers {small} {ratio(facts.size_ratio)} to 1"
    positive = sample.task.positive
    if positive is not None and sample.mass.support[positive] == sample.mass.support[sample.smallest]:
        return "f1", (
            f"{uneven}, so accuracy says little about the class that matters. F1 is high only if the model both finds "
            "that class and raises few false alarms."
        )
    if sample.mass.support[sample.largest] < sample.total / 2:
        return "balanced_accuracy", f"{uneven}, so accuracy gives small classes little weight. {_EVEN_HANDED}"
    flattered = (
        "accuracy, precision and F1 mostly reflect" if positive == sample.largest else "accuracy mostly reflects"
    )
    return (
        "balanced_accuracy",
        f"{uneven}, so {flattered} the large class. {_EVEN_HANDED}",
    )


def choose_headline(facts: Facts) -> Headline:
    suited, why = _suited(facts)
    chosen = facts.settings.headline or suited
    if chosen not in facts.metrics:
        raise UnconfuseError(
            f"`headline` is {chosen}, which needs a positive class, scores or costs that this experiment does not "
            f"have. Add them, or choose from {listed(list(facts.metrics), 30, 'or')}.",
            setting="headline",
        )
    if chosen != suited:
        why = (
            f"{METRICS[chosen].name} was set as the headline; it suits when {METRICS[chosen].use_when.split(';')[0]}. "
            f"The data alone would point to {METRICS[suited].in_a_sentence}. {capitalised(why)}"
        )
    target = facts.settings.target
    reading = None if target is None else _against_target(facts, chosen, target)
    return Headline(metric=chosen, why=why, target=target, target_reading=reading)


def reaches(value: float | None, target: float, metric: str) -> bool:
    return value is not None and METRICS[metric].direction * (value - target) >= -1e-12


def _against_target(facts: Facts, chosen: str, target: float) -> str:
    metric, estimate = METRICS[chosen], facts.metrics[chosen]
    if metric.clipped(target) != target:
        raise UnconfuseError(
            f"`target` is {target:g}, which {metric.in_a_sentence} cannot reach. Write a share as 0.8 or 80%.",
            setting="target",
        )
    level = without_point_zero(figure(target, metric.unit))
    goal = f"the {level} target" if metric.unit == "share" else f"the target of {level}"
    if estimate.value is None:
        return f"{metric.name} is undefined, so {goal} is not met."
    value = told_apart(estimate.value, target, metric.unit)[0]
    ends = [reaches(end, target, chosen) for end in (estimate.low, estimate.high)]
    doubt = "" if ends[0] == ends[1] else ", though the gap is within noise"
    outcome = "meets" if reaches(estimate.value, target, chosen) else "misses"
    return f"{metric.name} of {value} {outcome} {goal}{doubt}."
