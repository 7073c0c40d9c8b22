import re

import pytest
from helpers import document
from rendered import markdown_text, several


@pytest.mark.parametrize("gates", [[], [{"metric": "accuracy", "min": 0.8}]])
@pytest.mark.parametrize("matrix", [[[70, 30], [30, 70]], [[2, 1], [1, 2]], [[90, 0], [30, 0]]])
def test_bold_text_closes_and_no_space_is_lost(matrix, gates):
    text = markdown_text(document(several([[95, 5], [5, 95]], matrix, gates=gates), "markdown").content.decode())
    assert "*" not in text and not re.search(r"[:,][“A-Za-z]", text)
