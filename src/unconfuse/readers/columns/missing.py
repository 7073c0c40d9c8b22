"""What to say when a table has no column for a role, or more than one."""

import re
from collections.abc import Sequence

import polars as pl

from unconfuse.config.starter import scalar
from unconfuse.errors import UnconfuseError
from unconfuse.readers.table import SOLE_COLUMN, Table, column_key, describe_columns
from unconfuse.spelling import number
from unconfuse.wording.phrases import listed

# Tools use these for the answer as well as for the truth, the first most of all.
_EQUIVOCAL = ("label", "labels", "class", "category", "y", "target", "targets")


def missing_column(table: Table, role: str, advice: str = "") -> UnconfuseError:
    meaning = {"actual": "the true classes", "predicted": "the model's answers or scores"}[role]
    fix = f"Name it with `columns: {{{role}: ...}}` or --{role}."
    if role == "predicted":
        advice = f"For a score, use `columns: {{score: ...}}` in a config. {advice}"
    if _starts_with_data(table):
        last = max(2, len(table.header))
        fix = (
            "The first line seems to be data, not a header. Add a header, or set `header: false` and name the columns "
            f"by number, as in `columns: {{actual: column {last - 1}, predicted: column {last}}}`."
        )
    if _may_be_a_matrix(table):
        advice += " If the file is a confusion matrix, give it as `matrix` in a config."
    return UnconfuseError(
        f"{table.name}: no column of {meaning} was found. {fix} {advice.strip()}".strip(),
        private="It has one column, with no heading."
        if table.header == [SOLE_COLUMN]
        else describe_columns(table.header),
    )


def _starts_with_data(table: Table) -> bool:
    part = table.parts[0]
    if not (part.is_text and table.is_narrow) or part.header == [str(at) for at in range(len(part.header))]:
        return False
    rows = part.frame.head(100).collect()
    return any(
        rows[str(at)].dtype == pl.String and (number(name) is not None or name in rows[str(at)].to_list())
        for at, name in enumerate(part.header)
    )


def _may_be_a_matrix(table: Table) -> bool:
    if not table.is_narrow:
        return False
    start = table.parts[0].frame.head(len(table.header) + 20).collect()
    dtype = start.dtypes[1]
    return abs(start.height - (dtype.size if isinstance(dtype, pl.Array) else len(table.header))) <= 2


def rival_columns(table: Table, role: str, rivals: Sequence[str]) -> UnconfuseError:
    start = f"{table.name}: {listed([f'`{name}`' for name in rivals])} could each be the {role} column."
    if role != "actual":
        otherwise = "with --predicted" if role == "predicted" else f"use neither with `{role}: none`"
        return UnconfuseError(f"{start} Choose with `columns: {{{role}: {scalar(rivals[0])}}}`, say, or {otherwise}.")
    ranked = sorted(rivals, key=lambda name: [*_EQUIVOCAL, column_key(name)].index(column_key(name)), reverse=True)
    answer = ranked[-1] if re.fullmatch("labels?|class", column_key(ranked[-1])) else "..."
    return UnconfuseError(
        f"{start} Choose with `columns: {{actual: {scalar(ranked[0])}}}`, say, or with --actual. If another is the "
        f"model's answer, add `predicted: {answer}`."
    )
