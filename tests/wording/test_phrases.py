import pytest

from unconfuse.wording.phrases import Noun


@pytest.mark.parametrize(
    ("words", "one"),
    [
        (["tickets"], "ticket"),
        (["biopsies"], "biopsy"),
        (["batches"], "batch"),
        (["cases"], "case"),
        (["person", "people"], "person"),
    ],
)
def test_nouns(words, one):
    assert (Noun.of(words, {})(1), Noun.of(words, {})(2)) == (f"1 {one}", f"2 {words[-1]}")
