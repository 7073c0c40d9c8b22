"""Rows that are not one test set: several models, splits, epochs or settings in one table."""

import os
import re
from collections.abc import Iterator, Sequence

import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.config.starter import scalar
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_EXPERIMENTS
from unconfuse.readers.columns.design import declared_column
from unconfuse.readers.columns.names import USUAL_NAMES, has_a_design_name, named_columns
from unconfuse.readers.columns.numbers import as_count, as_number
from unconfuse.readers.columns.roles import Roles, likeliest_id
from unconfuse.readers.rows.repeats import ROWS_TO_TELL, Watch, are_one_sequence
from unconfuse.readers.sources import Source
from unconfuse.readers.table import ROW, Table, column_key
from unconfuse.spelling import cleaned, in_default_order, number, whole_number
from unconfuse.wording.phrases import listed, names

_SPLIT_NAMES = re.compile(r"\w*(split|partition)\w*|(data|sub|eval)?set(name|type)?|phase|stage|mode|usage|k?fold|part")
_SPLITS = {
    "test": r"test(ing)?|tst|hold_?out|held_?out|oot",
    "validation": r"val(id(ation|ate)?)?|dev|eval(uation)?|assessment",
    "train": r"train(ing)?|trn|analysis",
}
_MOST_BYTES_SEARCHED = 20_000_000  # Columns with no telling name cost a pass of their own.
_SHORTEST_BLOCK = 20
_SPLIT_FLAG = re.compile(r"(is|in)?(train|test|holdout|val|valid(?=set|mask)|validation)(ing)?(set|flag|mask)?")
_FLAG_VALUES = {"0": False, "false": False, "no": False, "n": False, "1": True, "true": True, "yes": True, "y": True}
_CHECKPOINT = re.compile(r"(?:epoch|checkpoint|ckpt)[\W_]?\d+", re.IGNORECASE)
_SETTING_NAMES = re.compile(
    r"\w*(epoch|checkpoint|ckpt)\w*|(global|train)?(step|iter|iteration|round|trial)s?(id|num|no|number)?|param\w+|config\w*"
    r"|lr|learningrate|c|k|alpha|gamma|lambda|sigma|cost|penalty|mixture|mtry|cp|maxdepth|nestimators|trees|dropout"
    r"|threshold|cutoff|batchsize|weightdecay|algorithm|classifier|estimator|learner|method|variant|experiment\w*"
    r"|system|approach|ep|arch(itecture)?|wflowid|provider|temperature|model(id|type|version)"
)
# What is measured again within a case, so that its rows are a group rather than a grid.
_OCCASION_NAMES = re.compile(r".*(visit|time|day|week|month|year|date|wave|frame|slice|view|angle|dose|rater).*|age")


def may_part_test_sets(name: str) -> bool:
    return any(pattern.fullmatch(column_key(name)) for pattern in (_SPLIT_NAMES, _SPLIT_FLAG, _SETTING_NAMES))


def truth_columns(table: Table, settings: Experiment) -> list[str]:
    """Whichever columns may hold the truth, before any has been chosen."""
    if given := settings.columns.actual:
        wanted = [given] if isinstance(given, str) else given
        exact = [table.spelling(name) for name in wanted if table.has(name)]
        return exact or [name for name in table.header if name.lower().startswith(wanted[0].lower())]
    for pattern in USUAL_NAMES["actual"]:
        if found := [name for name in table.header if re.fullmatch(pattern, column_key(name))]:
            return found
    return [name for name in table.header if table.has(f"{name}_pred") or table.has(f"pred_{name}")]


def covers_the_same_cases(name: str, table: Table, truth: Table | None, settings: Experiment) -> bool:
    """Whether every value of a column has the same cases, by their ids or else by their truths."""
    if not table.has_throughout(name) or table.sample(name).n_unique() > 0.9 * ROWS_TO_TELL:
        return False
    truths = [] if truth else truth_columns(table, settings)
    id_name = likeliest_id(table, Roles(), settings)
    count = (given := declared_column("count", settings)) and table.has(given) and table.spelling(given)
    wanted = {"value": name, **{f"truth {at}": each for at, each in enumerate(truths)}}
    wanted |= {role: column for role, column in (("id", id_name), ("count", count)) if column}
    frame = table.select(wanted).with_columns(
        truth=pl.struct(pl.col(r"^truth \d+$")).hash() if truths else pl.lit(0),
        rows=as_count(pl.col("count"), table.sample(count), table.parts[0].comma_is_separator) if count else pl.lit(1),
    )
    totals = frame.group_by("value", "truth").agg(pl.col("rows").sum(), pl.col(ROW).min()).collect(engine="streaming")
    totals = totals.filter(pl.col("rows") > 0).sort(ROW)
    values = totals["value"].unique(maintain_order=True)
    if not 2 <= len(values) <= MAX_EXPERIMENTS:
        return False
    if id_name and Watch(table, id_name).repeats():
        cases = frame.group_by("id").agg(pl.col("value", "truth").n_unique(), pl.len()).collect(engine="streaming")
        is_shared = cases.filter(pl.col("value") > len(values) / 2)["len"].sum() > cases["len"].sum() / 2
        if is_shared and (cases["truth"] > 1).sum() <= 0.02 * len(cases):
            return True
        id_name = None
    if truth:
        if truth.has(name):
            return covers_the_same_cases(truth.spelling(name), truth, None, settings)
        return bool((totals["rows"] == truth.height()).all())
    by_truth = totals.group_by("truth").agg(pl.len(), spread=pl.col("rows").max() - pl.col("rows").min())
    if not id_name and len(by_truth) > 1 and (by_truth["len"] == len(values)).all() and not by_truth["spread"].sum():
        return True
    one, other = (
        frame.filter(pl.col("value").eq_missing(value)).select("truth").head(ROWS_TO_TELL).collect()["truth"].to_numpy()
        for value in values[:2]
    )
    return not count and are_one_sequence(one, other)


