"""One experiment in a sentence or three, for a reader with no statistics."""

from dataclasses import dataclass
from typing import Literal

from unconfuse.model.results import Finding, WeakSpot
from unconfuse.wording.explanations import where
from unconfuse.wording.findings import Bill, Majority, Words
from unconfuse.wording.messages import ClassCount, Measure, Where, verdict
from unconfuse.wording.numbers import count, percent, ratio, told_apart
from unconfuse.wording.phrases import Noun, continued, kinds, plural, quoted, sentences


def _false_alarms(number: float) -> str:
    return plural(number, "false alarm") if number else "no false alarms"


@dataclass(frozen=True)
class Tally:
    right: float
    total: float
    constant: float  # the accuracy of one constant answer
    constant_answer: str | None  # None if any would do as well
    constant_finds_less: bool  # though it is right more often
    labels: ClassCount | None  # with several labels, the sums over them

    def in_words(self, noun: Noun, counted: bool = False) -> str:
        right, share = f"{count(self.right)} of {noun(self.total)}", self.right / self.total
        if self.labels:
            start = (
                f"That is {percent(share)}, counting only those with every label right"
                if counted
                else f"It got every label right in {right} ({percent(share)})"
            )
            found = f"{count(self.labels.found)} of {plural(self.labels.support, 'true label')}"
            return f"{start}. It found {found}, with {_false_alarms(self.labels.false_alarms)}."
        accuracy, majority = told_apart(share, self.constant)
        start = f"That is {accuracy}" if counted else f"It got {right} right ({accuracy})"
        guess = "giving the same answer" if self.constant_answer is None else f"guessing {quoted(self.constant_answer)}"
        return f"{start}; always {guess} would get {majority}{', but find nothing else' * self.constant_finds_less}."


@dataclass(frozen=True)
class Lead:
    """What the title says of a model with skill."""

    kind: Literal[
        "too-dear",
        "slight",
        "weak-class",
        "weak-classes",
        "false-alarms",
        "slice-gap",
        "finding",
        "target",
        "rare-class",
        "average-class",
        "tally",
    ]
    of_class: ClassCount | None = None
    where: Where | None = None
    figures: tuple[float, ...] = ()
    finding: Finding | None = None  # of a fall, or of this spot
    spot: WeakSpot | None = None

    @property
    def is_flaw(self) -> bool:
        return self.kind not in ("rare-class", "average-class", "tally")

    def in_words(self, noun: Noun, tally: Tally) -> str:
        own = self.of_class or ClassCount("", 0, 0, 0, 0)
        match self.kind:
            case "too-dear":
                return "The model saves nothing over a constant answer."
            case "slight":
                return "The model is only a little better than guessing."
            case "weak-class":
                return f"The model finds only {own.in_words(noun)}."
            case "weak-classes":
                return (
                    f"The model misses most {noun.many} in {count(self.figures[0])} of {count(self.figures[1])} "
                    f"{kinds(bool(tally.labels))[1]}."
                )
            case "false-alarms":
                return f"Most of the model's {quoted(own.name)} answers are false alarms."
            case "slice-gap":
                return f"The model does worse {self.where}."
            case "finding" if self.finding:
                return self.finding.title
            case "target":
                return "The model misses its target."
            case "rare-class":
                return f"The model found {own.in_words(noun)}."
            case "average-class":
                return f"The model finds {percent(self.figures[0])} of the average class."
        return (
            f"The model got {'all' if tally.right == tally.total else f'{count(tally.right)} of'} "
            f"{noun(tally.total)} right."
        )


@dataclass(frozen=True)
class Detail:
    """On the class that matters most."""

    kind: Literal["weakest-label", "false-alarms", "positive", "weakest"]
    of_class: ClassCount

    def in_words(self, noun: Noun) -> str:
        own = self.of_class
        weakest = f"It is weakest on {quoted(own.name)}, where it found {count(own.found)} of {count(own.support)}"
        return {
            "weakest-label": f"{weakest} with {_false_alarms(own.false_alarms)}.",
            "false-alarms": f"It raised {_false_alarms(own.false_alarms)}.",
            "positive": f"It found {own.in_words(noun)}, with {_false_alarms(own.false_alarms)}.",
            "weakest": f"{weakest} ({percent(own.found / own.support)}).",
        }[self.kind]


@verdict("critical-finding")
def critical_finding(
    noun: Noun,
    *,
    finding: Finding,
    tally: Tally | None,
    majority: Majority | None,
    is_one_class: bool,
    guessing: str | None,
) -> Words:
    kind = kinds(bool(tally and tally.labels))[0]
    if majority:
        text = sentences(not is_one_class and finding.detail, majority.in_words(noun))
    elif is_one_class and tally:
        text = sentences(tally.in_words(noun), f"The total hides this {kind}.", finding.detail)
    else:
        text = sentences(finding.detail, tally.in_words(noun) if tally else None)
    text = sentences(text, guessing and f"Taken {kind} by {kind}, it {guessing} guessing.")
    return finding.title, text, "Do not rely on this model until the cause is found."


