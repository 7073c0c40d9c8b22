import shutil

import numpy as np
import polars as pl
import pytest
from helpers import ROOT, cli, severities
from nights import ACTUAL, CONFIG, against, night, tonight

import unconfuse
from unconfuse.readers.rows.ids import hashed

GATED = CONFIG + "gates: [{metric: accuracy, max_drop: 0.02}, {finding: critical}]"


def records(project):
    return [dict(np.load(path)) for path in (project.folder / "history/outcomes").glob("*.npz")]


def test_a_record_holds_no_id_and_not_the_order_of_the_rows(project):
    night(project)
    (record,) = records(project)
    assert set(record) == {"seal", "actual", "predicted"} and record["actual"].dtype == np.int8
    truth = np.unique(ACTUAL, return_inverse=True)[1]
    ids = hashed(pl.Series([f"user-{row}" for row in range(1000)]))
    for guess in (np.arange(1000), np.argsort(ids)):
        assert (record["actual"] == truth[guess]).mean() < 0.56  # Chance is 0.49.


def test_rows_pair_across_nights_in_any_order(project):
    night(project)
    tonight(project, a=470)
    header, *rows = (project.folder / "tonight.csv").read_text().splitlines()
    project.write("tonight.csv", "\n".join([header, *rows[::-1]]))
    comparison = against(unconfuse.build(project.config(CONFIG), formats=["junit"]).results)["previous"]
    assert (comparison.paired_by, comparison.fixed, comparison.broken) == ("id", 0, 10)


def test_a_test_set_small_enough_to_guess_gets_no_record(project):
    project.write("tonight.csv", "id,actual,predicted\n1,a,a\n2,b,a\n3,b,b\n")
    unconfuse.build(project.config(CONFIG), formats=["junit"])
    assert not records(project)


def test_records_of_format_1_do_not_stay_behind(project):
    shutil.copytree(ROOT / "tests/format-1", project.folder, dirs_exist_ok=True)
    assert all("ids" in each for each in records(project))
    for _ in range(2):
        results = unconfuse.build(project.folder / "config.yaml", formats=["junit"]).results
        assert all(each.paired for each in results.comparisons if each.baseline_run and each.baseline_n > 30)
        assert records(project) and not any("ids" in each for each in records(project))


@pytest.mark.parametrize("content", ["{", '{"format": 99}'])
def test_a_history_that_cannot_be_read_fails_max_drop(project, content):
    night(project)
    for path in (project.folder / "history").glob("runs/*/*.json"):
        path.write_text(content)
    tonight(project, a=200)
    run = cli("build", project.config(GATED), "-f", "junit,markdown")
    results = unconfuse.load(project.folder / "reports/results.json").results
    assert run.returncode and not any(each.passed for each in results.gates) and results.verdict.status == "critical"
    assert "not-compared" in severities(results.experiments[0])
    assert "<failure" in (project.folder / "reports/junit.xml").read_text()


def test_a_history_that_cannot_be_written_is_still_compared_with(project):
    night(project)
    (project.folder / "history/.lock").unlink(missing_ok=True)
    (project.folder / "history/.lock").mkdir()
    tonight(project, a=200)
    assert cli("build", project.config(GATED), "-f", "junit").returncode == 2
    results = unconfuse.load(project.folder / "reports/results.json").results
    assert not results.passed and "regression" in severities(results.comparisons[0])
