"""A list of tags or pixels a row, as a record for each, grouped by the row."""

from dataclasses import replace

import numpy as np
import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import mixed
from unconfuse.readers.rows.loading import Loaded
from unconfuse.readers.rows.repeats import combined


def spread(loaded: Loaded) -> Loaded:
    lists = {"actual": loaded.truth.frame["actual"], "predicted": loaded.predictions.frame["predicted"]}
    lengths, answered = (each.list.len().fill_null(0).to_numpy().astype(np.int64) for each in lists.values())
    if (uneven := np.flatnonzero(lengths != answered)).size:
        row = int(uneven[0])
        raise UnconfuseError(
            f"{loaded.predictions.place(row)}: there are {lengths[row]:,} true labels and {answered[row]:,} answers. "
            "Give an answer for each token or pixel."
        )
    if not lengths.any():
        raise UnconfuseError(f"{loaded.predictions.table.name}: every list is empty.")
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    bare = [
        replace(each, frame=each.frame.with_columns(**dict.fromkeys(lists, pl.lit(None)))) for each in loaded.tables
    ]
    loaded = replace(loaded, predictions=bare[0], truth=bare[-1]).taken(rows)
    flat = {role: each.filter(lengths > 0).explode() for role, each in lists.items()}
    tables = [replace(each, frame=each.frame.with_columns(**flat)) for each in loaded.tables]
    ids, cases = loaded.ids, loaded.cases
    if ids is not None or cases is not None:
        places = (np.arange(len(rows)) - np.repeat(np.cumsum(lengths) - lengths, lengths)).astype(np.uint64)
        ids, cases = (None if each is None else mixed(each + mixed(places + np.uint64(1))) for each in (ids, cases))
    is_array = isinstance(loaded.truth.table.dtype(loaded.truth.roles["actual"]), pl.Array)
    holder, item = ("array row", "value") if is_array else ("sentence", "token")
    note = f"Each {item} is a case, and those of one {holder} are a group."
    holders = {holder: combined(np.arange(len(lengths)))[rows] if loaded.cases is None else loaded.cases}
    return Loaded(tables[0], tables[-1], ids, cases, [*loaded.notes, note], holders)
