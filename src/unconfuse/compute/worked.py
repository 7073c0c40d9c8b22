"""Formulas in symbols, then in the reader's counts, and the quiz on them."""

import re
from collections.abc import Callable

import numpy as np

from unconfuse.compute.costs import COST
from unconfuse.compute.estimators import Ratio
from unconfuse.compute.facts import Facts
from unconfuse.compute.matrix_metrics import (
    ACCURACY,
    BALANCED_ACCURACY,
    F1,
    MACRO_F1,
    PRECISION,
    RECALL,
    SPECIFICITY,
    WEIGHTED_F1,
)
from unconfuse.compute.metric import Metric
from unconfuse.compute.metrics import METRICS
from unconfuse.compute.sample import Sample
from unconfuse.compute.score_estimators import FromScores
from unconfuse.compute.score_metrics import is_averaged
from unconfuse.model.observations import Ints
from unconfuse.model.results import ClassResult, Headline, Question, Step, WorkedFormula, WorkedGroup
from unconfuse.wording.numbers import count, figure, percent
from unconfuse.wording.phrases import listed, names, quoted, sentences

_MOST_TERMS = 4


def worked(metric: Metric, value: float | None, *numbers: Step, symbols: list[Step] | None = None) -> WorkedFormula:
    steps = [*(symbols or metric.steps), *numbers]
    return WorkedFormula(metric=metric.id, name=metric.name, steps=steps, result=figure(value, metric.unit))


def _with_counts(step: Step, own: ClassResult) -> Step:
    def filled(text: str) -> str:
        return re.sub("TP|FN|FP|TN", lambda symbol: count(getattr(own, symbol[0].lower())), text)

    return Step(top=filled(step.top), bottom=filled(step.bottom or ""))


def _example_class(facts: Facts) -> int:
    """The positive class, else a weak one in which every count plays a part."""
    sample = facts.sample
    if sample.task.positive is not None:
        return sample.task.positive
    partly_found = facts.weakest_first[sample.mass.tp[facts.weakest_first] > 0]
    return int(partly_found[0]) if len(partly_found) else sample.largest


def worked_formulas(facts: Facts, per_class: dict[str, ClassResult]) -> list[WorkedGroup]:
    sample, name = facts.sample, facts.name(_example_class(facts))
    own = per_class[name]
    two_by_two = sample.size == 2 and not sample.outcomes.multilabel
    one_class = [
        worked(metric, getattr(own, metric.id).value, _with_counts(metric.steps[-1], own))
        for metric in ([PRECISION, RECALL, SPECIFICITY, F1] if two_by_two else [PRECISION, RECALL, F1])
    ]
    counts = f"TP = {count(own.tp)}, FN = {count(own.fn)}, FP = {count(own.fp)} and TN = {count(own.tn)}"
    if two_by_two:
        symbols = Step(top="TP + TN", bottom="n")
        numbers = Step(top=_with_counts(symbols, own).top, bottom=count(sample.total))
        formulas = [
            worked(ACCURACY, facts.value("accuracy"), numbers, symbols=[symbols]),
            *one_class,
            _averages(facts, per_class)[0],
        ]
        lead = "With" if sample.task.positive is not None else "Taking, for the example,"
        return [WorkedGroup(introduction=f"{lead} {quoted(name)} as the positive class, {counts}.", formulas=formulas)]
    share_right = METRICS["exact_match"] if facts.multilabel else ACCURACY
    accuracy = worked(
        share_right, facts.value(share_right.id), Step(top=count(sample.right), bottom=count(sample.total))
    )
    rowless = [name for name, each in per_class.items() if each.fp and not each.support]
    each_alone = (
        "Each label has a 2×2 table" if facts.multilabel else "Each class is scored against all others together"
    )
    zeros = sum(each.precision.value is None and each.support > 0 for each in per_class.values())
    return [
        WorkedGroup(
            introduction=f"{each_alone}. For {quoted(name)}, {counts}.",
            formulas=one_class,
        ),
        WorkedGroup(
            introduction=sentences(
                "A macro average counts each label the same; a micro average pools their counts first."
                if facts.multilabel
                else "The classes are then averaged. A macro average counts each the same; a weighted one, "
                "by its size.",
                f"With no rows, {names(rowless, 2)} can only score 0, which lowers every macro average."
                if rowless
                else None,
                f"Precision is undefined for {zeros:,} never predicted, and counts as 0 in an average."
                if zeros
                else None,
            ),
            formulas=[accuracy, *_averages(facts, per_class)],
        ),
    ]


