"""The columns that play no role, and may say where a model fails."""

import re
from collections.abc import Collection

from unconfuse.config.models import Experiment
from unconfuse.readers.columns.names import DESIGN_NAMES, USUAL_NAMES, is_id_name, is_row_number
from unconfuse.readers.table import SOLE_COLUMN, column_key

_ENDS_IN_ID = re.compile(r"(?<![a-zA-Z])(id|Id|ID)s?$|[a-z]I[dD]s?$")
_OUTPUT_WORDS = re.compile(r"\b(pred|preds|predict|predicted|predictions?|probs?|probas?|probabilit(y|ies)|logits?)\b")
_OUTCOMES = (
    "(is|was)?(correct|incorrect|right|wrong|error|mistake|miss|hit|match|misclassified|pass(ed)?|success)"
    "|(log|ce|sample)?loss|entropy|uncertainty|exactmatch|acc(uracy|norm)?|(model|raw)?(answer|response|completion)"
)
_NEVER_SEARCHED = re.compile(
    "|".join([_OUTCOMES, DESIGN_NAMES["group"], *(sure for sure, _ in USUAL_NAMES.values())]),
)


def other_columns(header: list[str], taken: Collection[str], settings: Experiment) -> list[str]:
    """Less those whose names show them to be ids, or to follow from the truth or the answer."""

    def is_telling(name: str) -> bool:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+", " ", name).lower()
        is_id = is_id_name(name, settings) or is_row_number(name) or _ENDS_IN_ID.search(name)
        return bool(is_id or _OUTPUT_WORDS.search(words) or _NEVER_SEARCHED.fullmatch(column_key(name)))

    return [name for name in header if name not in taken and name != SOLE_COLUMN and not is_telling(name)]
