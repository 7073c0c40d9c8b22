"""A model that is retrained every night, through a real history."""

import numpy as np
import polars as pl
import pytest

import unconfuse

ROWS, SPREAD = 5000, 0.01
ACTUAL, HARDNESS = np.arange(ROWS) % 2, np.random.default_rng(0).random(ROWS)
LUCK = [0.3, 2.0, -0.9, 0.5, -1.4, 0.8, -0.2, 1.1, -1.0, -0.6, 0.1]


@pytest.fixture
def night(project):
    config = project.config("""
        history: history
        gates: [{metric: accuracy, max_drop: 0.005}]
        experiments: [{name: model, predictions: tonight.csv}]
    """)

    def build(luck, **options):
        predicted = np.where(0.85 + SPREAD * luck > HARDNESS, ACTUAL, 1 - ACTUAL)
        pl.DataFrame({"id": range(ROWS), "actual": ACTUAL, "predicted": predicted}).write_csv(
            project.folder / "tonight.csv"
        )
        return unconfuse.build(config, formats=["junit"], **options).results

    return build


def test_ordinary_nights_are_quiet_and_a_real_fall_stays_red_until_it_is_accepted(night):
    ordinary = [night(luck) for luck in LUCK]
    assert ordinary[2].verdict.status == "critical"  # Too early to know better.
    assert all(each.passed and each.verdict.status != "critical" for each in ordinary[5:])
    last = ordinary[-1]
    usual = last.history.experiments["model"].usual
    assert last.verdict.title.startswith("Nothing has changed") and usual.low < 0.84 < 0.86 < usual.high
    fallen = [night(luck - 4.5) for luck in (0.2, 1.5, -0.5, 1.9)]
    assert all(each.verdict.status == "critical" and not each.passed for each in fallen)
    night(-4.4, accept=True)
    assert night(-5).passed and not night(-9).passed


def test_a_collapse_among_the_first_nights_does_not_become_normal(night):
    nights = [night(luck) for luck in (0, 0.5, -25, -25.4, -24.5, -25.2, -24.8, -25.1)]
    assert all(each.verdict.status == "critical" for each in nights[2:])


def test_a_model_that_does_not_vary_loses_no_sensitivity(night):
    for _ in range(7):
        night(0)
    assert night(-0.8).verdict.status == "critical"
