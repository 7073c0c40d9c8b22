"""The words among one experiment's figures: why this headline, the prices, and the thresholds' rules."""

from collections import Counter

from unconfuse.model.results import Definition
from unconfuse.wording.numbers import amount, figure, percent, ratio, told_apart, without_point_zero
from unconfuse.wording.phrases import Noun, capitalised, in_a_sentence, listed, quoted, sentences

WHY_AUC = "No threshold was chosen, and the default of 0.5 does not suit these scores. ROC AUC needs none."
_MOST_PRICES = 6
_RULES = {
    "current": "Current",
    "best-f1": "Best F1",
    "lowest-cost": "Lowest cost",
    "lowest-production-cost": "Lowest cost in production",
    "min-precision": "Precision at least {}",
    "min-recall": "Recall at least {}",
}


def why_priced(why: str, prevalence: float | None) -> str:
    return sentences(
        why, prevalence is not None and f"It is counted at the {percent(prevalence)} positives expected in production."
    )


def why_macro_f1(noun: Noun) -> str:
    return (
        f"Each {noun.one} can have several labels or none. Macro F1 counts every label the same, and gives "
        "no credit for the many that are rightly left off."
    )


def why_accuracy(classes: int, size_ratio: float) -> str:
    if classes < 2:
        return "Only one class has any rows, so accuracy is the share of that class that is found."
    sizes = "equally common" if size_ratio < 1.05 else f"close enough in size ({ratio(size_ratio)} to 1 at most)"
    return f"The classes are {sizes}, so the share of right answers is a fair summary."


def _uneven(large: str, small: str, size_ratio: float) -> str:
    return f"{quoted(large)} outnumbers {quoted(small)} {ratio(size_ratio)} to 1"


def why_f1(large: str, small: str, size_ratio: float) -> str:
    return (
        f"{_uneven(large, small, size_ratio)}, so accuracy says little about the class that matters. F1 is high only "
        "if the model both finds that class and raises few false alarms."
    )


def why_balanced_accuracy(large: str, small: str, size_ratio: float, dominates: bool, is_positive: bool) -> str:
    flattered = "accuracy, precision and F1 mostly reflect" if is_positive else "accuracy mostly reflects"
    effect = f"{flattered} the large class" if dominates else "accuracy gives small classes little weight"
    return f"{_uneven(large, small, size_ratio)}, so {effect}. Balanced accuracy counts every class the same."


def why_chosen(chosen: Definition, suited: Definition, why_suited: str) -> str:
    return (
        f"{chosen.name} was set as the headline; it suits when {chosen.use_when.split(';')[0]}. "
        f"The data alone would point to {in_a_sentence(suited.name)}. {capitalised(why_suited)}"
    )


def against_target(metric: Definition, value: float | None, target: float, met: bool, within_noise: bool) -> str:
    level = without_point_zero(figure(target, metric.unit))
    goal = f"the {level} target" if metric.unit == "share" else f"the target of {level}"
    if value is None:
        return f"{metric.name} is undefined, so {goal} is not met."
    doubt = ", though the gap is within noise" * within_noise
    return f"{metric.name} of {told_apart(value, target, metric.unit)[0]} {'meets' if met else 'misses'} {goal}{doubt}."


def prices(
    costs: dict[tuple[str, str], float],
    default: float,
    positive: str | None,
    negative: str | None,
    abstention: str | None,
) -> str:
    if positive is not None and negative is not None and all(actual != answer for actual, answer in costs):
        miss, alarm = costs.get((positive, negative), default), costs.get((negative, positive), default)
        aside = costs.get((positive, abstention or ""))
        return sentences(
            f"A miss costs {amount(miss)} and a false alarm {amount(alarm)}.",
            aside is not None and f"Abstaining costs {amount(aside)}.",
        )
    dearest = sorted(costs.items(), key=lambda item: -item[1])
    each = [
        f"{amount(cost)} for answering {quoted(answer)} to {quoted(actual)}"
        for (actual, answer), cost in dearest[: _MOST_PRICES + 1]
    ]
    given = f"It costs {listed(each, _MOST_PRICES, total=len(dearest))}." if each else None
    return sentences(given, bool(default) and f"Any {'other ' * bool(each)}mistake costs {amount(default)}.")


def label_prices(costs: dict[str, tuple[float, float]]) -> str:
    usual = Counter(costs.values()).most_common(1)[0][0]
    others = [f"{quoted(name)} ({amount(own[0])} and {amount(own[1])})" for name, own in costs.items() if own != usual]
    return sentences(
        f"A missed label costs {amount(usual[0])} and a wrong one {amount(usual[1])}.",
        bool(others) and f"The prices differ for {listed(others, _MOST_PRICES)}.",
    )


def threshold_rule(code: str, floor: float | None) -> str:
    return _RULES[code].format(without_point_zero(percent(floor)))


def unmet_floor(metric: str, floor: float, most: float, rows_needed: int | None) -> str:
    wanted = f"a {metric} of {without_point_zero(percent(floor))}"
    if most < floor:
        return f"No threshold reaches {wanted}; the most is {percent(most)}."
    how_many = "No test set can show 100%." if rows_needed is None else f"That would take about {rows_needed:,} rows."
    return f"Some thresholds reach {wanted} here, but none is shown to on new data. {how_many}"
