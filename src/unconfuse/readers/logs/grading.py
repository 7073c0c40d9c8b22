"""From each sample's truth, answer and mark to two classes, which agree exactly where the tool marked it right."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from unconfuse.errors import UnconfuseError
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.free_text import Vocabulary
from unconfuse.readers.logs.samples import Sample, letter, no_classification
from unconfuse.spelling import look, number, whole_number
from unconfuse.wording.phrases import plural, quoted

_MOST_TRUTHS_SEEN_ONCE = 1 / 3  # The share of such questions is the chance that the next brings a new answer.
_NUMBERS_THAT_ARE_ALWAYS_CLASSES = 12


def with_option_names(samples: list[Sample], name: str) -> list[Sample]:
    """Where every question offers the same options, they are the classes. Otherwise their letters are."""
    for each in samples:
        if each.options and each.truth not in each.options and re.fullmatch(r"[A-Z]([ ,]*[A-Z])+", each.truth):
            raise no_classification(name, "a question has several right answers")
    offered = {tuple(sorted(each.options)) for each in samples}
    if len(offered) > 1 or len({look(option) for option in min(offered)} - {""}) < max(len(min(offered)), 2):
        return samples

    def named(sample: Sample) -> Sample:
        options = {letter(position): option.strip() for position, option in enumerate(sample.options)}
        if sample.truth not in options:
            return sample
        return replace(sample, truth=options[sample.truth], answer=options.get(sample.answer or "", sample.answer))

    return list(map(named, samples))


def check_truths_are_classes(samples: Sequence[Sample], name: str) -> None:
    uses = Counter({each.item: each.truth for each in samples}.values())
    if all(each.options for each in samples) or all(re.fullmatch(r"\(?[A-Za-z]\)?", truth) for truth in uses):
        return
    values = [value for truth in uses if (value := number(truth)) is not None]
    are_quantities = len(values) > max(_NUMBERS_THAT_ARE_ALWAYS_CLASSES, 0.9 * len(uses)) and (
        max(values) - min(values) > 2 * len(values) or not all(value.is_integer() for value in values)
    )
    if are_quantities or list(uses.values()).count(1) > max(2, _MOST_TRUTHS_SEEN_ONCE * uses.total()):
        raise no_classification(
            name,
            f"its {plural(uses.total(), 'question')} have {len(uses):,} different right answers",
            "If those are classes, list them in `classes`.",
        )


def _vocabulary(samples: Sequence[Sample], declared: Classes | None) -> Vocabulary:
    if declared:
        return Vocabulary({**declared.codes, **declared.by_name.exact})
    labels, numbers = dict.fromkeys(each.truth for each in samples), dict[str, int]()
    for each in samples:  # An option may be chosen that is never the right one.
        is_named = each.truth in map(str.strip, each.options)
        labels |= dict.fromkeys(map(str.strip, each.options) if is_named else map(letter, range(len(each.options))))
    return Vocabulary({label: numbers.setdefault(whole_number(label) or look(label), len(numbers)) for label in labels})


def graded(samples: Sequence[Sample], declared: Classes | None, name: str) -> tuple[list[str], list[str | None]]:
    """Each truth's and answer's class. The tool does not say what it took a wrong answer for, so that is read as it
    read the right ones: as a bare class, unless it accepted one within a sentence."""
    known = _vocabulary(samples, declared)
    spelling = {index: label for label, index in reversed(known.labels.items())}
    bare, named_in = cache(known.spellings.find), cache(lambda text: known.extracted(text, None))
    accepted = [(text, bare(each.truth)) for each in samples if each.mark and (text := (each.answer or "").strip())]
    clashes = [(text, truth) for text, truth in accepted if truth is not None and bare(text) not in (None, truth)]
    is_recoded = bool(clashes) and not any(bare(text) == truth for text, truth in accepted)  # as 1 for option 0
    if clashes and not is_recoded:
        raise UnconfuseError(
            f"{name}: the tool marked {plural(len(clashes), 'answer')} as right that name another class, as a test for "
            "“relevant” passes “irrelevant”. Set `extract: true` to grade the answers afresh or, if only some filters "
            "or scorers test the class, choose one with `where`.",
            private=f"One is {quoted(clashes[0][0])}, for {quoted(spelling[clashes[0][1]])}.",
        )
    meanings = {(look(text), truth) for text, truth in set(accepted)}
    uses = Counter(text for text, _ in meanings)
    taken_for = {text: truth for text, truth in meanings if uses[text] == 1}
    has_marks = any(each.mark is not None for each in samples)
    lenient = {
        each.variant
        for each in samples
        if not has_marks or (each.mark and (text := (each.answer or "").strip()) and bare(text) is None)
    }

    def answer_of(sample: Sample, truth: str) -> str | None:
        if sample.mark:
            return truth
        text = (sample.answer or "").strip()
        found = taken_for.get(look(text)) if is_recoded else bare(text)
        if found is None and sample.variant in lenient and not is_recoded:
            found = taken_for.get(look(text), named_in(text))
        return None if found is None or (sample.mark is False and found == bare(sample.truth)) else spelling[found]

    truths = [each.truth if (index := bare(each.truth)) is None else spelling[index] for each in samples]
    return truths, list(map(answer_of, samples, truths))
