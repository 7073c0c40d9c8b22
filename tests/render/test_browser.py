import email
import email.policy
import html
import json
import runpy
import shutil
import subprocess
from threading import Timer

import pytest
from helpers import ROOT, pdf_pages, report_html
from PIL import Image
from rendered import several

pytestmark = pytest.mark.browser

PAGES = {
    "2-classes": ["report.html", "cards/model-1/card.html", "email.html"],
    "10-classes": ["report.html"],
    "40-classes": ["report.html"],
    "long-labels": ["report.html"],
    "multi-label": ["report.html"],
    "two-scored": ["report.html"],
    "gates": ["report.html"],
    "seeds": ["report.html"],
    "one-site-falls": ["report.html", "email.html"],
    "intents": ["report.html", "cards/model-1/card.html"],
    "a-year": ["report.html", "history/index.html"],
}
LAYOUT_FAULTS = (ROOT / "tests/render/layout_faults.js").read_text("utf-8")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def built(name, root, pages=None):
    endings = {"email": "email.html", "card": "card.html"}
    formats = [
        "html",
        *(kind for kind, ending in endings.items() if any(each.endswith(ending) for each in pages or PAGES[name])),
    ]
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
        for width, scheme in ((1280, "light"), (375, "dark")):
            page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
            page.on("request", lambda request: note(request.url) if not request.is_navigation_request() else None)
            page.on("console", lambda message: note(message.text) if message.type == "error" else None)
            page.on("pageerror", lambda error: note(str(error)))
            page.goto(address)
            faults += [(address, width, each) for each in page.evaluate(f"({LAYOUT_FAULTS})()")]
            faults[:0] = [
                (address, width, each["id"], each["nodes"][0]["html"][:150])
                for each in Axe().run(page).response["violations"]
            ]
            page.close()
    assert not faults, "\n".join(map(str, faults))


# Playwright drives only its own build of Firefox, so the page in the frame is checked by the page around it.
IN_FIREFOX = """
onload = async () => {
  const faults = [];
  for (const view of Array.from(frames)) faults.push(...await (%s)(view));
  frames[0].document.querySelector(".long th:nth-child(3) button").click();
  const sizes = [...frames[0].document.querySelectorAll(".long td:nth-child(3)")].map(each => each.textContent);
  dump("\\nFOUND " + JSON.stringify({faults, sizes}) + "\\n");
}
"""
FIREFOX_SETTINGS = {"browser.dom.window.dump.enabled": True, "layout.css.prefers-color-scheme.content-override": 0}


def test_pages_fit_and_sort_in_firefox(tmp_path):
    pages = [(built(name, tmp_path) / "report.html").read_text("utf-8") for name in ("40-classes", "intents", "a-year")]
    frames = (
        f'<iframe width="{width}" height="800" srcdoc="{html.escape(page)}"></iframe>'
        for page in pages
        for width in (375, 1280)
    )
    around = tmp_path / "around.html"
    around.write_text(f"<meta charset=utf-8>{''.join(frames)}<script>{IN_FIREFOX % LAYOUT_FAULTS}</script>", "utf-8")
    (profile := tmp_path / "profile").mkdir()
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in FIREFOX_SETTINGS.items())
    )
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    command = [program, "--headless", "--offline", "--no-remote", "--profile", profile, around.as_uri()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as firefox:
        (deadline := Timer(90, firefox.kill)).start()
        found = next((json.loads(line[6:]) for line in firefox.stdout if line.startswith("FOUND ")), None)
        deadline.cancel()
        firefox.terminate()
    sizes = [int(text.replace(",", "")) for text in found["sizes"]]
    assert found["faults"] == [] and len(sizes) == 40 and sizes == sorted(sizes)


@pytest.mark.parametrize("name", ["2-classes", "gates", "inconclusive", "one-site-falls", "a-year"])
def test_the_emails_matrix_starts_on_the_first_screen_of_a_phone(browser, tmp_path, name):
    page = browser.new_page(viewport={"width": 375, "height": 667})
    page.goto((built(name, tmp_path, ["email.html"]) / "email.html").as_uri())
    assert page.get_by_text("got right and wrong").first.bounding_box()["y"] < 667


def test_a_dark_logo_keeps_its_ground_on_a_dark_page(browser, project):
    Image.new("RGBA", (60, 20), (0, 0, 0, 128)).save(project.folder / "logo.png")
    page = browser.new_page(color_scheme="dark")
    page.set_content(report_html(several([[9, 1], [1, 9]], branding={"logo": project.folder / "logo.png"})))
    ground = page.locator(".logo").evaluate("each => getComputedStyle(each).backgroundColor")
    assert ground == "rgb(255, 255, 255)"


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
    cells = [row.split("\t") for row in page.locator(".long tbody tr").all_inner_texts()]
    for terms in (["class", cells[0][2]], [cells[0][1] + cells[0][2]]):
        page.get_by_label("Filter").fill(" ".join(terms))
        matching = sum(all(any(term in cell for cell in row) for term in terms) for row in cells)
        assert page.locator(".long tbody tr:visible").count() == matching < 40
        assert page.get_by_role("status").inner_text() == f"{matching} of these 40 match"
    page.emulate_media(media="print")
    assert page.locator(".long tbody tr:visible").count() == 40


def test_a_printout_has_the_answers_and_names_each_table_that_it_leaves_out(browser, tmp_path):
    page = browser.new_page()
    page.goto((built("2-classes", tmp_path) / "report.html").as_uri())
    text = " ".join(" ".join(pdf_pages(page.pdf())).split())
    assert "306" in text.split("Check your reading")[1]
    rows = text.split("Misclassified rows")[1].split("How the figures are worked out")[0]
    assert "more metrics: not printed" in text and "Method Guide" not in text
    assert rows.count("1.csv, line") == 30  # The explorer opens its table.
