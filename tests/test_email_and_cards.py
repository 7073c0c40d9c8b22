import email
import email.policy
import getpass
import io
import json
import re
import smtplib
import socket
from xml.etree import ElementTree

import numpy as np
import pytest
from aiosmtpd.controller import Controller
from helpers import cli, document, documents, from_config, pairs, pdf_pages, visible_text
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from PIL import Image
from pypdf import PdfReader

import unconfuse
from unconfuse import UnconfuseError
from unconfuse.format_names import FORMAT_NAMES
from unconfuse.render.authored import as_safe_markdown
from unconfuse.wording.phrases import Noun

USELESS = {"name": "detector", "classes": ["normal", "failure"], "matrix": [[5135, 75], [220, 0]]}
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
HOSTILE = [
    "<script>",
    "=1+1",
    "a|b",
    "../x",
    "{{7*7}}",
    "two\nBcc: x@example.com",
    "=?utf-8?q?=0ABcc:_y@example.com?=",
    "[a](b)*c*",
]


def parsed(content):
    return email.message_from_bytes(content, policy=email.policy.default)


def parts(message):
    text, html = (message.get_body((kind,)).get_content() for kind in ("plain", "html"))
    return " ".join(text.split()), html, [each.get_content() for each in message.iter_attachments()]


def markdown_text(source):
    page = MarkdownIt("commonmark").enable("table").render(re.sub(r"\A---\n.*?\n---\n", "", source, flags=re.DOTALL))
    assert "<script" not in page and "<a " not in page
    return visible_text(page)


def test_the_email_arrives_whole():
    class Mailbox:
        async def handle_DATA(self, server, session, envelope):
            self.envelope = envelope
            return "250 OK"

    headers = {"from": "Zoë <a@example.com>", "to": ["b@example.com", "c@example.com"]}
    results = from_config(experiments=[USELESS], email=headers, descriptions={"failure": "failures"})
    sent, mailbox = parsed(document(results, "email").content), Mailbox()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Controller(mailbox, hostname="127.0.0.1", port=port, server_hostname="localhost")
    server.start()
    try:
        with smtplib.SMTP("127.0.0.1", port, local_hostname="localhost") as client:
            client.send_message(sent)
    finally:
        server.stop()
    received = parsed(mailbox.envelope.content)
    text, html, attachments = parts(received)
    assert mailbox.envelope.rcpt_tos == headers["to"] and parts(received) == parts(sent)
    assert (
        received["Subject"] == "[Critical] detector: The model found 0 of 220 failures." and received["X-Unsent"] == "1"
    )
    assert "Of 220 failures, it found 0" in text and "Accuracy: How often is it right?" in text
    assert attachments == [document(results, "pdf").content] and not re.search("<svg|<script|<style|data:", html)


def test_the_email_and_the_brief_stay_short_however_many_experiments():
    classes = [f"{number} " + "<&>" * 300 for number in range(5)]
    experiments = [
        {"name": f"{number}" + "&" * 900, "matrix": (np.eye(5, dtype=int) * 9 * number + 3).tolist()}
        for number in range(31)
    ]
    results = from_config(
        experiments=experiments, defaults={"classes": classes}, audience="stakeholder", baseline=experiments[30]["name"]
    )
    message = parsed(document(results, "email").content)
    assert len(message.get_body(("html",)).as_bytes()) < 60_000 and len(pdf_pages(parts(message)[2][0])) <= 2
    assert "p = " not in parts(message)[0] and "p < " not in parts(message)[0]


@pytest.mark.parametrize("address", ['"a@example.com\\nBcc: b@example.com"', "nobody", "a@example.com; b@example.com"])
def test_a_bad_address_is_refused(project, address):
    assert "line 1" in project.config_refusal(
        f"email: {{to: {address}}}\nexperiments: [{{name: m, matrix: [[1, 0], [0, 1]]}}]"
    )


@pytest.mark.parametrize(
    ("words", "one"),
    [
        (["tickets"], "ticket"),
        (["biopsies"], "biopsy"),
        (["batches"], "batch"),
        (["cases"], "case"),
        (["person", "people"], "person"),
    ],
)
def test_nouns(words, one):
    assert (Noun.of(words, {})(1), Noun.of(words, {})(2)) == (f"1 {one}", f"2 {words[-1]}")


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


@pytest.mark.parametrize(
    "source", ["`<b>` and <i>x</i>", "\\`<img src=x>`", "<div>\n\n```\n<p>\n", "a `b\n` <script> `c`"]
)
def test_no_raw_html_survives_in_a_readme(source):
    page = MarkdownIt().render(as_safe_markdown(source) + "\n\n## Next")
    assert not re.search("<(b|i|img|div|script)[ >]", page) and page.endswith("<h2>Next</h2>\n")


