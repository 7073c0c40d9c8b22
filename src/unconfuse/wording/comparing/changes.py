"""The words of each finding about a change."""

from dataclasses import dataclass

from unconfuse.wording.findings import Words
from unconfuse.wording.messages import ClassCount, Measure, Where, finding
from unconfuse.wording.numbers import change, count, percent, told_apart
from unconfuse.wording.phrases import Noun, capitalised, kinds, listed, plural, quoted, sentences, shortened


@dataclass(frozen=True)
class Sides:
    candidate: str
    baseline: str  # in words
    is_nightly: bool

    def __str__(self) -> str:
        return quoted(self.candidate)

    def with_accepting(self, remedy: str) -> str:
        return sentences(remedy, self.is_nightly and "If it is intended, build once with `--accept`.")


@dataclass(frozen=True)
class Move:
    """A figure's change: a metric's, a class's recall, or a metric's within a slice."""

    metric: Measure
    before: float
    after: float
    is_gain: bool
    beyond_noise: bool
    matters: bool
    class_name: str | None = None
    where: Where | None = None

    @property
    def span(self) -> str:
        return "from {} to {}".format(*self.metric.apart(self.before, self.after))

    @property
    def respect(self) -> str:
        """Better or worse in which respect."""
        if self.class_name is not None:
            return f"at finding {quoted(self.class_name)}"
        return str(self.where or f"in {self.metric.lower}")

    def in_words(self, at_mix: bool = False) -> str:
        """With no full stop."""
        subject = (
            self.metric.lower if self.class_name is None else f"the share of {quoted(self.class_name)} that it finds"
        )
        scope = "given the same mix of cases, " if at_mix else f"{self.where}, " if self.where else ""
        before, after = self.metric.apart(self.before, self.after)
        movement = (
            f"stayed at {after}" if before == after else f"{'rose' if self.after > self.before else 'fell'} {self.span}"
        )
        return capitalised(f"{scope}{subject} {movement}")


@dataclass(frozen=True)
class Exchange:
    """More found for more false alarms or, if both are negative, the reverse."""

    positive: str
    negative: str | None  # named where the user chose no positive class
    found: float
    false_alarms: float
    prevalence: float | None  # If set, the numbers are per 1,000 in production.

    @property
    def break_even(self) -> float:
        return self.false_alarms / self.found


def rows_changed(noun: Noun, fixed: float | None, broken: float | None) -> str | None:
    if fixed is None or broken is None or noun.counts != "rows":
        return None
    if not fixed:
        return (
            f"It broke {plural(broken, 'right answer')} and fixed none."
            if broken
            else f"It is right on exactly the same {noun.many}."
        )
    return f"It fixed {plural(fixed, 'wrong answer')} and broke {plural(broken, 'right one') if broken else 'none'}."


def _beyond_chance(move: Move, at_mix: bool) -> str:
    return f"{move.in_words(at_mix)}, which is more than chance explains."


@finding("regression")
def regression(
    noun: Noun, *, sides: Sides, move: Move, at_mix: bool, fixed: float | None, broken: float | None, is_decisive: bool
) -> Words:
    return (
        f"{sides} is worse than {sides.baseline}{'' if is_decisive else f' {move.respect}'}.",
        sentences(_beyond_chance(move, at_mix), rows_changed(noun, fixed, broken)),
        sides.with_accepting("Look first at what fell most."),
    )


@finding("improvement")
def improvement(
    noun: Noun, *, sides: Sides, move: Move, at_mix: bool, fixed: float | None, broken: float | None, is_decisive: bool
) -> Words:
    title = f"{sides} is better than {sides.baseline}{'' if is_decisive else f' {move.respect}'}."
    return title, sentences(_beyond_chance(move, at_mix), rows_changed(noun, fixed, broken)), ""


@finding("class-regression")
def class_regression(
    noun: Noun,
    *,
    sides: Sides,
    now: ClassCount,
    before: ClassCount,
    goes_to: tuple[str, float] | None,
    others: list[Move],
    number_of_others: int,
) -> Words:
    """`goes_to` has the class that takes the largest share of the rows that it lost, and that share."""
    earlier = (
        count(before.found) if before.support == now.support else f"{count(before.found)} of {count(before.support)}"
    )
    whither = None
    if goes_to:
        how_many = "All" if goes_to[1] == 1 else "Most" if goes_to[1] > 0.5 else "Many"
        whither = f"{how_many} of the newly missed are taken for {quoted(goes_to[0])}."
    also = [f"{quoted(str(each.class_name))} ({change(each.after - each.before, 'share')} points)" for each in others]
    return (
        f"{sides} {'got worse at' if now.found else 'stopped'} finding {quoted(now.name)}.",
        sentences(
            f"It found {now.in_words(noun)} ({percent(now.found / now.support)}), against {earlier} "
            f"({percent(before.found / before.support)}) {'in' if sides.is_nightly else 'for'} {sides.baseline}.",
            whither,
            bool(also) and f"It also fell on {listed(also, 3, total=number_of_others)}.",
        ),
        sides.with_accepting(
            f"Check what changed for {quoted(now.name)} in the training data, the labels or the threshold."
        ),
    )


@finding("slice-regression")
def slice_regression(
    noun: Noun, *, sides: Sides, move: Move, n: int, others: list[Move], number_of_others: int
) -> Words:
    also = listed([each.respect for each in others], 3, total=number_of_others) if others else None
    return (
        f"{sides} got worse {move.respect}.",
        sentences(
            f"In that group of {noun.rows(n)}, {move.metric.lower} went {move.span}.", also and f"It also fell {also}."
        ),
        sides.with_accepting("Check how that group is covered in the new training data."),
    )


@finding("score-regression")
def score_regression(_: Noun, *, sides: Sides, aspect: str, moves: list[Move]) -> Words:
    return (
        f"The scores of {sides} {aspect} worse than those of {sides.baseline}.",
        sentences(
            *(f"{each.in_words()}." for each in moves),
            "That matters if you use the scores, or ever move the threshold.",
        ),
        sides.with_accepting("Check the model's scores before relying on more than its answers."),
    )


@finding("mix-shift")
def mix_shift(_: Noun, *, where: Where, before: float, after: float) -> Words:
    return (
        f"The mix of {shortened(where.column)} changed.",
        "The share of rows {} went from {} to {}. The two are compared at the baseline's mix.".format(
            where, *told_apart(before, after)
        ),
        "Check that the new mix is the one that the model will meet.",
    )


@finding("different-test-set")
def different_test_set(
    noun: Noun,
    *,
    sizes: tuple[int, int],
    shifted: str,
    shares: tuple[float, float],
    dropped: tuple[int, int],
    multilabel: bool,
) -> Words:
    one, many = kinds(multilabel)
    before, after = told_apart(*shares)
    if before == after and sizes[0] == sizes[1]:
        return (
            "The two could not be paired row by row.",
            f"The {one} sizes match, but nothing shows that the rows do, so only a large difference can be told "
            "from noise.",
            "Give both as one row per case, with the same ids.",
        )
    detail = sentences(
        f"Each has {noun.rows(sizes[0])}."
        if sizes[0] == sizes[1]
        else f"It was {noun.rows(sizes[0])}, and is now {count(sizes[1])}.",
        f"The mix of {many} is the same."
        if before == after
        else f"The share of {quoted(shifted)} went from {before} to {after}, the largest change in the mix of {many}.",
        any(dropped) and f"Invalid rows were left out: {count(dropped[0])} before and {count(dropped[1])} now.",
        "A difference may come from the data and not the model.",
    )
    return "The two were tested on different data.", detail, "Score both on the same rows to be sure."
