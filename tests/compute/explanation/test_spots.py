import json
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from explained import answered, conditions, explained, rows
from helpers import ROOT, cli, report_html, severities, visible_text
from scipy.stats import hypergeom

from unconfuse import evaluate, pipeline
from unconfuse.compute.inference.scan import Trials, needed
from unconfuse.compute.sample import Codes
from unconfuse.config import loading
from unconfuse.model.observations import Amounts
from unconfuse.model.results import Results
from unconfuse.run import Run
from unconfuse.wording.explanations import where

TABLET, IS_TABLET = pl.col("device") == "tablet", {"column": "device", "values": ["tablet"]}
random = np.random.default_rng(5)
EXTRA = {
    "site": random.choice(list("abcdefghij"), 3000),
    "income": pl.Series(np.where(random.random(3000) < 0.1, np.nan, random.random(3000)), nan_to_null=True),
    "seen": [datetime(2026, 1, 1) + timedelta(hours=hour) for hour in random.integers(24 * 90, size=3000).tolist()],
    "text": [
        f"{'An order, REFUND thanks' if number % 9 == 0 else 'An order, thanks'} {number}{' ok' * (number % 7)}"
        for number in range(3000)
    ],
}


@pytest.mark.parametrize(
    ("planted", "words"),
    [
        (TABLET & (pl.col("age") >= 65), "device is “tablet” and age is 65 or more"),
        (pl.col("age").is_between(40, 49), "age is from 40 to 49"),
        (pl.col("site").is_in(["c", "h"]), "site is “c” or “h”"),
        (pl.col("income").is_null(), "income is missing"),
        (pl.col("seen") >= datetime(2026, 3, 20), "seen is 20 March 2026 or later"),
        (pl.col("seen").dt.weekday() >= 6, "seen is a Saturday or a Sunday"),
        (pl.col("seen").dt.hour() < 4, "seen is from 00:00 to 03:59"),
        (pl.col("text").str.contains("REFUND"), "text has the word “refund”"),
        (
            TABLET & (pl.col("age") <= 50) & pl.col("site").is_in(["a", "b", "c"]),
            "device is “tablet”, and age is 50 or less, and site is “a”, “b” or “c”",
        ),
    ],
)
def test_each_kind_of_spot_is_found_and_counted(planted, words):
    frame = answered(rows(**EXTRA), planted, rate=0.8)
    results = evaluate(frame, explain=True).results
    (spot,), inside = results.experiments[0].weak_spots, frame.filter(planted)
    wrong = (inside["actual"] != inside["predicted"]).sum()
    assert (where(spot), spot.n, spot.wrong) == (f"where {words}", len(inside), wrong)
    assert spot.share_of_mistakes == pytest.approx(wrong / (frame["actual"] != frame["predicted"]).sum())
    assert Results.model_validate_json(results.to_json()).experiments[0].weak_spots == [spot]


def test_a_long_text_is_a_spot():
    texts = [" ".join(random.choice(["ab", "cd", "ef"], size)) for size in random.integers(20, 100, 3000)]
    (spot,) = explained(answered(rows(text=texts), pl.col("text").str.len_chars() > 250, rate=0.9)).weak_spots
    assert spot.conditions[0].aspect == "length" and spot.conditions[0].low in (249, 250, 251)


def test_the_demo_finds_the_voters_who_stray_from_their_party():
    results = pipeline.compute(loading.from_file(ROOT / "configs/voters.yaml"), Run())
    assert "party is “Republican”" in results.verdict.title and "party is “Republican”" in results.verdict.next_step
    assert all(spot.rate.low > spot.expected for spot in results.experiments[0].weak_spots)


def test_spots_are_distinct_and_the_largest_comes_first():
    frame = rows(6000).with_columns(screen=pl.when(TABLET).then(pl.lit("big")).otherwise(pl.lit("small")))
    result = explained(answered(frame, TABLET | (pl.col("age") >= 85), rate=0.5))
    assert [len(each) for each in conditions(result)] == [1, 1]
    assert [spot.n for spot in result.weak_spots] == [len(frame.filter(each)) for each in (TABLET, pl.col("age") >= 85)]
    assert severities(result)["weak-spot"] == "warning" and result.verdict.status == "warning"


def test_a_harder_mix_of_classes_is_no_weakness():
    frame = rows(6000)
    frame = frame.with_columns(actual=(random.random(6000) < np.where(frame["device"] == "tablet", 0.8, 0.1)) * 1)
    assert explained(answered(frame, pl.col("actual") == 1, rate=0.5, elsewhere=0.02)).weak_spots == []


def test_copies_of_a_case_are_not_more_evidence():
    once = answered(rows(400), TABLET, rate=0.11, seed=3).with_row_index("id")
    copies = pl.concat(once.with_columns(seed=seed) for seed in range(20))
    assert explained(copies.drop("id", "seed")).weak_spots
    assert not explained(copies).weak_spots
    assert not explained(copies.drop("seed").rename({"id": "patient"})).weak_spots
    assert not explained(once.with_columns(sample_weight=20)).weak_spots


