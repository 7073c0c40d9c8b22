"""Which class is positive, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.readers.labels.classes import Classes
from unconfuse.spelling import look, whole_number
from unconfuse.wording.phrases import names, quoted

_USUAL_PAIRS = [("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"), ("negative", "positive"), ("neg", "pos")]


@dataclass(frozen=True)
class Positive:
    index: int | None = None
    reason: str = ""


def usual_partner(label: str) -> list[str]:
    """The other half of the usual pair that this label belongs to, if any."""
    key = whole_number(label) or look(label)
    return next(([pair[1 - pair.index(key)]] for pair in _USUAL_PAIRS if key in pair), [])


def usual_positives(classes: Classes) -> Iterator[Positive]:
    """The 1, true or yes of a usual pair, going by the classes' names and then by their codes."""
    for spellings in (classes.by_name.exact, classes.codes) if len(classes.names) == 2 else ():
        index = {whole_number(label) or look(label): position for label, position in spellings.items()}
        for negative, positive in _USUAL_PAIRS:
            if {negative, positive} <= index.keys() and index[negative] != index[positive]:
                yield Positive(index[positive], f"the usual one of {negative} and {positive}")


def choose_positive(settings: Experiment, classes: Classes) -> Positive:
    if settings.positive is None:
        return next(usual_positives(classes), Positive())
    index = classes.find(settings.positive)
    if index is None:
        raise UnconfuseError(
            f"`positive` is {quoted(settings.positive)}, which is not one of the classes.",
            private=f"They are {names(classes.names, 8)}."
            + (
                did_you_mean(settings.positive, classes.names[:1000])
                or " Name one of those. To give codes names, or add a class that has no rows, set `classes`."
            ),
            setting="positive",
        )
    return Positive(index, "set with `positive`")
