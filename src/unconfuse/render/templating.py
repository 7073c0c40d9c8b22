"""The Jinja environment."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from unconfuse import wording
from unconfuse.render import palette
from unconfuse.render.views.figures import span

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the templates inside the package; a checkout holds them at its top.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent / "templates"

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ufffe\uffff]")
STATUS_WORDS = {
    "critical": "Critical",
    "warning": "Needs attention",
    "unclear": "Too few rows to tell",
    "good": "No serious problem",
}


def printable(text: str) -> str:
    """Control characters are not allowed in XML, and direction overrides could reverse the figures after them."""
    return _UNPRINTABLE.sub("\ufffd", text)


def prose(text: str) -> Markup:
    """Escaped text in which `keys` are set as code. Backticks inside a quoted name are the user's, and stay."""
    pattern = r"“[^”]*”|`([^`]+)`"
    return Markup(re.sub(pattern, lambda found: f"<code>{found[1]}</code>" if found[1] else found[0], escape(text)))


@cache
def _font(weight: str) -> str:
    return "data:font/woff;base64," + b64encode((TEMPLATES / "fonts" / f"Inter-{weight}.woff").read_bytes()).decode()


def as_markdown(value: object) -> object:
    """Text that stays text: on one line, with a backslash before whatever could start markup or a link."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    escaped = re.sub(r"[\\`*_{}\[\]<>|~&#$!@]|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(value.split()))
    return re.sub(
        r"^([-+=])(?=\s|$|\1)|^(\d+)([.)])(?=\s|$)", lambda found: f"{found[2] or ''}\\{found[1] or found[3]}", escaped
    )


def markdown_prose(text: str) -> Markup:
    """As `prose`. The spaces that `as_markdown` trims are put back around each piece of code."""
    pieces = re.split(r"(“[^”]*”)|`([\w :.,={}-]+)`", " ".join(text.split()))
    marked = (
        f"`{piece}`" if place % 3 == 2 else piece.replace(piece.strip(), str(as_markdown(piece)))
        for place, piece in enumerate(pieces)
        if piece
    )
    return Markup("".join(marked))


@cache
def _environment(ending: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=ending == ".html",
        finalize=as_markdown if ending == ".md" else None,
        keep_trailing_newline=ending != ".html",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    for name in (
        "exactly",
        "percent",
        "count",
        "amount",
        "figure",
        "change",
        "plural",
        "quoted",
        "shortened",
        "p_value",
        "names",
    ):
        environment.filters[name] = getattr(wording, name)
    environment.filters |= {
        "prose": markdown_prose if ending == ".md" else prose,
        "span": span,
        "long_date": wording.long_date,
        "status_word": STATUS_WORDS.__getitem__,
    }
    environment.globals |= {"font": _font, "shades": palette.shades}
    return environment


def render_template(name: str, **context: Any) -> str:
    return printable(_environment(Path(name).suffix).get_template(name).render(context))
