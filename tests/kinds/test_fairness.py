import numpy as np
import polars as pl
import pytest
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate, selection_rate
from helpers import documents, pairs
from statsmodels.stats.proportion import confint_proportions_2indep

import unconfuse

RATES = {each.__name__: each for each in (selection_rate, false_positive_rate, false_negative_rate)}


def people(rows=4000):
    random = np.random.default_rng(0)
    race, sex = random.choice(["a", "b", "c"], rows), random.choice(["f", "m"], rows)
    actual = random.random(rows) < 0.3 + 0.1 * (race == "b")
    predicted = random.normal(1.5 * actual + 0.5 * (race == "b")) > 1
    columns = {"actual": actual.astype(int), "predicted": predicted.astype(int), "race": race, "sex": sex}
    return pl.DataFrame(columns | {"w": random.uniform(0.5, 2, rows)})


def test_rates_and_ratios_are_fairlearns_for_crossed_groups_under_weights():
    frame = people()
    settings = {"slices": [["race", "sex"]], "fairness": {"race": "a", "sex": "M"}, "columns": {"weight": "w"}}
    result = unconfuse.evaluate(frame, **settings).results.experiments[0]
    assert result.references == {"race × sex": "a × m", "race": "a", "sex": "m"}
    table = frame.to_pandas()
    theirs = MetricFrame(
        metrics=RATES,
        y_true=table.actual,
        y_pred=table.predicted,
        sensitive_features=table[["race", "sex"]],
        sample_params={name: {"sample_weight": table.w} for name in RATES},
    ).by_group
    for group, rates in theirs.iterrows():
        own = result.slices["race × sex"][" × ".join(group)]
        assert {name: own.rates[name].value for name in RATES} == pytest.approx(rates.to_dict())
        assert {name: own.ratios[name].value for name in RATES} == pytest.approx(dict(rates / theirs.loc["a", "m"]))
    of_b = table[table.race == "b"]
    assert result.slices["race"]["b"].rates["base_rate"].value == pytest.approx(np.average(of_b.actual, weights=of_b.w))


def test_a_ratios_interval_is_near_statsmodels_score_interval():
    frame = people()
    own = unconfuse.evaluate(frame, fairness={"race": "a"}).results.experiments[0].slices["race"]["b"]
    sides = (frame.filter(race=name)["predicted"] for name in "ba")
    theirs = confint_proportions_2indep(
        *(n for side in sides for n in (side.sum(), len(side))), compare="ratio", method="score"
    )
    assert (own.ratios["selection_rate"].low, own.ratios["selection_rate"].high) == pytest.approx(theirs, rel=0.002)


def test_copies_of_a_row_in_one_group_do_not_narrow_a_ratio():
    once = people(1500).with_row_index("patient")

    def width(frame):
        slices = unconfuse.evaluate(frame, fairness={"race": "a"}).results.experiments[0].slices
        return (ratio := slices["race"]["b"].ratios["selection_rate"]).high - ratio.low

    assert width(pl.concat([once] * 4)) == pytest.approx(width(once), rel=0.03)


def test_the_card_shows_the_ratios_and_passes_no_judgement():
    results = unconfuse.evaluate(people(), fairness={"race": "a"}).results
    card = next(each for each in documents(results, "card") if each.name.endswith("README.md")).content.decode()
    ratio = results.experiments[0].slices["race"]["b"].ratios["selection_rate"]
    assert f"{ratio.value:.2f} ({ratio.low:.2f} to {ratio.high:.2f})" in card and "Base rate" in card
    assert "do not show that a model is fair" in card


def test_a_missing_reference_or_positive_class_is_refused(project):
    header = "actual,predicted,race"
    assert "no row has it in `race`" in project.refusal(pairs("1,1,a*9 0,1,b*9", header), "fairness: {race: c}")
    assert "Set `positive`" in project.refusal(pairs("x,x,a*9 y,x,b*9", header), "fairness: {race: a}")


def test_a_crossing_that_names_single_rows_is_refused(project):
    rows = " ".join(f"{n % 2},1,{'abcd'[n // 4]},{'wxyz'[n % 4]}" for n in range(16))
    assert "would name single rows" in project.refusal(pairs(rows, "actual,predicted,p,q"), "slices: [[p, q]]")


@pytest.mark.parametrize(
    ("gate", "passes"),
    [
        ({"max": 1.25}, False),
        ({"min": 0.8, "slice": "race"}, True),
        ({"max": 1.25, "slice": {"race": "c"}}, True),
        ({"min": 0.99, "slice": {"race": "b"}, "strict": True}, True),
        ({"max": 1.25, "slice": "race × sex"}, False),
    ],
)
def test_a_gate_holds_a_ratio(gate, passes):
    settings = {"slices": [["race", "sex"]], "fairness": {"race": "a", "sex": "m"}}
    (result,) = unconfuse.evaluate(
        people(), gates=[{"metric": "selection_rate_ratio", **gate}], **settings
    ).results.gates
    assert result.passed is passes and result.code in ("level", "over")
