"""What a gate enforces, and how an experiment fared against it."""

from dataclasses import dataclass
from typing import Literal

from unconfuse.wording.messages import Measure, Where
from unconfuse.wording.numbers import gap
from unconfuse.wording.phrases import capitalised, listed, quoted, sentences

_MOST_OTHERS = 3
_FIXED = {
    "first-run": "There is nothing to compare it with yet.",
    "no-finding": "There is none.",
    "changed-meaning": "It cannot be compared, because the positive class, the costs or the kind of score changed.",
    "figure-gone": "It is undefined: its score, class or slice is missing this time.",
    "not-compared": "It could not be compared with a baseline or an earlier run.",
    "unread": "It could not be checked, because the predictions could not be read.",
    "no-match": "It could not be checked, because no experiment has what it is about.",
}


@dataclass(frozen=True)
class Subject:
    metric: Measure
    class_name: str | None
    where: Where | None

    def narrowing(self, preposition: str) -> str:
        return sentences(
            self.class_name is not None and f"{preposition} {quoted(self.class_name)}", str(self.where or "")
        )


@dataclass(frozen=True)
class Reading:
    """One of a gate's figures against its limit."""

    code: str  # level, under, over, unproven, undefined, drop, unproven-drop, finding, or one with fixed words
    subject: Subject | None = None
    value: float | None = None
    limit: float | None = None
    before: float | None = None
    bound: float | None = None  # the end of the interval that a strict gate goes by
    scope: Literal["shared rows", "mix"] | None = None
    beyond_noise: bool = False
    about: str = ""  # the baseline, the reason for being undefined, or a finding's title

    def in_words(self) -> tuple[str, str]:
        """As a sentence, and as an item for when another has the sentence."""
        if self.subject is None:
            return _FIXED.get(self.code, self.about), ""
        metric, part = self.subject.metric, self.subject.narrowing("for")
        scope = {"shared rows": "on the rows that both have,", "mix": "given the same mix of cases,", None: ""}[
            self.scope
        ]
        subject = capitalised(sentences(scope, metric.lower, self.subject.narrowing("of")))
        if self.value is None:
            return f"{subject} is undefined{f', as {self.about}' if self.about else ''}.", f"{part} (undefined)"
        if self.before is not None:
            before, after = metric.apart(self.before, self.value)
            noise = f"{'beyond' if self.beyond_noise else 'within'} noise"
            noise = noise if self.bound is None else f"and could be {gap(self.bound, metric.unit)} worse"
            return f"{subject} went from {before} to {after} against {self.about}, {noise}.", sentences(
                part, f"against {self.about} ({before} to {after})"
            )
        if self.limit is None:
            return f"{subject} is {metric(self.value)}.", f"{part} ({metric(self.value)})"
        if self.bound is not None:
            bound, limit = metric.apart(self.bound, self.limit)
            return (
                f"{subject} is {metric(self.value)}, but could be {bound}, past the limit of {limit}.",
                f"{part} (could be {bound})",
            )
        value, limit = metric.apart(self.value, self.limit)
        broken = "short of the required" if self.code == "under" else "over the allowed"
        return f"{subject} is {value}, {broken} {limit}.", f"{part} ({value})"


def message(*, readings: list[Reading], number: int, failed: bool) -> str:
    """The figure that is furthest out, or nearest the limit, and then the others."""
    (first, _), *rest = (each.in_words() for each in readings)
    said, others = [text for text, item in rest if not item], [item for _, item in rest if item and failed]
    unlisted = number - len(readings)
    more = len(said) - 1 + unlisted * (not others)
    return sentences(
        first,
        *said[:1],
        bool(said and more) and f"({more:,} more.)",
        bool(others) and f"It also fails {listed(others, _MOST_OTHERS, total=len(others) + unlisted)}.",
    )


def finding_label(finding: str) -> str:
    return f"There must be no {finding} finding"


def label(
    metric: Measure,
    class_name: str | None,
    slices: list[tuple[str, str]],
    limits: tuple[float | None, ...],
    strict: bool,
) -> str:
    lowest, highest, drop = limits
    must = "must be shown to" if strict else "must"
    fall = "" if drop is None else gap(drop, metric.unit)
    rules = [
        lowest is not None and f"{must} be at least {metric(lowest)}",
        highest is not None and f"{must} be at most {metric(highest)}",
        drop is not None
        and (f"{must} worsen by at most {fall}" if strict else f"must not worsen beyond noise by more than {fall}"),
    ]
    of_class = class_name and ("of each class" if class_name == "*" else f"of {quoted(class_name)}")
    where = [f"where {column} is {quoted(value)}" if value else f"in each {column}" for column, value in slices]
    return sentences(metric.name, of_class, listed(where), listed([rule for rule in rules if rule]))
