"""The one pass over a table: to rows where each is needed later, else straight to counts of label pairs."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_CLASSES, MAX_ROWS
from unconfuse.model.observations import Amounts, Flags, Floats, Ints, sum_by
from unconfuse.readers.columns.design import GROUP
from unconfuse.readers.columns.numbers import as_count, as_number, is_continuous
from unconfuse.readers.columns.roles import Roles
from unconfuse.readers.columns.sequences import are_one_hot, as_list, first_lists
from unconfuse.readers.rows.ids import hashed, quickly_hashed
from unconfuse.readers.rows.repeats import Watch
from unconfuse.readers.table import ROW, Table, part_number
from unconfuse.spelling import cleaned
from unconfuse.wording.phrases import quoted

_OURS = "unconfuse"  # categories that hold exactly one column's values
PART = "part"
MOST_SPELLINGS = 4 * MAX_CLASSES
_LABELS_AT_A_GLANCE = 2_000
LABEL_ROLES = ("actual", "predicted")


@dataclass(frozen=True)
class Labels:
    """A column as its distinct values and, for each record, which of them it holds."""

    name: str
    table_name: str
    distinct: list[str]
    codes: Ints
    place_of: Callable[[int], str]
    unparsed: frozenset[int] = frozenset()  # the places in `distinct` of texts that name no class
    notes: tuple[str, ...] = ()
    abstaining: frozenset[int] = frozenset()  # the places of answers that `abstain` lists

    def without(self, texts: Collection[str]) -> "Labels":
        """With these texts as no answer, so that none becomes the name of a class."""
        gone = set(texts)
        places = frozenset(at for at, label in enumerate(self.distinct) if label in gone)
        return replace(
            self, distinct=["" if label in gone else label for label in self.distinct], unparsed=self.unparsed | places
        )

    @property
    def is_unparsed(self) -> Flags:
        return np.isin(np.arange(len(self.distinct)), list(self.unparsed))[self.codes]

    @property
    def abstains(self) -> Flags:
        return np.isin(np.arange(len(self.distinct)), list(self.abstaining))[self.codes]

    def holds(self, labels: Collection[str]) -> Flags:
        wanted = set(labels)
        return np.array([label in wanted for label in self.distinct], bool)[self.codes]

    def first_record(self, labels: Collection[str]) -> int:
        return int(self.holds(labels).argmax())

    def place(self, labels: Collection[str]) -> str:
        return self.place_of(self.first_record(labels))


def factorised(column: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct values as text, and each record's position among them."""
    if not column.dtype.is_numeric():
        if not (isinstance(column.dtype, pl.Categorical) and column.dtype.categories.namespace() == _OURS):
            column = column.cast(pl.String).cast(own_categories())
        assert isinstance(column.dtype, pl.Categorical)
        distinct = column.dtype.categories.to_series()
        codes = column.to_physical().cast(pl.UInt8 if len(distinct) < 255 else pl.UInt32)
        if column.has_nulls():
            distinct, codes = distinct.extend_constant(None, 1), codes.fill_null(len(distinct))
        return distinct, codes.to_numpy()
    distinct = column.unique().sort()
    return distinct.cast(pl.String), distinct.search_sorted(column).to_numpy()


def own_categories() -> pl.Categorical:
    # The shared pool would keep one experiment's labels alive through all the others.
    return pl.Categorical(pl.Categories.random(_OURS))


@dataclass(frozen=True)
class Records:
    table: Table
    roles: Roles
    frame: pl.DataFrame
    origins: Callable[[Ints], list[int]]  # where in the table chosen records are
    in_row_order: bool
    table_rows: int
    order: Ints | None = None  # of the table's rows, where a join or a choice of rows changed it
    saw_repeats: bool = False  # in a column that was only watched

    def __len__(self) -> int:
        return self.frame.height

    def place(self, record: int) -> str:
        return self.table.places(self.origins(np.array([record])))[0]

    def reordered(self, order: Ints) -> "Records":
        origins = self.origins  # and not self, whose frame can then be freed
        return replace(
            self,
            frame=self.frame.rechunk()[order],
            order=order if self.order is None else self.order[order],
            origins=lambda records: origins(order[records]),
        )

    def aligned(self, values: Floats) -> Floats:
        """Values for each row of the table, as values for each record."""
        return values if self.order is None else values[self.order]

    def labels(self, role: str, most: int | None = None) -> Labels | None:
        """None if there are more than `most` distinct values, which is known before any is cleaned."""
        distinct, codes = factorised(self.frame[role])
        if most is not None and len(distinct) > most:
            return None
        # A label of rows that were left out is no class.
        occurs = np.ones(len(distinct)) if self.order is None else sum_by(codes, len(distinct))
        labels = [cleaned(label) if rows else "" for label, rows in zip(distinct, occurs, strict=True)]
        return Labels(self.roles[role], self.table.name, labels, codes, self.place)

    def numbers(self, role: str) -> Floats:
        return self.frame[role].to_numpy()

    def as_written(self, role: str, records: Ints) -> list[str]:
        origins = self.origins(records)
        rows = self.table.select({"value": self.roles[role]}).filter(pl.col(ROW).is_in(origins)).collect()
        text = {origin: "" if value is None else str(value).strip() for value, origin in rows.iter_rows()}
        return [text[origin] for origin in origins]


