"""ROC and precision-recall curves, thinned so that their size does not grow with the rows."""

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.estimators.ranking import Ranking, has_ranking, rankings
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats
from unconfuse.model.results import Curve
from unconfuse.wording.phrases import kinds, plural

_MOST_POINTS = 120
_MOST_CLASSES_DRAWN = 6


def _roc(ranking: Ranking) -> tuple[Floats, Floats]:
    """From the highest band down. A tie makes a diagonal."""
    positives = np.zeros(len(ranking.negatives.mass))
    positives[1::2] = ranking.positives.mass
    alarms, found = (
        np.append(0, np.cumsum(side[::-1])) / total
        for side, total in zip((ranking.negatives.mass, positives), ranking.totals[::-1], strict=True)
    )
    return alarms, found


def _precision_recall(ranking: Ranking) -> tuple[Floats, Floats]:
    """The steps whose area is the average precision."""
    recalls = np.append(0, ranking.at_or_above()[0][::-1] / ranking.totals[0])
    return np.repeat(recalls, 2)[1:-1], np.repeat(ranking.precisions[::-1], 2)


def _thinned(x: Floats, y: Floats) -> list[tuple[float, float]]:
    """Points at even distances along the curve, so that a steep stretch keeps its shape."""
    travelled = np.append(0, np.cumsum(np.abs(np.diff(x)) + np.abs(np.diff(y))))
    marks = np.linspace(0, travelled[-1], _MOST_POINTS // 2) if len(x) > _MOST_POINTS else travelled
    after = np.minimum(np.searchsorted(travelled, marks), len(x) - 1)
    kept = sorted({0, *np.maximum(after - 1, 0).tolist(), *after.tolist(), len(x) - 1})
    return list(dict.fromkeys(zip(x[kept].round(4).tolist(), y[kept].round(4).tolist(), strict=True)))


def curves(rows: Sample) -> list[Curve]:
    if not has_ranking(rows) or not (each := rankings(rows)):
        return []
    each = {index: ranking.coarse for index, ranking in each.items()}
    counts = rows.counted.mass
    points = np.array(
        [divide(counts.fp, counts.negatives), divide(counts.tp, counts.support), divide(counts.tp, counts.called)]
    )
    shares = {index: ranking.totals[0] / sum(ranking.totals) for index, ranking in each.items()}
    if len(each) <= _MOST_CLASSES_DRAWN:
        lines = [
            (rows.task.classes[index], _roc(ranking), _precision_recall(ranking), shares[index], points[:, index])
            for index, ranking in each.items()
        ]
    else:
        grid = np.linspace(0, 1, _MOST_POINTS)
        roc = np.mean([np.interp(grid**3, *_roc(ranking)) for ranking in each.values()], axis=0)
        steps = np.mean([np.interp(grid, *_precision_recall(ranking)) for ranking in each.values()], axis=0)
        point = np.nan_to_num(points[:, list(each)]).mean(axis=1)
        lines = [
            (
                f"mean of {plural(len(each), *kinds(rows.task.multilabel))}",
                (np.append(0, grid**3), np.append(0, roc)),
                (grid, steps),
                float(np.mean(list(shares.values()))),
                point,
            )
        ]
    return [
        Curve(
            name=name,
            roc=_thinned(*roc),
            precision_recall=_thinned(*steps),
            prevalence=share,
            operating_point=(point[0], point[1], None if np.isnan(point[2]) else point[2]),
        )
        for name, roc, steps, share, point in lines
    ]
