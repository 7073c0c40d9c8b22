import re

import pytest
from markdown_it import MarkdownIt

from unconfuse.render.text.authored import as_safe_markdown


@pytest.mark.parametrize(
    "source", ["`<b>` and <i>x</i>", "\\`<img src=x>`", "<div>\n\n```\n<p>\n", "a `b\n` <script> `c`"]
)
def test_no_raw_html_survives_in_a_readme(source):
    page = MarkdownIt().render(as_safe_markdown(source) + "\n\n## Next")
    assert not re.search("<(b|i|img|div|script)[ >]", page) and page.endswith("<h2>Next</h2>\n")
