"""The columns that `explain` and `columns.time` ask for, lined up with the cases."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.context import Context, Periods, Searched, Words, one_code_each
from unconfuse.model.limits import MAX_SEARCHED_COLUMNS
from unconfuse.model.observations import Ints, Observations
from unconfuse.readers.context.attributes import Crowd, attributes_of
from unconfuse.readers.context.giveaways import gives_away
from unconfuse.readers.context.times import UnclearOrderError, as_times, periods_of
from unconfuse.readers.rows.loading import Loaded
from unconfuse.spelling import cleaned, is_missing
from unconfuse.threads import in_threads
from unconfuse.wording.phrases import listed, plural, quoted, shortened

_COLUMNS_AT_ONCE = 32


def read_context(
    seen: Observations, loaded: Loaded, order: Ints | None, others: list[str], settings: Experiment
) -> Context:
    """`order` has the records that are evaluated, and `others` the columns that `explain: true` means."""
    notes: list[str] = []
    time = seen.reading.columns.get("time")
    periods = _periods(seen, loaded, order, time, settings, notes) if time else None
    return Context(
        _attributes(seen, loaded, order, others, settings, notes) if settings.explain else None, periods, notes
    )


def _columns(loaded: Loaded, order: Ints | None, names: list[str]) -> Iterator[tuple[str, pl.Series]]:
    for records in loaded.tables:
        own = [name for name in names if loaded.source_of(name) is records]
        rows = order if records.order is None else records.order if order is None else records.order[order]
        for start in range(0, len(own), _COLUMNS_AT_ONCE):
            batch = own[start : start + _COLUMNS_AT_ONCE]
            frame = records.table.select({str(at): name for at, name in enumerate(batch)}).collect(engine="streaming")
            for name, column in zip(batch, frame, strict=False):
                yield name, column if rows is None else column.gather(rows)


def _cases(seen: Observations) -> int:
    return len(seen.amounts.rows) // (len(seen.runs) or 1)


def _periods(
    seen: Observations, loaded: Loaded, order: Ints | None, name: str, settings: Experiment, notes: list[str]
) -> Periods:
    records, ((_, column),) = loaded.source_of(name), _columns(loaded, order, [name])
    column, how = column.head(_cases(seen)), "Write times as 2026-12-07 or 2026-12-07 14:30."
    if column.dtype.is_nested():
        raise UnconfuseError(f"{records.table.name}: `{name}` holds lists, not times. {how}", setting="columns")
    try:
        times = as_times(column)
    except UnclearOrderError:
        raise UnconfuseError(
            f"{records.table.name}: nothing shows whether the dates in `{name}` have the day or the month first. {how}"
        ) from None
    unread = np.flatnonzero(times.is_null())
    texts = column.gather(unread).cast(pl.String).fill_null("")
    strays = [text for text in texts.unique(maintain_order=True).head(100) if not is_missing(cleaned(text))]
    strays = [text for text in strays if text != "NaT"]
    if strays and (settings.invalid == "stop" or len(unread) == len(times)):
        at = int(unread[texts.index_of(strays[0])])
        raise UnconfuseError(
            f"{records.place(at if order is None else int(order[at]))}: `{name}` holds no time that can be read. {how}",
            private=f"It holds {quoted(strays[0])}.",
        )
    if len(unread) == len(times):
        raise UnconfuseError(f"{records.table.name}: `{name}` is empty. Name another column.", setting="columns")
    if len(unread):
        notes.append(f"The timeline leaves out {plural(seen.amounts.rows[unread].sum(), 'row')} with no time.")
    return periods_of(times, settings.period, name)


def _listed(seen: Observations, loaded: Loaded, names: list[str]) -> list[str]:
    spelled = list(dict.fromkeys(loaded.source_of(name).table.spelling(name) for name in names))
    for role, name in seen.reading.columns.items():
        if name in spelled and role in ("id", "group", "actual", "predicted"):
            raise UnconfuseError(
                f"`{name}` is the {role} column, which `explain` never searches. Take it off the list.",
                setting="explain",
            )
    return spelled


def _attributes(
    seen: Observations, loaded: Loaded, order: Ints | None, others: list[str], settings: Experiment, notes: list[str]
) -> list[Searched]:
    is_listed = isinstance(settings.explain, list)
    if isinstance(settings.explain, list):
        names = _listed(seen, loaded, settings.explain)
    else:
        names = [name for name in others if loaded.source_of(name).table.has_throughout(name)]
    if len(names) > MAX_SEARCHED_COLUMNS:
        raise UnconfuseError(
            f"`explain` would search {len(names):,} columns, and the limit is {MAX_SEARCHED_COLUMNS:,}. List some: "
            "`explain: [COLUMN, ...]`.",
            setting="explain",
        )
    cases = _cases(seen)
    crowd = Crowd(seen.amounts.rows[:cases], seen.groups.codes[:cases] if seen.groups else None)
    actual, predicted = one_code_each(seen.actual[:cases], seen.predicted[:cases])

    def read(named: tuple[str, pl.Series]) -> tuple[str, list[Searched] | None]:
        name, column = named
        own = column.head(cases)
        if crowd.groups is not None and _numbers_the_groups(own, crowd.groups):
            return name, []
        if not is_listed and (_numbers_the_rows(own) or not own.equals(column.tail(cases))):
            return name, []  # What differs between runs comes from the model.
        found = [each for each in attributes_of(own, name, crowd) if _varies(each)]
        plain = (each for each in found if each.aspect is None and not isinstance(each, Words))
        is_telling = not is_listed and any(gives_away(each, actual, predicted) for each in plain)
        return name, None if is_telling else found

    by_column = dict(in_threads(read, _columns(loaded, order, names)))
    if telling := [f"`{shortened(name)}`" for name, found in by_column.items() if found is None]:
        notes.append(
            f"The search left out {listed(telling)}, which all but {'gives' if len(telling) == 1 else 'give'} away "
            "the truth, the answer or the mistakes. A column that `explain` lists is always searched."
        )
    if idle := [f"`{shortened(name)}`" for name, found in by_column.items() if found == []]:
        notes.append(f"There was nothing to search in {listed(idle)}: ids, or no common values that differ.")
    return [each for found in by_column.values() for each in found or ()]


def _numbers_the_rows(column: pl.Series) -> bool:
    """Whole numbers that never repeat, and that rise or leave few gaps."""
    if not (column.dtype.is_integer() or column.dtype == pl.String) or not column.head(1000).is_unique().all():
        return False
    numbers = column.cast(pl.Int64, strict=False)
    if numbers.has_nulls() or not numbers.is_unique().all():
        return False
    return numbers.is_sorted() or bool(np.ptp(numbers.to_numpy().astype(float)) < 10 * len(numbers))


def _numbers_the_groups(column: pl.Series, groups: Ints) -> bool:
    """A whole number of each group's own, which the end of a range would give away."""
    if not (column.dtype.is_integer() or column.dtype == pl.String):
        return False
    numbers = column.cast(pl.Int64, strict=False)
    pairs = pl.DataFrame({"number": numbers, "group": groups}).unique()
    return not numbers.has_nulls() and pairs.height == numbers.n_unique() == pairs["group"].n_unique()


def _varies(attribute: Searched) -> bool:
    if isinstance(attribute, Words):
        return bool(attribute.words)
    return bool(attribute.codes.min() < attribute.codes.max())
