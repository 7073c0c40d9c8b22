import csv

import numpy as np
import pytest
from helpers import compared, from_config, joint, pairs, pdf_pages, random_labels, report_html, severities, visible_text
from scipy.stats import binomtest, fisher_exact
from sklearn.metrics import f1_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

import unconfuse
from unconfuse.compute.inference.significance import holm, two_proportions


@pytest.mark.parametrize("seed", range(8))
def test_paired_figures_agree_with_statsmodels(project, seed):
    actual, old, classes = random_labels(seed, classes=3, rows=300)
    random = np.random.default_rng(seed + 100)
    new, ids = np.where(random.random(300) < 0.2, random.integers(classes, size=300), old), random.permutation(300)
    files = {
        "old": {"id": range(300), "actual": actual, "pred": old},
        "new": {"id": ids, "actual": actual[ids], "pred": new[ids]},
    }
    (comparison,) = compared(project, "defaults: {classes: [0, 1, 2]}", **files).comparisons
    fixed, broken = (old != actual) & (new == actual), (old == actual) & (new != actual)
    assert (comparison.paired_by, comparison.fixed, comparison.broken) == ("id", fixed.sum(), broken.sum())
    assert comparison.mcnemar_p == pytest.approx(mcnemar([[0, fixed.sum()], [broken.sum(), 0]]).pvalue)
    assert comparison.differences["accuracy"].p == pytest.approx(comparison.mcnemar_p)
    scores = [f1_score(actual, answers, average="macro") for answers in (old, new)]
    assert comparison.differences["macro_f1"].value == pytest.approx(scores[1] - scores[0])
    recalls = [each.recall for each in comparison.per_class.values()]
    assert [each.p_holm for each in recalls] == pytest.approx(
        multipletests([each.p for each in recalls], method="holm")[1]
    )
    for name, each in comparison.per_class.items():
        gained, lost = (int(flags[actual == int(name)].sum()) for flags in (fixed, broken))
        assert each.recall.p == pytest.approx(binomtest(gained, gained + lost).pvalue if gained + lost else 1)
    assert all(
        each.low <= each.value <= each.high > each.low
        for each in comparison.differences.values()
        if each.value is not None
    )


def test_holm_skips_what_was_not_tested():
    assert holm([0.04, np.nan, 0.01]) == pytest.approx([0.04, np.nan, 0.02], nan_ok=True)


@pytest.mark.parametrize("table", [(80, 100, 50, 100), (8, 10, 990, 1000), (30, 60, 40, 60), (0, 10, 8, 10)])
def test_two_proportions_stay_near_fishers_test(table):
    a, n, b, m = table
    exact = 2 * min(fisher_exact([[a, n - a], [b, m - b]], alternative=side).pvalue for side in ("less", "greater"))
    assert 0.7 < two_proportions(*np.array([a / n, n, b / m, m])) / exact < 2.5


def test_a_lost_class_leads_even_when_accuracy_rises(project):
    results = compared(project, **joint("a,a,a*400 a,b,a*90 b,b,b*300 c,c,a*32 c,a,a*4"))
    (comparison,) = results.comparisons
    assert results.verdict.title == "Accuracy rose, but “new” stopped finding “c”."
    assert severities(comparison)["class-regression"] == "critical" and comparison.lost_rows[0].count == 32
    assert (2, 0, 32, pytest.approx(32 / 36)) in comparison.changed_cells


def test_a_small_gain_is_not_crowned(project):
    results = compared(project, **joint("a,a,a*400 b,b,b*400 a,b,a*25 b,a,b*20 a,a,b*16 b,b,a*16"))
    assert results.comparisons[0].findings == [] and "cannot be told apart" in results.verdict.title
    assert [(each.name, each.level_with_leader) for each in results.leaderboards[0].standings] == [
        ("new", False),
        ("old", True),
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,a,a*3000 a,a,b*40 b,b,b*3000 b,a,b*40", {"class-regression": "warning"}),
        ("a,a,a*300 b,b,b*300 a,b,a*15 b,a,b*15", {"improvement": "note"}),
        ("a,a,a*300 b,b,b*300 a,a,b*5 b,b,a*5", {"regression": "critical"}),
        ("a,a,a*30 b,b,b*30", {}),
    ],
)
def test_findings(project, rows, expected):
    assert severities(compared(project, **joint(rows)).comparisons[0]) == expected


