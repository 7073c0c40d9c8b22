"""Every document leads with the decision and its next step."""

import re
import runpy

import numpy as np
import polars as pl
import pytest
from helpers import ROOT, compared, document, documents, report_html, visible_text
from rendered import everything, parsed, parts

import unconfuse
from unconfuse.compute.judgement import blind_spots
from unconfuse.render.views import states
from unconfuse.wording.numbers import percent

SITUATIONS = runpy.run_path(ROOT / "tests/compute/judgement/situations.py")["SITUATIONS"]


def situation(project, name):
    files, config, *_ = SITUATIONS[name]
    return compared(project, config.replace("new", "m2"), m1=files["old"], m2=files["new"])


@pytest.mark.parametrize("name", ["fewer mistakes", "more found, more alarms", "a loss on few rows"])
def test_the_decision_and_its_next_step_come_first_and_once(project, name):
    results = situation(project, name)
    verdict, seen = results.verdict, everything(results)
    for kind, text in seen.items():
        assert verdict.title in text[:700] and verdict.next_step in text[:1100], kind
    assert all(seen[kind].count(verdict.title) == 1 for kind in ("email", "email text", "brief", "markdown"))


def test_the_email_says_no_sentence_twice_and_no_p_value(project):
    for name in ("a class is lost", "better but for one site", "a gain that misses a gate"):
        text = visible_text(parts(parsed(document(situation(project, name), "email").content))[1].split("<body")[1])
        said = [each for each in re.split(r"(?<=[.?]) ", text) if len(each) > 25]
        assert len(said) == len(set(said)) and not re.search(r"\bp [=<]", text)


def test_old_against_new_is_shown_by_slice(project):
    results = situation(project, "better but for one site")
    text = visible_text(report_html(results))
    assert re.search(r"Accuracy by site .*? south 200 98.0% 80.0% −18.0 ▼ Worse .*? north 1,900 .*? ▲ Better", text)
    tables = {each.name: each.content.decode() for each in documents(results, "csv")}
    assert '"m1","m2","site","south",200,"accuracy",0.98,0.8,' in tables["tables/slice-changes.csv"]
    assert '"m1","m2","trade-off"' in tables["tables/decisions.csv"]


def test_the_trend_shows_the_ordinary_band(tmp_path):
    folder = runpy.run_path(ROOT / "scripts/gallery.py")["build"]("retrained", tmp_path, ["html"], nights=8)
    usual = unconfuse.load(folder / "results.json").results.history.experiments["model 1"].usual
    page = (folder / "report.html").read_text("utf-8")
    assert f"The blue band, {percent(usual.low)} to {percent(usual.high)}" in visible_text(page)
    assert "fill: #1d5fa9; opacity: 0.16" in page and "Accuracy against its usual level" in visible_text(page)


def test_the_documents_know_every_blind_spot():
    assert set(states.BLIND_SPOTS) == set(blind_spots.BLIND_SPOTS)


@pytest.mark.parametrize("path", sorted((ROOT / "tests/format-1").glob("history/runs/*/results.json")))
def test_stored_results_with_no_codes_lose_no_sentence(path):
    results = unconfuse.load(path).results
    text = visible_text(report_html(results)).replace(" ", "")
    wanted = [results.verdict.title, results.verdict.text, *(each.message for each in results.gates)]
    for each in results.experiments:
        findings = (one for one in each.findings if one.code not in each.verdict.covers)
        wanted += [each.verdict.title, *(one.detail for one in findings), *(one.text for one in each.advice)]
    assert [each for each in wanted if re.sub("[ `]", "", each) not in text] == []
    assert all(document(results, kind).content for kind in ("markdown", "junit", "csv", "email"))


def test_no_metric_reads_as_changed_on_an_ordinary_night(project):
    actual, random = np.arange(20_000) % 3, np.random.default_rng(0)
    for night, share in enumerate([0.9, 0.91, 0.89, 0.905, 0.895, 0.9, 0.89, 0.91, 0.892], 1):
        frame = pl.DataFrame({"actual": actual, "predicted": (actual + (random.random(20_000) > share)) % 3})
        config = {"history": project.folder / "history", "experiments": [{"name": "m", "predictions": frame}]}
        results = unconfuse.build(config, project.folder / "out", ["junit"], date=f"2020-01-{night:02}").results
    assert results.verdict.status == "good" and not re.search("▼ Worse|▲ Better", report_html(results))
