import html
import re
from random import Random

import pytest
from helpers import document, from_config
from markdown_it import MarkdownIt

from unconfuse.render.text.markup import as_markdown, markdown_prose


def rendered(source):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)


def shown(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", page)).split())


def outside_code(page):
    """GitHub links what it finds here, in the finished page."""
    return shown(re.sub("<code>.*?</code>", " ", page))


LIVE = ["@octocat", "@org/team", "#12", "owner/repo#12", "GH-12", ":fire:", "$x$", "a@example.com", "www.example.com"]


@pytest.mark.parametrize("name", LIVE)
def test_no_name_mentions_or_links_on_github(name):
    experiment = {"name": name, "classes": [name, "other"], "matrix": [[0, 30], [0, 90]]}
    results = from_config(title=name, experiments=[experiment], gates=[{"metric": "recall", "class": "*", "min": 0.5}])
    for kind in ("markdown", "card"):
        page = rendered(document(results, kind).content.decode().split("\n---\n")[-1])
        assert f"“{name}”" in shown(page) and name not in outside_code(page)


def test_any_text_comes_back_whole_from_a_sentence_or_a_cell():
    random = Random(0)
    pieces = [*"\\`*_[]()<>|~&#$!@:-+=“” ", "a", "1", "1.", "GH-1", "http://a", "&amp;"]
    for _ in range(1500):
        text = "".join(random.choices(pieces, k=random.randint(1, 7)))
        page = rendered(f"| x |\n|---|\n| {as_markdown(text)} |\n\n{as_markdown(text)}")
        assert shown(page) == " ".join(f"x {text} {text}".split())
        for each in (page, rendered(markdown_prose(text))):
            assert not re.search(r"[@$]|#\d|://", outside_code(each)), text
