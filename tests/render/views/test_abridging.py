"""A page of dozens of experiments stays under 1 MB, and still says something of each."""

import re

import numpy as np
import polars as pl
import pytest
from helpers import from_config, report_html, visible_text


def sweep(folder, classes, experiments=30):
    """The last but one loses a class."""
    random = np.random.default_rng(0)
    actual, settings = random.integers(classes, size=2000), []
    for number in range(experiments):
        predicted = np.where(random.random(2000) < 0.8, actual, random.integers(classes, size=2000))
        predicted[(predicted == 1) & (number == experiments - 2)] = 0
        columns = {"predicted": predicted} if classes > 2 else {"score": (predicted + random.random(2000)) / 2}
        pl.DataFrame({"actual": actual, **columns}).write_csv(folder / f"{number}.csv")
        settings.append({"name": f"m{number}", "predictions": folder / f"{number}.csv"})
    return from_config(experiments=settings)


@pytest.mark.parametrize("classes", [2, 15, 40])
def test_thirty_experiments_fit_and_those_that_matter_are_whole(tmp_path, classes):
    results = sweep(tmp_path, classes)
    page = report_html(results)
    sections = dict(re.findall(r'<article.*?data-short="(\w+)"(.*?)</article>', page, re.DOTALL))
    assert len(page.encode()) < 1_000_000
    assert all(each.verdict.title in visible_text(sections[each.name]) for each in results.experiments)
    assert all("Judge it by" in section for section in sections.values())
    whole = {name for name, section in sections.items() if "abridged" not in section}
    assert whole >= {"m28", results.leaderboards[0].standings[0].name}
    assert f"{30 - len(whole)} of these are abridged" in visible_text(page)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))


def test_a_report_that_fits_is_not_abridged(tmp_path):
    assert "abridged" not in visible_text(report_html(sweep(tmp_path, classes=3, experiments=20)))
