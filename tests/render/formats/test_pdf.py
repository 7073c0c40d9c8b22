import io

from helpers import document, from_config, pdf_pages
from pypdf import PdfReader
from rendered import example, pdf, several


def test_page_one_of_the_imbalanced_example_tells_the_truth(caplog):
    content = pdf(example("imbalanced"))
    pages = pdf_pages(content)
    assert "found 0 of 220" in pages[0] and "94.6% accuracy is below the 95.9% of always guessing" in pages[0]
    assert f"1 / {len(pages)}" in pages[0] and len(PdfReader(io.BytesIO(content)).outline[1]) > 5
    assert len(pages) == 2 and "/StructTreeRoot" in PdfReader(io.BytesIO(content)).root_object
    logged = [record.message for record in caplog.records if record.levelname in ("WARNING", "ERROR")]
    assert [each for each in logged if "HarfBuzz-Subset" not in each] == []  # That one is about the machine.


def test_a_long_pdf_details_the_leader_the_worst_and_the_baseline():
    matrices = [[[80 + number, 20 - number], [20, 80]] for number in range(10)]
    matrices[4] = [[100, 0], [100, 0]]
    outline = PdfReader(io.BytesIO(document(several(*matrices, baseline="m2"), "pdf").content)).outline[1]
    detailed = [each.title for each in outline if not isinstance(each, list) and each.title[0] == "m"]
    assert len(detailed) <= 4 and [name for name in detailed if name in ("m2", "m5", "m10")] == [
        "m5",
        "m10",
        "m2",
    ]


def test_the_brief_gives_weak_points_beyond_the_verdict():
    results = from_config(
        audience="stakeholder", experiments=[{"name": "m", "matrix": [[90, 10], [10, 90]], "prevalence": 0.01}]
    )
    assert (
        "expect 99 false alarms for 9 real finds"
        in " ".join(pdf_pages(document(results, "pdf").content)).split("Keep in mind")[1]
    )
