"""Truths that stand for no label, or for several, and `ignore`, which leaves their rows out."""

import re
from collections.abc import Collection

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Amounts, Flags
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.rows.records import Labels
from unconfuse.spelling import Spellings, cleaned, is_missing, look, whole_number
from unconfuse.wording.phrases import plural, quoted

_NEGATIVE = {"-1", "-9", "-99", "-100", "-128", "-999", "-9999", "-32768"}
_LARGE = {"255", "999", "9999", "65535"}
_WORDS = {"-", "?", "unlabeled", "unlabelled", "[pad]", "<pad>", "ignore", "hidden"}


def ignored(actual: Labels, settings: Experiment) -> Flags:
    listed = Spellings(dict.fromkeys(map(cleaned, settings.ignore), 0))
    return actual.holds([label for label in actual.distinct if listed.find(label) is not None])


def _key(label: str) -> str:
    return whole_number(label) or look(label)


def _placeholders(labels: set[str]) -> set[str]:
    """The usual marks for no label, where they stand apart from the rest."""
    rest = labels - _NEGATIVE - _LARGE - _WORDS
    numbers = [int(label) for label in rest if whole_number(label)]
    found = (
        set() if any(not label[0].isalnum() for label in rest if label) else labels & _WORDS
    )  # unless marks are tags
    if min(numbers, default=0) >= 0:
        found |= labels & _NEGATIVE
    found |= {code for code in labels & _LARGE if max(numbers, default=0) < 0.8 * int(code)}
    return found if len(rest) > 1 else found - {"-1", "255"}  # -1 against 1, and 255 against 0, are usual pairs.


def settled(columns: list[Labels], with_probabilities: Collection[str], amounts: Amounts) -> list[Labels]:
    """A placeholder among the truths is an error, and one among the answers is no answer."""
    actual, *answered = columns
    truths = {_key(label): label for label in actual.distinct if not is_missing(label)}
    given = [*(answered[0].distinct if answered else ()), *with_probabilities]
    answers = {_key(label) for label in given if not is_missing(label)}
    marks = _placeholders({*truths, *answers})
    # -100 and 255 mark padding even where the answers copy them.
    for key in sorted(marks & truths.keys() - (answers - {"-100", "255"})):
        rows = plural(amounts.rows[actual.holds([truths[key]])].sum(), "row")
        raise UnconfuseError(
            f"{actual.place([truths[key]])}: the truth {quoted(key)} ({rows} in all) usually marks padding or a "
            f"missing label. Leave such rows out with `ignore: [{key if whole_number(key) else repr(key)}]`. If it is "
            f"a real class, list every class in `classes`."
        )
    _check_one_class_each(actual, set(truths.values()), answers)
    marks -= {*truths, *map(_key, with_probabilities)}
    return [actual, *(each.without([label for label in each.distinct if _key(label) in marks]) for each in answered)]


def _check_one_class_each(actual: Labels, truths: set[str], answers: set[str]) -> None:
    singles = set(map(_key, truths)) | answers
    several = [
        label
        for label in truths
        if answers
        and _key(label) not in answers
        and len(parts := re.split(r"[|;,/+&]| or | and ", label)) > 1
        and all(_key(part.strip(" []{}'\"")) in singles for part in parts)
    ]
    if several:
        raise UnconfuseError(
            f"{actual.place(several)}: the column `{actual.name}` holds several classes in one cell. If the model "
            f"should give them all, set `task: multilabel`. If any one would do, choose one, or leave such rows out "
            f"with `ignore`. If each such cell is a class of its own, list every class in `classes`.",
            private=f"One is {quoted(min(several))}.",
        )


def check_not_withheld(actual: Labels, declared: Classes | None) -> None:
    truths = {whole_number(label) or label for label in actual.distinct if not is_missing(label)}
    is_mark = all(label in _NEGATIVE or look(label) in _WORDS for label in truths)
    if len(truths) <= 1 and is_mark and not (declared and any(declared.find(label) is not None for label in truths)):
        raise UnconfuseError(
            f"{actual.table_name}: every truth in `{actual.name}` is {truths.pop() if truths else 'missing'}, so the "
            "labels seem to be withheld, as those of a benchmark's test split often are. Evaluate on a split that has "
            "them, such as the validation set."
        )
