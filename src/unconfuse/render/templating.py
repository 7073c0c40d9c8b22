"""The Jinja environment."""

import re
from base64 import b64encode
from datetime import datetime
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
_MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
STATUS_WORDS = {
    "critical": "Critical",
    "warning": "Needs attention",
    "unclear": "Too few rows to tell",
    "good": "No serious problem",
}


def printable(text: str) -> str:
    """Control characters are not allowed in XML, and direction overrides could reverse the figures after them."""
    return _UNPRINTABLE.sub("\ufffd", text)


def long_date(moment: datetime) -> str:
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"  # strftime would follow the locale


def prose(text: str) -> Markup:
    """Escaped text in which `keys` are set as code. Backticks inside a quoted name are the user's, and stay."""
    pattern = r"“[^”]*”|`([^`]+)`"
    return Markup(re.sub(pattern, lambda found: f"<code>{found[1]}</code>" if found[1] else found[0], escape(text)))


@cache
def _font(weight: str) -> str:
    return "data:font/woff;base64," + b64encode((TEMPLATES / "fonts" / f"Inter-{weight}.woff").read_bytes()).decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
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
        "prose": prose,
        "span": span,
        "long_date": long_date,
        "status_word": STATUS_WORDS.__getitem__,
    }
    environment.globals |= {"font": _font, "shades": palette.shades}
    return environment


def render_template(name: str, **context: Any) -> str:
    return printable(_environment().get_template(name).render(context))
