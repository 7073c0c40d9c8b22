import base64
import io
from collections import Counter

import numpy as np
import polars as pl
import pytest
from explained import answered, rows
from helpers import pdf_pages, report_html, visible_text
from PIL import Image
from pypdf import PdfReader

import unconfuse
from unconfuse import evaluate

TABLET, WRONG = pl.col("device") == "tablet", pl.col("actual") != pl.col("predicted")


def members(result, kind):
    """For each set of that kind: its total, and the names of its listed rows."""
    listed = [*result.mistakes, *result.listing.fixed]
    return [
        (own.total, {each.row for each in listed if at in each.sets})
        for at, own in enumerate(result.listing.sets)
        if own.kind == kind
    ]


def ids(frame, test):
    chosen = set(frame.filter(test)["id"].cast(str))
    return len(chosen), chosen


def test_every_cell_and_slice_has_rows_and_its_true_total():
    actual = np.repeat(np.arange(5), 400)
    predicted = np.where(np.arange(2000) < 350, 1, actual)
    predicted[[500, 900, 901, 1300, 1999]] = 0, 0, 4, 2, 3
    site = np.where(np.arange(2000) == 349, "far", "near")
    results = evaluate(actual, predicted, slices={"site": site}, mistakes=12).results
    (result,), cells = results.experiments, Counter(zip(map(str, actual), map(str, predicted), strict=True))
    assert {(one, other): size for one, other, size in result.listing.cells} == {
        cell: size for cell, size in cells.items() if cell[0] != cell[1]
    }
    assert members(result, "slice")[0] == (1, {"the data, index 349"})
    assert (result.listing.by_actual["2"], result.listing.by_predicted["0"]) == (2, 2)
    assert "12 of 355 rows, in the file's order; raise mistakes for more" in visible_text(report_html(results))


def test_the_surest_come_first_by_their_lead_over_the_truth():
    probabilities = np.array([[0.44, 0.55, 0.01], [0.02, 0.5, 0.48], [0.03, 0.95, 0.02], [0.9, 0.05, 0.05]])
    (result,) = evaluate([0, 0, 2, 0], probabilities=probabilities, ids=list("abcd"), mistakes=9).results.experiments
    assert [(each.row, each.certainty) for each in result.mistakes] == [("c", 0.95), ("b", 0.5), ("a", 0.55)]
    assert members(result, "suspect") == [(1, {"c"})]


def test_fixed_broken_and_alike_rows_of_shuffled_files(project):
    frame = rows(600).with_row_index("id")
    frame = answered(frame, elsewhere=0.3, seed=2).rename({"predicted": "old"})
    frame = answered(frame, TABLET, 0.9, 0.3)
    project.write("old.csv", frame.select("id", "actual", predicted="old").reverse().write_csv())
    project.write("new.csv", frame.drop("old").write_csv())
    old, new = project.results("""
        defaults: {mistakes: 600, explain: true}
        experiments: [{name: old, predictions: old.csv}, {name: new, predictions: new.csv}]
    """).experiments
    was_wrong = pl.col("old") != pl.col("actual")
    assert members(new, "broken") == [ids(frame, WRONG & ~was_wrong), ids(frame, WRONG & ~was_wrong & TABLET)]
    assert members(new, "fixed") == [ids(frame, ~WRONG & was_wrong)]
    assert members(new, "spot") == [ids(frame, WRONG & TABLET)]
    assert members(old, "suspect") == members(new, "suspect") == [ids(frame, WRONG & was_wrong)]
    assert all(each.before != each.actual == each.predicted for each in new.listing.fixed)


def test_a_case_is_listed_once_for_each_wrong_answer_of_its_runs():
    answers = {1: "bbaac", 2: "bcabc", 3: "bcaac"}
    frame = pl.concat(
        pl.DataFrame({"id": list("vwxyz"), "actual": list("aaabc"), "predicted": list(own), "seed": seed})
        for seed, own in answers.items()
    )
    (result,) = evaluate(frame, mistakes=20).results.experiments
    assert sorted((each.row, each.predicted, each.runs) for each in result.mistakes) == [
        ("v", "b", 3),
        ("w", "b", 1),
        ("w", "c", 2),
        ("y", "a", 2),
    ]
    assert members(result, "suspect") == [(1, {"v"})] and result.listing.total == 4


