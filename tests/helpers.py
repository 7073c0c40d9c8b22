import html
import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
from pypdf import PdfReader

from unconfuse import pipeline
from unconfuse.config import loading
from unconfuse.render import formats
from unconfuse.render.renderer import Renderer
from unconfuse.run import Run

ROOT = Path(__file__).parent.parent


def pairs(text, header="actual,predicted"):
    """A CSV from "a,a*3 a,b"; the * repeats a row, and _ is a space."""
    items = (item.partition("*") for item in text.split())
    return header + "\n" + "".join((row.replace("_", " ") + "\n") * int(times or 1) for row, _, times in items)


def joint(text):
    """Two files from "truth,old,new*times"."""
    rows = [line.split(",") for line in pairs(text).splitlines()[1:]]
    return {
        name: {"actual": [row[0] for row in rows], "predicted": [row[at] for row in rows]}
        for at, name in ((1, "old"), (2, "new"))
    }


def named_cells(experiment):
    return {(experiment.classes[row], experiment.classes[column]): n for row, column, n in experiment.cells}


def severities(holder):
    return {finding.code: finding.severity for finding in holder.findings}


def from_config(**config):
    return pipeline.compute(loading.from_mapping(config), Run())


def from_matrix(matrix, **settings):
    return from_config(experiments=[{"name": "model", "matrix": matrix, **settings}]).experiments[0]


def compared(project, extra="", **files):
    """The results of an experiment for each file, given as text or as columns."""
    for name, content in files.items():
        project.write(f"{name}.csv", content if isinstance(content, str) else pl.DataFrame(content).write_csv())
    return project.results(
        extra + "\nexperiments:\n" + "".join(f"  - {{name: {name}, predictions: {name}.csv}}\n" for name in files)
    )


def random_labels(seed, classes=None, rows=None):
    random = np.random.default_rng(seed)
    classes, rows = classes or int(random.choice([2, 2, 3, 7, 30])), rows or int(random.choice([6, 40, 400]))
    actual = random.choice(classes, rows, p=random.dirichlet(np.ones(classes)))
    return actual, np.where(random.random(rows) < random.random(), actual, random.integers(classes, size=rows)), classes


def cli(*arguments, **options):
    command = [sys.executable, "-m", "unconfuse", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def documents(results, name):
    return list(formats.documents(name, Renderer(results)))


def document(results, name):
    return documents(results, name)[0]


def report_html(results):
    return document(results, "html").content.decode()


def visible_text(page):
    page = re.sub(r"<(style|script)>.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.replace("<wbr>", ""))).split())


def pdf_pages(content):
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]
    return [page.replace("” .", "”.").replace("” ,", "”,") for page in pages]  # pypdf 6 reads a space after a name
