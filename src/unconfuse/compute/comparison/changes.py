"""A candidate's figures against its baseline's."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import nlargest
from typing import Any

import numpy as np

from unconfuse.compute.analysis.classes import class_results
from unconfuse.compute.comparison.figure import Figure
from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.comparison.metric_changes import (
    difference,
    headline_of,
    headline_test,
    shared_classes,
    shared_metrics,
)
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.comparison.slice_changes import slice_changes
from unconfuse.compute.inference import differences
from unconfuse.compute.inference.estimators.counts import Quantity
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.matrix import RECALL, RIGHT_ROWS
from unconfuse.model.observations import grouped
from unconfuse.model.results import UNJUDGED, ClassChange, Comparison, Difference, LostRows

_MOST_CHANGED_CLASSES = 10
_MOST_DESTINATIONS = 10


def compare(pairs: list[Pair], lookbacks: Mapping[str, Lookback]) -> list[Comparison]:
    """Holm's families span the report: all headlines, all class recalls, all slices, and each other metric."""
    drafts = list(map(_draft, pairs))

    def family(tests: Callable[[Comparison], Iterable[Difference]]) -> Iterator[Difference]:
        return iter(differences.corrected([test for draft in drafts for test in tests(draft)]))

    headlines = family(lambda each: [each.headline_test])
    recalls = family(lambda each: (own.recall for own in each.per_class.values()))
    slices = family(lambda each: (own.change for values in each.slices.values() for own in values.values()))
    others = {
        name: iter(differences.corrected([each.differences[name] for each in drafts if name in each.differences]))
        for name in METRICS
    }

    def finished(pair: Pair, draft: Comparison) -> Comparison:
        past = lookbacks.get(draft.candidate, Lookback()) if pair.run else Lookback()

        def final(figure: Figure, tests: Iterator[Difference], size: int, row_tests: int = 0) -> Difference:
            return past.allowing_for_nights(figure, pair, next(tests), size * len(lookbacks), row_tests)

        headline, sliced = Figure(METRICS[draft.headline]), sum(map(len, draft.slices.values()))
        band, test = past.band(headline), final(headline, headlines, 1, len(drafts))
        against_usual = band is not None and past.stands_for_the_usual(pair)
        overall = {name: final(Figure(METRICS[name]), others[name], 1) for name in draft.differences}
        is_the_same_test = (pair.alignment or pair.same_class_sizes) and not (against_usual or pair.shifted_column)
        update = {
            "headline_test": test,
            "differences": overall | ({draft.headline: test} if is_the_same_test else {}),
            "usual": band.usual if band else None,
            "against_usual": against_usual,
            "per_class": {
                name: own.model_copy(update={"recall": final(Figure(RECALL, name), recalls, len(draft.per_class))})
                for name, own in draft.per_class.items()
            },
            "slices": {
                column: {
                    value: own.model_copy(
                        update={"change": final(Figure(METRICS[own.metric], slice=(column, value)), slices, sliced)}
                    )
                    for value, own in values.items()
                }
                for column, values in draft.slices.items()
            },
        }
        return draft.model_copy(update=update)

    return list(map(finished, pairs, drafts))


def _draft(pair: Pair) -> Comparison:
    """Before the correction for the number of tests."""
    old, new, headline, per_class = pair.old.result, pair.new.result, headline_of(pair), _class_changes(pair)
    overall = {metric.id: difference(pair, metric) for metric in shared_metrics(pair)}
    # Weakest evidence last, so that the tables and the heatmap lead with what the findings name.
    by_evidence = sorted(
        per_class, key=lambda name: (per_class[name].recall.p or 0, -abs(per_class[name].recall.value or 0))
    )
    return Comparison(
        baseline=old.name if pair.run is None else f"{old.name}@{pair.run.id}",
        baseline_run=pair.run,
        baseline_n=old.n,
        candidate=new.name,
        paired=pair.alignment is not None,
        paired_by=pair.alignment[0] if pair.alignment else None,
        left_out=pair.left_out,
        headline=headline.id,
        headline_test=overall[headline.id] if pair.alignment else headline_test(pair, headline),
        differences=overall,
        per_class=per_class,
        slices=slice_changes(pair, headline),
        shifted_column=pair.shifted_column,
        findings=[],
        verdict=UNJUDGED,
        **_row_changes(pair, by_evidence),
        **_cell_changes(pair, by_evidence),
    )