def test_shown_text_follows_its_row_from_either_file_and_stays_text(project):
    project.write("truth.csv", 'id,actual,note\nc,x,"<script>alert(1)</script>"\nb,y,=1+1\na,x,fine\nd,x,dropped\n')
    project.write("a.csv", "id,predicted,size\nd,,0\na,x,1\nb,x,2\nc,y,3\n")
    config = (
        "experiments: [{name: m, predictions: a.csv, truth: truth.csv, invalid: drop, mistakes: 5, show: [note, size]}]"
    )
    report = unconfuse.build(project.config(config), formats=["html"])
    assert {each.row: each.shown for each in report.results.experiments[0].mistakes} == {
        "b": ["=1+1", "2"],
        "c": ["<script>alert(1)</script>", "3"],
    }
    assert "<script>alert" not in (project.folder / "reports/report.html").read_text("utf-8")
    assert '"\'=1+1"' in (project.folder / "reports/tables/m-mistakes.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("show: device", "Add `mistakes: 500`"),
        ("mistakes: 5, show: colour", "no column `colour`"),
        ("mistakes: 5, show: patient", "is the group, whose values are never printed"),
    ],
)
def test_what_cannot_be_shown(project, settings, cause):
    assert cause in project.refusal(answered(rows(100, patient=np.arange(100) // 5)).write_csv(), settings)


def test_images_become_thumbnails_and_other_files_stay_names(project):
    project.write("data/fake.png", "no image")
    Image.new("RGBA", (900, 300), (255, 0, 0, 255)).save(project.folder / "data/red.png")
    Image.fromarray(np.tile(np.arange(200, dtype=np.uint16) * 300, (200, 1))).save(project.folder / "scan.tif")
    names = ["red.png", "scan.tif", "fake.png", "gone.png", "a.csv", "x" * 400 + ".png"]
    content = "actual,predicted,file\n" + "".join(f"a,b,{name}\n" for name in names) + "b,b,red.png\n"
    thumbnails = project.run(content, "mistakes: 9, show: file", "data/a.csv").listing.thumbnails
    red, scan = (Image.open(io.BytesIO(base64.b64decode(each.partition(",")[2]))) for each in thumbnails.values())
    assert (list(thumbnails), red.size) == (names[:2], (80, 27))
    assert red.getpixel((9, 9))[0] > 240 and 100 < scan.getpixel((40, 40))[0] < 155


def test_rows_reach_only_the_page_the_list_and_the_results(project):
    Image.new("RGB", (99, 99), "red").save(project.folder / "SECRET.png")
    frame = (
        answered(rows(300)).with_row_index("id").with_columns(id=pl.format("SECRET{}", "id"), file=pl.lit("SECRET.png"))
    )
    config = project.config("""
        formats: [html, pdf, email, card, markdown, junit, csv]
        history: past
        experiments: [{name: m, predictions: a.csv, mistakes: 50, show: [file]}]
    """)
    project.write("a.csv", frame.write_csv())
    unconfuse.build(config, formats=["html"])
    project.write("a.csv", answered(frame, seed=7).write_csv())
    assert unconfuse.build(config).results.experiments[0].listing.fixed

    def content(path):
        if path.suffix != ".pdf":
            return path.read_bytes().replace(b"=\r\n", b"").replace(b"=\n", b"")
        attached = b"".join(part for parts in PdfReader(path).attachments.values() for part in parts)
        return " ".join(pdf_pages(path.read_bytes())).encode() + attached

    written = [
        path for folder in ("reports", "past") for path in (project.folder / folder).rglob("*") if path.is_file()
    ]
    telling = {
        path.relative_to(project.folder).as_posix()
        for path in written
        if any(mark in content(path) for mark in (b"SECRET", b"image/jpeg"))
    }
    assert telling == {"reports/report.html", "reports/results.json", "reports/tables/m-mistakes.csv"}
    assert len(list(project.folder.glob("past/runs/*/report.html"))) == 2


def test_a_thousand_classes_and_five_thousand_rows_of_text_fit_in_2_mb():
    random = np.random.default_rng(0)
    names, actual = pl.Series([f"class number {each}" for each in range(1000)]), random.integers(1000, size=30_000)
    predicted = np.where(random.random(30_000) < 0.25, random.integers(1000, size=30_000), actual)
    frame = pl.DataFrame({"id": [f"example-{each:08}" for each in range(30_000)], "actual": names[actual]})
    frame = frame.with_columns(
        predicted=names[predicted], confidence=random.random(30_000), text=pl.lit("it's a <word> " * 60)
    )
    page = report_html(evaluate(frame, mistakes=5000, show="text").results)
    assert page.count("<tr data-r") == 5000 and len(page.encode()) < 2_000_000
