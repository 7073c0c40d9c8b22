import io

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
