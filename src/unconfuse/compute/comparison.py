"""A candidate against its baseline."""

from dataclasses import dataclass, replace
from heapq import nlargest
from typing import Any

import numpy as np

from unconfuse.compute import differences
from unconfuse.compute.changes import change_findings, change_verdict
from unconfuse.compute.differences import Differences
from unconfuse.compute.intervals import effective_size
from unconfuse.compute.metric import Metric, with_positive
from unconfuse.compute.metrics import HEADLINE_CHOICES, METRICS
from unconfuse.compute.pairing import Pair
from unconfuse.compute.significance import holm, mcnemar
from unconfuse.model.observations import Floats, Ints, grouped
from unconfuse.model.results import ClassChange, Comparison, Difference, LostRows, Verdict

_MOST_CHANGED_CLASSES = 10
_MOST_DESTINATIONS = 10
_FALLBACK_HEADLINES = ("balanced_accuracy", "macro_f1")


def shared_metrics(pair: Pair) -> list[Metric]:
    """Those that mean the same on both sides."""
    old, new = pair.old.result, pair.new.result
    metrics = (METRICS[name] for name in HEADLINE_CHOICES if name in old.metrics and name in new.metrics)
    unlike = set() if old.positive == new.positive else {"average_precision", "cost_per_row", "ece"}
    if any(old.method.settings.get(key) != new.method.settings.get(key) for key in ("costs", "prevalence")):
        unlike.add("cost_per_row")
    if old.calibration and new.calibration and old.calibration.subject != new.calibration.subject:
        unlike.add("ece")
    return [
        each
        for each in metrics
        if each.id not in unlike and (each.applies is not with_positive or old.positive == new.positive)
    ]


def headline_of(pair: Pair) -> Metric:
    """The candidate's if that was set by hand, else the baseline's."""
    old, new = pair.old.result, pair.new.result
    wanted = [new.method.settings.get("headline"), old.headline.metric, new.headline.metric, *_FALLBACK_HEADLINES]
    shared = {metric.id: metric for metric in shared_metrics(pair)}
    defined = [
        name for name in wanted if name in shared and None not in (old.metrics[name].value, new.metrics[name].value)
    ]
    return shared[defined[0]]


def difference(pair: Pair, metric: Metric) -> Difference:
    old, new = (side.measurement(metric) if pair.alignment else None for side in (pair.old, pair.new))
    if pair.alignment and old and new:
        order = pair.alignment[1]
        new = new if order is None else replace(new, pull=new.pull[order])
        return differences.paired_measurements(metric, old, new, pair.old.rows.amounts)
    if pair.alignment and not metric.needs_rows:
        return differences.paired(metric, *pair.joint)
    estimates = pair.old.result.metrics[metric.id], pair.new.result.metrics[metric.id]
    return differences.unpaired(metric, pair.old.rows.counted, pair.new.rows.counted, estimates)


def headline_test(pair: Pair, metric: Metric) -> Difference:
    """On different rows, at the baseline's class mix, so that a change of prevalence is no change in the model."""
    old, new = pair.old.rows.counted, pair.new.rows.counted
    shared = _shared_classes(pair)
    if pair.alignment or pair.same_class_sizes or old.outcomes.multilabel or not len(shared):
        return difference(pair, metric)
    old_sizes, new_sizes = np.zeros(old.size), np.zeros(new.size)
    old_sizes[shared] = new_sizes[pair.new_classes[shared]] = old.mass.support[shared]
    before = (
        pair.old.result.metrics[metric.id] if metric.needs_rows else differences.at_class_mix(metric, old, old_sizes)
    )
    if not metric.applies(pair.new.rows):  # Its scores were not kept, as it has another headline.
        return difference(pair, metric)
    after = differences.at_class_mix(metric, metric.input_from(pair.new.rows), new_sizes)
    return differences.unpaired_estimates(metric, before, after)


def _shared_classes(pair: Pair) -> Ints:
    """The old classes that have rows on both sides."""
    present = pair.old.rows.counted.present
    return present[np.isin(pair.new_classes[present], pair.new.rows.counted.present)]


@dataclass
class _Draft:
    """A comparison before the correction for the number of tests."""

    pair: Pair
    headline: Metric
    headline_test: Difference
    differences: dict[str, Difference]
    classes: Ints
    recalls: Differences
    row_changes: dict[str, Floats]