def test_a_card_is_rebuilt_from_its_own_pdf(project):
    project.write("old.csv", pairs("secret1,a,a secret2,b,b secret3,b,a", "id,actual,pred"))
    project.write("new.csv", pairs("secret1,a,b secret2,b,b secret3,b,a", "id,actual,pred"))
    unconfuse.build(
        project.config("""
        formats: [card]
        email: {to: boss@example.com}
        defaults: {mistakes: 9}
        experiments: [{name: old, predictions: old.csv}, {name: new, predictions: new.csv}]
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


def texts(folder):
    """What a reader would see in each file."""
    for path in sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".npz", "")):
        content = path.read_bytes()
        if path.suffix == ".eml":
            text, html, _ = parts(message := parsed(content))
            assert (
                set(message) == {"Subject", "Date", "X-Unsent", "MIME-Version", "Content-Type"}
                and "<script" not in html
            )
            yield path, " ".join([message["Subject"], text, visible_text(html)])
        elif path.suffix == ".html":
            assert content.count(b"<script>") == 1  # our own
            yield path, visible_text(content.decode())
        else:
            readers = {
                ".pdf": lambda content: " ".join(pdf_pages(content)),
                ".md": lambda content: markdown_text(content.decode()),
                ".xml": lambda content: " ".join(
                    value for node in ElementTree.fromstring(content).iter() for value in node.attrib.values()
                ),
            }
            yield path, " ".join(readers.get(path.suffix, bytes.decode)(content).split())


@pytest.mark.parametrize("text", HOSTILE)
def test_users_text_stays_text_in_every_format(tmp_path, text):
    experiment = {"name": text, "classes": [text, "other"], "matrix": [[0, 30], [0, 90]], "noun": "things"}
    folder = tmp_path / "deep/out"
    config = {
        "title": text,
        "experiments": [experiment],
        "branding": {"footer": text},
        "audience": "stakeholder",
        "history": folder / "history",
    }
    unconfuse.build(config, folder, FORMAT_NAMES, label=text)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and not path.is_relative_to(folder)] == []
    found = dict(texts(folder))
    assert len(found) > 25
    for path, seen in found.items():
        wanted = json.dumps(text)[1:-1] if path.suffix == ".json" else " ".join(text.split())
        assert wanted.replace(" ", "") in seen.replace(" ", ""), path
        assert path.suffix != ".csv" or '"=' not in seen


def test_default_outputs_hold_no_id_path_user_or_host(project):
    rows = "".join(f"row-id-{row},free text,{row % 2},{row % 3 % 2}\n" for row in range(60))
    path = project.write("data/a.csv", "id,note,actual,predicted\n" + rows)
    config = project.config(
        f"history: reports/history\nexperiments: [{{name: a, predictions: '{path}'}}, "
        f"{{name: b, predictions: data/a.csv}}]"
    )
    unconfuse.build(config, formats=FORMAT_NAMES)
    names = [name for name in (getpass.getuser(), socket.gethostname()) if len(name) > 3]
    secrets = re.compile(
        "|".join(
            [
                "row-id-",
                "free text",
                re.escape(str(project.folder.parent)),
                *(rf"\b{re.escape(name)}\b" for name in names),
            ]
        )
    )
    assert [path for path, text in texts(project.folder / "reports") if secrets.search(text)] == []


def test_branding(project):
    Image.new("RGB", (60, 20), "teal").save(project.folder / "logo.png")
    results = project.results("""
        branding: {logo: logo.png, accent: '#0B6B6B', footer: 'Acme "internal"', paper: letter}
        experiments: [{name: m, matrix: [[9, 1], [1, 9]]}]
    """)
    page = PdfReader(io.BytesIO(document(results, "pdf").content)).pages[0]
    assert (page.mediabox.width, len(page.images)) == (612, 1) and 'Acme "internal"' in page.extract_text()
    assert b"--accent: #0b6b6b" in document(results, "html").content
    assert "image/png" in [part.get_content_type() for part in parsed(document(results, "email").content).walk()]
    assert "in quotes" in project.config_refusal(
        "branding:\n  accent: #0b6b6b\nexperiments: [{name: m, matrix: [[1, 0], [0, 1]]}]"
    )


def with_template(project, block):
    project.write(
        "mine/report.html", '{% extends "unconfuse/report.html" %}\n{% block header %}' + block + "{% endblock %}"
    )
    unconfuse.build(
        project.config("templates: mine\nformats: [html]\nexperiments: [{name: m, matrix: [[9, 1], [1, 9]]}]")
    )
    return visible_text((project.folder / "reports/report.html").read_text())


def test_a_template_overrides_one_block_and_inherits_the_rest(project):
    text = with_template(project, "<h1>Ours: {{ title }}</h1>")
    assert "Ours: m" in text and "Class by class" in text


@pytest.mark.parametrize(
    "block",
    [
        "{{ title.__class__.__mro__ }}",
        "{{ report.results.parse_file('config.yaml') }}",
        "{% include '../config.yaml' %}",
        "{% if %}",
        "{{ nope }}",
    ],
)
def test_a_template_is_sandboxed_and_its_mistakes_have_a_line(project, block):
    with pytest.raises(UnconfuseError, match=r"report\.html, line 2"):
        with_template(project, block)