def _class_changes(pair: Pair) -> dict[str, ClassChange]:
    old, new, classes = pair.old.result, pair.new.result, shared_classes(pair)
    names = [old.classes[index] for index in classes]
    moved: dict[str, list[float]] = {}
    if pair.alignment:
        fixed, broken = (pair.old.rows.plain(each.mass[classes]) for each in differences.class_changes(*pair.joint))
        moved, every = {"fixed": fixed, "broken": broken}, differences.paired_recalls(*pair.joint).each()
        recalls: list[Difference] = [every[index] for index in classes]
    else:
        mixed = pair.at_old_mix() if pair.shifted_column else None
        tables = [class_results(side.condensed) for side in mixed] if mixed else [old.per_class, new.per_class]
        before, after = ([table[name] for name in names] for table in tables)
        sizes = np.array([own.rows for own in before], float), np.array([own.rows for own in after], float)
        is_plain = not mixed and pair.old.rows.is_plain and pair.new.rows.is_plain
        recalls = differences.unpaired_shares(
            [own.recall for own in before], [own.recall for own in after], sizes if is_plain else None
        ).each()
    return {
        name: ClassChange(
            support=new.per_class[name].support,
            baseline_support=old.per_class[name].support,
            recall=recall,
            **{key: values[place] for key, values in moved.items()},
        )
        for place, (name, recall) in enumerate(zip(names, recalls, strict=True))
    }


def _row_changes(pair: Pair, by_evidence: list[str]) -> dict[str, Any]:
    if not pair.alignment:
        return {"fixed": None, "broken": None, "mcnemar_p": None, "lost_rows": []}
    old, new = pair.joint
    gained, lost = new.outcomes.right & ~old.outcomes.right, old.outcomes.right & ~new.outcomes.right
    if old.task.abstention is not None or new.task.abstention is not None:  # To abstain breaks no answer.
        both_answered = old.answered(old.outcomes) * new.answered(new.outcomes) > 0
        gained, lost = gained & both_answered, lost & both_answered
    destinations = []
    if not old.task.multilabel:
        (actual, answer), amounts = grouped(
            [new.outcomes.actual[lost], new.outcomes.predicted[lost]], [new.size] * 2, new.amounts[lost]
        )
        rank = {name: place for place, name in enumerate(by_evidence)}
        names = new.task.classes
        order = np.lexsort((np.array([rank.get(names[index], len(rank)) for index in actual], float), -amounts.mass))
        destinations = [
            LostRows(actual=names[actual[at]], predicted=names[answer[at]], count=old.plain(amounts.mass[at]))
            for at in order[:_MOST_DESTINATIONS]
        ]
    return {
        "fixed": old.plain(gained @ old.amounts.mass),
        "broken": old.plain(lost @ old.amounts.mass),
        "mcnemar_p": differences.paired(Quantity(estimator=RIGHT_ROWS), old, new).p,
        "lost_rows": destinations,
    }


def _cell_changes(pair: Pair, by_evidence: list[str]) -> dict[str, Any]:
    old, new = pair.old.result, pair.new.result
    everything = list(dict.fromkeys([*old.classes, *new.classes]))
    shown = everything
    if len(everything) > _MOST_CHANGED_CLASSES:
        leading = by_evidence[:_MOST_CHANGED_CLASSES]
        changes = _changes_in_rows(pair, set(leading))
        # Each class that changed is followed by the class that its rows moved to or from.
        partners = [
            nlargest(
                1, (cell for cell in changes if cell[0] == name != cell[1]), key=lambda cell: abs(changes[cell][1])
            )
            for name in leading
        ]
        ordered = (
            each for name, cells in zip(leading, partners, strict=True) for each in (name, *(cell[1] for cell in cells))
        )
        shown = list(dict.fromkeys(ordered))[:_MOST_CHANGED_CLASSES]
    place = {name: index for index, name in enumerate(shown)}
    changes = _changes_in_rows(pair, set(shown) & set(by_evidence))
    cells = [
        (place[row], place[column], *change)
        for (row, column), change in changes.items()
        if column in place and abs(change[1]) > 1e-12
    ]
    return {"changed_classes": shown if old.cells else [], "changed_cells": sorted(cells)}


def _changes_in_rows(pair: Pair, rows: set[str]) -> dict[tuple[str, str], tuple[float, float]]:
    changes: dict[tuple[str, str], tuple[float, float]] = {}
    for sign, side in ((-1, pair.old.result), (1, pair.new.result)):
        for actual, predicted, amount in side.cells:
            if (name := side.classes[actual]) in rows:
                count, share = changes.get((name, side.classes[predicted]), (0, 0.0))
                changes[name, side.classes[predicted]] = (
                    count + sign * amount,
                    share + sign * amount / side.per_class[name].support,
                )
    return changes
