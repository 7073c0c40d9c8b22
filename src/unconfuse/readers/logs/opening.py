"""Telling a log by its content, and which tool wrote it."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from unconfuse.errors import UnconfuseError
from unconfuse.readers.formats.opening import unreadable
from unconfuse.readers.formats.text import rest_of_line
from unconfuse.readers.logs import inspect_ai, lm_eval, promptfoo
from unconfuse.readers.logs.samples import Log
from unconfuse.readers.sources import DECOMPRESSION_ERRORS, Source

_BYTES_TO_TELL_BY = 1 << 16
_MAY_BE_LINES = re.compile(rb'"(doc_id|promptIdx|gradingResult)"\s*:')
_MAY_BE_A_DOCUMENT = re.compile(rb'"(eval|results|doc)"\s*:\s*\{|"(reductions|epoch|promptIdx|filtered_resps)"\s*:')
_BESIDE_LOGS = re.compile(r"results_.*\.json|logs\.json|listing\.json|eval-set\.json")


def read_logs(sources: list[Source]) -> list[Log]:
    """None at all, if the files are not logs. The tools' totals and listings beside them are passed over."""
    sources = [each for each in sources if not _BESIDE_LOGS.fullmatch(each.path.name)] or sources
    logs: list[Log] = []
    for source in sources:
        log = _read(source)
        if log is None and not logs:
            return []
        if log is None or (logs and log.tool != logs[0].tool):
            raise UnconfuseError(
                f"{source.name} is not a log of {logs[0].tool}, as {sources[0].name} is. Name only those."
            )
        logs.append(log)
    return logs


def _read(source: Source) -> Log | None:
    try:
        if source.suffix == ".eval":
            return inspect_ai.read_archive(source)
        with source.open() as file:
            start = file.read(_BYTES_TO_TELL_BY)
        is_one_document = source.suffix == ".json" or start.lstrip().startswith(b"[")
        log = _from_lines(source) if _MAY_BE_LINES.search(start.lstrip().partition(b"\n")[0]) else None
        return log or (_from_document(source) if is_one_document and _MAY_BE_A_DOCUMENT.search(start) else None)
    except (OSError, *DECOMPRESSION_ERRORS, *inspect_ai.DAMAGE) as error:
        raise unreadable(source.name, error) from error
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise UnconfuseError(
            f"{source.name} looks like the log of an evaluation, but is cut short or not laid out as one. Write it "
            "again, or save each question's true and given answer as a table.",
            private=f"({type(error).__name__}: {error})",
        ) from error


def _records(source: Source) -> Iterator[Any]:
    with source.open() as file:
        for number, line in enumerate(iter(lambda: rest_of_line(file, source.name), b""), 1):
            try:
                yield from [json.loads(line)] if line.strip() else []
            except ValueError as error:
                raise UnconfuseError(f"{source.name}, line {number}: not valid JSON. Was it cut short?") from error


def _from_lines(source: Source) -> Log | None:
    records = _records(source)
    try:
        first = next(records)
    except (UnconfuseError, RecursionError):  # It is for the general reader to explain.
        return None
    keys = first.keys() if isinstance(first, dict) else set()
    if keys >= lm_eval.TELLING_KEYS:
        return lm_eval.read(chain([first], records), source.name)
    return promptfoo.read(chain([first], records), source.name) if keys >= {"promptIdx", "success", "vars"} else None


def _from_document(source: Source) -> Log | None:
    try:
        document = json.loads(source.read())
    except (ValueError, RecursionError):
        return None
    if isinstance(document, list) and isinstance(document[0], dict) and document[0].keys() >= lm_eval.TELLING_KEYS:
        return lm_eval.read(document, source.name)
    if not isinstance(document, dict):
        return None
    if isinstance(document.get("eval"), dict) and document.keys() & {"samples", "status"}:
        return inspect_ai.read(document, document.get("samples") or (), source.name)
    if document.keys() >= {"results", "configs", "n-shot"}:
        raise UnconfuseError(
            f"{source.name} holds only the totals of {lm_eval.TOOL}. Run it with --log_samples, and name the "
            "samples_*.jsonl file."
        )
    records = document["results"].get("results") if isinstance(document.get("results"), dict) else None
    is_promptfoo = isinstance(records, list) and records and isinstance(records[0], dict) and "success" in records[0]
    return promptfoo.read(records, source.name) if is_promptfoo and records else None