def _unexplained(table: Table, settings: Experiment) -> list[str]:
    """The columns that the config gives no part, and does not select or slice by."""
    keys = named_columns(settings) | set(map(column_key, (*settings.where, *settings.slice_columns)))
    labels = re.compile("|".join((*USUAL_NAMES["actual"], *USUAL_NAMES["predicted"])))
    return [name for name in table.header if (key := column_key(name)) not in keys and not labels.fullmatch(key)]


def _split_of(value: str) -> str | None:
    pattern = r"(?:{})(?:[\W_]?(?:set|data|split|\d+|[ab]))?(?:\.(?:[ct]sv|jsonl?|parquet|txt))?"
    return next((kind for kind, words in _SPLITS.items() if re.fullmatch(pattern.format(words), value, re.I)), None)


def check_one_split(table: Table, settings: Experiment) -> None:
    first = table.first_texts() if table.is_narrow else {}
    for name in _unexplained(table, settings):
        is_named = _SPLIT_FLAG.fullmatch(column_key(name)) or _SPLIT_NAMES.fullmatch(column_key(name))
        for kept in _splits_in(table, name, settings) if is_named or _split_of(first.get(name, "").strip()) else ():
            raise UnconfuseError(
                f"{table.name}: `{name}` shows that the rows are from several splits, such as training and test, and "
                f"pooled figures would describe none. Keep one with `where: {{{scalar(name)}: {kept}}}`. To "
                f"pool them all the same, list every value there."
            )


def check_files_are_one_set(sources: Sequence[Source], setting: str) -> None:
    """For what one folder or glob holds. A folder such as split=test is a column, and is checked as one."""
    if len(sources) < 2:
        return
    root = os.path.commonpath([source.path.absolute() for source in sources])
    paths = [source.path.absolute().relative_to(root) for source in sources]
    names = {" ".join([*(level for level in path.parent.parts if "=" not in level), path.name]) for path in paths}
    words = {frozenset(filter(None, map(_split_of, re.split(r"[\W_]+", name)))) for name in names}
    if {"train"} in words and ({"test"} in words or {"validation"} in words):
        problem = "some hold training rows and some do not. Name only the test set's files"
    elif len({_CHECKPOINT.sub("", name) for name in names}) < len(names):
        problem = "they are from several checkpoints. Name only one checkpoint's files"
    else:
        return
    raise UnconfuseError(
        f"The files' names show that {problem} in `{setting}`. To pool them all the same, list each one.",
        setting=setting,
    )


def _splits_in(table: Table, name: str, settings: Experiment) -> Iterator[str]:
    """The value to keep, as YAML, if the column holds several splits."""
    if not table.has_throughout(name) or table.dtype(name).is_nested():
        return
    key = column_key(name)
    start = [cleaned(value) for value in table.sample(name).unique().head(20).cast(pl.String)]
    if (flag := _SPLIT_FLAG.fullmatch(key)) and all(_flag_of(value) is not None for value in start):
        if flag[1] or flag[4] or (key in ("train", "holdout") and _is_no_class(key, table, settings)):
            values = {_flag_of(value): value for value in map(cleaned, table.distinct(name).drop_nulls())}
            if values.keys() == {False, True}:
                yield scalar(values[flag[2] != "train"])
    elif key in ("split", "partition") and set(map(whole_number, start)) <= {"0", "1", "2"}:
        sizes = table.select({"value": name}).group_by("value").len().collect(engine="streaming")["len"].to_list()
        if len(sizes) <= 3 and max(sizes) > 2 * min(sizes):  # Folds would be of about one size.
            yield "VALUE"
    elif any(start):
        is_plain = all(map(_split_of, filter(None, start)))
        if is_plain or (_SPLIT_NAMES.fullmatch(key) and table.dtype(name) == pl.String):
            texts = list(dict.fromkeys(map(cleaned, table.distinct(name))))
            kinds = {kind: text for text in texts if (kind := _split_of(text))}
            if len(kinds) > 1 and (is_plain or "split" in key or "train" in kinds):
                kept = next(kinds[kind] for kind in _SPLITS if kind in kinds)
                spellings = [scalar(text) for text in texts if text.lower() == kept.lower()]
                yield spellings[0] if len(spellings) == 1 else f"[{', '.join(spellings)}]"


