"""A Spark DataFrame or a DuckDB relation. The engine does the counting, and only the counts come back."""

from typing import Any

import narwhals as nw
import polars as pl

from unconfuse.config.models import SWITCHED_OFF, Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_GROUPS_FROM_AN_ENGINE, MAX_SLICE_VALUES
from unconfuse.readers.columns.design import AXES, add_design_roles, candidates, declared_column
from unconfuse.readers.columns.missing import missing_column
from unconfuse.readers.columns.names import DESIGN_NAMES, is_off, may_play_a_role
from unconfuse.readers.columns.outputs import prediction_roles
from unconfuse.readers.columns.roles import Roles, add_amount_roles, likeliest_id
from unconfuse.readers.rows.pooling import may_part_test_sets
from unconfuse.readers.table import IN_MEMORY, Table, frame_part

_SAMPLE_ROWS = 1_000
_MOST_SETTINGS = 100


def _collected(frame: Any) -> pl.DataFrame:
    try:
        return pl.DataFrame(frame.collect(backend="polars").to_native())
    except ImportError as error:
        raise UnconfuseError(
            f"Fetching counts from this engine needs {error.name or 'pyarrow'}. Install it with pip."
        ) from error


def _table(frame: pl.DataFrame) -> Table:
    return Table([frame_part(IN_MEMORY, frame.lazy(), lambda rows: ["a group of rows"] * len(rows))])


def _relevant(frame: Any, settings: Experiment) -> tuple[Any, Table]:
    """The columns that may play a role, and their first rows. Others are not touched, whatever their type or name."""
    schema = frame.collect_schema()
    flat = [name for name, dtype in schema.items() if not dtype.is_nested()]
    wanted = [
        name
        for name in flat
        if may_play_a_role(name, settings) or may_part_test_sets(name) or f"{name}_predictions" in schema
    ]
    # Spark's vectors are of an unknown type too, and have no text.
    plain = [name for name in wanted if schema[name].is_numeric() or schema[name] in (nw.String, nw.Boolean)]
    as_text = [
        name
        for name in wanted
        if name not in plain and (schema[name] != nw.Unknown or frame.implementation.is_duckdb())
    ]
    frame = frame.select(*plain, *(nw.col(name).cast(nw.String) for name in as_text))
    start = _collected(frame.head(_SAMPLE_ROWS)) if plain or as_text else pl.DataFrame()
    unused = {name: pl.Series([None] * start.height, dtype=pl.String) for name in flat if name not in wanted}
    return frame, _table(pl.DataFrame(start.to_dict() | unused))


def counted_in_engine(data: Any, settings: Experiment) -> tuple[Table, dict[str, Any]]:
    """A table of counts, and the `columns` that read it."""
    if (
        settings.task == "multilabel"
        or settings.mistakes
        or settings.needs_context
        or (settings.columns.probabilities and not is_off(settings, "probabilities"))
    ):
        raise UnconfuseError(
            "Several labels, `probabilities`, `mistakes`, `explain` and `time` need the rows. Write them to Parquet "
            "and build from that."
        )
    frame, sample = _relevant(nw.from_native(data), settings)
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
    design, context = _design(frame, sample, roles, settings)
    by = list(dict.fromkeys([*keys.values(), *map(sample.spelling, settings.slice_columns), *context]))
    groups = _collected(
        frame.select(*by, **sums).group_by(by).agg(nw.col(*sums).sum()).head(MAX_GROUPS_FROM_AN_ENGINE + 1)
    )
    if groups.height > MAX_GROUPS_FROM_AN_ENGINE:
        raise UnconfuseError(
            f"The data has more than {MAX_GROUPS_FROM_AN_ENGINE:,} kinds of row, the limit. Round the scores and bin "
            "numeric slices first. Each group, and each case of a run, is a kind of its own: for more of those, write "
            "the rows to Parquet and build from that."
        )
    if groups["_unusable"].sum():
        raise UnconfuseError(
            f"{groups['_unusable'].sum():,} rows have a count or weight that is missing or negative, or a count that "
            "is not whole."
        )
    # A score that was found by name is left to be found again, so that the same checks apply to it.
    columns: dict[str, Any] = {
        role: name for role, name in keys.items() if role not in roles.found.intersection(scoring)
    }
    columns |= {role: name for role in DESIGN_NAMES if (name := getattr(settings.columns, role, None))} | design
    if "group" not in design and settings.columns.group:
        columns["group"] = SWITCHED_OFF
    if "id" not in design or "count" in roles or (groups["_rows"] > 1).any():
        columns["count"] = "_rows"
    if "weight" not in roles:
        return _table(groups.select(*by, "_rows")), columns
    return _table(_as_weighted_rows(groups, by)), columns | {"weight": "_weight"}


def _design(frame: Any, sample: Table, roles: Roles, settings: Experiment) -> tuple[dict[str, str], list[str]]:
    """The group and id, where they repeat, and the other columns that reading the counts must see."""
    add_design_roles([(sample, roles)], settings)
    model = [] if is_off(settings, "model") else settings.columns.model or []
    declared = [declared_column(role, settings) for role in ("run", "fold")]
    context = [sample.spelling(name) for name in (*settings.where, *([model] if isinstance(model, str) else model))]
    taken = set(roles.columns.values())
    axes = [name for role in AXES for name in candidates(role, sample, settings, taken)]
    others = [name for name in roles.free(sample) if may_part_test_sets(name)] + candidates(
        "model", sample, settings, taken
    )
    groups, id_name = candidates("group", sample, settings, taken), likeliest_id(sample, roles, settings)
    if not (axes or others or groups or id_name):
        return {}, context
    names = list(dict.fromkeys([*axes, *others, *groups]))
    totals = _collected(frame.select(*(nw.col(name).n_unique() for name in names), _all=nw.len())).row(0, named=True)
    axes = [name for name in axes if name in declared or 1 < totals[name] <= MAX_SLICE_VALUES]
    context += [name for name in others if 1 < totals[name] <= _MOST_SETTINGS]
    repeating = [name for name in groups if 1 < totals[name] < totals["_all"] or "count" in roles]
    design = {"group": min(repeating, key=totals.__getitem__)} if repeating else {}
    has_runs = any(name in axes for name in candidates("run", sample, settings, taken))
    if id_name and (has_runs or not (design or is_off(settings, "group"))):
        cases = frame.select(*dict.fromkeys([*context, id_name])).unique().select(nw.len())
        if _collected(cases).item() < totals["_all"]:
            design |= {"id": id_name} if has_runs else {"group": id_name}
    return design, [*context, *axes, *design.values()]


def _as_weighted_rows(groups: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    """Each group as one heavy row and many equal light ones, with the same sum of weights and of their squares."""
    rows = pl.col("_rows")
    mean = pl.col("_mass") / rows
    spread, others = (pl.col("_squares") / rows - mean**2).clip(0).sqrt(), (rows - 1).sqrt()
    heavy = groups.filter(rows > 0).select(*by, _rows=1.0, _weight=mean + spread * others)
    light = groups.filter(rows > 1).select(*by, _rows=rows - 1, _weight=(mean - spread / others).clip(0))
    return pl.concat([heavy, light])
