"""What a risk model is worth at each threshold, and whether the one in use wastes it."""

import numpy as np

from unconfuse.compute.inference.estimators.ranking import has_ranking, rankings
from unconfuse.compute.metrics.kinds.risk import has_risks
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Reading
from unconfuse.model.results import DecisionCurve, Estimate

_POINTS = 50
_USEFUL_AUC = 0.6
_WASTED_BELOW = 0.25  # of the best threshold's lead over guessing


def exchange_rate(rows: Sample, threshold: object) -> float | None:
    """How many finds a false alarm costs: by the prices, or as acting from a chosen risk implies."""
    task = rows.task
    if task.positive is None or task.negative is None or not has_risks(rows):
        return None
    if task.costs:
        sides = np.array([task.positive, task.negative])
        hit, miss, alarm, cleared = task.costs.of(np.repeat(sides, 2), np.tile(sides, 2)).tolist()
        return (alarm - cleared) / (miss - hit) if miss > hit and alarm > cleared else None
    return threshold / (1 - threshold) if isinstance(threshold, float) and 0 < threshold < 1 else None


def decision_curve(rows: Sample) -> DecisionCurve | None:
    """Vickers and Elkin's (2006), around the risk from which acting pays."""
    task, rate = rows.task, rows.task.exchange_rate
    if rate is None or task.positive is None:
        return None
    counts = rows.counted.mass
    positives, negatives = counts.support[task.positive], counts.negatives[task.positive]
    prevalence, points = task.prevalence or positives / (positives + negatives), []
    if task.positive in rankings(rows):
        risks = np.linspace(0, min(3 * rate / (1 + rate), 0.99), _POINTS)
        assert rows.scores.score is not None
        # One pass puts each row between two of the risks.
        reached = np.clip(np.nan_to_num(rows.scores.score / risks[1], nan=0) + 1e-9, 0, _POINTS - 1).astype(np.int8)
        sums = rows.amounts.summed(2 * reached + rows.outcomes.members(task.positive), 2 * _POINTS).mass
        alarms, found = np.cumsum(sums.reshape(-1, 2)[::-1], axis=0)[::-1].T
        benefits = prevalence * found / positives - (1 - prevalence) * alarms / negatives * risks / (1 - risks)
        points = list(zip(risks.round(6).tolist(), benefits.round(6).tolist(), strict=True))
    return DecisionCurve(exchange_rate=rate, prevalence=prevalence, points=points)


def cut_by_default(reading: Reading, threshold: object) -> bool:
    """The model gave only scores, and nobody chose a threshold."""
    return "predicted" not in reading.columns and threshold is None


def wastes_its_scores(rows: Sample, metrics: dict[str, Estimate]) -> bool:
    """The scores tell two classes apart, and the answers keep little of that."""
    if rows.task.negative is None or rows.task.abstention is not None or not has_ranking(rows):
        return False
    auc, answers = metrics["roc_auc"], metrics["balanced_accuracy"]
    if auc.value is None or auc.value < _USEFUL_AUC or (auc.low or 0) <= 0.5:
        return False
    ranking = rankings(rows)[rows.task.positive or 0].coarse
    found, alarms = ranking.at_or_above()
    best = float((found / ranking.totals[0] - alarms / ranking.totals[1]).max())
    return abs(2 * (answers.value or 0) - 1) < _WASTED_BELOW * best
