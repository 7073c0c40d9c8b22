"""One experiment in a sentence or three, for a reader with no statistics."""

from dataclasses import dataclass
from typing import Literal

from unconfuse.model.results import Finding
from unconfuse.wording.findings import Bill, Majority
from unconfuse.wording.messages import ClassCount, Measure, Where, verdict
from unconfuse.wording.numbers import count, percent, told_apart
from unconfuse.wording.phrases import Noun, kinds, plural, quoted, sentences

Words = tuple[str, str]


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
        "weak-class",
        "weak-classes",
        "false-alarms",
        "slice-gap",
        "target",
        "rare-class",
        "average-class",
        "tally",
    ]
    of_class: ClassCount | None = None
    where: Where | None = None
    figures: tuple[float, ...] = ()

    @property
    def is_flaw(self) -> bool:
        return self.kind not in ("rare-class", "average-class", "tally")

    def in_words(self, noun: Noun, tally: Tally) -> str:
        own = self.of_class or ClassCount("", 0, 0, 0, 0)
        match self.kind:
            case "too-dear":
                return "saves nothing over a constant answer"
            case "weak-class":
                return f"finds only {own.in_words(noun)}"
            case "weak-classes":
                return f"misses most {noun.many} in {count(self.figures[0])} of {count(self.figures[1])} classes"
            case "false-alarms":
                return f"most of its {quoted(own.name)} answers are false alarms"
            case "slice-gap":
                return f"does worse {self.where}"
            case "target":
                return "misses its target"
            case "rare-class":
                return f"it found {own.in_words(noun)}"
            case "average-class":
                return f"it finds {percent(self.figures[0])} of the average class"
        return f"it got {count(tally.right)} of {noun(tally.total)} right"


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
    guessing: Literal["worse", "no better"] | None,
) -> Words:
    if majority:
        text = sentences(not is_one_class and finding.detail, majority.in_words(noun))
    elif is_one_class and tally:
        text = sentences(tally.in_words(noun), f"The total hides this {kinds(bool(tally.labels))[0]}.", finding.detail)
    else:
        text = sentences(finding.detail, tally.in_words(noun) if tally else None)
    return finding.title, sentences(text, guessing and f"Taken class by class, it does {guessing} than guessing.")


@verdict("one-class")
def one_class(noun: Noun, *, of_class: ClassCount) -> Words:
    text = f"The model found {of_class.in_words(noun)}. Nothing here shows how it does on any other class."
    return "Too few rows to tell: only one class has any.", text


@verdict("too-few-rows")
def too_few_rows(noun: Noun, *, tally: Tally, smallest: ClassCount) -> Words:
    size = noun.rows(smallest.rows, smallest.name)
    text = f"{tally.in_words(noun)} With only {size}, both a useless model and a good one could give this result."
    return "Too few rows to tell whether the model beats guessing.", text


@verdict("skilled")
def skilled(
    noun: Noun,
    *,
    lead: Lead,
    tally: Tally,
    is_perfect: bool,
    detail: Detail | None,
    bill: Bill | None,
    headline: tuple[Measure, float | None] | None,
    reason: Finding | None,
) -> Words:
    title = f"The model beats guessing{', but' if lead.is_flaw else ':'} {lead.in_words(noun, tally)}."
    text = sentences(tally.in_words(noun, counted=lead.kind == "tally"), detail.in_words(noun) if detail else None)
    if is_perfect:
        text = "A perfect score is rare, so check that no test data leaked into training."
        title = title if lead.is_flaw else f"The model got all {noun(tally.total)} right."
    figure = headline and f"{headline[0].name}, the figure to judge it by, is {headline[0](headline[1])}."
    return title, sentences(text, bill.in_words(noun) if bill else figure, reason.title if reason else None)


def with_target(text: str, reading: str | None, is_no_excuse: bool) -> str:
    return sentences(text, reading, is_no_excuse and "That does not outweigh this.")
