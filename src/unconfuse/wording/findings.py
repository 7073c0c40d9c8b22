"""The words of each finding about one experiment."""

from dataclasses import dataclass

from unconfuse.wording.messages import ClassCount, Measure, Where, finding, with_sizes
from unconfuse.wording.numbers import amount, count, figure, gap, percent, ratio, told_apart
from unconfuse.wording.phrases import Noun, kinds, listed, plural, quoted, sentences

Words = tuple[str, str, str]

# These head a finding's remedy where it is a step to try.
STEPS = {
    "renumbered": "Check how the classes are numbered.",
    "unparsed-answers": "Look at the answers that name no class.",
    "class-never-found": "Find out why it is never found.",
    "poor-threshold": "Choose a threshold.",
    "grade-lean": "Correct the lean.",
    "grade-far-off": "Look at that grade.",
    "mostly-abstains": "Plan for what it leaves.",
    "no-skill": "Rule out a mix-up.",
    "drift": "Trace the fall.",
    "recent-fall": "Look into the latest fall.",
    "weak-spot": "Start with the weak spot.",
    "slice-gap": "Look at the weakest group.",
    "costlier-than-constant": "Make it pay.",
    "prevalence-gap": "Prepare for rarer positives.",
    "miscalibrated": "Fix the probabilities.",
    "small-sample": "Test on more.",
}


@dataclass(frozen=True)
class Majority:
    """The model beside one constant answer: by accuracy or, with several labels, by Hamming loss."""

    ours: float
    constant: float
    answer: str | None  # None with several labels
    mistakes_saved: float

    def in_words(self, noun: Noun) -> str:
        ours, constant = told_apart(self.ours, self.constant)
        if self.answer is None:
            return (
                f"It gets {ours} of its yes-or-no answers wrong; one fixed answer for every {noun.one} would "
                f"get {constant} wrong."
            )
        guessing = f"always guessing {quoted(self.answer)}"
        if ours == constant:
            return f"Its {ours} accuracy is exactly that of {guessing}."
        fewer = plural(self.mistakes_saved, "fewer mistake")
        return f"Its {ours} accuracy is below the {constant} of {guessing}, which would make {fewer}."


@dataclass(frozen=True)
class Bill:
    per_thousand: float
    constant_per_thousand: float
    constant_answer: str
    prevalence: float | None

    def in_words(self, noun: Noun) -> str:
        start = "Its mistakes cost"
        if self.prevalence is not None:
            start = f"With {percent(self.prevalence)} positives in production, its mistakes would cost"
        return (
            f"{start} {amount(self.per_thousand)} per 1,000 {noun.many}, against "
            f"{amount(self.constant_per_thousand)} for always answering {quoted(self.constant_answer)}."
        )


@dataclass(frozen=True)
class Scale:
    """A class's cases, beside the sum of its probabilities."""

    name: str
    observed: float
    expected: float


@finding("class-never-found")
def class_never_found(noun: Noun, *, classes: list[ClassCount], number: int, support: float, multilabel: bool) -> Words:
    many = kinds(multilabel)[1]
    warning = "Anyone who relies on it will miss them all."
    if number == 1:
        title, detail, them = f"The model found {classes[0].in_words(noun)}.", warning, quoted(classes[0].name)
    else:
        title = f"The model found 0 of {noun(support)} in {number:,} {many}."
        detail, them = f"They are {with_sizes(classes, number)}. {warning}", f"each of these {many}"
    remedy = f"Check that {them} is in the training data under the same label, and that the model can give that answer."
    return title, detail, remedy


def against_guessing(value: float, high: float, guessing: float, inverted: bool) -> str:
    """A model that did a little better, on too few rows, may have some skill."""
    may_have_some = value > guessing and high > guessing + (1 - guessing) / 10
    return "does worse than" if inverted else "is not shown to beat" if may_have_some else "does no better than"


