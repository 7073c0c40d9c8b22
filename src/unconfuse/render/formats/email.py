"""An email that opens as a draft, and that `sendmail -t` accepts. Nothing here sends it."""

import re
import textwrap
from base64 import b64decode
from collections.abc import Iterator
from email.header import Header
from email.message import EmailMessage
from email.policy import default
from email.utils import format_datetime

from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Results
from unconfuse.render import palette
from unconfuse.render.document import Document
from unconfuse.render.formats import pdf as report_on_paper
from unconfuse.render.renderer import Renderer
from unconfuse.render.views.brief import ever_shorter
from unconfuse.wording.phrases import long_date, printable, shortened

ENDINGS = (".eml",)
_MAX_HTML_BYTES = 44_000  # under 60 kB once encoded; Gmail clips near 100 kB
_LOGO_ID = "logo@unconfuse.invalid"


def _subject(results: Results, status: str, verdict: str) -> str:
    words = {
        "title": shortened(results.title),
        "status": status,
        "verdict": verdict,
        "date": long_date(results.created),
    }
    pattern = results.presentation.mail_headers.get("Subject", "[{status}] {title}: {verdict}")
    return re.sub(r"\{(\w+)\}", lambda found: words.get(found[1], found[0]), pattern)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def plain_message(results: Results, status: str, verdict: str, body: str) -> EmailMessage:
    text = "\n".join(
        textwrap.fill(line, 76, subsequent_indent="  " * line.startswith("- "), break_on_hyphens=False)
        for line in body.splitlines()
    )

    message = EmailMessage(default.clone(refold_source="none"))
    for name, value in results.presentation.mail_headers.items():
        if name != "Subject":
            message[name] = _one_line(value).replace("=?", "")
    # Encoded whole: left as it is, text such as =?utf-8?q?=0ABcc:?= would be decoded into a header of its own.
    message.set_raw(
        "Subject", Header(_one_line(_subject(results, status, verdict)), "utf-8", header_name="Subject").encode()
    )
    message["Date"] = format_datetime(results.created)
    message["X-Unsent"] = "1"
    # base64, because sendmail stops reading at a line that holds only a full stop.
    message.set_content(text + "\n", cte="base64")
    return message


def as_bytes(message: EmailMessage) -> bytes:
    for number, part in enumerate(part for part in message.walk() if part.is_multipart()):
        part.set_boundary(f"=_unconfuse_{number}")  # fixed, for stable bytes; base64 cannot hold it
    return message.as_bytes()


def documents(renderer: Renderer) -> Iterator[Document]:
    try:
        pdf, failure = next(report_on_paper.documents(renderer)), None
    except UnconfuseError as error:
        pdf, failure = None, error
    look = renderer.results.presentation
    logo = re.fullmatch(r"data:image/(png|jpeg);base64,(.*)", look.logo or "")  # Mail programs do not show SVG.
    context = {
        "attached": pdf is not None,
        "logo_id": logo and _LOGO_ID,
        "shade": palette.shade,
        "ink_on": palette.ink_on,
    }
    for view in ever_shorter(renderer.results):
        html = renderer.page("email.html", brief=view, **context)
        if len(html.encode()) <= _MAX_HTML_BYTES:
            break
    text = renderer.page("email.txt", brief=view, **context)
    message = plain_message(renderer.results, view.report.status_word, view.verdict.title, text)
    message.add_alternative(html, subtype="html", cte="base64")
    if logo and (body := message.get_body(("html",))):
        body.add_related(b64decode(logo[2]), "image", logo[1], cid=f"<{_LOGO_ID}>", disposition="inline")
    if pdf:
        message.add_attachment(pdf.content, "application", "pdf", filename=pdf.name)
    yield Document("email.eml", as_bytes(message), pdf.warnings if pdf else ())
    if failure:
        raise failure
