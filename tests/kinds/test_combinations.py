"""Each kind with each design, compared, sliced, gated, kept in a history and rendered."""

import numpy as np
import polars as pl
import pytest
from scipy.special import softmax

import unconfuse

KINDS = {
    "grades": (4, {"ordered": True}, "quadratic_kappa"),
    "abstention": (3, {"abstain": ["?"], "min_accuracy": 0.8}, "coverage"),
    "hierarchy": (4, {"hierarchy": {"low": [0, 1], "high": [2, 3]}}, "parent_accuracy"),
    "risk": (2, {"threshold": 0.3, "prevalence": 0.1, "fairness": {"site": "a"}}, "net_benefit"),
    "all": (
        4,
        {
            "ordered": True,
            "abstain": "?",
            "hierarchy": {"low": [0, 1], "high": [2, 3]},
            "costs": {"default": 3, "abstain": 1},
        },
        "within_one",
    ),
}
DESIGNS = {"groups and runs": (240, ["patient", "seed"]), "weights": (240, ["w"]), "few rows": (12, [])}


def answers(size, rows, columns, skill, abstains):
    shared, own = np.random.default_rng(0), np.random.default_rng(round(10 * skill))
    actual, weight, runs = shared.permutation(rows) % size, shared.uniform(0.5, 2, rows), []
    for seed in range(1 + ("seed" in columns)):
        table = softmax(own.normal(skill * np.eye(size)[actual]), axis=1)
        answer = np.where(abstains & (table.max(axis=1) < 0.5), "?", table.argmax(axis=1).astype(str))
        extra = {"patient": np.arange(rows) // 4, "seed": seed, "w": weight}
        own_columns = {"id": np.arange(rows), "actual": actual, "predicted": answer, "site": ["a", "b"] * (rows // 2)}
        probabilities = {f"p_{at}": table[:, at] for at in range(size)}
        runs.append(pl.DataFrame(own_columns | probabilities | {name: extra[name] for name in columns}))
    return pl.concat(runs)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_works_through_the_shared_machinery(tmp_path, kind, design):
    (size, settings, metric), (rows, columns) = KINDS[kind], DESIGNS[design]
    settings = settings | {"slices": ["site"], "columns": {"weight": "w"} if "w" in columns else {}}
    for skills, formats in (
        ((2.0,), ["junit"]),
        ((2.1, 1.0, 3.0), ["html", "markdown", "csv"] if rows < 100 else ["junit"]),
    ):
        experiments = [
            {"name": f"m{at}", "predictions": answers(size, rows, columns, skill, "abstain" in settings), **settings}
            for at, skill in enumerate(skills)
        ]
        config = {
            "history": tmp_path / "history",
            "experiments": experiments,
            "gates": [{"metric": metric, "max_drop": 0.5}],
        }
        results = unconfuse.build(config, tmp_path / "out", formats).results
    own = results.experiments[0].metrics[metric]
    assert own.low < own.high and own.low <= own.value <= own.high and bool(own.runs) == ("seed" in columns)
    assert len(results.comparisons) == 3 and results.passed
    assert all(each.differences[metric].value is not None for each in results.comparisons)
