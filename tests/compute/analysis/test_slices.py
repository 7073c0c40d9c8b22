import numpy as np
import pytest
from helpers import pairs, severities

import unconfuse


def test_a_slice_is_judged_at_the_class_mix_of_the_rest(project):
    rows = "1,1,a*800 1,0,a*200 0,0,a*3600 0,1,a*400 1,1,b*80 1,0,b*20 0,0,b*4410 0,1,b*490"
    result = project.run(pairs(rows, "actual,predicted,site"), "slices: [site]")
    rare = result.slices["site"]["b"]
    assert (
        rare.metrics["f1"].value < 0.3
        and rare.gaps["f1"].value == pytest.approx(0)
        and "slice-gap" not in severities(result)
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_slices_with_a_row_or_two_of_each_class_raise_no_false_gap(weighted):
    random = np.random.default_rng(0)
    actual, shop = random.integers(400, size=12_000), random.integers(40, size=12_000)
    predicted = np.where(
        random.random(12_000) < np.where(shop == 7, 0.55, 0.8), actual, random.integers(400, size=12_000)
    )
    weight = random.uniform(1, 2, 12_000) if weighted else None
    report = unconfuse.evaluate(
        actual, predicted, weight=weight, headline="accuracy", slices={"shop": [f"s{each}" for each in shop]}
    )
    slices = report.experiment.slices["shop"]
    assert [name for name, each in slices.items() if each.worse_in] == ["s7"]
    shared = np.isin(actual, actual[shop == 7]) & (shop != 7)
    rest = np.average((actual == predicted)[shared], weights=None if weight is None else weight[shared])
    assert slices["s7"].gaps["accuracy"].before == pytest.approx(rest)


def test_a_slice_of_grouped_rows_is_tested_in_a_headline_from_scores():
    random = np.random.default_rng(0)
    actual, site = random.integers(2, size=3000), np.where(np.arange(3000) < 1000, "a", "b")
    score = random.normal(actual * np.where(site == "a", 0.3, 2))
    options = {"groups": np.arange(3000) // 10, "slices": {"site": site}, "headline": "roc_auc", "threshold": 0.5}
    assert "roc_auc" in unconfuse.evaluate(actual, score=score, **options).experiment.slices["site"]["a"].worse_in