def _draft(pair: Pair) -> _Draft:
    old, new = pair.old.rows.counted, pair.new.rows.counted
    classes, headline = _shared_classes(pair), headline_of(pair)
    row_changes = {}
    if pair.alignment:
        fixed, broken, squares = (each[classes] for each in differences.class_changes(*pair.joint))
        row_changes = {"fixed": fixed, "broken": broken}
        recalls = differences.paired_shares(
            old.mass.tp[classes], fixed, broken, squares, old.mass.support[classes], old.squares.support[classes]
        )
    else:
        sides = ((old, classes), (new, pair.new_classes[classes]))
        shares = [
            (side.recalls[own], effective_size(side.mass.support, side.squares.support)[own]) for side, own in sides
        ]
        recalls = differences.unpaired_shares(*shares[0], *shares[1])
    overall = {metric.id: difference(pair, metric) for metric in shared_metrics(pair)}
    test = overall[headline.id] if pair.alignment else headline_test(pair, headline)
    return _Draft(pair, headline, test, overall, classes, recalls, row_changes)


def compare(pairs: list[Pair]) -> list[Comparison]:
    """Holm's families span the report: all headlines, all class recalls, and each other metric."""
    drafts = [_draft(pair) for pair in pairs]
    if not drafts:
        return []
    for name in METRICS:
        having = [draft for draft in drafts if name in draft.differences]
        for draft, adjusted in zip(
            having, differences.corrected([each.differences[name] for each in having]), strict=True
        ):
            draft.differences[name] = adjusted
    for draft, adjusted in zip(drafts, differences.corrected([each.headline_test for each in drafts]), strict=True):
        if draft.pair.alignment or draft.pair.same_class_sizes:
            draft.differences[draft.headline.id] = adjusted
        draft.headline_test = adjusted
    ends = np.cumsum([len(draft.classes) for draft in drafts])[:-1]
    recall_p = np.split(holm(np.concatenate([draft.recalls.p for draft in drafts])), ends)
    return [_finished(draft, p_holm) for draft, p_holm in zip(drafts, recall_p, strict=True)]


def _finished(draft: _Draft, recall_p_holm: Floats) -> Comparison:
    pair = draft.pair
    old, new = pair.old.result, pair.new.result
    row_changes = {key: pair.old.rows.plain(values) for key, values in draft.row_changes.items()}
    names = [old.classes[index] for index in draft.classes]
    per_class = {
        name: ClassChange(
            support=new.per_class[name].support,
            baseline_support=old.per_class[name].support,
            recall=recall,
            **{key: values[place] for key, values in row_changes.items()},
        )
        for place, (name, recall) in enumerate(zip(names, draft.recalls.each(recall_p_holm), strict=True))
    }
    # Weakest evidence last, so that the tables and the heatmap lead with what the findings name.
    by_evidence = sorted(
        per_class, key=lambda name: (per_class[name].recall.p or 0, -abs(per_class[name].recall.value or 0))
    )
    comparison = Comparison(
        baseline=old.name if pair.run is None else f"{old.name}@{pair.run.id}",
        baseline_run=pair.run,
        baseline_n=old.n,
        candidate=new.name,
        paired=pair.alignment is not None,
        paired_by=pair.alignment[0] if pair.alignment else None,
        left_out=pair.left_out,
        headline=draft.headline.id,
        headline_test=draft.headline_test,
        differences=draft.differences,
        per_class=per_class,
        findings=[],
        verdict=Verdict(status="good", title="", text=""),
        **_row_changes(pair, by_evidence),
        **_cell_changes(pair, by_evidence),
    )
    comparison = comparison.model_copy(update={"findings": change_findings(comparison, old, new)})
    return comparison.model_copy(update={"verdict": change_verdict(comparison, old, new)})


def _row_changes(pair: Pair, by_evidence: list[str]) -> dict[str, Any]:
    if not pair.alignment:
        return {"fixed": None, "broken": None, "mcnemar_p": None, "lost_rows": []}
    old, new = pair.joint
    gained, lost = new.outcomes.right & ~old.outcomes.right, old.outcomes.right & ~new.outcomes.right
    fixed, broken, squares = np.array(
        [gained @ old.amounts.mass, lost @ old.amounts.mass, (gained | lost) @ old.amounts.squares]
    )
    destinations = []
    if not old.outcomes.multilabel:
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
        "fixed": old.plain(fixed),
        "broken": old.plain(broken),
        "mcnemar_p": float(mcnemar(fixed, broken, squares)),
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