@verdict("one-class")
def one_class(noun: Noun, *, of_class: ClassCount) -> Words:
    text = f"The model found {of_class.in_words(noun)}. Nothing here shows how it does on any other class."
    return (
        f"Too few {noun.many} to tell: only one class has any.",
        text,
        "Test it on the other classes before deciding.",
    )


@verdict("too-few-rows")
def too_few_rows(noun: Noun, *, tally: Tally, smallest: ClassCount, groups: tuple[int, Noun] | None) -> Words:
    size = groups[1].rows(groups[0]) if groups else noun.rows(smallest.rows, smallest.name)
    many = groups[1].many if groups else noun.many
    text = f"{tally.in_words(noun)} With only {size}, both a useless model and a good one could give this result."
    return f"Too few {many} to tell whether the model beats guessing.", text, f"Test it on more {many} before deciding."


@verdict("skilled")
def skilled(
    noun: Noun,
    *,
    lead: Lead,
    tally: Tally,
    is_suspect: bool,
    detail: Detail | None,
    bill: Bill | None,
    headline: tuple[Measure, float | None] | None,
    reason: Finding | None,
    runs: tuple[int, float] | None,
) -> Words:
    """`runs` has their number, and the share of the doubt that comes from them."""
    is_perfect = tally.right == tally.total
    figure = headline and the_headline(*headline)
    lacking = "runs" if runs and runs[1] > 0.5 else noun.many
    of_runs = runs and f"These are means of {runs[0]} runs; more {lacking} would do most to make them surer."
    score = "perfect score" if is_perfect else "score this high"
    text = sentences(
        f"{lead.finding.detail} Overall, {continued(tally.in_words(noun))}"
        if lead.finding
        else not is_perfect and tally.in_words(noun, counted=lead.kind == "tally"),
        detail.in_words(noun) if detail and not is_perfect else None,
        is_suspect and f"A {score} is rare, so check that no test data leaked into training.",
        bill.in_words(noun) if bill else figure,
        reason.title if reason else None,
        of_runs,
    )
    own = lead.of_class if lead.kind == "rare-class" else None
    slips = (
        f"missing {one_in(1 - own.found / own.support)} {quoted(own.name)} {noun.many}"
        if own and own.found < own.support
        else f"a mistake in {one_in(1 - tally.right / tally.total)} {noun.many}"
    )
    if lead.kind == "rare-class" and lead.of_class and lead.of_class.false_alarms:
        wrong = lead.of_class.false_alarms / (lead.of_class.false_alarms + lead.of_class.found)
        slips += f", and {one_in(wrong)} of its {quoted(lead.of_class.name)} answers being wrong"
    title, act = lead.in_words(noun, tally), what_it_is_fit_for(noun, slips, is_suspect, lead.is_flaw or bool(reason))
    if lead.kind == "target":
        act = "Do not use it where the target must hold."
    elif lead.spot:
        act = f"Until that is fixed, check its answers {where(lead.spot)}."
    elif lead.finding:
        act = "Until the cause is found, go by the figures since then."
    return f"On average, {continued(title)}" if runs else title, text, act


@dataclass(frozen=True)
class Remarks:
    """What a verdict on a model with skill says, whatever the kind of task."""

    flaw: str | None  # a title, in place of the kind's own
    bill: Bill | None
    headline: tuple[Measure, float | None] | None
    reason: Finding | None
    is_suspect: bool
    is_a_mean: bool  # over runs

    def around(self, noun: Noun, title: str, text: str, slips: str) -> Words:
        figure = self.bill.in_words(noun) if self.bill else self.headline and the_headline(*self.headline)
        text = sentences(bool(self.flaw) and title, text, figure, self.reason.title if self.reason else None)
        title = self.flaw or title
        return (
            f"On average, {continued(title)}" if self.is_a_mean else title,
            text,
            what_it_is_fit_for(noun, slips, self.is_suspect, bool(self.flaw or self.reason)),
        )


def what_it_is_fit_for(noun: Noun, slips: str, is_suspect: bool, is_flawed: bool) -> str:
    if is_suspect:
        return f"Confirm that the model never saw these {noun.many}, before relying on it."
    return "Use it only where this weak point does no harm." if is_flawed else f"Use it where you can bear {slips}."


def one_in(share: float) -> str:
    return f"about 1 in {ratio(1 / share)}" if 0 < share < 0.1 else f"about {round(100 * share)} in 100"


def the_headline(metric: Measure, value: float | None) -> str:
    return f"{metric.name}, the figure to judge it by, is {metric(value)}."


def with_target(text: str, reading: str | None, is_no_excuse: bool) -> str:
    return sentences(text, reading, is_no_excuse and "That does not outweigh this.")
