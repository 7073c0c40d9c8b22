"""How a code and its facts become a finding, a step of advice or a verdict.

A message is a function from facts to words. Its keyword arguments are the facts, and are stored beside the words.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from pydantic_core import to_jsonable_python

from unconfuse.model.results import Advice, Facts, Finding, Severity, Status, Verdict
from unconfuse.wording.numbers import Unit, count, figure, told_apart
from unconfuse.wording.phrases import Noun, in_a_sentence, listed, quoted, shortened

P = ParamSpec("P")
MOST_LISTED = 6  # Facts hold no longer list than a sentence can use.
MESSAGES: dict[tuple[type, str], Callable[..., tuple[str, ...]]] = {}


def as_facts(facts: object) -> Facts:
    plain: Facts = to_jsonable_python(facts, inf_nan_mode="null", fallback=lambda number: number.item())
    return plain


def finding(
    code: str,
) -> Callable[
    [Callable[Concatenate[Noun, P], tuple[str, str, str]]], Callable[Concatenate[Severity, Noun, P], Finding]
]:
    """The words are a title, a detail and a remedy."""

    def decorate(words: Callable[Concatenate[Noun, P], tuple[str, str, str]]) -> Any:
        @wraps(MESSAGES.setdefault((Finding, code), words))
        def say(severity: Severity, noun: Noun, /, *none: P.args, **facts: P.kwargs) -> Finding:
            title, detail, remedy = words(noun, *none, **facts)
            return Finding(
                code=code, severity=severity, title=title, detail=detail, remedy=remedy, facts=as_facts(facts)
            )

        return say

    return decorate


def advice(
    code: str,
) -> Callable[[Callable[Concatenate[Noun, P], tuple[str, str]]], Callable[Concatenate[Noun, P], Advice]]:
    """The words are a title and a text."""

    def decorate(words: Callable[Concatenate[Noun, P], tuple[str, str]]) -> Any:
        @wraps(MESSAGES.setdefault((Advice, code), words))
        def say(noun: Noun, /, *none: P.args, **facts: P.kwargs) -> Advice:
            title, text = words(noun, *none, **facts)
            return Advice(code=code, title=title, text=text, facts=as_facts(facts))

        return say

    return decorate


def verdict(
    code: str,
) -> Callable[[Callable[Concatenate[Noun, P], tuple[str, str, str]]], Callable[Concatenate[Status, Noun, P], Verdict]]:
    """The words are a title, a text and the next step."""

    def decorate(words: Callable[Concatenate[Noun, P], tuple[str, str, str]]) -> Any:
        @wraps(MESSAGES.setdefault((Verdict, code), words))
        def say(status: Status, noun: Noun, /, *none: P.args, **facts: P.kwargs) -> Verdict:
            title, text, next_step = words(noun, *none, **facts)
            return Verdict(code=code, status=status, title=title, text=text, next_step=next_step, facts=as_facts(facts))

        return say

    return decorate


@dataclass(frozen=True)
class Measure:
    """A metric, as far as a sentence needs it."""

    id: str
    name: str
    unit: Unit

    @property
    def lower(self) -> str:
        return in_a_sentence(self.name)

    def __call__(self, value: float | None) -> str:
        return figure(value, self.unit)

    def apart(self, first: float, second: float) -> tuple[str, str]:
        return told_apart(first, second, self.unit)


@dataclass(frozen=True)
class ClassCount:
    name: str
    found: float
    support: float
    rows: float
    false_alarms: float

    def in_words(self, noun: Noun) -> str:
        """Such as: 0 of 220 “failure” cases."""
        return f"{count(self.found)} of {noun(self.support, self.name)}"


@dataclass(frozen=True)
class Where:
    column: str
    value: str

    def __str__(self) -> str:
        return f"where {shortened(self.column)} is {quoted(self.value)}"


def with_sizes(classes: list[ClassCount], total: int) -> str:
    return listed([f"{quoted(each.name)} ({count(each.rows)})" for each in classes[:5]], 4, total=total)