def test_a_collapse_needs_no_significance(project):
    crowd = " ".join(f"k{number},k{number},k{number}*10" for number in range(30))
    (comparison,) = compared(project, **joint(f"{crowd} z,z,k0*8 z,k0,k0*2")).comparisons
    assert (
        not comparison.per_class["z"].recall.beyond_noise and severities(comparison)["class-regression"] == "critical"
    )


@pytest.mark.parametrize(
    ("new", "paired_by"),
    [
        ("id,actual,pred\n2,b,b\n1,a,b\n", "id"),
        ("actual,pred\na,b\nb,b\n", "order"),
        ("id,actual,pred\n1,a,b\n3,b,b\n", None),
        ("id,actual,pred\n1,b,b\n2,a,b\n", None),
        ("actual,pred\nb,b\na,b\n", None),
        ("id,actual,pred,sample_weight\n1,a,b,2\n2,b,b,1\n", None),
    ],
)
def test_when_rows_pair(project, new, paired_by):
    (comparison,) = compared(project, "baseline: old", old="id,actual,pred\n1,a,a\n2,b,b\n", new=new).comparisons
    assert comparison.paired_by == paired_by and ("different-test-set" in severities(comparison)) == (paired_by is None)


def test_a_stray_class_on_one_side_still_pairs(project):
    (comparison,) = compared(project, **joint("b,b,a*3 b,b,b*5 c,c,c*5 c,b,c")).comparisons
    assert (comparison.fixed, comparison.broken, comparison.lost_rows[0].predicted) == (1, 3, "a")


def matrices(**named):
    return from_config(baseline="old", experiments=[{"name": name, "matrix": matrix} for name, matrix in named.items()])


def test_unpaired_shares_use_newcombes_interval():
    change = matrices(old=[[80, 20], [30, 70]], new=[[170, 30], [40, 160]]).comparisons[0].differences["accuracy"]
    assert (change.low, change.high) == pytest.approx(confint_proportions_2indep(330, 400, 150, 200, method="newcomb"))


def test_a_change_of_prevalence_is_no_regression():
    (comparison,) = matrices(old=[[90_000, 10_000], [2_000, 8_000]], new=[[90_000, 10_000], [400, 1_600]]).comparisons
    assert comparison.differences["f1"].value < -0.3 and comparison.headline_test.value == pytest.approx(0)
    assert (
        severities(comparison) == {"different-test-set": "warning"} and "9.1% to 2.0%" in comparison.findings[0].detail
    )


def test_different_tasks_are_grouped_and_never_compared(project):
    pets, fruit = joint("cat,cat,dog*3 dog,dog,dog*5"), joint("fig,fig,fig*3 nut,nut,fig*5")
    results = compared(
        project, "baseline: a", a=pets["old"], b=fruit["old"], c=pets["new"], d=fruit["new"], e=pairs("x,x y,y")
    )
    assert [(each.baseline, each.candidate) for each in results.comparisons] == [("a", "c"), ("b", "d")]
    assert [[each.name for each in board.standings] for board in results.leaderboards] == [["a", "c"], ["b", "d"]]


SLICED = pairs("1,1,DE*90 1,0,DE*10 0,0,DE*100 1,1,NA*50 1,0,NA*50 0,0,NA*100 1,0,*3", "actual,predicted,country")


def test_slices_come_worst_first_and_name_a_real_gap(project):
    result = project.run(SLICED, "slices: [Country]")
    slices = result.slices["Country"]
    assert list(slices) == ["NA", "DE", "(empty)"] and slices["(empty)"].too_small and not slices["(empty)"].gaps
    assert (
        slices["NA"].worse_in == ["accuracy", "false_negative_rate"]
        and slices["NA"].metrics["false_negative_rate"].value == 0.5
    )
    assert severities(result)["slice-gap"] == "warning" and "“NA”" in result.verdict.title


def test_many_equal_slices_raise_no_gap():
    actual, predicted, _ = random_labels(5, classes=2, rows=20_000)
    report = unconfuse.evaluate(actual, predicted, slices={"shop": [f"s{row % 150}" for row in range(20_000)]})
    assert "slice-gap" not in severities(report) and len(report.experiment.slices["shop"]) == 150


