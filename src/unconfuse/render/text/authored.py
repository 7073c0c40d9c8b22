"""Markdown that a user wrote: its formatting is kept, its raw HTML stays text, and it cannot swallow what follows."""

import re
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FIRST_HEADING_LEVEL = 3


@cache
def _parser(html: bool = False) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without images, which a self-contained document could not show.
    return MarkdownIt("commonmark", {"html": html}).enable(["table", "strikethrough"]).disable("image")


def as_html(text: str) -> Markup:
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{_FIRST_HEADING_LEVEL}"
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def as_safe_markdown(text: str) -> Markup:
    lines = re.split(r"\r\n?|\n", text.strip())
    tokens = _parser().parse("\n".join(lines))
    code = {
        line for token in tokens if token.type in ("fence", "code_block") and token.map for line in range(*token.map)
    }

    def escaped(line: str) -> str:
        line = re.sub(r"^ {0,3}#{1,2}(?= )", "#" * _FIRST_HEADING_LEVEL, line)
        return re.sub(r"`[^`]+`|<https?://[^\s<>]+>|\\?(<)", lambda found: "&lt;" if found[1] else found[0], line)

    text = "\n".join(line if number in code else escaped(line) for number, line in enumerate(lines))
    after = _parser(html=True).parse(text + "\n\nend")
    if any(each.type.startswith("html_") for token in after for each in (token, *(token.children or ()))):
        text = text.replace("<", "&lt;")
    last = _parser(html=True).parse(text + "\n\nend")[-1]
    return Markup(f"{text}\n{last.markup}" if last.type == "fence" else text)
