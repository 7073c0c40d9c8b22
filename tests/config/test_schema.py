import json

import jsonschema
import pytest
import yaml
from helpers import ROOT

from unconfuse.cli.config_help import config_schema

MATRIX = "experiments:\n  - name: m\n    matrix: [[3, 1], [1, 3]]\n"


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.name)
def test_the_schema_accepts_the_examples(path):
    jsonschema.validate(yaml.safe_load(path.read_text()), json.loads(config_schema()))


def test_the_schema_rejects_a_typo_and_accepts_yes_and_no():
    validator = jsonschema.Draft202012Validator(json.loads(config_schema()))
    assert validator.is_valid(yaml.safe_load("defaults: {positive: yes}\n" + MATRIX + "    classes: [no, yes]\n"))
    assert not validator.is_valid(yaml.safe_load(MATRIX + "    postive: a\n"))
