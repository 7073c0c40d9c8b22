"""Draw docs/report.png from three real reports. It needs the `dev` and `browser` extras, and Chromium."""

import io
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

import polars as pl
from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_digits
from sklearn.ensemble import ExtraTreesClassifier

import unconfuse

ROOT = Path(__file__).parent.parent
WIDTH, HEIGHT, GAP, NIGHTS = 560, 760, 12, 13


def decision(folder):
    files = {name: ROOT / f"configs/data/digits_{name}.csv" for name in ("tree", "logistic")}
    experiments = [{"name": name, "predictions": path} for name, path in files.items()]
    unconfuse.build({"title": "Should we switch?", "noun": "images", "experiments": experiments}, folder, ["html"])


def weak_spot(folder):
    unconfuse.build(ROOT / "configs/voters.yaml", folder, ["html"])


def quiet_night(folder):
    images, digits = load_digits(return_X_y=True)
    for night in range(NIGHTS):
        model = ExtraTreesClassifier(3, random_state=night).fit(images[:900], digits[:900])
        frame = pl.DataFrame({"actual": digits[900:], "predicted": model.predict(images[900:])})
        frame.write_csv(folder / "tonight.csv")
        config = {
            "title": "Retrained every night",
            "history": folder / "history",
            "experiments": [{"name": "forest", "predictions": folder / "tonight.csv"}],
        }
        unconfuse.build(config, folder, ["html"], date=date.today() - timedelta(NIGHTS - 1 - night))


picture = Image.new("RGB", (3 * WIDTH + 2 * GAP, HEIGHT), "#d9dde3")
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
    for place, build in enumerate((decision, weak_spot, quiet_night)):
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder))
            page.goto(Path(folder, "report.html").as_uri())
            picture.paste(Image.open(io.BytesIO(page.screenshot())), (place * (WIDTH + GAP), 0))
picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(ROOT / "docs/report.png", optimize=True)
