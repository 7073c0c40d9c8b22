"""The words of a few documents, so that a change to them is seen. `make snapshots` rewrites them."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from helpers import document, report_html, visible_text
from rendered import before_and_after, example, parsed

SNAPSHOTS = Path(__file__).parent / "snapshots"


def scrubbed(results):
    return results.model_copy(update={"created": datetime(2020, 1, 2, tzinfo=UTC), "tool_version": "VERSION"})


def page_text(results):
    """A line for each block, without the guide, which never changes with the data."""
    page = re.search(r'<main>(.*?)<section id="method"', report_html(results), re.DOTALL)[1]
    page = re.sub(r"<svg.*?</svg>", "[chart]", page, flags=re.DOTALL)
    return "".join(
        f"{text}\n" for block in re.split(r"</(?:p|h\d|tr|li|summary)>", page) if (text := visible_text(block))
    )


def email_text(results):
    message = parsed(document(results, "email").content)
    return f"{message['Subject']}\n\n{message.get_body(('plain',)).get_content()}"


def imbalanced(project):
    return example("imbalanced")


def lost_class(project):
    old, new = (
        "billing,billing*480 billing,legal*120 legal,legal*36 legal,billing*4",
        "billing,billing*600 legal,billing*40",
    )
    return before_and_after(project, old, new, "gates: [{metric: recall, class: legal, min: 70%}]")


DOCUMENTS = {
    "imbalanced-report.txt": (imbalanced, page_text),
    "imbalanced-card.md": (imbalanced, lambda results: document(results, "card").content.decode()),
    "lost-class-email.txt": (lost_class, email_text),
    "lost-class-summary.md": (lost_class, lambda results: document(results, "markdown").content.decode()),
    "lost-class-junit.xml": (lost_class, lambda results: document(results, "junit").content.decode()),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_reads_as_it_did(project, name):
    compute, read = DOCUMENTS[name]
    text = re.sub(r"(\.\d{6})\d+", r"\1", read(scrubbed(compute(project))))  # The last digits vary by machine.
    if os.environ.get("REWRITE_SNAPSHOTS"):
        (SNAPSHOTS / name).write_text(text, "utf-8")
    assert text == (SNAPSHOTS / name).read_text("utf-8"), "If the change is meant, run make snapshots."
