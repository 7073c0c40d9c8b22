import re
import smtplib
import socket
from html.parser import HTMLParser

import numpy as np
import pytest
from aiosmtpd.controller import Controller
from helpers import document, from_config, pdf_pages
from PIL import Image
from rendered import USELESS, parsed, parts, several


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


@pytest.mark.parametrize("address", ['"a@example.com\\nBcc: b@example.com"', "nobody", "a@example.com; b@example.com"])
def test_a_bad_address_is_refused(project, address):
    assert "line 1" in project.config_refusal(
        f"email: {{to: {address}}}\nexperiments: [{{name: m, matrix: [[1, 0], [0, 1]]}}]"
    )


def test_a_name_that_looks_like_a_p_value_stays_whole():
    names = ["dropout (p = 0.1)", "dropout (p = 0.5)"]
    matrices = [[[95, 5], [5, 95]], [[60, 40], [40, 60]]]
    experiments = [{"name": name, "matrix": matrix} for name, matrix in zip(names, matrices, strict=True)]
    message = parsed(document(from_config(experiments=experiments, baseline=names[0]), "email").content)
    assert all(f"“{name}”" in text for name in names for text in parts(message)[:2])
    assert f"“{names[1]}”" in message["Subject"]


# What caniemail.com lists for both Gmail and Outlook. table-layout and word-wrap do no harm where they are ignored.
TAGS = "html head meta title body div table tr td th h1 h2 p b br code ul li img"
ATTRIBUTES = "lang charset name content role style width height align bgcolor colspan cellpadding cellspacing src alt"
ANYWHERE = (
    "color background-color font-family font-size font-weight line-height letter-spacing margin margin-bottom "
    "table-layout word-wrap"
)
ONLY_ON = {"padding": ("td", "th"), "border": ("td", "th"), "max": ("table",)}


def test_the_markup_keeps_to_what_gmail_and_outlook_support(project):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            given = dict(attributes)
            assert tag in TAGS.split() and given.keys() <= set(ATTRIBUTES.split()), (tag, given)
            for name, value in (each.split(":") for each in given.get("style", "").split(";") if each):
                assert name in ANYWHERE.split() or tag in ONLY_ON.get(name.split("-")[0], ()), (tag, name)
                assert not re.search(r"\d(r?em|vw)|auto|var\(|^-| -", value), (name, value)
            seen.add(tag)

    seen = set()
    Image.new("RGB", (60, 20), "teal").save(project.folder / "logo.png")
    matrices = [[900, 5], [50, 9]], (np.eye(3, dtype=int) * 30 + 1).tolist()
    results = several(*matrices, gates=[{"metric": "mcc", "min": 0.5}], branding={"logo": project.folder / "logo.png"})
    Checker().feed(parts(parsed(document(results, "email").content))[1])
    assert seen | {"code"} == set(TAGS.split())
