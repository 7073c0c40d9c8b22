"""The model's answers in the truth's terms, by `answers` or `extract`, with free text set aside."""

import re
from dataclasses import replace

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Amounts
from unconfuse.readers.labels import mismatches
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.free_text import Vocabulary
from unconfuse.readers.labels.resolving import resolve_labels
from unconfuse.readers.rows.records import Labels
from unconfuse.readers.table import column_key
from unconfuse.spelling import Spellings, cleaned


def in_the_truths_terms(
    actual: Labels,
    predicted: Labels,
    declared: Classes | None,
    settings: Experiment,
    amounts: Amounts,
    header: list[str],
) -> Labels:
    known = vocabulary(actual, declared)
    predicted = mapped(predicted, settings)
    if settings.extract:
        return _extracted(predicted, known, settings)
    free = known.free_texts(predicted.distinct)
    if not declared and len(free) <= len(header):  # A class that has a column of probabilities is a class.
        keys = [column_key(name) for name in header]
        free = [text for text in free if not ((own := column_key(text)) and any(key.endswith(own) for key in keys))]
    if not free:
        return predicted
    telling = {text: index for text in free if (index := known.extracted(text, None)) is not None}
    answered = {*map(known.spellings.find, predicted.distinct), *telling.values()}
    # "not spam" for ham is another coding, which `extract` would get wrong.
    if len(free) <= len(known.labels) and not answered.issuperset(known.labels.values()):
        mismatches.check_comparable(actual, predicted, resolve_labels([actual, predicted], declared), amounts)
    if telling and settings.invalid == "stop":
        raise mismatches.decorated_answers(predicted, list(telling), amounts)
    if declared and settings.invalid == "stop":
        return predicted
    if not telling and not declared and settings.invalid == "stop":
        mismatches.check_mostly_labels(predicted, free, amounts)
    return predicted.without(free)


def vocabulary(actual: Labels, declared: Classes | None) -> Vocabulary:
    if declared:
        return Vocabulary({**declared.codes, **declared.by_name.exact})
    return Vocabulary.of(sorted(actual.distinct))


def mapped(predicted: Labels, settings: Experiment) -> Labels:
    if not settings.answers:
        return predicted
    meanings = [cleaned(label) for label in settings.answers.values()]
    listed = Spellings({cleaned(answer): position for position, answer in enumerate(settings.answers)})
    found = [listed.find(label) for label in predicted.distinct]
    if all(position is None for position in found):
        raise UnconfuseError(
            f"No answer in `{predicted.name}` of {predicted.table_name} is listed in `answers`. Write each as "
            "{ANSWER: TRUE LABEL}.",
            private=mismatches.describe(predicted),
            setting="answers",
        )
    labels = [label if at is None else meanings[at] for label, at in zip(predicted.distinct, found, strict=True)]
    return replace(predicted, distinct=labels, notes=(*predicted.notes, "The answers were translated by `answers`."))


def _extracted(predicted: Labels, known: Vocabulary, settings: Experiment) -> Labels:
    pattern = re.compile(settings.extract) if isinstance(settings.extract, str) else None
    spelling = {index: label for label, index in reversed(known.labels.items())}
    found = [known.extracted(text, pattern) for text in predicted.distinct]
    if all(index is None for index in found):
        raise UnconfuseError(
            f"{predicted.table_name}: `extract` found a class in none of the answers in `{predicted.name}`. Check it, "
            "and give `classes` as a map if the answers use other words than the truth.",
            private=mismatches.describe(predicted),
            setting="extract",
        )
    return replace(
        predicted,
        distinct=["" if index is None else spelling[index] for index in found],
        unparsed=frozenset(at for at, index in enumerate(found) if index is None),
        notes=(*predicted.notes, "Each answer is the one class that its text names."),
    )
