"""Thresholds worth considering, each with its misses and false alarms."""

from decimal import ROUND_FLOOR, Decimal
from math import floor, log10

import numpy as np

from unconfuse.compute.intervals import divide
from unconfuse.compute.matrix_metrics import table_columns
from unconfuse.compute.ranking import Ranking, has_ranking, rankings
from unconfuse.compute.sample import Quadrants, Sample
from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.observations import Floats
from unconfuse.results import OperatingPoint, Thresholds
from unconfuse.wording import percent, without_point_zero

CURRENT, BEST_F1, LOWEST_COST = "Current", "Best F1", "Lowest cost"
_NOISE = 1e-12


def shortest_between(lower: float, upper: float) -> float:
    """The number with the fewest digits in (lower, upper]. Typed back as `threshold`, it gives the same counts."""
    start = -floor(log10(abs(upper))) if upper else 0
    for digits in range(start + (lower == -np.inf), start + 17):
        candidate = float(Decimal(repr(upper)).quantize(Decimal(1).scaleb(-digits), ROUND_FLOOR))
        if lower < candidate <= upper and (abs(candidate) > 1e38 or float(np.float32(candidate)) != lower):
            return candidate
    return upper


def threshold_tables(rows: Sample, settings: Experiment) -> list[Thresholds]:
    if rows.scores.score is None and not (rows.outcomes.multilabel and has_ranking(rows)):
        for key in ("min_precision", "min_recall"):
            if getattr(settings, key) is not None:
                raise UnconfuseError(
                    f"`{key}` needs the score of a positive class. Name it with `columns`.", setting=key
                )
        return []
    return [_table(rows, index, ranking, settings) for index, ranking in rankings(rows).items()]


def _table(rows: Sample, index: int, ranking: Ranking, settings: Experiment) -> Thresholds:
    counted, costs = rows.counted, rows.task.costs

    def quadrants(kind: str) -> Quadrants:
        """At each level, then above them all. A row without a score is never flagged."""
        tp, fp = (np.append(side, 0) for side in ranking.at_or_above(kind))
        whole = getattr(counted, kind)
        support, negatives = whole.support[index], whole.negatives[index]
        fn, tn = (np.where(rest > _NOISE * counted.total, rest, 0) for rest in (support - tp, negatives - fp))
        return Quadrants(tp, fn, fp, tn, fp + tn, fn + tn)

    mass, squares = quadrants("mass"), quadrants("squares")
    price = None
    if costs:
        prices = costs.of(
            np.array([index, index, 1 - index, 1 - index]), np.array([index, 1 - index, index, 1 - index])
        )
        unscored = counted.mass.negatives[index] - ranking.totals[1]  # These count as wrong at any threshold.
        price = prices @ np.array(mass[:4]) + (prices[2] - prices[3]) * unscored * (counted.size > 2)
    precision, recall = divide(mass.tp, mass.called, 0.0), divide(mass.tp, mass.support)
    chosen = {BEST_F1: _best(divide(2 * mass.tp, mass.support + mass.called))}
    if price is not None:
        chosen[LOWEST_COST] = _best(-price)
    unmet = []
    for name, floor_, reached, other in (
        ("Precision", settings.min_precision, precision, recall),
        ("Recall", settings.min_recall, recall, precision),
    ):
        if floor_ is not None:
            wanted, meets = without_point_zero(percent(floor_)), reached >= floor_ - _NOISE
            if meets.any():
                chosen[f"{name} at least {wanted}"] = _best(np.where(meets, other, -1))
            else:
                unmet.append(
                    f"No threshold reaches a {name.lower()} of {wanted}; the most is {percent(float(reached.max()))}."
                )
    per_label = rows.scores.label_thresholds
    current = rows.scores.threshold if per_label is None else float(per_label[index])
    total = (
        float(costs.of(counted.outcomes.actual, counted.outcomes.predicted) @ counted.amounts.mass) if costs else None
    )
    points = [_point(CURRENT, current, counted.mass, counted.squares, index, total, counted)]
    for rule, at in chosen.items():
        threshold = (
            shortest_between(float(ranking.next_lower[at]), float(ranking.levels[at]))
            if at < len(ranking.levels)
            else None
        )
        points.append(_point(rule, threshold, mass, squares, at, None if price is None else float(price[at]), counted))
    return Thresholds(class_name=rows.task.classes[index], points=points, unmet=unmet)


def _best(figures: Floats) -> int:
    """Among equals, the highest threshold."""
    return int(np.flatnonzero(figures >= figures.max() - _NOISE * abs(figures.max()))[-1])


def _point(
    rule: str, threshold: float | None, mass: Quadrants, squares: Quadrants, at: int, cost: float | None, sample: Sample
) -> OperatingPoint:
    mass, squares = (Quadrants(*(part[at : at + 1] for part in each)) for each in (mass, squares))
    figures = {key: values[0] for key, values in table_columns(sample, mass, squares).items()}
    return OperatingPoint.model_validate({"rule": rule, "threshold": threshold, "cost": cost, **figures})