def test_runs_and_counts_give_the_figures_of_plain_rows():
    frame = answered(rows().drop("age", "amount"), TABLET)
    runs = pl.concat(frame.with_row_index("id").with_columns(seed=seed) for seed in range(3))
    counts = frame.group_by(pl.all()).len("times")
    (plain,), *others = (
        explained(frame).weak_spots,
        explained(runs).weak_spots,
        explained(counts, count="times").weak_spots,
    )
    for (spot,) in others:
        assert (spot.conditions, spot.n, spot.wrong) == (plain.conditions, plain.n, plain.wrong)
        assert spot.rate.low == pytest.approx(plain.rate.low)


def test_a_spot_is_found_among_groups_and_labels():
    frame = answered(rows(patient=np.arange(3000) // 10), TABLET)
    assert conditions(explained(frame)) == [[IS_TABLET]]
    sides = {side: pl.concat_list(pl.col(side).cast(str), pl.lit("x")) for side in ("actual", "predicted")}
    assert conditions(explained(frame.with_columns(**sides), task="multilabel")) == [[IS_TABLET]]


@pytest.mark.parametrize(
    ("size", "inside", "wrong", "hits"), [(2000, 40, 200, 18), (500, 30, 250, 28), (9000, 90, 90, 9)]
)
def test_the_evidence_is_near_fishers_and_at_most_its_bound(size, inside, wrong, hits):
    outcome = np.zeros(size)
    outcome[:hits] = outcome[inside : inside + wrong - hits] = 1
    evidence = Trials(outcome, Amounts.ones(size), Codes(np.zeros(size, int), 1)).evidence(np.arange(size) < inside)
    assert 0 < -hypergeom.logsf(hits - 1, size, wrong, inside) - evidence < 3


def test_a_spot_that_barely_passed_is_not_taken_at_its_word():
    outcome, inside = (np.arange(2000) % 10 == 0) * 1.0, np.arange(2000) < 100
    outcome[:25] = 1
    trials = Trials(outcome, Amounts.ones(2000), Codes(np.zeros(2000, int), 1))
    barely, easily = (trials.rate_in_new_data(inside, needed(10) + lead, 10) for lead in (0.1, 8))
    assert easily.value == pytest.approx(0.32, abs=1e-3) and barely.value < 0.27 and barely.low < 0.13 < easily.low


def compared(old, new):
    return evaluate(
        data=old.drop("predicted"), predicted={"old": old["predicted"], "new": new["predicted"]}, explain=True
    )


def test_a_comparison_says_where_rows_broke_and_not_where_both_guess():
    old = answered(rows())
    results = compared(old, new := answered(rows(), TABLET)).results
    (spot,) = results.comparisons[0].weak_spots
    assert "Look first where device is “tablet”" in results.verdict.next_step
    assert (spot.wrong, spot.fixed, spot.share_of_mistakes) == ((old["predicted"] != new["predicted"]).sum(), 0, 1)
    assert (
        not compared(*(answered(rows(), TABLET, 0.5, seed=seed) for seed in (1, 2))).results.comparisons[0].weak_spots
    )


def test_broken_rows_are_placed_when_the_files_differ_in_order_size_and_runs(project):
    frame = rows().with_row_index("id")
    project.write("old.csv", answered(frame).select("id", "actual", "predicted").tail(2900).reverse().write_csv())
    project.write("new.csv", pl.concat(answered(frame, TABLET).with_columns(seed=each) for each in (1, 2)).write_csv())
    config = (
        "defaults: {explain: true}\nexperiments: [{name: a, predictions: old.csv}, {name: b, predictions: new.csv}]"
    )
    (comparison,) = project.results(config).comparisons
    assert conditions(comparison) == [[IS_TABLET]] and comparison.weak_spots[0].wrong == comparison.broken
    assert comparison.weak_spots[0].n == len(frame.tail(2900).filter(TABLET))


def test_it_is_off_until_asked_for_and_is_mentioned_once(project):
    frame = answered(rows(), TABLET)
    plain, bare = (evaluate(each).results for each in (frame, frame.select("actual", "predicted")))
    assert "tablet" not in plain.model_dump_json() and visible_text(report_html(plain)).count("explain: true") == 1
    assert "explain: true" not in visible_text(report_html(bare))
    path = project.write("a.csv", frame.write_csv())
    found = json.loads(cli("compute", path, "--explain").stdout)["experiments"][0]["weak_spots"]
    assert found[0]["conditions"] == [IS_TABLET]
    assert conditions(project.results(cli("init", path).stdout).experiments[0]) == [[IS_TABLET]]
