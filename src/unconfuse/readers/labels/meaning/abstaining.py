"""`abstain`: answers that leave the case to someone else, and so are neither a class nor a mistake."""

import re
from dataclasses import replace

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Flags, Observations, Scores
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.meaning.positive import choose_positive
from unconfuse.spelling import Spellings, cleaned
from unconfuse.wording.phrases import plural, quoted


def abstentions(labels: list[str], settings: Experiment) -> list[str]:
    listed = Spellings(dict.fromkeys(map(cleaned, settings.abstain), 0))
    return [label for label in labels if listed.find(label) is not None]


def places_that_abstain(answers: list[str], unparsed: frozenset[int], settings: Experiment) -> frozenset[int]:
    """With `extract`, so does a text that names no class and has one of the listed answers as a whole word."""
    words = "|".join(re.escape(cleaned(each)) for each in settings.abstain if cleaned(each))
    pattern = re.compile(rf"(?<!\w)(?:{words})(?!\w)", re.IGNORECASE) if words and settings.extract else None
    listed = set(abstentions(answers, settings))
    return frozenset(
        at for at, text in enumerate(answers) if text in listed or (pattern and at in unparsed and pattern.search(text))
    )


def without_abstentions(classes: Classes, settings: Experiment) -> Classes:
    gone = {*abstentions(classes.names, settings)}
    gone |= {classes.names[classes.codes[code]] for code in abstentions(list(classes.codes), settings)}
    index = {name: at for at, name in enumerate(name for name in classes.names if name not in gone)}
    codes = {code: index[name] for code, at in classes.codes.items() if (name := classes.names[at]) in index}
    return replace(classes, names=list(index), codes=codes)


def with_abstention(seen: Observations, abstains: Flags, settings: Experiment) -> Observations:
    """With a class for abstaining, after the real ones. It takes in any that a matrix or the probabilities had."""
    classes = without_abstentions(Classes(seen.classes), settings)
    real = classes.by_name.exact
    is_real = np.array([name in real for name in seen.classes])
    if not is_real.all():
        truths = seen.actual[(seen.actual >= 0) & (seen.amounts.rows > 0)]
        if len(clashing := truths[~is_real[truths]]) or len(real) < 2:
            raise UnconfuseError(
                "`abstain` lists a true class. List only answers that no row has as its truth.",
                private=f"It is {quoted(seen.classes[clashing[0]])}." if len(clashing) else "",
                setting="abstain",
            )
        number = np.array([*(real.get(name, len(real)) for name in seen.classes), -2, -1], np.int32)
        positive = choose_positive(settings, classes)
        seen = replace(
            seen,
            actual=number[seen.actual],
            predicted=number[seen.predicted],
            positive=positive.index,
            positive_reason=positive.reason,
            scores=_among(seen.scores, is_real, positive.index),
        )
    predicted = np.where(abstains, len(real), seen.predicted)
    abstains, confidence = predicted == len(real), seen.scores.confidence
    name = cleaned(settings.abstain[0]) or "(abstained)"
    note = f"It abstained in {plural(seen.amounts.rows[abstains].sum(), 'row')}, under {quoted(name)}."
    return replace(
        seen,
        classes=[*real, name],
        abstention=len(real),
        predicted=predicted,
        scores=seen.scores
        if confidence is None
        else replace(seen.scores, confidence=np.where(abstains, np.nan, confidence)),
        reading=replace(seen.reading, notes=[*seen.reading.notes, note]),
    )


def _among(scores: Scores, is_real: Flags, positive: int | None) -> Scores:
    """Each real class's probability, given that the case has one of them."""
    if scores.probabilities is None:
        return scores
    table = scores.probabilities[:, is_real]
    with np.errstate(invalid="ignore", divide="ignore"):
        table = table / table.sum(axis=1, keepdims=True)
    is_binary = positive is not None and table.shape[1] == 2
    return replace(scores, probabilities=table, score=table[:, positive].astype(float) if is_binary else None)
