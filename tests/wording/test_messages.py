import inspect
import json
import runpy

import pytest
from helpers import ROOT
from pydantic import validate_call

import unconfuse
from unconfuse.compute.judgement.checks import CHECKS
from unconfuse.model.results import Finding
from unconfuse.wording.messages import MESSAGES

GALLERY = runpy.run_path(ROOT / "scripts/gallery.py")


@pytest.mark.parametrize(
    "case",
    [
        "many-warnings",
        "multi-label",
        "useless",
        "five-rows",
        "two-scored",
        "gates",
        "grades",
        "starts-abstaining",
        "rare-risk",
        "priced-labels",
    ],
)
def test_the_stored_facts_alone_give_the_stored_words(tmp_path, case):
    path = GALLERY["build"](case, tmp_path, ["junit"]) / "results.json"
    results = unconfuse.load(path).results
    for each in results.experiments:
        assert json.dumps(each.verdict.facts, allow_nan=False)
        against = [one for one in results.comparisons if one.candidate == each.name]
        messages = [
            *each.findings,
            *each.advice,
            each.verdict,
            *(one for own in against for one in (*own.findings, own.verdict)),
        ]
        for message in (one for one in messages if (type(one), one.code) in MESSAGES):
            title, text, *_ = validate_call(MESSAGES[type(message), message.code])(each.noun, **message.facts)
            assert title == message.title and getattr(message, "detail", None) in (None, text)


def test_every_check_has_words_made_from_named_facts():
    for code in CHECKS:
        _, *facts = inspect.signature(MESSAGES[Finding, code]).parameters.values()
        assert all(fact.kind is fact.KEYWORD_ONLY for fact in facts)
