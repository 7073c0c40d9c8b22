import json
import re

from helpers import cli, document, documents, from_config, pairs, visible_text
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from pypdf import PdfReader
from rendered import USELESS, before_and_after, markdown_text, several

import unconfuse

SECTIONS = [
    "Model details",
    "Intended use",
    "Factors",
    "Metrics",
    "Evaluation data",
    "Training data",
    "Quantitative analyses",
    "Ethical considerations",
    "Caveats and recommendations",
]


def test_a_card_has_nine_sections_and_loads_with_our_numbers():
    card = {
        "intended_use": "For **pumps** <b>only</b>.\n\n<!-- hide the rest\n\n```\nunclosed",
        "license": "mit",
        "task": "tabular-classification",
    }
    results = from_config(experiments=[USELESS], card=card)
    readme, page, _ = (each.content for each in documents(results, "card"))
    loaded = ModelCard(readme.decode())
    metrics = results.experiments[0].metrics
    assert {each.metric_type: each.metric_value for each in loaded.data.eval_results} == {
        name: each.value for name, each in metrics.items() if name != "majority_accuracy"
    }
    for text, html in (
        (markdown_text(readme.decode()), MarkdownIt().render(loaded.text)),
        (visible_text(page.decode()), page.decode()),
    ):
        assert re.findall("<h2>(.*?)</h2>", html) == SECTIONS and "<strong>pumps</strong>" in html
        assert (
            "<b>only</b>" in text
            and "Training data Not provided" in text
            and text.index("found 0 of 220") < text.index("pumps")
        )


def test_a_card_is_rebuilt_from_its_own_pdf(project):
    project.write("old.csv", pairs("secret1,a,a secret2,b,b secret3,b,a", "id,actual,pred"))
    project.write("new.csv", pairs("secret1,a,b secret2,b,b secret3,b,a", "id,actual,pred"))
    unconfuse.build(
        project.config("""
        formats: [card]
        email: {to: boss@example.com}
        defaults: {mistakes: 9}
        experiments:
          - {name: old, predictions: old.csv}
          - {name: new, predictions: new.csv}
          - {name: third, predictions: old.csv}
    """)
    )
    folder = project.folder / "reports/cards/new"
    reader = PdfReader(folder / "card.pdf")
    (embedded,) = reader.attachments["results.json"]
    assert [each["name"] for each in json.loads(embedded)["experiments"]] == ["new"] and not re.search(
        b"secret|boss", embedded
    )
    assert "/StructTreeRoot" in reader.root_object and (
        reader.xmp_metadata.pdfaid_part,
        reader.xmp_metadata.pdfaid_conformance,
    ) == ("3", "U")
    assert cli("render", folder / "card.pdf", "-o", project.folder / "again").returncode == 0
    for name in ("README.md", "card.html", "card.pdf"):
        assert (project.folder / "again/cards/new" / name).read_bytes() == (folder / name).read_bytes()


def test_a_card_shows_a_failed_gate_at_its_top_and_names_the_project():
    gates = [{"metric": "accuracy", "min": 0.8}, {"metric": "mcc", "min": 0.1}]
    readme = document(several([[70, 30], [30, 70]], title="Routing", gates=gates), "card").content.decode()
    assert "Gate failed: It failed 1 gate." in readme and "No check raised" not in readme
    assert "From: Routing" in readme and "Gate met: Matthews correlation must be at least" in readme


def test_a_card_gives_a_fall_in_full_once(project):
    results = before_and_after(project, "a,a*200 b,b*200", "a,a*200 b,a*80 b,b*120")
    readmes = {each.name: each.content.decode() for each in documents(results, "card") if each.name.endswith(".md")}
    assert readmes["cards/new/README.md"].count("against 200") == 1