def load_records(
    table: Table, roles: Roles, *, each_row: bool, with_ids: bool = False, watched: Sequence[Watch] = ()
) -> Records:
    """`with_ids` hashes the ids in the way that lets them be compared with another table's."""
    wanted = {
        role: name for role, name in roles.columns.items() if role not in ("probabilities", "classes")
    } | roles.design
    scores = {
        role: wanted[role] for role in ("score", "confidence") if role in wanted and _is_plain(table, wanted, role)
    }
    wholes = [watch.name for watch in watched if watch.is_whole and watch.rises and watch.name not in wanted.values()]
    parsed = table.parsing(dict.fromkeys(scores.values(), pl.Float64()) | dict.fromkeys(wholes, pl.Int64()))
    source = parsed.select(wanted | {f"watched {at}": watch.name for at, watch in enumerate(watched)})
    values = {
        role: _value(role, table, name, each_row, with_ids)
        for role, name in wanted.items()
        if not (roles.has_sequences and role in LABEL_ROLES)
    }
    values |= {role: pl.col(role).cast(pl.Float64, strict=False) for role in scores}
    guard = _Guard(table)
    source = source.with_columns(guard.over(role, wanted[role]) for role in roles.limited if role in wanted)
    if roles.has_sequences:
        values |= {role: as_list(pl.col(role), table.sample(wanted[role])) for role in LABEL_ROLES if role in wanted}
    watching = {f"watched {at}": watch.over(f"watched {at}") for at, watch in enumerate(watched)}
    if each_row:
        parts = {PART: part_number(pl.col(ROW))} if len(table.parts) > 1 else {}
        collected = guard.collect(source.select(**(values | parts | watching or {ROW: pl.col(ROW)})))
    else:
        rows = source.select(ROW, **values, **watching)
        collected = guard.collect(_counted(rows, list(values), list(watching))).sort(ROW)
    if collected.is_empty():
        raise UnconfuseError(f"{table.name} has no rows. Check the job that makes it.")
    for role, name in scores.items():
        if collected[role].has_nulls():
            carefully = table.select({role: name}).select(_value(role, table, name, each_row, with_ids).alias(role))
            collected = collected.with_columns(carefully.collect(engine="streaming"))
    known = None if each_row else collected[ROW]

    def origins(chosen: Ints) -> list[int]:
        if known is None:
            return table.select({}).select(pl.col(ROW).gather(chosen)).collect()[ROW].to_list()
        return known.gather(chosen).to_list()

    saw_repeats = any(watch.saw_repeats() for watch in watched)
    return Records(table, roles, collected, origins, each_row, collected.height, saw_repeats=saw_repeats)


def _is_plain(table: Table, wanted: dict[str, str], role: str) -> bool:
    """Whether a column starts with nothing but ordinary numbers as text, and has no other role."""
    sample = table.sample(wanted[role])
    is_text = sample.dtype == pl.String and list(wanted.values()).count(wanted[role]) == 1
    return is_text and not sample.cast(pl.Float64, strict=False).has_nulls()


@dataclass
class _Guard:
    """Blanks labels once they turn into ids or scores, millions of which would exhaust the memory."""

    table: Table
    endless: str | None = None

    def over(self, role: str, name: str) -> pl.Expr:
        seen: set[object] = set()

        def look(labels: pl.Series) -> pl.Series:
            if not self.endless and labels.tail(_LABELS_AT_A_GLANCE).n_unique() > 0.45 * _LABELS_AT_A_GLANCE:
                seen.update(labels.unique().head(MOST_SPELLINGS + 1).to_list())
                if len(seen) > MOST_SPELLINGS:
                    self.endless = name
            # Raising here would leave polars' other threads calling Python, which can abort the process as it exits.
            return labels.clear(len(labels)) if self.endless else labels

        return pl.col(role).map_batches(look, self.table.dtype(name), is_elementwise=True)

    def collect(self, query: pl.LazyFrame) -> pl.DataFrame:
        collected = query.collect(engine="streaming")
        if self.endless:
            raise too_many_classes(self.table.name, self.endless)
        return collected