@finding("no-skill")
def no_skill(
    _: Noun,
    *,
    value: float,
    low: float,
    high: float,
    guessing: float,
    multilabel: bool,
    inverted: bool,
    has_grades: bool,
) -> Words:
    measured = "Its macro F1 is" if multilabel else "Averaged over the classes, the share that it finds is"
    return (
        f"The model {against_guessing(value, high, guessing, inverted)} guessing.",
        "{} {} (plausibly {} to {}), and guessing gets {}.".format(
            "Its quadratic kappa is" if has_grades else measured,
            *(figure(each, "coefficient" if has_grades else "share") for each in (value, low, high, guessing)),
        ),
        "Check whether the labels are swapped or numbered differently in training and testing."
        if inverted
        else "Before tuning, check that the predictions line up with their rows, and that the inputs carry any signal.",
    )


@finding("below-majority")
def below_majority(noun: Noun, *, majority: Majority, has_skill: bool, may_be_fair: bool) -> Words:
    return (
        "A constant answer is right at least as often.",
        sentences(majority.in_words(noun), may_be_fair and "That can be a fair price for finding rare cases."),
        f"Judge it by what it finds and misses in each {kinds(majority.answer is None)[0]}."
        if has_skill
        else "Do not quote the accuracy as a sign of quality.",
    )


@finding("slice-gap")
def slice_gap(
    noun: Noun,
    *,
    where: Where,
    n: int,
    metric: Measure,
    missed_class: str | None,
    own: float,
    rest: float,
    at_same_mix: bool,
    others: list[tuple[Where, Measure]],
    number_of_others: int,
) -> Words:
    measure = (
        f"its {metric.lower}" if missed_class is None else f"the share of {quoted(missed_class)} that it gets wrong"
    )
    trailing = [f"{place} ({each.lower})" for place, each in others]
    return (
        f"The model does worse {where}.",
        sentences(
            f"In that group of {noun.rows(n)}, {measure} is {metric(own)}, against {metric(rest)} on the "
            f"rest{' at the same mix of classes' * at_same_mix}.",
            bool(others) and f"It also trails {listed(trailing, 3, total=number_of_others)}.",
        ),
        "Check how well that group is covered in the training data, and whether its labels or inputs differ.",
    )


@finding("unparsed-answers")
def unparsed_answers(_: Noun, *, unparsed: int, answers: int) -> Words:
    return (
        f"{count(unparsed)} of {plural(answers, 'answer')} named no single class ({percent(unparsed / answers)}).",
        "Refusals and answers that name several classes are among them. They count as mistakes.",
        "Read some with `mistakes: 50`. If they do hold an answer, give `extract` a pattern that finds it.",
    )


@finding("repeated-ids")
def repeated_ids(_: Noun, *, repeats: int, rows: int) -> Words:
    return (
        f"{count(repeats)} of {plural(rows, 'row')} {'repeats' if repeats == 1 else 'repeat'} an id.",
        "Every row is counted, and rows with one id are taken as one piece of evidence.",
        "If they are copies, remove them. If they belong together, name the column under `columns.group`.",
    )


@finding("renumbered")
def renumbered(_: Noun, *, swaps: list[tuple[str, str]], number: int, accuracy: float, if_renumbered: float) -> Words:
    read_as = listed([f"{quoted(answer)} as {quoted(meant)}" for answer, meant in swaps], 3, total=number)
    return (
        "The answers seem to be numbered differently from the truth.",
        f"Reading {read_as} would take accuracy from {percent(accuracy)} to {percent(if_renumbered)}.",
        "Check the order of the classes in training. If it differs, map the model's codes to names with `answers`.",
    )


@finding("rows-dropped")
def rows_dropped(_: Noun, *, dropped: int, rows: int) -> Words:
    return (
        f"{count(dropped)} of {plural(rows, 'row')} {'was' if dropped == 1 else 'were'} left out "
        f"({percent(dropped / rows)}).",
        "A label or score was missing or not among the classes. If those are the hard cases, every figure here "
        "is too kind.",
        "Fill them in, or count missing answers as mistakes with `invalid: wrong`.",
    )


@finding("score-unused")
def score_unused(_: Noun, *, reasons: list[str]) -> Words:
    remedy = "The matrix is unaffected, but curves and calibration need a score that can be trusted."
    return "A score column was set aside.", sentences(*reasons), remedy


