import csv
import io
from xml.etree import ElementTree

import pytest
from helpers import cli, documents, from_config, pairs

HEADER = "actual,predicted,site"
OLD = pairs("1,1,x*90 1,0,x*10 0,0,x*100 1,1,y*90 1,0,y*10 0,0,y*100", HEADER)
NEW = pairs("1,1,x*90 1,0,x*10 0,0,x*97 0,1,x*3 1,1,y*70 1,0,y*30 0,0,y*100", HEADER)
EXPERIMENTS = """
defaults: {slices: [site]}
experiments: [{name: old, predictions: old.csv}, {name: new, predictions: new.csv}]
"""


@pytest.fixture
def project(project):
    project.write("old.csv", OLD)
    project.write("new.csv", NEW)
    return project


@pytest.mark.parametrize(
    ("gate", "passed"),
    [
        ("metric: recall, min: 0.9", {"old": True, "new": False}),
        ("metric: recall, min: 80%, experiment: new", {"new": True}),
        ("metric: false_positive_rate, max: 0.01", {"old": True, "new": False}),
        ("metric: precision, class: 0, min: 0.85", {"old": True, "new": False}),
        ("metric: recall, class: '*', min: 0.85", {"old": True, "new": False}),
        ("metric: recall, slice: {site: x}, min: 0.9", {"old": True, "new": True}),
        ("metric: recall, class: 1, slice: site, min: 0.75", {"old": True, "new": False}),
        ("metric: recall, max_drop: 0.05", {"new": False}),
        ("metric: recall, max_drop: 0.1", {"new": True}),
        ("metric: false_negative_rate, max_drop: 0.05", {"new": False}),
        ("metric: recall, class: 0, max_drop: 0.001", {"new": True}),
        ("metric: recall, slice: {site: y}, max_drop: 0.15", {"new": False}),
        ("metric: recall, slice: {site: x}, max_drop: 0", {"new": True}),
        ("finding: critical", {"old": True, "new": False}),
        ("finding: slice-gap", {"old": True, "new": False}),
        ("finding: no-skill", {"old": True, "new": True}),
    ],
)
def test_gates(project, gate, passed):
    assert {
        each.experiment: each.passed for each in project.results(f"gates: [{{{gate}}}]" + EXPERIMENTS).gates
    } == passed


@pytest.mark.parametrize(
    ("gate", "words"),
    [
        ("metric: recal, min: 0.9", "`recall`"),
        ("metric: recall, min: 90", "80%"),
        ("metric: recall", "needs"),
        ("metric: mcc, class: 1, min: 0.5", "a class takes"),
        ("finding: regresion", "`regression`"),
        ("metric: recall, min: 0.9, experiment: nw", "`new`"),
        ("metric: roc_auc, min: 0.9", "matches nothing"),
        ("metric: recall, class: 2, min: 0.9", "matches nothing"),
        ("metric: recall, slice: {site: z}, min: 0.9", "matches nothing"),
        ("metric: recall, max_drop: 0.1, experiment: old", "matches nothing"),
    ],
)
def test_a_gate_that_cannot_work_is_a_config_error(project, gate, words):
    message = project.config_refusal(f"gates:\n  - {{{gate}}}" + EXPERIMENTS)
    assert "line 2" in message and words in message


def test_an_undefined_metric_fails():
    results = from_config(
        experiments=[{"name": "m", "matrix": [[9, 0], [1, 0]]}], gates=[{"metric": "precision", "max": 1}]
    )
    assert not results.passed and "undefined" in results.gates[0].message


def test_a_failed_gate_gives_status_1_with_everything_written(project):
    run = cli(
        "build", project.config("gates: [{metric: recall, min: 0.85}]" + EXPERIMENTS), "-f", "html,markdown,junit,csv"
    )
    folder = project.folder / "reports"
    suite = ElementTree.parse(folder / "junit.xml").find("testsuite")
    assert (run.returncode, suite.get("tests"), suite.get("failures")) == (1, "2", "1")
    assert (
        "Gate failed" in (folder / "report.html").read_text()
        and "short of the required 85.0%" in (folder / "summary.md").read_text()
    )
    assert (folder / "tables/new-matrix.csv").read_text("utf-8-sig").splitlines()[1:] == ['"0",197,3', '"1",40,160']


def test_tables_keep_numbers_as_numbers_and_formulas_as_text():
    results = from_config(experiments=[{"name": "=cmd", "classes": ["-1", "@x"], "matrix": [[1, 9], [9, 1]]}])
    tables = {
        each.name: list(csv.reader(io.StringIO(each.content.decode("utf-8-sig")))) for each in documents(results, "csv")
    }
    assert [row[:2] for row in tables["tables/classes.csv"][1:]] == [["'=cmd", "-1"], ["'=cmd", "'@x"]]
    assert next(float(row[2]) for row in tables["tables/metrics.csv"] if row[1] == "mcc") == pytest.approx(-0.8)
