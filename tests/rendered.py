"""Results to render, and ways to read each format back."""

import email
import email.policy
import re
from xml.etree import ElementTree

from helpers import (
    ROOT,
    compared,
    document,
    documents,
    from_config,
    pairs,
    pdf_pages,
    report_html,
    visible_text,
)
from markdown_it import MarkdownIt

from unconfuse import pipeline
from unconfuse.config import loading
from unconfuse.run import Run

USELESS = {"name": "detector", "classes": ["normal", "failure"], "matrix": [[5135, 75], [220, 0]]}


def parsed(content):
    return email.message_from_bytes(content, policy=email.policy.default)


def parts(message):
    text, html = (message.get_body((kind,)).get_content() for kind in ("plain", "html"))
    return " ".join(text.split()), html, [each.get_content() for each in message.iter_attachments()]


def markdown_text(source):
    page = MarkdownIt("commonmark").enable("table").render(re.sub(r"\A---\n.*?\n---\n", "", source, flags=re.DOTALL))
    assert "<script" not in page and "<a " not in page
    return visible_text(page)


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


def several(*matrices, **config):
    named = [{"name": f"m{number}", "matrix": matrix} for number, matrix in enumerate(matrices, 1)]
    return from_config(experiments=named, **config)


def before_and_after(project, old, new, extra=""):
    return compared(project, extra, old=pairs(old), new=pairs(new))


def example(name):
    return pipeline.compute(loading.from_file(ROOT / "configs" / f"{name}.yaml"), Run())


def pdf(results):
    return document(results, "pdf").content


def everything(results):
    """What a reader sees of each format."""
    brief = results.presentation.model_copy(update={"audience": "stakeholder"})
    message = parsed(document(results.model_copy(update={"presentation": brief}), "email").content)
    text, html, (pdf,) = parts(message)
    cards = [each.content.decode() for each in documents(results, "card") if each.name.endswith("m2/README.md")]
    return {
        "html": visible_text(report_html(results)),
        "pdf": " ".join(pdf_pages(document(results, "pdf").content)),
        "email text": text,
        "email": visible_text(html),
        "brief": " ".join(pdf_pages(pdf)),
        "markdown": markdown_text(document(results, "markdown").content.decode()),
        "junit": document(results, "junit").content.decode(),
        "csv": " ".join(each.content.decode() for each in documents(results, "csv")),
        **({"card": markdown_text(cards[0])} if cards else {}),
    }