def _averages(facts: Facts, per_class: dict[str, ClassResult]) -> list[WorkedFormula]:
    sample = facts.sample
    active = np.flatnonzero(sample.mass.support + sample.mass.called > 0)

    def average(
        metric: Metric, classes: Ints, term: Callable[[ClassResult], str], bottom: float, most: int
    ) -> WorkedFormula:
        shown = classes if len(classes) <= most else classes[: most - 1]
        top = " + ".join(term(per_class[facts.name(index)]) for index in shown) + (
            " + …" if len(shown) < len(classes) else ""
        )
        return worked(metric, facts.value(metric.id), Step(top=top, bottom=count(bottom)))

    present = sample.present
    macro_f1 = average(MACRO_F1, active, lambda own: percent(own.f1.value), len(active), _MOST_TERMS)
    if facts.multilabel:
        tp, fp, fn = (count(each.sum()) for each in (sample.mass.tp, sample.mass.fp, sample.mass.fn))
        return [
            macro_f1,
            worked(
                METRICS["micro_f1"], facts.value("micro_f1"), Step(top=f"2 × {tp}", bottom=f"2 × {tp} + {fp} + {fn}")
            ),
            worked(
                METRICS["hamming_loss"],
                facts.value("hamming_loss"),
                Step(top=f"{fp} + {fn}", bottom=f"{count(sample.total)} × {sample.size:,}"),
            ),
        ]
    return [
        average(BALANCED_ACCURACY, present, lambda own: percent(own.recall.value), len(present), _MOST_TERMS),
        macro_f1,
        average(WEIGHTED_F1, present, lambda own: f"{count(own.support)} × {percent(own.f1.value)}", sample.total, 3),
    ]


def worked_scores(rows: Sample, facts: Facts) -> list[WorkedGroup]:
    """The metrics beyond the matrix that are one sum over another."""
    formulas = []
    for name, estimate in facts.metrics.items():
        metric = METRICS[name]
        if (metric.needs_rows or name == COST.id) and estimate.value is not None:
            assert isinstance(metric.estimator, Ratio | FromScores)
            top, bottom = metric.estimator.sums(metric.input_from(rows))
            symbols = (
                [Step(top=f"sum of each class's {metric.in_a_sentence}", bottom="classes")]
                if is_averaged(metric, rows)
                else None
            )
            formulas.append(worked(metric, estimate.value, Step(top=count(top), bottom=count(bottom)), symbols=symbols))
    sources = dict.fromkeys("costs" if each.metric == COST.id else "scores" for each in formulas)
    rate = rows.task.prevalence if "costs" in sources else None
    scaled = "" if rate is None else f", with the cells' counts scaled to {percent(rate)} positives for the cost"
    return (
        [WorkedGroup(introduction=f"From the {listed(list(sources))}{scaled}:", formulas=formulas)] if formulas else []
    )


def quiz(
    facts: Facts, per_class: dict[str, ClassResult], headline: Headline, groups: list[WorkedGroup]
) -> list[Question]:
    name = facts.name(_example_class(facts))
    own, positive, many = per_class[name], quoted(name), facts.noun.many
    formulas = {formula.metric: formula for group in groups for formula in group.formulas}

    def sum_for(metric: Metric) -> str:
        formula = formulas[metric.id]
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
        *([("What is the accuracy?", sum_for(ACCURACY))] if ACCURACY.id in formulas else []),
        ("What is the precision?", sum_for(PRECISION)),
        ("What is the F1 score?", sum_for(F1)),
        ("Which metric suits this matrix best?", f"{METRICS[headline.metric].name}. {headline.why}"),
    ]
    return [Question(question=question, answer=answer) for question, answer in pairs]
