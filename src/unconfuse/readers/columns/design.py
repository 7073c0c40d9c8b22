"""The columns that say how rows depend on each other: groups, runs, folds, repeats and models."""

import re
from collections.abc import Collection

import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.readers.columns.names import DESIGN_NAMES, is_off, names_resamples
from unconfuse.readers.columns.numbers import holds_fractions
from unconfuse.readers.columns.roles import Roles
from unconfuse.readers.table import Table, column_key

GROUP = "group "  # Several columns may hold groups, so each one's role is this and its name.
AXES = ("run", "fold", "repeat")
_FLAGS = ["true", "false", "yes", "no", "y", "n"]


def declared_column(role: str, settings: Experiment) -> str | None:
    name: str | None = getattr(settings.columns, role, None)
    return None if name is None or is_off(settings, role) else name


def candidates(role: str, table: Table, settings: Experiment, taken: Collection[str] = ()) -> list[str]:
    """The declared column, or those with a usual name, which their values have yet to bear out."""
    if role != "repeat" and getattr(settings.columns, role):
        name = declared_column(role, settings)
        return [table.spelling(name)] if name and table.has(name) else []
    named = [name for name in table.header if re.fullmatch(DESIGN_NAMES[role], column_key(name)) and name not in taken]
    if role in ("fold", "repeat") and table.has("id") and names_resamples(table, "id"):  # as tidymodels writes them
        own = {"fold": "id2", "repeat": "id"} if table.has("id2") else {"fold": "id"}
        named += [table.spelling(own[role])] if role in own else []
    return [name for name in named if table.has_throughout(name) and _may_be(role, table.sample(name))]


def _may_be(role: str, sample: pl.Series) -> bool:
    """A class's probabilities may be called `run`, a flag `patient`, and a protein's shape `fold`."""
    if holds_fractions(sample):
        return False
    text = sample.cast(pl.String).str.strip_chars().str.to_lowercase()
    if role == "group":  # The first rows may all be patient 0's, so a column of numbers is judged once it is read.
        return not text.is_in(_FLAGS).all()
    return role not in ("fold", "repeat") or bool(text.str.contains(r"^.{0,30}\d.{0,30}$|^$").all())


def add_design_roles(tables: list[tuple[Table, Roles]], settings: Experiment, labels: Collection[str] = ()) -> None:
    """`labels` are the columns of a multi-label task, which may have any name."""
    for role in ("group", "run", "fold"):
        if (name := declared_column(role, settings)) and not any(table.has(name) for table, _ in tables):
            tables[0][0].spelling(name)  # raises, naming the columns that there are
    declared = {column_key(name) for role in ("group", "run", "fold") if (name := declared_column(role, settings))}
    for table, roles in tables:
        taken = {*labels, *(roles[role] for role in ("actual", "predicted", "count", "weight") if role in roles)}
        taken |= {name for name in table.header if column_key(name) in declared} if declared else set()
        roles.design |= {GROUP + name: name for name in candidates("group", table, settings, taken)}
        for role in AXES:
            varying = (name for name in candidates(role, table, settings, taken) if table.varies(name))
            if name := next(varying, None):
                roles.design[role] = name
