"""Sentences set in HTML and in Markdown, such that a user's text stays text."""

import re

from markupsafe import Markup, escape

# GitHub finds these after it has removed backslashes: mentions, issues, emoji, mathematics and addresses.
_LIVE_ON_GITHUB = re.compile(r"[@$]|#\d|GH-\d|:[\w+-]{1,40}:|://|www\.", re.IGNORECASE)
_WORD_OR_GAP = re.compile(r"[^\s`|“”]+|[`|]")


def prose(text: str) -> Markup:
    """Escaped text in which `keys` are set as code. Backticks inside a quoted name are the user's, and stay."""

    def as_code(found: re.Match[str]) -> str:
        is_flag = re.fullmatch(r"`--\w{1,20}`", found[0])  # which a line must not break after its dashes
        return f"<code{' class=unbroken' if is_flag else ''}>{found[1]}</code>" if found[1] else found[0]

    return Markup(re.sub(r"“[^”]*”|`([^`]+)`", as_code, escape(text)))


def breakable(name: str) -> Markup:
    """A name such as lost_card or billing/refunds, which a narrow column can then break between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[^\W_][_/.])(?=[^\W\d_])", name) if len(name) > 14 else [name])


def _inert(word: re.Match[str]) -> str:
    """Code is the one place in which GitHub looks for nothing."""
    return f"`{word[0]}`" if _LIVE_ON_GITHUB.search(word[0]) else re.sub(r"[\\`*_{}\[\]<>|~&#!]", r"\\\g<0>", word[0])


def as_markdown(value: object) -> object:
    """Text on one line, in which nothing starts markup, a link or a notification."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    escaped = _WORD_OR_GAP.sub(_inert, " ".join(value.split()))
    return re.sub(
        r"^([-+=])(?=\s|$|\1)|^(\d+)([.)])(?=\s|$)", lambda found: f"{found[2] or ''}\\{found[1] or found[3]}", escaped
    )


def markdown_prose(text: str) -> Markup:
    """As `prose`. The spaces that `as_markdown` trims are put back around each piece of code."""
    pieces = re.split(r"(“[^”]*”)|(?<![^\s(])`([\w :.,={}-]+)`(?=[.,;:)]*(?:\s|$))", " ".join(text.split()))
    marked = (
        f"`{piece}`" if place % 3 == 2 else piece.replace(piece.strip(), str(as_markdown(piece)))
        for place, piece in enumerate(pieces)
        if piece
    )
    return Markup("".join(marked))
