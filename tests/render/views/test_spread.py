"""What the documents say of groups, runs, folds and weights."""

import re
import runpy

import numpy as np
import pytest
from helpers import ROOT, compared, documents, report_html, visible_text
from rendered import everything

from unconfuse import evaluate
from unconfuse.wording.numbers import percent

trained = runpy.run_path(ROOT / "scripts/gallery.py")["trained"]


@pytest.fixture
def recipes(project):
    files = {name: trained(skill, seeds=5, folds=4)[0] for name, skill in (("m1", 1.0), ("m2", 1.5))}
    return compared(project, "noun: images", **files)


def test_documents_count_what_is_independent(recipes):
    seen = everything(recipes)
    counted = {name for name, text in seen.items() if "2,000 images from 80 patients" in text}
    assert counted >= seen.keys() - {"junit", "csv"}
    assert not re.search("McNemar|independent draws|Wilson", seen["html"] + seen["card"])
    assert all("over the runs" in seen[name] or "over those runs" in seen[name] for name in ("html", "card", "email"))


def test_each_run_and_each_fold_has_a_ring_on_one_scale(recipes):
    result = recipes.experiments[1]
    runs, folds = result.metrics["accuracy"].runs, [each.value for each in result.folds]
    table = re.search(r'<table class="data spread">.*?</table>', report_html(recipes), re.DOTALL)[0]
    places = [float(each) for each in re.findall(r'"ring" style="left:([\d.]+)%', table)]
    assert np.corrcoef(places, runs + folds)[0, 1] > 0.9999 and 0 <= min(places) < max(places) <= 100
    for name, values in (("5 runs", runs), ("4 folds", folds)):
        assert f"{name} {percent(min(values))} to {percent(max(values))}" in visible_text(table)
    tables = {each.name: each.content.decode() for each in documents(recipes, "csv")}
    assert all(
        repr(each) in tables[f"tables/{name}.csv"] for name, own in (("runs", runs), ("folds", folds)) for each in own
    )


def test_a_plain_report_has_no_word_of_them():
    text = visible_text(report_html(evaluate([0, 1] * 50, [0, 1, 1, 1] * 25).results))
    assert not re.search(r"varies|\bfolds?\b|\bruns\b|groups of", text)


def test_a_sum_of_weights_is_never_called_cases(project):
    random = np.random.default_rng(0)
    actual, weight = random.integers(6, size=900), random.choice([100, 700], 900)
    files = {
        name: {"actual": actual, "predicted": np.where(random.random(900) < skill, actual, 0), "weight": weight}
        for name, skill in (("m1", 0.7), ("m2", 0.9))
    }
    for name, text in everything(compared(project, "defaults: {columns: {weight: weight}}", **files)).items():
        assert not re.search(r"\d\d,\d00 (“\d” )?cases|Cases (fixed|Before|Share)|broken cases", text), name