@finding("costlier-than-constant")
def costlier_than_constant(noun: Noun, *, bill: Bill, is_level: bool) -> Words:
    return (
        f"Always answering {quoted(bill.constant_answer)} would cost {'the same' if is_level else 'less'}.",
        bill.in_words(noun),
        "Move the threshold towards the cheaper kind of mistake, or train with these costs as weights.",
    )


@finding("prevalence-gap")
def prevalence_gap(
    noun: Noun,
    *,
    precision: float,
    prevalence: float,
    expected_precision: float | None,
    expected_prevalence: float,
    false_alarms: float,
    finds: float,
) -> Words:
    return (
        f"In production, precision would fall to {percent(expected_precision)}.",
        f"It is {percent(precision)} here, where {percent(prevalence)} of {noun.many} are positive. If "
        f"{percent(expected_prevalence)} are, expect {amount(false_alarms, 2)} false alarms for {amount(finds, 2)} "
        "real "
        "finds in every 1,000.",
        "Plan for that many false alarms, or choose the threshold for that rate.",
    )


@finding("miscalibrated")
def miscalibrated(
    noun: Noun,
    *,
    of_class: str | None,
    in_bin: float,
    claimed: float,
    observed: float,
    error: float,
    scale: Scale | None,
    multilabel: bool,
) -> Words:
    if scale:
        times, is_high = (
            ratio(max(scale.expected / scale.observed, scale.observed / scale.expected)),
            scale.expected > scale.observed,
        )
        return (
            f"Its probabilities of {quoted(scale.name)} are about {times} times too {'high' if is_high else 'low'}.",
            f"They add up to {amount(scale.expected)}, and there are {noun(scale.observed, scale.name)}. That misleads "
            "anyone who reads them as risks.",
            f"Recalibrate on held-out data.{' Weighting or rebalancing in training is a common cause.' * is_high}",
        )
    title, outcome = (
        f"The model is {'over' if claimed > observed else 'under'}confident.",
        "were true" if multilabel else "were right",
    )
    if of_class is not None:
        title, outcome = "The scores cannot be read as probabilities.", f"were {quoted(of_class)}"
    claim, truth = told_apart(claimed, observed)
    claims = plural(in_bin, "probability", "probabilities") if multilabel else noun(in_bin)
    return (
        title,
        f"In {claims} where it claimed about {claim}, {truth} {outcome}. On average it is off by "
        f"{gap(error, 'share')}, which misleads anyone who acts on its certainty.",
        "Recalibrate on held-out data, with temperature scaling or isotonic regression.",
    )


@finding("imbalance")
def imbalance(
    noun: Noun,
    *,
    largest: tuple[float, str],
    smallest: tuple[float, str],
    size_ratio: float,
    total: float,
    multilabel: bool,
    has_risks: bool,
) -> Words:
    large, small = noun(*largest), noun(*smallest)
    if multilabel:
        return (
            f"The labels are imbalanced, up to {ratio(size_ratio)} to 1.",
            f"There are only {small} among {count(total)}, so never giving that label is wrong just "
            f"{percent(smallest[0] / total)} of the time.",
            "Read the results label by label, and weight the rare labels in training.",
        )
    return (
        f"The classes are imbalanced, {ratio(size_ratio)} to 1.",
        f"There are {large} and only {small}, so a model could miss that whole class and still have a high accuracy.",
        "Read the results class by class, and choose the threshold with care."
        if has_risks
        else "Read the results class by class, and weight or rebalance the training data.",
    )


@finding("small-sample")
def small_sample(
    noun: Noun,
    *,
    classes: list[ClassCount],
    number: int,
    low: float,
    high: float,
    needed: float,
    enough: int,
    multilabel: bool,
) -> Words:
    fewest, doubt = classes[0], f"could be anywhere from {percent(low, 0)} to {percent(high, 0)}"
    remedy = f"Add {count(needed)} more to the test set, to have at least {enough}{' in each' * (number > 1)}."
    if number == 1:
        return (
            f"The test set has only {noun.rows(fewest.rows, fewest.name)}.",
            f"The share that it finds {doubt}.",
            remedy,
        )
    return (
        f"{plural(number, *kinds(multilabel))} have under {enough} {noun.many} each.",
        f"They are {with_sizes(classes, number)}. The share of {quoted(fewest.name)} that it finds {doubt}.",
        remedy,
    )
