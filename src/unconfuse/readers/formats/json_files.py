"""JSON Lines, and JSON in the layouts that pandas, MLflow and json.dump write."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import polars as pl

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_LINE_BYTES
from unconfuse.readers.formats.arrays import to_series
from unconfuse.readers.formats.layout import Hints
from unconfuse.readers.formats.text import as_utf8, check_blank_lines, decoded, line_blocks
from unconfuse.readers.sources import Source
from unconfuse.readers.table import SOLE_COLUMN, Part, frame_part, numbered

_RECORDS_FOR_NAMES = 1_000
# Python writes these, and polars does not read them.
_BEYOND_STRICT_JSON = (b"NaN", b"Infinity", b"\xef\xbb\xbf")


def read_json(source: Source, hints: Hints) -> Part | None:
    source = as_utf8(source, hints.settings.encoding)
    start = [text for _, text in islice(_lines(source), 2)]
    if not start:
        return None
    one_a_line = len(start) > 1 and start[0].strip().startswith("{") and start[0].strip().endswith("}")
    if one_a_line or (source.suffix != ".json" and start[0].strip() != "[" and not start[0].startswith("[{")):
        return _read_json_lines(source)
    columns = _columns(_parsed(decoded(source.read(), source.name), source.name), source.name)
    return frame_part(source.name, _frame(columns), numbered("record")) if columns else None


def _parsed(text: str, name: str, line: int | None = None) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            raise UnconfuseError(f"{name}{f', line {line}' if line else ''}: a record repeats a key. Keep one.")
        return record

    try:
        return json.loads(text, object_pairs_hook=without_repeats if line else None)
    except (ValueError, RecursionError) as error:
        raise UnconfuseError(
            f"{name}, line {line or getattr(error, 'lineno', 1)}: not valid JSON "
            f"({getattr(error, 'msg', 'too large')}). Write the file with a JSON library, and check that it was not "
            "cut short."
        ) from error


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    blanks = 0
    with source.open() as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if not line.isspace() and (text := decoded(line, source.name, lines_before=number - 1)).strip():
                yield number, text
            else:
                check_blank_lines(blanks := blanks + 1, source.name)


def _records(source: Source) -> Iterator[Any]:
    return (_parsed(text, source.name, number) for number, text in _lines(source))


def _read_json_lines(source: Source) -> Part:
    def locate(rows: Sequence[int]) -> list[str]:
        numbers = [number for number, _ in islice(_lines(source), max(rows) + 1)]
        return [f"line {numbers[row]}" for row in rows]

    def read_in_python() -> pl.LazyFrame:
        records = list(_records(source))
        kinds = [isinstance(record, dict) for record in records]
        if any(kinds) and not all(kinds):
            raise UnconfuseError(f"{source.name}, {locate([kinds.index(False)])[0]}: each line must be a JSON object.")
        return _frame(_columns(records, source.name))

    strict = True
    with source.open() as file:
        for block in line_blocks(file, source.name):
            strict &= not any(token[:1] in block and token in block for token in _BEYOND_STRICT_JSON)
    first = list(islice(_records(source), _RECORDS_FOR_NAMES))
    if not strict or not all(isinstance(record, dict) for record in first):
        return frame_part(source.name, read_in_python(), locate)
    # An open file, because polars takes a name such as run[1].jsonl for a glob.
    frame = pl.scan_ndjson(source.open_raw(), schema=_as_text(first).to_schema())
    return replace(frame_part(source.name, frame, locate), diagnose=read_in_python, is_text=True)


def _as_text(records: list[dict[str, Any]]) -> pl.Struct:
    """A schema that reads every value as text, so that a type seen early cannot truncate a later value."""
    fields: dict[str, pl.DataType] = {}
    for key in dict.fromkeys(chain.from_iterable(records)):
        values = [record[key] for record in records if record.get(key) is not None]
        if values and all(isinstance(value, dict) and value for value in values):
            fields[key] = _as_text(values)
        elif values and all(isinstance(value, list) for value in values):
            items = [item for value in values for item in value]
            are_records = items and all(isinstance(item, dict) and item for item in items)
            fields[key] = pl.List(_as_text(items) if are_records else pl.String)
        else:
            fields[key] = pl.String()
    return pl.Struct(fields)


def _columns(data: Any, name: str) -> dict[str, list[Any]]:
    if isinstance(data, list):
        if not all(isinstance(record, dict) for record in data):
            return {SOLE_COLUMN: data}
        return {key: [record.get(key) for record in data] for key in dict.fromkeys(chain.from_iterable(data))}
    if isinstance(data, dict):
        if isinstance(data.get("columns"), list) and isinstance(data.get("data"), list):
            return _split_layout(data["columns"], data["data"], name)
        if {"format", "experiments", "verdict"} <= data.keys():
            raise UnconfuseError(
                f"{name} holds results, not predictions. Make documents from it with `unconfuse render`."
            )
        lists = {key: value for key, value in data.items() if isinstance(value, list)}
        tables = [value for value in lists.values() if value and all(isinstance(item, dict) for item in value)]
        if len(tables) == 1 == len(lists):
            return _columns(tables[0], name)
        if lists and len(set(map(len, lists.values()))) > 1:
            sizes = ", ".join(f"`{key}` has {len(value):,}" for key, value in islice(lists.items(), 6))
            raise UnconfuseError(
                f"{name}: its lists differ in length. Give one value per row in each.", private=f"({sizes})"
            )
        if lists:
            return lists
        if data and all(isinstance(value, dict) for value in data.values()):  # pandas' default: column, then index
            index = dict.fromkeys(chain.from_iterable(data.values()))
            return {key: [column.get(row) for row in index] for key, column in data.items()}
        return _columns([data], name)
    raise UnconfuseError(f"{name} holds no table. Give a list of records, or `columns` and `data`.")


def _split_layout(header: list[Any], rows: list[Any], name: str) -> dict[str, list[Any]]:
    if len(set(map(str, header))) < len(header):
        raise UnconfuseError(f"{name}: `columns` repeats a name. Rename one.")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(header):
            raise UnconfuseError(f"{name}, record {number}: it must be a list of {len(header)} values, like `columns`.")
    return {str(key): [row[position] for row in rows] for position, key in enumerate(header)}


def _frame(columns: dict[str, list[Any]]) -> pl.LazyFrame:
    return pl.LazyFrame({key: to_series(values) for key, values in columns.items()})
