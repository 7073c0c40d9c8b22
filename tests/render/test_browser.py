import email
import email.policy
import runpy
import shutil

import pytest
from helpers import ROOT, pdf_pages

pytestmark = pytest.mark.browser

PAGES = {
    "2-classes": ["report.html", "cards/model-1/card.html", "email.html"],
    "10-classes": ["report.html"],
    "40-classes": ["report.html"],
    "long-labels": ["report.html"],
    "multi-label": ["report.html"],
    "two-scored": ["report.html"],
    "gates": ["report.html"],
    "a-year": ["report.html", "history/index.html"],
}
# These hold the verdicts, so they must be whole without scrolling sideways.
CLIPPED_FIGURES = """[...document.querySelectorAll(".wide:has(.changes), .board .wide")]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => "clipped: " + each.innerText.slice(0, 60))"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def built(name, root):
    formats = ["html", *(["email"] * ("email.html" in PAGES[name])), *(["card"] * (name == "2-classes"))]
    folder = runpy.run_path(ROOT / "scripts/gallery.py")["build"](name, root, formats, nights=5)
    if "email" in formats:
        message = email.message_from_bytes((folder / "email.eml").read_bytes(), policy=email.policy.default)
        (folder / "email.html").write_text(message.get_body(("html",)).get_content(), "utf-8")
    return folder


@pytest.mark.parametrize("name", PAGES)
def test_pages_are_accessible_self_contained_and_fit_the_screen(browser, tmp_path, name):
    from axe_playwright_python.sync_playwright import Axe

    folder, faults = built(name, tmp_path), []
    note = faults.append
    for address in ((folder / path).as_uri() for path in PAGES[name]):
        for width, scheme in ((1100, "light"), (375, "dark")):
            page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
            page.on("request", lambda request: note(request.url) if not request.is_navigation_request() else None)
            page.on("console", lambda message: note(message.text) if message.type == "error" else None)
            page.on("pageerror", lambda error: note(str(error)))
            page.goto(address)
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append(f"{address} is wider than {width}")
            faults += page.evaluate(CLIPPED_FIGURES)
            faults[:0] = [
                (address, width, each["id"], each["nodes"][0]["html"][:150])
                for each in Axe().run(page).response["violations"]
            ]
            page.close()
    assert not faults, "\n".join(map(str, faults))


def test_long_tables_sort_and_filter_and_work_without_scripts(browser, tmp_path):
    address = (built("40-classes", tmp_path) / "report.html").as_uri()
    for scripts in (False, True):
        page = browser.new_page(java_script_enabled=scripts)
        page.goto(address)
        page.get_by_text("All 40 classes").click()
        assert page.locator(".long tbody tr:visible").count() == 40
    page.get_by_role("button", name="Out of").click()
    sizes = [int(text.replace(",", "")) for text in page.locator(".long td:nth-child(3)").all_inner_texts()]
    assert sizes == sorted(sizes) and sizes[0] < 1000 < sizes[-1]
    page.get_by_label("Filter").fill("class 3")
    assert page.locator(".long tbody tr:visible").count() == 11
    assert page.get_by_role("status").inner_text() == "11 of these 40 match"
    page.emulate_media(media="print")
    assert page.locator(".long tbody tr:visible").count() == 40


def test_a_printout_has_the_answers_and_names_each_table_that_it_leaves_out(browser, tmp_path):
    page = browser.new_page()
    page.goto((built("2-classes", tmp_path) / "report.html").as_uri())
    text = " ".join(" ".join(pdf_pages(page.pdf())).split())
    assert "306" in text.split("Check your reading")[1]
    assert "more metrics: not printed" in text and "for more: not printed" in text and "Method Guide" not in text
