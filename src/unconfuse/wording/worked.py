"""Formulas in symbols, then in the reader's counts, and the quiz on them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from unconfuse.model.results import (
    ClassResult,
    Definition,
    ExperimentResult,
    Question,
    Step,
    WorkedFormula,
    WorkedGroup,
)
from unconfuse.wording.numbers import count, figure, percent
from unconfuse.wording.phrases import continued, in_a_sentence, kinds, listed, names, quoted, sentences

_MOST_TERMS = 4


class Sums(NamedTuple):
    """A metric beyond the matrix, as one sum over another."""

    metric: str
    source: str
    top: float
    bottom: float
    is_averaged: bool


@dataclass(frozen=True)
class Example:
    result: ExperimentResult
    define: Callable[[str], Definition]
    class_name: str  # the one that is worked through
    right: float
    sums: list[Sums]
    prevalence: float | None  # at which costs are counted

    def worked(
        self, metric: str, numbers: Step, symbols: Step | None = None, own: ClassResult | None = None
    ) -> WorkedFormula:
        definition, estimate = self.define(metric), getattr(own, metric) if own else self.result.metrics[metric]
        steps = [*([symbols] if symbols else definition.formula), numbers]
        return WorkedFormula(
            metric=metric, name=definition.name, steps=steps, result=figure(estimate.value, definition.unit)
        )


def _with_counts(step: Step, own: ClassResult) -> Step:
    def filled(text: str) -> str:
        return re.sub("TP|FN|FP|TN", lambda symbol: count(getattr(own, symbol[0].lower())), text)

    return Step(top=filled(step.top), bottom=filled(step.bottom or ""))


def formulas(example: Example) -> list[WorkedGroup]:
    first, *rest = [*_from_the_matrix(example), *_from_sums(example)]
    if runs := example.result.run_names:
        first = first.model_copy(
            update={"introduction": f"In the run {quoted(runs[0])} alone, {continued(first.introduction)}"}
        )
    return [first, *rest]


def _from_the_matrix(example: Example) -> list[WorkedGroup]:
    result, name = example.result, example.class_name
    own, multilabel = result.per_class[name], result.task == "multilabel"
    two_by_two = len(result.classes) == 2 and not multilabel
    one_class = [
        example.worked(metric, _with_counts(example.define(metric).formula[-1], own), own=own)
        for metric in ("precision", "recall", *["specificity"] * two_by_two, "f1")
    ]
    counts = f"TP = {count(own.tp)}, FN = {count(own.fn)}, FP = {count(own.fp)} and TN = {count(own.tn)}"
    if two_by_two:
        symbols = Step(top="TP + TN", bottom="n")
        accuracy = example.worked(
            "accuracy", Step(top=_with_counts(symbols, own).top, bottom=count(result.total)), symbols
        )
        lead = "With" if result.positive is not None else "Taking, for the example,"
        introduction = f"{lead} {quoted(name)} as the positive class, {counts}."
        return [WorkedGroup(introduction=introduction, formulas=[accuracy, *one_class, _averages(example)[0]])]
    share_right = Step(top=count(example.right), bottom=count(result.total))
    rowless = [name for name, each in result.per_class.items() if each.fp and not each.support]
    each_alone = "Each label has a 2×2 table" if multilabel else "Each class is scored against all others together"
    zeros = sum(each.precision.value is None and each.support > 0 for each in result.per_class.values())
    averaging = sentences(
        "A macro average counts each label the same; a micro average pools their counts first."
        if multilabel
        else "The classes are then averaged. A macro average counts each the same; a weighted one, by its size.",
        bool(rowless) and f"With no rows, {names(rowless, 2)} can only score 0, which lowers every macro average.",
        bool(zeros) and f"Precision is undefined for {zeros:,} never predicted, and counts as 0 in an average.",
    )
    overall = [example.worked("exact_match" if multilabel else "accuracy", share_right), *_averages(example)]
    return [
        WorkedGroup(introduction=f"{each_alone}. For {quoted(name)}, {counts}.", formulas=one_class),
        WorkedGroup(introduction=averaging, formulas=overall),
    ]


def _averages(example: Example) -> list[WorkedFormula]:
    result = example.result
    classes = result.per_class.values()
    present, active = [own for own in classes if own.support], [own for own in classes if own.support or own.fp]

    def average(
        metric: str,
        among: list[ClassResult],
        term: Callable[[ClassResult], str],
        bottom: float,
        most: int = _MOST_TERMS,
    ) -> WorkedFormula:
        terms = list(map(term, among)) if len(among) <= most else [*map(term, among[: most - 1]), "…"]
        return example.worked(metric, Step(top=" + ".join(terms), bottom=count(bottom)))

    macro_f1 = average("macro_f1", active, lambda own: percent(own.f1.value), len(active))
    if result.task == "multilabel":
        tp, fp, fn = (count(sum(getattr(own, kind) for own in classes)) for kind in ("tp", "fp", "fn"))
        return [
            macro_f1,
            example.worked("micro_f1", Step(top=f"2 × {tp}", bottom=f"2 × {tp} + {fp} + {fn}")),
            example.worked(
                "hamming_loss", Step(top=f"{fp} + {fn}", bottom=f"{count(result.total)} × {len(classes):,}")
            ),
        ]
    return [
        average("balanced_accuracy", present, lambda own: percent(own.recall.value), len(present)),
        macro_f1,
        average("weighted_f1", present, lambda own: f"{count(own.support)} × {percent(own.f1.value)}", result.total, 3),
    ]


def _from_sums(example: Example) -> list[WorkedGroup]:
    def worked(sums: Sums) -> WorkedFormula:
        one, many = kinds(example.result.task == "multilabel")
        averaged = Step(top=f"sum of each {one}'s {in_a_sentence(example.define(sums.metric).name)}", bottom=many)
        numbers = Step(top=count(sums.top), bottom=count(sums.bottom))
        return example.worked(sums.metric, numbers, averaged if sums.is_averaged else None)

    sources, rate = listed(list(dict.fromkeys(each.source for each in example.sums))), example.prevalence
    scaled = "" if rate is None else f", with the cells' counts scaled to {percent(rate)} positives for the cost"
    return [WorkedGroup(introduction=f"From the {sources}{scaled}:", formulas=list(map(worked, example.sums)))] * bool(
        sources
    )


def quiz(example: Example, groups: list[WorkedGroup]) -> list[Question]:
    result, headline = example.result, example.result.headline
    own, positive, many = result.per_class[example.class_name], quoted(example.class_name), result.noun.many
    by_metric = {formula.metric: formula for group in groups for formula in group.formulas}

    def sum_for(metric: str) -> str:
        formula = by_metric[metric]
        parts = (
            f"({side})" if " " in side else side for side in (formula.steps[-1].top, formula.steps[-1].bottom or "")
        )
        return f"{' ÷ '.join(parts)} = {formula.result}."

    pairs = [
        (
            f"With {positive} as the positive class, how many true positives are there?",
            f"{count(own.tp)}: {many} that are {positive} and were called so.",
        ),
        ("How many true negatives?", f"{count(own.tn)}: {many} that are not {positive} and were not called so."),
        ("How many false positives?", f"{count(own.fp)}: {many} that were called {positive} and are not."),
        *([("What is the accuracy?", sum_for("accuracy"))] if "accuracy" in by_metric else []),
        ("What is the precision?", sum_for("precision")),
        ("What is the F1 score?", sum_for("f1")),
        ("Which metric suits this matrix best?", f"{example.define(headline.metric).name}. {headline.why}"),
    ]
    return [Question(question=question, answer=answer) for question, answer in pairs]
