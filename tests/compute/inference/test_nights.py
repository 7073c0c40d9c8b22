"""The band of ordinary nights, for seeds whose luck is normal and far above the rows' own."""

import numpy as np
import pytest
from scipy import stats

from unconfuse.compute.inference.nights import Band, Night
from unconfuse.model.results import Difference


def with_night(nights, value):
    band, fell = Band.of(nights, "accuracy", 1), False
    if band:
        by_rows = Difference(value=value - band.level, low=-1e-3, high=1e-3, p=0, p_holm=0, after=value)
        change = band.from_the_level(by_rows, 1, 1)
        fell = change.beyond_noise and change.value < 0
    return [*nights, Night({"accuracy": value}, fell)]


def history(values, nights=()):
    for value in values:
        nights = with_night(nights, value)
    return nights


def test_the_band_is_a_t_prediction_interval():
    values = [0.81, 0.79, 0.8, 0.82, 0.78, 0.8, 0.79]
    usual = Band.of(history(values), "accuracy", 1).usual
    expected = stats.t.interval(0.95, 6, np.mean(values), np.std(values, ddof=1) * np.sqrt(1 + 1 / 7))
    assert (usual.low, usual.high) == pytest.approx(expected)


def test_ordinary_nights_are_seldom_red_and_a_fall_is_red_and_stays_so():
    random = np.random.default_rng(0)
    ordinary = [history(random.normal(size=20)) for _ in range(60)]
    assert np.mean([night.fell for nights in ordinary for night in nights[5:]]) <= 0.05
    fallen = np.array([[each.fell for each in history(random.normal(-4, 1, 6), nights)[20:]] for nights in ordinary])
    assert fallen[:, 0].mean() >= 0.9 and fallen[fallen[:, 0]].mean() >= 0.95


def test_one_broken_night_does_not_widen_the_band():
    values = np.random.default_rng(0).normal(size=12)
    assert Band.of(history(np.insert(values, 8, -50)), "accuracy", 1).spread == pytest.approx(values.std(), rel=0.2)
