"""What every tool's log comes down to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from unconfuse.errors import UnconfuseError


@dataclass(frozen=True, slots=True)
class Sample:
    item: str  # the same for each attempt at one question
    variant: tuple[str, ...]  # the model, prompt, filter or scorer; each is an experiment
    truth: str
    answer: str | None
    mark: bool | None  # whether the tool counted it as right
    options: Sequence[str] = ()  # of a multiple-choice question, whose truth and answer are then letters
    fields: Mapping[str, str | None] = field(default_factory=dict)  # about the question, for slices


@dataclass(frozen=True)
class Log:
    tool: str
    name: str
    axes: tuple[str, ...]  # what the tool calls each part of a variant
    samples: list[Sample]
    task: str = ""
    unscored: Sequence[tuple[str, ...]] = ()  # the variant of each sample that the tool left out of its figures
    notes: Sequence[str] = ()


def letter(position: int) -> str:
    return ascii_uppercase[position] if position < len(ascii_uppercase) else str(position + 1)


def scalars(prefix: str, record: Any) -> dict[str, str | None]:
    values = record.items() if isinstance(record, dict) else ()
    return {f"{prefix}.{key}": str(value) for key, value in values if isinstance(value, str | int | float)}


def as_mark(value: Any) -> bool | None:
    """None for a grade that is neither right nor wrong."""
    return bool(value) if isinstance(value, int | float) and value in (0, 1) else None


def only_truth(truths: Any, name: str) -> str:
    truths = truths if isinstance(truths, list) else [truths]
    if len(truths) != 1 or truths[0] is None or not str(truths[0]).strip():
        raise no_classification(name, f"a question has {'several right answers' if truths[1:] else 'no right answer'}")
    return str(truths[0]).strip()


def no_classification(name: str, why: str, fix: str = "") -> UnconfuseError:
    return UnconfuseError(
        f"{name} is not the log of a classification: {why}. unconfuse needs questions that each have one of a fixed "
        f"set of answers. {fix}".strip()
    )
