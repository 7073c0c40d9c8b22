"""Which class is positive, and why."""

from dataclasses import dataclass

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.readers.classes import Classes
from unconfuse.readers.spelling import look, whole_number
from unconfuse.wording import names, quoted

_USUAL_PAIRS = [("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"), ("negative", "positive"), ("neg", "pos")]


@dataclass(frozen=True)
class Positive:
    index: int | None = None
    reason: str = ""


def usual_positive(classes: Classes) -> Positive:
    """The 1, true or yes of a usual pair, going by the classes' names and then by their codes."""
    if len(classes.names) == 2:
        for spellings in (classes.by_name.exact, classes.codes):
            index = {whole_number(label) or look(label): position for label, position in spellings.items()}
            for negative, positive in _USUAL_PAIRS:
                if {negative, positive} <= index.keys() and index[negative] != index[positive]:
                    return Positive(index[positive], f"the usual one of {negative} and {positive}")
    return Positive()


def choose_positive(settings: Experiment, classes: Classes) -> Positive:
    if settings.positive is None:
        return usual_positive(classes)
    index = classes.find(settings.positive)
    if index is None:
        raise UnconfuseError(
            f"`positive` is {quoted(settings.positive)}, but the classes are {names(classes.names, 8)}."
            + (
                did_you_mean(settings.positive, classes.names[:1000])
                or " If it has no rows this time, list it in `classes`."
            ),
            setting="positive",
        )
    return Positive(index, "set with `positive`")
