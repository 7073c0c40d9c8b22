import numpy as np
import pytest
from helpers import compared, pairs, severities


def answers(accuracy, rows, seed, first_id=0):
    random = np.random.default_rng(seed)
    actual = np.random.default_rng(first_id).integers(2, size=2000)
    predicted = np.where(random.random(2000) < accuracy, actual, 1 - actual)
    return {"id": first_id + np.arange(2000)[rows], "actual": actual[rows], "predicted": predicted[rows]}


@pytest.mark.parametrize(("rows", "left_out"), [(slice(1, None), 1), (slice(1500, 100, -1), 600), (slice(400), 1600)])
def test_experiments_pair_on_the_ids_that_they_share(project, rows, left_out):
    results = compared(
        project, "gates: [{finding: critical}]", old=answers(0.9, slice(None), 1), new=answers(0.6, rows, 2)
    )
    (comparison,) = results.comparisons
    assert (comparison.paired_by, comparison.left_out, results.passed) == ("id", left_out, False)
    assert f"leaving out {left_out:,}" in results.verdict.text


def test_unrelated_test_sets_numbered_alike_are_not_paired(project):
    new = answers(0.9, slice(None), 2, first_id=5) | {"id": np.arange(2000)}
    (comparison,) = compared(project, "baseline: old", old=answers(0.9, slice(None), 1), new=new).comparisons
    assert not comparison.paired


@pytest.mark.parametrize(("config", "status"), [("", "warning"), ("baseline: none", "good")])
def test_experiments_that_look_alike_and_are_not_compared_are_not_green(project, config, status):
    results = compared(project, config, old=answers(0.9, slice(None), 1), new=answers(0.7, slice(900), 2, 5000))
    assert not results.comparisons and results.verdict.status == status
    assert ("not-compared" in severities(results.experiments[1])) == (status == "warning")


def test_files_that_lack_ids_and_a_row_are_still_compared(project):
    results = compared(
        project, old=pairs("0,0*450 0,1*50 1,1*450 1,0*50"), new=pairs("0,0*299 0,1*200 1,1*300 1,0*200")
    )
    assert results.verdict.status == "critical" and not results.comparisons[0].paired


def test_a_tie_between_unpaired_files_says_how_to_pair_them(project):
    results = compared(project, a=pairs("0,0*40 0,1*5 1,1*30 1,0*5"), b=pairs("1,1*32 1,0*3 0,0*41 0,1*4"))
    assert "same ids" in results.comparisons[0].findings[0].remedy and results.verdict.status != "good"


def test_a_comparison_that_was_not_made_leads_the_verdict_and_leaves_a_gate_open(project):
    files = {"old": answers(0.9, slice(None), 1), "new": answers(0.7, slice(900), 2, 5000)}
    results = compared(project, "gates: [{finding: critical}]", **files)
    assert "no comparison" in results.verdict.title and [each.outcome for each in results.gates] == [
        "passed",
        "inconclusive",
    ]
