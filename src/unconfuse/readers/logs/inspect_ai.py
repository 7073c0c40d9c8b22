"""Inspect's logs: one JSON document, or a zip of them with the ending .eval."""

import json
import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_EXPANSION
from unconfuse.readers.logs.samples import Log, Sample, as_mark, no_classification, only_truth, scalars
from unconfuse.readers.sources import Source

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

TOOL = "Inspect"
DAMAGE = (zipfile.BadZipFile,)
# C is for correct, not for the third option. N is for no answer.
_MARKS = {"c": 1, "i": 0, "n": 0, "yes": 1, "no": 0, "true": 1, "false": 0, "1": 1, "0": 0}
_MOST_BYTES_ALWAYS_READ = 100_000_000


def read_archive(source: Source) -> Log:
    with source.open_raw() as file, zipfile.ZipFile(file) as archive:
        members = {each.filename: each for each in archive.infolist()}  # A sample that was run again comes later.
        if sum(each.file_size for each in members.values()) > max(_MOST_BYTES_ALWAYS_READ, MAX_EXPANSION * source.size):
            raise UnconfuseError(f"{source.name} expands to more than {MAX_EXPANSION:,} times its size, the limit.")
        header = json.loads(archive.read("header.json")) if "header.json" in members else {}
        samples = (json.loads(archive.read(each)) for name, each in members.items() if name.startswith("samples/"))
        return read(header, samples, source.name)


def read(header: dict[str, Any], records: Iterable[dict[str, Any]], name: str) -> Log:
    if header.get("status", "success" if header else None) != "success":
        raise UnconfuseError(f"{name}: the evaluation did not finish. Complete it with `inspect eval-retry`.")
    run, samples, total = header.get("eval", {}), list[Sample](), 0
    model = str(run.get("model", "")).rpartition("/")[2]  # What comes before may be a path.
    for record in records:
        samples += _samples(record, model, name)
        total += 1
    graded = {each.variant for each in samples if each.mark is None}
    if not (kept := [each for each in samples if each.variant not in graded]):
        if graded:
            raise no_classification(name, "its scorers give grades other than right and wrong")
        raise UnconfuseError(f"{name} holds no scored samples. Run `inspect score` on it, or keep `log_samples` on.")
    notes = [f"The scorer `{scorer}` was left out, as it gives other grades." for _, scorer in sorted(graded)]
    if reducers := set(run.get("config", {}).get("epochs_reducer") or ()) - {"mean"}:
        notes.append(f"Accuracy is the mean over epochs, where the log reports `{min(reducers)}`.")
    kept.sort(key=lambda each: each.item.zfill(20))  # They are logged as they finish.
    unscored = [variant for variant, n in Counter(each.variant for each in kept).items() for _ in range(total - n)]
    return Log(TOOL, name, ("model", "scorer"), kept, str(run.get("task", "")).rpartition("/")[2], unscored, notes)


def _samples(record: dict[str, Any], model: str, name: str) -> Iterator[Sample]:
    for scorer, score in (record.get("scores") or {}).items():
        value = score["value"]
        if value is None or (isinstance(value, float) and math.isnan(value)):
            continue
        mark = as_mark(_MARKS.get(value.lower()) if isinstance(value, str) else value)
        # An empty answer is the scorer's word that it found none. Some scorers give none at all.
        answer = _completion(record) if score.get("answer") is None else score["answer"]
        truth, fields = only_truth(record["target"], name), scalars("metadata", record.get("metadata"))
        yield Sample(str(record["id"]), (model, scorer), truth, answer, mark, record.get("choices") or (), fields)


def _completion(record: dict[str, Any]) -> str | None:
    output = record.get("output") or {}
    content = output.get("completion") or (output.get("choices") or [{}])[0].get("message", {}).get("content")
    return " ".join(part.get("text", "") for part in content) if isinstance(content, list) else content
