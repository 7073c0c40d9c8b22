"""A Spark DataFrame or a DuckDB relation. The engine does the counting, and only the counts come back."""

from typing import Any

import narwhals as nw
import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_GROUPS_FROM_AN_ENGINE
from unconfuse.readers.columns.roles import add_amount_roles, is_off, missing_column, prediction_roles
from unconfuse.readers.table import IN_MEMORY, Table, frame_part

_SAMPLE_ROWS = 1_000


def _collected(frame: Any) -> pl.DataFrame:
    try:
        return pl.DataFrame(frame.collect(backend="polars").to_native())
    except ImportError as error:
        raise UnconfuseError(
            f"Fetching counts from this engine needs {error.name or 'pyarrow'}. Install it with pip."
        ) from error


def _table(frame: pl.DataFrame) -> Table:
    return Table([frame_part(IN_MEMORY, frame.lazy(), lambda rows: ["a group of rows"] * len(rows))])


def counted_in_engine(data: Any, settings: Experiment) -> tuple[Table, dict[str, str]]:
    """A table of counts, and the `columns` that read it."""
    if (
        settings.task == "multilabel"
        or settings.mistakes
        or (settings.columns.probabilities and not is_off(settings, "probabilities"))
    ):
        raise UnconfuseError(
            "Several labels, `probabilities` and `mistakes` need the rows. Write them to Parquet and build from that."
        )
    frame = nw.from_native(data)
    flat = [name for name, dtype in frame.collect_schema().items() if not dtype.is_nested() and dtype != nw.Unknown]
    sample = _table(_collected(frame.select(flat).head(_SAMPLE_ROWS)))
    roles = prediction_roles(sample, settings, None, None)
    add_amount_roles(roles, sample, settings)
    for role in ("count", "weight"):
        if (name := getattr(settings.columns, role)) and not is_off(settings, role):
            sample.spelling(name)  # raises if there is no such column
    # Grouping by a score fetches a row for each distinct value, so that is done only when asked for or needed.
    scoring = [
        role
        for role in ("score", "confidence")
        if role in roles and (role not in roles.found or "predicted" not in roles)
    ]
    keys = {role: roles[role] for role in ("actual", "predicted", *scoring) if role in roles}
    if len(keys) == 1:
        raise missing_column(sample, "predicted")
    rows = nw.col(roles["count"]).cast(nw.Float64) if "count" in roles else nw.lit(1.0)
    weight = nw.col(roles["weight"]).cast(nw.Float64) if "weight" in roles else nw.lit(1.0)
    is_usable = (
        (rows >= 0) & (rows == rows.round()) & (weight >= 0) & rows.is_finite() & weight.is_finite()
    ).fill_null(False)
    sums = {
        "_rows": rows * (weight > 0).cast(nw.Float64),
        "_mass": rows * weight,
        "_squares": rows * weight * weight,
        "_unusable": (~is_usable).cast(nw.Int64),
    }
    by = list(dict.fromkeys([*keys.values(), *map(sample.spelling, settings.slices)]))
    groups = _collected(
        frame.select(*by, **sums).group_by(by).agg(nw.col(*sums).sum()).head(MAX_GROUPS_FROM_AN_ENGINE + 1)
    )
    if groups.height > MAX_GROUPS_FROM_AN_ENGINE:
        raise UnconfuseError(
            f"The data falls into more than {MAX_GROUPS_FROM_AN_ENGINE:,} groups, the limit. Round the scores and "
            "bin numeric slices first."
        )
    if groups["_unusable"].sum():
        raise UnconfuseError(
            f"{groups['_unusable'].sum():,} rows have a count or weight that is missing or negative, or a count that "
            "is not whole."
        )
    # A score that was found by name is left to be found again, so that the same checks apply to it.
    columns = {role: name for role, name in keys.items() if role not in roles.found.intersection(scoring)}
    columns["count"] = "_rows"
    if "weight" not in roles:
        return _table(groups.select(*by, "_rows")), columns
    return _table(_as_weighted_rows(groups, by)), columns | {"weight": "_weight"}


def _as_weighted_rows(groups: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    """Each group as one heavy row and many equal light ones, with the same sum of weights and of their squares."""
    rows = pl.col("_rows")
    mean = pl.col("_mass") / rows
    spread, others = (pl.col("_squares") / rows - mean**2).clip(0).sqrt(), (rows - 1).sqrt()
    heavy = groups.filter(rows > 0).select(*by, _rows=1.0, _weight=mean + spread * others)
    light = groups.filter(rows > 1).select(*by, _rows=rows - 1, _weight=(mean - spread / others).clip(0))
    return pl.concat([heavy, light])
