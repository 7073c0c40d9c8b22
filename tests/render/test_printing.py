import io

import pytest
from helpers import document
from pypdf import PdfReader
from rendered import example

from unconfuse import evaluate
from unconfuse.render.printing import printer


def test_the_pdf_reads_nothing_from_disk(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    page = f'<link rel="attachment" href="{(tmp_path / "secret.txt").as_uri()}"><p>hello'
    with printer() as printing:
        assert not PdfReader(io.BytesIO(printing.pdf("a.pdf", page, example("hunger")).content)).attachments


def test_a_missing_font_names_the_label_and_a_package():
    results = evaluate(["a", "x\U00103456"], ["a", "x\U00103456"]).results
    (warning,) = document(results, "pdf").warnings
    assert "“x\U00103456”" in warning and "fonts-noto" in warning


@pytest.mark.parametrize("ending", [" ", " <code>more</code>"])
def test_a_line_that_just_fits_is_not_broken_after_its_first_word(ending):
    line = "Go and fill the line"
    page = "".join(f'<p style="font:10px sans-serif;width:{width}px">{line}{ending}</p>' for width in range(70, 120))
    with printer() as printing:
        pages = PdfReader(io.BytesIO(printing.pdf("a.pdf", page, example("hunger")).content)).pages
    assert "Go" not in [line.strip() for each in pages for line in each.extract_text().splitlines()]
