import json
import shutil

import numpy as np
import polars as pl
import pytest
from helpers import ROOT

import unconfuse

pytestmark = pytest.mark.browser
CLASSES = np.array(["tiger", "seal", "<b>owl</b>", "newt"])


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("explorer")
    actual, site = random.integers(4, size=3000), random.choice(["north", "south", "east"], 3000)
    frames = {
        name: pl.DataFrame(
            {
                "id": np.arange(3000),
                "actual": CLASSES[actual],
                "predicted": CLASSES[np.where(random.random(3000) < chance, random.integers(4, size=3000), actual)],
                "site": site,
                "note": [f"<img src=x onerror=alert({each})> a long line of words " * 3 for each in range(3000)],
            }
        )
        for name, chance in (("old", 0.15), ("new", np.where(site == "east", 0.6, 0.15)))
    }
    settings = {"mistakes": 150, "show": ["note"], "slices": ["site"], "explain": ["site"]}
    experiments = [
        {"name": "old", "predictions": frames["old"]},
        {"name": "new", "predictions": frames["new"], **settings},
    ]
    unconfuse.build({"experiments": experiments}, folder, ["html"])
    return (folder / "report.html").as_uri(), json.loads((folder / "results.json").read_text("utf-8"))


def test_every_choice_shows_the_rows_and_counts_of_the_results(browser, built):
    page, (_, result), (comparison,) = browser.new_page(), built[1]["experiments"], built[1]["comparisons"]
    page.goto(built[0])
    section, listing, names = page.locator(".explorer"), result["listing"], result["classes"]
    among, actual, predicted, search = (
        section.get_by_label(each) for each in ("Among", "Actual", "Predicted", "Containing")
    )

    def check(rows, total):
        assert section.get_by_role("status").inner_text() == f"{len(rows)} of {total:,} rows listed"
        assert section.locator("tbody tr:visible th").all_inner_texts() == [each["row"] for each in rows[:25]]

    wrong = [cell for cell in result["cells"] if cell[0] != cell[1]]
    check(result["mistakes"], sum(cell[2] for cell in wrong))
    for row, column, size in wrong:
        page.locator("#experiment-2-matrix tbody tr").nth(row).locator("td").nth(column).get_by_role("button").press(
            "Enter"
        )
        check(
            [each for each in result["mistakes"] if (each["actual"], each["predicted"]) == (names[row], names[column])],
            size,
        )
    predicted.select_option("")
    check([each for each in result["mistakes"] if each["actual"] == names[row]], result["per_class"][names[row]]["fn"])
    actual.select_option("")
    totals = [result["weak_spots"][0]["wrong"], comparison["broken"], comparison["weak_spots"][0]["wrong"]]
    totals.append(listing["sets"][3]["total"])
    totals += [
        sum(cell[2] for cell in result["slices"]["site"][each]["cells"] if cell[0] != cell[1])
        for each in ("east", "north", "south")
    ]
    for at, total in enumerate([*totals, comparison["fixed"]]):
        among.select_option(str(at))
        check([each for each in result["mistakes"] + listing["fixed"] if at in each["sets"]], total)
    page.locator("#experiment-2-spots").get_by_role("button").click()
    check([each for each in result["mistakes"] if 0 in each["sets"]], totals[0])
    among.select_option("")
    search.fill("Tiger seal")
    both = sum({each["actual"], each["predicted"]} == {"tiger", "seal"} for each in result["mistakes"])
    assert section.get_by_role("status").inner_text().startswith(f"{both} found among the 150 of") and both
    search.fill("tigerseal")
    assert section.locator("tbody tr:visible").count() == 0
    search.fill("")
    section.get_by_role("button", name="show more").click()
    assert section.locator("tbody tr:visible").count() == 100


def test_it_is_accessible_fits_a_phone_and_needs_no_script(browser, built):
    from axe_playwright_python.sync_playwright import Axe

    faults, layout = [], (ROOT / "tests/render/layout_faults.js").read_text("utf-8")
    note = faults.append
    for width, scheme in ((1280, "light"), (375, "dark")):
        page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        page.on("request", lambda request: note(request.url) if not request.is_navigation_request() else None)
        page.on("pageerror", lambda error: note(str(error)))
        page.goto(built[0])
        faults += page.evaluate(f"({layout})()")
        faults += [(each["id"], each["nodes"][0]["html"][:150]) for each in Axe().run(page).response["violations"]]
        assert page.locator(".explorer .wide").evaluate("each => each.scrollWidth <= each.clientWidth")
    assert faults == [] and page.locator(".explorer img, .explorer b").count() == 0
    page = browser.new_page(java_script_enabled=False)
    page.goto(built[0])
    page.locator(".explorer summary").click()
    assert page.locator(".explorer tbody tr:visible").count() == 150 + 75
