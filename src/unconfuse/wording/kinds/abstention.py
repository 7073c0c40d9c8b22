"""The words for a model that may abstain."""

from dataclasses import dataclass

from unconfuse.model.results import CutOff, Selection
from unconfuse.wording.comparing.changes import Move, Sides
from unconfuse.wording.findings import Words
from unconfuse.wording.messages import finding, verdict
from unconfuse.wording.numbers import count, exactly, percent, without_point_zero
from unconfuse.wording.phrases import Noun, quoted, sentences
from unconfuse.wording.verdicts import Remarks, Tally, one_in


@dataclass(frozen=True)
class Answered:
    number: float
    total: float

    @property
    def left(self) -> float:
        return self.total - self.number

    def in_words(self, noun: Noun) -> str:
        """After a verdict on the answered cases."""
        return (
            f"This leaves out the {count(self.left)} of {noun(self.total)} on which it abstained." if self.left else ""
        )


def cut_off(noun: Noun, selection: Selection, held: CutOff | None) -> str:
    if selection.floor is None:
        return "Set `min_accuracy` for a confidence that holds a chosen accuracy on new data."
    floor = without_point_zero(percent(selection.floor))
    if held and held.confidence is not None:
        return (
            f"Answering from a confidence of {exactly(held.confidence)} holds an accuracy of {floor} on new "
            f"{noun.many} like these, with 90% certainty."
        )
    return sentences(
        f"No confidence can be shown to hold an accuracy of {floor} on new {noun.many}.",
        selection.rows_needed is not None and f"About {noun.rows(selection.rows_needed)} might show one.",
    )


@finding("mostly-abstains")
def mostly_abstains(noun: Noun, *, abstained: float, total: float, of_class: str | None) -> Words:
    which = sentences("all" if abstained == total else "most", of_class is not None and quoted(of_class), noun.many)
    return (
        f"The model abstains on {which}.",
        f"It left {count(abstained)} of {noun(total, of_class)} to someone else, which its accuracy does not show.",
        "Check that someone can take that many, or lower the confidence from which it answers.",
    )


@finding("coverage-regression")
def coverage_regression(noun: Noun, *, sides: Sides, move: Move) -> Words:
    return (
        f"{sides} answers fewer {noun.many} than {sides.baseline}.",
        f"{move.in_words()}, which is more than chance explains.",
        sides.with_accepting("Check the confidence from which it answers, and that someone can take the rest."),
    )


@verdict("selective")
def selective(noun: Noun, *, answered: Answered, tally: Tally, remarks: Remarks) -> Words:
    """`tally` is of the answered cases."""
    wrong, left = 1 - tally.right / tally.total, answered.left / answered.total
    return remarks.around(
        noun,
        f"The model answered {count(answered.number)} of {noun(answered.total)}, and got "
        f"{count(tally.right)} of those right.",
        f"{tally.in_words(noun, counted=True)} It abstained on the other {count(answered.left)} ({percent(left)})."
        if left
        else tally.in_words(noun, counted=True),
        sentences(
            f"a mistake in {one_in(wrong)} answers" if wrong else "a rare mistake",
            left > 0 and f"and have someone to take {one_in(left)} {noun.many}",
        ),
    )
