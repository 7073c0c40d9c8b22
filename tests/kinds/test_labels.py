import re

import numpy as np
import polars as pl
import pytest
from helpers import report_html, visible_text
from sklearn.metrics import multilabel_confusion_matrix

import unconfuse

COSTS = {"false_negative": 2, "false_positive": 1, "b": {"false_negative": 30}}


def tagged(strength=3):
    random = np.random.default_rng(0)
    truth = random.random((1500, 3)) < [0.3, 0.1, 0.2]
    scores = 1 / (1 + np.exp(-random.normal(strength * (truth - 0.6))))
    columns = {
        f"{side}_{name}": table[:, at]
        for side, table in (("true", 1 * truth), ("p", scores))
        for at, name in enumerate("abc")
    }
    return pl.DataFrame(columns), truth, scores


def test_each_label_has_its_prices_and_its_cheapest_threshold():
    frame, truth, scores = tagged()
    result = unconfuse.evaluate(frame, task="multilabel", costs=COSTS).results.experiments[0]
    tables = multilabel_confusion_matrix(truth, scores >= 0.5)
    assert result.costs.total == tables[:, 1, 0] @ [2, 30, 2] + tables[:, 0, 1].sum()
    assert result.costs.constant_total == np.minimum(truth.sum(axis=0) * [2, 30, 2], (~truth).sum(axis=0)).sum()
    assert result.headline.metric == "cost_per_row" and result.costs.constant_answer == "b"
    bills = [
        30 * (truth[:, 1] & (scores[:, 1] < cut)).sum() + (~truth[:, 1] & (scores[:, 1] >= cut)).sum()
        for cut in scores[:, 1]
    ]
    assert result.thresholds[1].points[-1].cost == min(bills)


def test_prices_must_cover_every_label():
    with pytest.raises(unconfuse.UnconfuseError, match="two prices for every label"):
        unconfuse.evaluate(tagged()[0], task="multilabel", costs={"b": {"false_negative": 3, "false_positive": 1}})


def test_nights_compare_by_cost_and_speak_of_labels(tmp_path):
    for strength in (3, 1.5):
        experiment = {"name": "m", "predictions": tagged(strength)[0], "task": "multilabel", "costs": COSTS}
        config = {"history": tmp_path / "history", "experiments": [experiment]}
        results = unconfuse.build(config, tmp_path / "out", ["junit"]).results
    assert (results.comparisons[0].headline, results.comparisons[0].decision) == ("cost_per_row", "worse")
    before_the_guide = visible_text(report_html(results)).partition("How to read this report")[0]
    assert not re.findall(r".{30}\bclass(?:es)?\b", before_the_guide, re.IGNORECASE)
