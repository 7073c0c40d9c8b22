"""Thresholds worth considering, each with its misses and false alarms."""

from decimal import ROUND_FLOOR, Decimal
from math import floor, log10

import numpy as np

from unconfuse.compute.analysis.classes import table_columns
from unconfuse.compute.analysis.scores.cross_validation import gain_holds_up
from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.estimators.ranking import Ranking, has_ranking, rankings
from unconfuse.compute.inference.guarantees import boldest, boldest_of_fixed_rows, independent_shares, rows_to_show
from unconfuse.compute.metrics.matrix import PRECISION, RECALL
from unconfuse.compute.outcomes import Quadrants
from unconfuse.compute.sample import Sample
from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Floats
from unconfuse.model.results import OperatingPoint, Thresholds
from unconfuse.wording import analysis as words

_CHEAPEST = {"cost": "lowest-cost", "production_cost": "lowest-production-cost"}
_NOISE = 1e-12
_WORTHWHILE = 0.03


def shortest_between(lower: float, upper: float) -> float:
    """The number with the fewest digits in (lower, upper]. Typed back as `threshold`, it gives the same counts."""
    start = -floor(log10(abs(upper))) if upper else 0
    for digits in range(start + (lower == -np.inf), start + 17):
        candidate = float(Decimal(repr(upper)).quantize(Decimal(1).scaleb(-digits), ROUND_FLOOR))
        if lower < candidate <= upper and (abs(candidate) > 1e38 or float(np.float32(candidate)) != lower):
            return candidate
    return upper


def threshold_tables(rows: Sample, settings: Experiment) -> list[Thresholds]:
    if rows.scores.score is None and not (rows.task.multilabel and has_ranking(rows)):
        for key in ("min_precision", "min_recall"):
            if getattr(settings, key) is not None:
                raise UnconfuseError(
                    f"`{key}` needs the score of a positive class. Name it with `columns`.", setting=key
                )
        return []
    return [_table(rows, index, ranking.coarse, settings) for index, ranking in rankings(rows).items()]


def _table(rows: Sample, index: int, ranking: Ranking, settings: Experiment) -> Thresholds:
    counted = rows.counted

    def quadrants(kind: str) -> Quadrants:
        """At each level, then above them all. A row without a score is never flagged."""
        tp, fp = (np.append(side, 0) for side in ranking.at_or_above(kind))
        whole = getattr(counted, kind)
        support, negatives = whole.support[index], whole.negatives[index]
        answered = negatives if rows.task.real_classes == rows.size else getattr(ranking.negatives, kind).sum()
        fn, tn = (np.where(rest > _NOISE * counted.total, rest, 0) for rest in (support - tp, answered - fp))
        return Quadrants(tp, fn, fp, tn, np.full(len(tp), negatives), fn + tn)

    mass, squares = quadrants("mass"), quadrants("squares")
    bills = _bills(counted, index, mass, settings.prevalence)
    chosen = {"best-f1": _best(divide(2 * mass.tp, mass.support + mass.called))}
    chosen |= {rule: _best(-bills[key][:-1]) for key, rule in _CHEAPEST.items() if key in bills}
    unmet, floors = [], {"min-precision": settings.min_precision, "min-recall": settings.min_recall}
    for metric in (PRECISION, RECALL):
        if (floor_ := floors[f"min-{metric.id}"]) is not None:
            shares, sizes = independent_shares(metric.estimator, rows, (mass, squares), index)
            if metric is RECALL:
                at = boldest_of_fixed_rows(shares, sizes[0], floor_)
            else:  # from the highest threshold down
                at = boldest(shares[::-1], sizes[::-1], floor_, sizes[0] * shares[0])
                at = None if at is None else len(shares) - 1 - at
            if at is None:
                needed = rows_to_show(shares, sizes, floor_, counted.n)
                unmet.append(words.unmet_floor(metric.id, floor_, float(np.nanmax(shares)), needed))
            else:
                chosen[f"min-{metric.id}"] = at
    per_label = rows.scores.label_thresholds
    current = rows.scores.threshold if per_label is None else float(per_label[index])

    def point(code: str, threshold: float | None, tables: tuple[Quadrants, Quadrants], at: int) -> OperatingPoint:
        own_mass, own_squares = (Quadrants(*(part[at : at + 1] for part in each)) for each in tables)
        figures = {key: values[0] for key, values in table_columns(rows, (own_mass, own_squares), index).items()}
        costs = {key: float(bill[-1 if code == "current" else at]) for key, bill in bills.items()}
        rule = words.threshold_rule(code, floors.get(code))
        return OperatingPoint.model_validate({"rule": rule, "code": code, "threshold": threshold, **costs, **figures})

    points = [point("current", current, (counted.mass, counted.squares), index)]
    for rule, at in chosen.items():
        flags_any = at < len(ranking.levels)
        threshold = shortest_between(float(ranking.next_lower[at]), float(ranking.levels[at])) if flags_any else None
        points.append(point(rule, threshold, (mass, squares), at))
    advised = [place for place, each in enumerate(points) if each.code not in ("current", *floors)][-1]
    if not rows.task.multilabel and _is_worthwhile(points[0], points[advised]):
        points[advised] = points[advised].model_copy(update={"holds_up": gain_holds_up(rows, index, ranking)})
    return Thresholds(class_name=rows.task.classes[index], points=points, unmet=unmet)


def _is_worthwhile(current: OperatingPoint, best: OperatingPoint) -> bool:
    before, after = current.figure_for(best.code), best.figure_for(best.code)
    return after > before + _WORTHWHILE if best.code == "best-f1" else after < (1 - _WORTHWHILE) * before


def _bills(counted: Sample, index: int, mass: Quadrants, prevalence: float | None) -> dict[str, Floats]:
    """The cost fields of `OperatingPoint`, at each threshold and, last, as the model runs now."""
    costs, other = counted.task.costs, 1 - index
    if not costs:
        return {}
    if counted.task.multilabel:
        misses, alarms = np.append(mass.fn, counted.mass.fn[index]), np.append(mass.fp, counted.mass.fp[index])
        return {"cost": costs.by_label[index][0] * misses + costs.by_label[index][1] * alarms}
    hit, miss, alarm, cleared = costs.of(np.array([index, index, other, other]), np.array([index, other, index, other]))
    actual = counted.outcomes.actual
    now = np.bincount(actual, costs.of(actual, counted.outcomes.predicted) * counted.amounts.mass, counted.size)
    of_positives = np.append(hit * mass.tp + miss * mass.fn, now[index])
    # A negative with no answer counts as wrong at any threshold.
    of_negatives = np.append(alarm * (mass.negatives - mass.tn) + cleared * mass.tn, now[other])
    bills = {"cost": of_positives + of_negatives}
    if prevalence is not None:
        positives, negatives = counted.mass.support[index], counted.mass.negatives[index]
        bills["production_cost"] = 1000 * (
            prevalence * of_positives / positives + (1 - prevalence) * of_negatives / negatives
        )
    return bills


def _best(figures: Floats) -> int:
    """Among equals, the highest threshold."""
    return int(np.flatnonzero(figures >= figures.max() - _NOISE * abs(figures.max()))[-1])