@pytest.mark.parametrize("seed", range(5))
def test_numeric_slices_hold_exactly_the_rows_that_their_names_say(seed):
    random = np.random.default_rng(seed)
    age = [
        random.lognormal(size=500),
        random.integers(18, 90, 500),
        random.random(500) / 1e4,
        random.normal(0, 1e7, 500),
        random.poisson(9, 500) * (random.random(500) < 0.3),
    ][seed]
    slices = unconfuse.evaluate(np.arange(500) % 2, np.arange(500) % 2, slices={"age": age}).experiment.slices["age"]
    for name, each in slices.items():
        numbers = [float(word.replace(",", "").replace("−", "-")) for word in name.split() if word[-1].isdigit()]
        low, high = [-np.inf, *numbers] if name.startswith("under") else [*numbers, np.inf][:2]
        assert each.n == ((low <= age) & (age < high)).sum()
    assert 2 <= len(slices) <= 5


def test_too_many_text_values_are_refused():
    with pytest.raises(unconfuse.UnconfuseError, match="1,000"):
        unconfuse.evaluate(
            np.arange(1001) % 2, np.arange(1001) % 2, slices={"user": [f"u{row}" for row in range(1001)]}
        )


def test_mistakes_reach_the_html_and_a_csv_but_not_the_pdf(project):
    project.write("ids.csv", "id,actual,pred\n=secret,a,b\nx,a,a\nskip,,a\ny,b,b\nzed,b,a\n")
    project.write("lines.csv", 'text,actual,pred\n"two\nlines",a,a\n\nx,b,a\n')
    config = project.config("""
        defaults: {mistakes: 5, invalid: drop}
        experiments: [{name: ../ids, predictions: ids.csv}, {name: lines, predictions: lines.csv}]
    """)
    first, second = unconfuse.build(config).results.experiments
    assert [each.row for each in (*first.mistakes, *second.mistakes)] == ["=secret", "zed", "lines.csv, line 5"]
    folder = project.folder / "reports"
    assert list(csv.reader((folder / "tables/ids-mistakes.csv").open(encoding="utf-8-sig")))[1][:3] == [
        "'=secret",
        "a",
        "b",
    ]
    assert "=secret" in (folder / "report.html").read_text()
    assert "secret" not in " ".join(pdf_pages((folder / "report.pdf").read_bytes()))


@pytest.mark.parametrize(
    ("one", "other", "settings"), [("False", "True", ""), ("0.0", "1.0", ""), ("0", "1", "classes: {0: ok, 1: fraud}")]
)
def test_a_change_of_spelling_hides_no_regression(project, one, other, settings):
    project.write("old.csv", pairs("0,0*90 1,1*100"))
    project.write("new.csv", pairs(f"{one},{one}*90 {other},{other}*70 {other},{one}*30"))
    results = project.results(
        f"experiments: [{{name: old, predictions: old.csv}}, {{name: new, predictions: new.csv, {settings}}}]"
    )
    assert results.comparisons[0].broken == 30 and results.verdict.status == "critical"
    assert "30" in visible_text(report_html(results))


def test_a_baseline_that_cannot_be_compared_is_said_and_fails_max_drop(project):
    config = "baseline: old\ngates: [{metric: accuracy, max_drop: 0.1}]"
    results = compared(project, config, old=pairs("a,a*40 b,b*40"), new=pairs("x,x*40 y,y*40"))
    assert "not-compared" in severities(results.experiments[1]) and not results.passed


def test_a_dropped_row_hides_no_regression(project):
    results = compared(
        project, "defaults: {invalid: drop}", old=pairs("a,a*100 b,b*100"), new=pairs("a,a*99 a, b,b*50 b,a*50")
    )
    assert severities(results.comparisons[0])["regression"] == "critical"


def test_a_gate_is_not_escaped_by_losing_the_score(project):
    header = "actual,predicted,score"
    results = compared(
        project,
        "gates: [{metric: roc_auc, min: 0.9}]",
        old=pairs("1,1,0.9 0,0,0.1", header),
        new=pairs("1,1,0.1 0,0,0.9", header),
    )
    assert [each.passed for each in results.gates] == [True, False]


def test_rows_that_were_left_out_move_no_edge_of_a_numeric_slice(project):
    rows = [f"a,b,{age},{age % 2}\nb,b,{age},{age % 2}\n" for age in range(40)]
    settings = "slices: [age], columns: {count: k}"
    with_empty, without = (project.run("actual,pred,age,k\n" + "".join(each), settings) for each in (rows, rows[1::2]))
    assert list(with_empty.slices["age"]) == list(without.slices["age"]) and "under 9" in without.slices["age"]