def _flag_of(value: str) -> bool | None:
    return _FLAG_VALUES.get(whole_number(value) or value.lower())


def _is_no_class(key: str, table: Table, settings: Experiment) -> bool:
    """A train is also a vehicle, with a column of its own among the labels or the scores."""
    truths = truth_columns(table, settings)
    if settings.task == "multilabel" or len(truths) != 1 or table.dtype(truths[0]).is_nested():
        return False
    return key not in {column_key(cleaned(label)) for label in table.distinct(truths[0])}


def check_one_setting(table: Table, truth: Table | None, settings: Experiment) -> None:
    named = [name for name in _unexplained(table, settings) if _SETTING_NAMES.fullmatch(column_key(name))]
    grid = [name for name in named if covers_the_same_cases(name, table, truth, settings)]
    _refuse_grid(grid or _repeating_blocks(table, settings), table)


def _repeating_blocks(table: Table, settings: Experiment) -> list[str]:
    """Columns of any name whose values each have one sequence of truths, where no id or group would show it."""
    truths = truth_columns(table, settings)
    if not (truths and table.is_narrow and table.size <= _MOST_BYTES_SEARCHED) or settings.columns.group:
        return []
    if likeliest_id(table, Roles(), settings) or any(map(has_a_design_name, table.header)):
        return []
    free = filter(table.has_throughout, _unexplained(table, settings))
    steady = [name for name in free if table.sample(name).head(_SHORTEST_BLOCK).n_unique() == 1]
    if not steady or not table.has_throughout(truths[0]):
        return []
    rows = table.select({"truth": truths[0], **{str(at): name for at, name in enumerate(steady)}}).collect()
    found = []
    for at, name in enumerate(steady):
        blocks = rows.group_by(str(at), maintain_order=True).agg(pl.col("truth").hash())["truth"].head(2)
        found += [name] if len(blocks) == 2 and are_one_sequence(blocks[0].to_numpy(), blocks[1].to_numpy()) else []
    return found


def check_repeats_are_no_grid(table: Table, roles: Roles, settings: Experiment) -> None:
    """Ids repeat under a column of any name whose numbers are no count from 0 or 1, as a parameter's rarely are."""
    if not table.is_narrow or "id" not in roles:
        return
    free = set(roles.free(table))
    grid = []
    for name in _unexplained(table, settings):
        key = column_key(name)
        if (
            name not in free
            or has_a_design_name(name)
            or _OCCASION_NAMES.fullmatch(key)
            or not table.has_throughout(name)
        ):
            continue
        sample = table.sample(name)
        if sample.to_frame().select(as_number(pl.first(), sample)).to_series().has_nulls():
            continue
        if _shares_ids(name, table, roles["id"]):
            values = sorted(number(cleaned(value)) or 0 for value in table.distinct(name))
            grid += [name] if values[0] > 1 or values != [values[0] + step for step in range(len(values))] else []
    _refuse_grid(grid, table)


def _shares_ids(name: str, table: Table, id_name: str) -> bool:
    frame = table.select({"value": name, "id": id_name}).select("value", "id")
    values, ids, pairs = frame.select(pl.all().n_unique(), pairs=pl.struct(pl.all()).n_unique()).collect().row(0)
    return bool(ids > 2 and values > 1 and pairs > 0.98 * values * ids)


def _refuse_grid(columns: Sequence[str], table: Table) -> None:
    if not columns:
        return
    values = {name: in_default_order(map(cleaned, table.distinct(name))) for name in columns}
    example = ", ".join(
        f"{scalar(name)}: {own[-1] if number(own[-1]) is not None else 'VALUE'}" for name, own in values.items()
    )
    model = scalar(columns[0]) if len(columns) == 1 else f"[{', '.join(map(scalar, columns))}]"
    raise UnconfuseError(
        f"{table.name}: the same cases are scored under each value of {listed([f'`{name}`' for name in columns])}, and "
        f"pooled figures would describe no model. Keep one with, say, `where: {{{example}}}`, or compare them with "
        f"`columns: {{model: {model}}}`. To pool them all the same, list every value under `where`.",
        private=" ".join(f"`{name}` holds {names(own, 8)}." for name, own in values.items()),
    )
