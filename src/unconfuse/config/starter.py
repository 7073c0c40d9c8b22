"""The commented config that `unconfuse init` prints."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unconfuse.model.limits import MAX_SEARCHED_COLUMNS
from unconfuse.wording.phrases import listed, plural

_MOST_CLASSES_LISTED = 20
_BEGINNING = """\
# Save this where you ran `unconfuse init`, since paths are relative to it. Then: unconfuse build FILE.yaml
title: Classifier report
output: reports
formats: [html, pdf]
# target: 80%               # the level that the headline metric should reach
# history: reports/history  # keep every run, and compare each with the ones before
# gates: [{finding: critical}, {metric: accuracy, min: 80%}]   # exit with status 1 unless these hold
# email: {from: you@example.com, to: team@example.com}         # for the format `email`
# card: {intended_use: What the model is for.}                 # for the format `card`

experiments:"""


@dataclass(frozen=True)
class Inspected:
    """What reading a file with default settings showed."""

    name: str
    path: Path
    columns: dict[str, str] = field(default_factory=dict)
    classes: Sequence[str] = ()
    positive: str | None = None
    counts: dict[str, int] = field(default_factory=dict)  # of models, runs, folds and groups
    other_columns: int = 0
    problem: str = ""


def scalar(text: str) -> str:
    """As it must be typed in a config."""
    if re.fullmatch(r"[A-Za-z0-9_./][\w./-]*", text) and text.lower() != "null":
        return text
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False)
    )


def _experiment(file: Inspected) -> Iterator[str]:
    yield f"  - name: {scalar(file.name)}"
    yield f"    predictions: {scalar(file.path.as_posix())}"
    if file.problem:
        yield f"    # To fix: {scalar(file.problem)[1:-1]}"
        yield "    # columns: {actual: COLUMN, predicted: COLUMN}"
        yield "    # truth: labels.csv     # if the true classes are in another file"
        return
    found = ", ".join(
        f"{role}: {scalar(file.columns[role])}"
        for role in ("actual", "predicted", *file.counts)
        if role in file.columns
    )
    counted = [plural(count, role) for role, count in file.counts.items() if count > 1]
    yield f"    columns: {{{found}}}" + f"   # {listed(counted)}" * bool(counted)
    if len(file.classes) <= _MOST_CLASSES_LISTED:
        yield (
            f"    # classes: [{', '.join(map(scalar, file.classes))}]   # fixes the order, and makes any other "
            "label an error"
        )
    if file.positive is not None:
        yield f"    positive: {scalar(file.positive)}   # the class that precision and recall are about"
    elif len(file.classes) == 2:
        yield f"    # positive: {scalar(file.classes[1])}   # the class that you are looking for"
    if len(file.classes) == 2:
        yield "    # costs: {false_negative: 20, false_positive: 1}"
    yield "    # invalid: drop         # rows with a missing label: stop (the default), drop or wrong"
    if 0 < file.other_columns <= MAX_SEARCHED_COLUMNS:
        yield "    explain: true           # search the other columns for weak spots, which prints their common values"
    yield "    # slices: [COLUMN]      # break the results down by these columns"


def starter_config(files: Sequence[Inspected]) -> str:
    return "\n".join([_BEGINNING, *(line for file in files for line in _experiment(file))]) + "\n"
