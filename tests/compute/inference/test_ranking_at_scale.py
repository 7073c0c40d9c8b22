import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_curve

from unconfuse import evaluate
from unconfuse.compute.inference.estimators import ranking


@pytest.mark.parametrize("weighted", [False, True])
def test_a_threshold_chosen_among_fewer_has_exact_counts_and_is_nearly_the_best(monkeypatch, weighted):
    monkeypatch.setattr(ranking, "_MOST_THRESHOLDS", 300)
    random = np.random.default_rng(0)
    actual = random.integers(2, size=20_000)
    score, weight = random.beta(2 + actual, 3 - actual).round(4), random.gamma(2, size=20_000) if weighted else None
    best = evaluate(actual, score=score, weight=weight).experiment.thresholds[0].points[1]
    precision, recall, _ = precision_recall_curve(actual, score, sample_weight=weight)
    assert best.f1.value == pytest.approx(f1_score(actual, score >= best.threshold, sample_weight=weight), abs=1e-12)
    assert best.f1.value == pytest.approx(np.nanmax(2 * precision * recall / (precision + recall + 1e-300)), abs=1e-3)