def too_many_classes(table_name: str, column: str) -> UnconfuseError:
    return UnconfuseError(
        f"{table_name}: the column `{column}` brings more different labels than the limit of {MAX_CLASSES:,} classes. "
        "If it holds ids or scores, name the right columns with `columns` (a score goes under `score`)."
    )


def _value(role: str, table: Table, name: str, each_row: bool, with_ids: bool) -> pl.Expr:
    column = pl.col(role)
    if role == "count":
        return _not_negative(as_count(column, table.sample(name), table.parts[0].comma_is_separator))
    if role == "weight":
        return _not_negative(as_number(column, table.sample(name)))
    if role in ("score", "confidence"):
        return as_number(column, table.sample(name))
    dtype = table.dtype(name)
    if dtype.is_nested():
        return _from_list(column, table, name, role)
    if role.startswith(GROUP) or (role == "id" and not with_ids):
        return quickly_hashed(column, table.sample(name), len(table.parts))
    if role == "id":  # Hashed as they stream, so that their text is never all in memory.
        return column.map_batches(lambda ids: pl.Series(hashed(ids)), pl.UInt64, is_elementwise=True)
    if not each_row or dtype != pl.String or (role not in LABEL_ROLES and is_continuous(table.sample(name))):
        return column
    return column.cast(own_categories())


def _not_negative(number: pl.Expr) -> pl.Expr:
    return pl.when(number.is_between(0, 1e150)).then(number)


def _from_list(column: pl.Expr, table: Table, name: str, role: str) -> pl.Expr:
    """A one-hot row's position, or a list's only item."""
    lists = first_lists(table, name)
    if role in LABEL_ROLES and lists is None:
        return column.cast(pl.List(pl.String)).list.join("|")
    if role not in LABEL_ROLES or lists is None or not are_one_hot(lists):
        raise UnconfuseError(
            f"{table.name}: the column `{name}` holds lists. Give one value a row or, for a set of labels a row, set "
            "`task: multilabel`. For a label for each token or pixel, give answers in lists of the same lengths."
        )
    rows = column.cast(pl.List(pl.Float64), strict=False)
    return pl.when((rows.list.sum() == 1) & (rows.list.max() == 1) & (rows.list.min() == 0)).then(rows.list.arg_max())


def _counted(frame: pl.LazyFrame, roles: Sequence[str], watched: Sequence[str]) -> pl.LazyFrame:
    keys = [role for role in LABEL_ROLES if role in roles]
    rows = pl.col("count") if "count" in roles else None
    totals = {"rows": pl.len().cast(pl.Float64) if rows is None else rows.sum()}
    if "weight" in roles:
        mass = pl.col("weight") if rows is None else pl.col("weight") * rows
        weighing = pl.col("weight").sign() if rows is None else pl.col("weight").sign() * rows
        totals = {"rows": weighing.sum(), "mass": mass.sum(), "squares": (mass * pl.col("weight")).sum()}
    unreadable = {role: pl.col(role).null_count() for role in ("count", "weight") if role in roles}
    return frame.group_by(keys).agg(
        pl.col(ROW).min(), *(pl.col(name).any() for name in watched), **totals, **unreadable
    )


def amounts_of(*tables: Records) -> Amounts:
    """Counts and weights, from whichever of the aligned tables has them. A row that weighs nothing is no row."""
    first = tables[0]
    if not first.in_row_order:
        if any(first.frame[role].sum() for role in ("count", "weight") if role in first.roles):
            amounts_of(load_records(first.table, first.roles, each_row=True))  # raises, with the line
        rows = first.numbers("rows")
        amounts = (
            Amounts(rows, first.numbers("mass"), first.numbers("squares"))
            if "weight" in first.roles
            else Amounts.counted(rows)
        )
    else:
        count, weight = (_amount_column(role, tables) for role in ("count", "weight"))
        amounts = Amounts.ones(len(first)) if count is None else Amounts.counted(count)
        amounts = amounts if weight is None else Amounts.counted(amounts.rows * (weight > 0)).scaled(weight)
    if not amounts.one_each and amounts.rows.sum() > MAX_ROWS:
        raise UnconfuseError(f"{first.table.name}: the counts add up to more than the limit of {MAX_ROWS:.0e} rows.")
    return amounts


def _amount_column(role: str, tables: Sequence[Records]) -> Floats | None:
    records = next((records for records in tables if role in records.roles), None)
    if records is None:
        return None
    values = records.numbers(role)
    if (bad := np.flatnonzero(np.isnan(values))).size:
        text = records.as_written(role, bad[:1])[0]
        kind = "a whole number" if role == "count" else "a number"
        raise UnconfuseError(
            f"{records.place(int(bad[0]))}: the {role} column `{records.roles[role]}` must hold {kind} of 0 or more, "
            "written without thousands separators.",
            private=f"It holds {quoted(text)}." if text else "It is empty.",
        )
    return values
