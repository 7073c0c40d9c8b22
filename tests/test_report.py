import io
import re

import numpy as np
import pytest
from helpers import ROOT, document, from_config, pdf_pages, report_html, visible_text
from pypdf import PdfReader

from unconfuse import evaluate, pipeline
from unconfuse.config import loading
from unconfuse.render.printing import print_pdf
from unconfuse.run import Run


def example(name):
    return pipeline.compute(loading.from_file(ROOT / "configs" / f"{name}.yaml"), Run())


def pdf(results):
    return document(results, "pdf").content


def test_page_one_of_the_imbalanced_example_tells_the_truth(caplog):
    content = pdf(example("imbalanced"))
    pages = pdf_pages(content)
    assert "found 0 of 220" in pages[0] and "94.6% accuracy is below the 95.9% of always guessing" in pages[0]
    assert f"1 / {len(pages)}" in pages[0] and len(PdfReader(io.BytesIO(content)).outline[1]) > 5
    logged = [record.message for record in caplog.records if record.levelname in ("WARNING", "ERROR")]
    assert [each for each in logged if "HarfBuzz-Subset" not in each] == []  # That one is about the machine.


def test_the_hunger_report_teaches_with_its_own_counts():
    page = report_html(example("hunger"))
    text = visible_text(page)
    in_order = [
        "77.1%",
        "Next:",
        "Predicted",
        "Actual",
        "Type II",
        "Type I)",
        "Judge it by accuracy",
        "Class by class",
        "110 divided by 110 + 45 = 71.0%",
        "Check your reading",
        "Answers",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), text) and "Critical" not in text
    assert len(page.encode()) < 200_000 and not re.search(r'(src|href)="(?!#|data:)|url\((?!#|data:)', page)


def test_shared_explanations_appear_once():
    text = visible_text(report_html(example("demo")))
    assert text.count("Imbalance hides failure") == 1 and text.count("What it got right and wrong") == 5


def test_a_large_matrix_says_what_it_left_out():
    actual = np.arange(3000) % 300
    results = evaluate(actual, np.where(np.arange(3000) % 7, actual, (actual + 1) % 300)).results
    text = " ".join(pdf_pages(pdf(results)))
    assert "the other 280 are left out" in text and "The other 288 classes" in text
    assert "All 300 classes" in report_html(results)


@pytest.mark.parametrize("size", [4, 20])
def test_labels_stay_text(size):
    labels = ["<script>x</script>", "$a_b$ & {{7*7}}", '"><img src=x>', "bell\x07", *map(str, range(size - 4))]
    matrix = (np.eye(size, dtype=int) * 9 + 1).tolist()
    page = report_html(
        from_config(title="</title><i>", experiments=[{"name": "m", "classes": labels, "matrix": matrix}])
    )
    assert not re.search("<script>x|<img|</title><i>|\x07", page)
    assert all(label in visible_text(page) for label in labels[:3])


def test_the_pdf_reads_nothing_from_disk(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    page = f'<link rel="attachment" href="{(tmp_path / "secret.txt").as_uri()}"><p>hello'
    assert not PdfReader(io.BytesIO(print_pdf("a.pdf", page, example("hunger")).content)).attachments


def test_a_missing_font_names_the_label_and_a_package():
    results = evaluate(["a", "x\U00103456"], ["a", "x\U00103456"]).results
    (warning,) = document(results, "pdf").warnings
    assert "“x\U00103456”" in warning and "fonts-noto" in warning
