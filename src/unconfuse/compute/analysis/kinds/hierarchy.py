"""The results at each level of a hierarchy, where a class counts as its ancestor."""

from dataclasses import replace

import numpy as np

from unconfuse.compute.analysis.classes import class_results, confusions
from unconfuse.compute.inference.estimators.counts import Proportion, Quantity
from unconfuse.compute.inference.intervals import interval
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats, Ints, Parents, Scores, likeliest, looked_up, merged_columns
from unconfuse.model.results import Estimate, Level
from unconfuse.model.task import Task

_OF_ANSWERS, _OF_PROBABILITIES = ("accuracy", "balanced_accuracy", "macro_f1"), ("log_loss",)


def _raised(rows: Sample, parents: Parents) -> tuple[Sample, Ints]:
    """The same records in terms of the parents, and each class's number among those."""
    task, size = rows.task, len(parents.names)
    spare = task.classes[task.real_classes :]
    number = np.array([*parents.of, *range(size, size + len(spare))], np.int32)
    no_answer, abstention = (None if each is None else int(number[each]) for each in (task.no_answer, task.abstention))
    names = [f"{name} (parent)" if name in spare else name for name in parents.names]
    outcomes = Outcomes(looked_up(number, rows.outcomes.actual), looked_up(number, rows.outcomes.predicted))
    level = Task([*names, *spare], no_answer=no_answer, abstention=abstention)
    return Sample(level, outcomes, rows.amounts, design=rows.design), number


def _kept_within(rows: Sample, number: Ints) -> Estimate:
    def parts(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
        wrong = ~outcomes.right * sample.answered(outcomes)
        return wrong * (number[outcomes.actual] == number[outcomes.predicted]), wrong

    return interval(Quantity(estimator=Proportion(parts)), rows)


def _from_probabilities(rows: Sample, parents: Parents) -> dict[str, Estimate]:
    """The likeliest parent need not be that of the likeliest class."""
    if rows.scores.probabilities is None:
        return {}
    raised, table = _raised(rows, parents)[0], merged_columns(rows.scores.probabilities, parents.of)
    raised = replace(raised, scores=Scores(probabilities=table))
    likeliest_parents = replace(raised, outcomes=Outcomes(raised.outcomes.actual, likeliest(table)))
    if not (scored := np.isfinite(table[:, 0])).all():
        likeliest_parents = likeliest_parents[scored]
    return {name: METRICS[name].estimate(raised) for name in _OF_PROBABILITIES} | {
        "accuracy": METRICS["accuracy"].estimate(likeliest_parents)
    }


def levels(rows: Sample, hierarchy: list[Parents]) -> list[Level]:
    results = []
    for parents in hierarchy:
        raised, number = _raised(rows.condensed, parents)
        results.append(
            Level(
                classes=raised.task.classes,
                parent_of=list(parents.of),
                fingerprint=parents.fingerprint,
                cells=raised.counted.cells(),
                metrics={name: METRICS[name].estimate(raised) for name in _OF_ANSWERS},
                from_probabilities=_from_probabilities(rows, parents),
                per_class=class_results(raised),
                confusions=confusions(raised.counted),
                kept_within=_kept_within(rows, number),
            )
        )
    return results
