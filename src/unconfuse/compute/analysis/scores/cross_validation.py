"""Whether a threshold that was chosen on these rows would gain on others too."""

from dataclasses import replace

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference import differences
from unconfuse.compute.inference.estimators.ranking import Ranking
from unconfuse.compute.metrics.cost import COST
from unconfuse.compute.metrics.matrix import F1
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Design, Sample
from unconfuse.model.observations import Floats, mixed, sum_by

_FOLDS = 5
_TWO_SIDED_RISK = 0.2
_TOO_MANY_TO_FLATTER = 10_000  # rows, and units, in the smaller class


def _merit(rows: Sample, positive: int, tp: Floats, fp: Floats, totals: tuple[float, float]) -> Floats:
    """Of each threshold: its F1 or, with costs, what it saves."""
    costs, rate = rows.task.costs, rows.task.prevalence
    if costs is None:
        return divide(2 * tp, totals[0] + tp + fp, 0.0)
    other = 1 - positive
    hit, miss, alarm, cleared = costs.of(np.array([positive, positive, other, other]), np.array([positive, other] * 2))
    if rate is not None:
        tp, fp = divide(rate * tp, totals[0], 0.0), divide((1 - rate) * fp, totals[1], 0.0)
    return np.asarray((miss - hit) * tp - (alarm - cleared) * fp)


def _units_by_class(rows: Sample) -> list[int]:
    few = rows.condensed
    if not few.design.units:
        return []
    return [
        len(np.flatnonzero(np.bincount(few.design.units.codes[few.outcomes.members(each)]))) for each in few.present
    ]


def gain_holds_up(rows: Sample, positive: int, ranking: Ranking) -> bool:
    """Each fold is answered with the best threshold of the others, and those answers are tested against today's."""
    units, scores = rows.design.units, rows.scores.score
    if scores is None or min(*ranking.sizes, *_units_by_class(rows)) >= _TOO_MANY_TO_FLATTER:
        return True
    unit = units.codes if units else np.arange(len(scores))
    fold = (mixed(unit.astype(np.uint64) + np.uint64(1)) % np.uint64(_FOLDS)).astype(np.int32)
    bands, size, is_positive = ranking.bands(scores), len(ranking.negatives.mass), rows.outcomes.members(positive)
    counts = sum_by((2 * fold + is_positive) * size + bands, 2 * _FOLDS * size, rows.amounts.mass).reshape(
        _FOLDS, 2, size
    )
    at_or_above = np.cumsum((counts.sum(axis=0) - counts)[..., ::-1], axis=-1)[..., ::-1]
    cuts = np.array(
        [1 + 2 * _merit(rows, positive, tp[1::2], fp[1::2], (tp[0], fp[0])).argmax() for fp, tp in at_or_above]
    )
    answers = np.where(np.isnan(scores), rows.outcomes.predicted, np.where(bands >= cuts[fold], positive, 1 - positive))
    now, metric = rows.with_positive(positive), COST if rows.task.costs else F1
    moved = replace(now, outcomes=Outcomes(now.outcomes.actual, answers))
    change = differences.paired(metric, *differences.side_by_side(now, moved, Design(units)))
    return metric.direction * (change.value or 0) > 0 and (change.p or 0) < _TWO_SIDED_RISK
