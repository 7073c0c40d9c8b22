"""The record of an experiment's answers that lets a later run on the same test set pair with it.

It holds no id, weight or place in the file. Its rows are shuffled by a key made from every id and true class together,
so only someone who already has the whole test set can tell which row is which.
"""

import hashlib
import io
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from math import lgamma, log
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.inference.intervals import independent_rows
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.outcomes import LabelSets, Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Amounts, Ints, distinct_keys, hash_order, mixed
from unconfuse.model.results import ExperimentResult
from unconfuse.model.task import Task
from unconfuse.output.files import write_atomically

DAMAGE = (OSError, ValueError, LookupError, EOFError, BadZipFile)
_PULL = "pull of "
_FEWEST_BITS_TO_GUESS = 24  # With fewer ways to label the rows, trying them all would be quick.

Arrays = dict[str, Any]


@dataclass(frozen=True)
class _Shuffle:
    seal: NDArray[np.uint8]  # shows whether a record is of this test set
    order: Ints
    is_secret: bool

    @classmethod
    def of(cls, actual: Any, ids: NDArray[np.uint64] | None, amounts: Amounts) -> "_Shuffle":
        """The same whatever the classes are called and, with ids, in whatever order the rows come."""
        size = actual.shape[0]
        keys = mixed(np.arange(1, size + 1, dtype=np.uint64)) if ids is None else distinct_keys(ids)
        marks = mixed(keys + np.uint64(1))
        if not amounts.one_each:
            marks = mixed(marks ^ amounts.mass.astype(np.float32).view(np.uint32))
        record, class_ = actual.nonzero() if actual.ndim == 2 else (slice(None), actual)
        sums = np.zeros(int(class_.max(initial=0)) + 1, np.uint64)
        np.add.at(sums, class_, marks[record])
        secret = _stretched(np.sort(sums[sums > 0]).tobytes() + marks.sum().tobytes())
        first, second = np.frombuffer(secret[:16], "<u8")
        order = hash_order(mixed(mixed(keys ^ first) ^ second))
        assert order is not None
        sizes = np.bincount(class_).tolist()
        parts = [(size, (own, size - own)) for own in sizes] if actual.ndim == 2 else [(size, tuple(sizes))]
        ways = sum(lgamma(whole + 1) - sum(lgamma(part + 1) for part in own) for whole, own in parts)
        return cls(np.frombuffer(secret[16:], np.uint8), order, ways / log(2) >= _FEWEST_BITS_TO_GUESS)


@lru_cache(maxsize=64)
def _stretched(test_set: bytes) -> bytes:
    """Slow on purpose, so that each guess at the test set is."""
    return hashlib.scrypt(test_set, salt=b"unconfuse outcomes", n=1 << 14, r=8, p=1, dklen=32)


def _shuffled(outcomes: Outcomes, shuffle: _Shuffle, scores: Arrays) -> Arrays:
    arrays: Arrays = {"seal": shuffle.seal}
    for name in ("actual", "predicted"):
        side = getattr(outcomes, name)[shuffle.order]
        if isinstance(outcomes, LabelSets):
            arrays |= {name: side.indices, f"{name} starts": side.indptr}
        else:
            arrays[name] = side.astype(np.int8 if side.max() < 128 else np.int32, copy=False)
    return arrays | {key: each[shuffle.order] if key.startswith(_PULL) else each for key, each in scores.items()}


def _as_bytes(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _shuffle_of(experiment: Evaluated) -> _Shuffle | None:
    if experiment.ids is None and not experiment.in_row_order:
        return None
    return _Shuffle.of(experiment.rows.outcomes.actual, experiment.ids, experiment.rows.amounts)


def packed(experiment: Evaluated, score_metrics: Collection[str]) -> bytes | None:
    """Each of the `score_metrics` adds four bytes a row, so only those that decide something are kept."""
    shuffle = _shuffle_of(experiment)
    if shuffle is None or not shuffle.is_secret:
        return None
    scores: Arrays = {}
    for name, each in experiment.measurements.items():
        if name in score_metrics:
            scores |= {
                _PULL + name: each.pull.astype(np.float32),
                name: [each.value, each.bias, *each.unseen, *each.by_run],
            }
    return _as_bytes(_shuffled(experiment.rows.outcomes, shuffle, scores))


def _outcomes(arrays: Arrays, classes: int | None = None) -> Outcomes:
    if "actual starts" not in arrays:
        return Outcomes(arrays["actual"], arrays["predicted"])
    from scipy.sparse import csr_array

    sides = ("actual", "predicted")
    shape = len(arrays["actual starts"]) - 1, classes or 1 + max(int(arrays[name].max(initial=0)) for name in sides)
    return LabelSets(
        *(
            csr_array((np.ones(len(arrays[name]), np.int8), arrays[name], arrays[f"{name} starts"]), shape)
            for name in sides
        )
    )


def _from_format_1(arrays: Arrays) -> tuple[Arrays, bool]:
    """That held each row's hashed id, in the file's order. Also whether the new record is worth and safe to keep."""
    outcomes, kept = _outcomes(arrays), arrays.get("amounts")
    amounts = Amounts.ones(len(outcomes)) if kept is None else Amounts.counted(kept[min(1, len(kept) - 1)])
    shuffle = _Shuffle.of(outcomes.actual, arrays.get("ids"), amounts)
    scores = {name: arrays[name] for key in arrays if key.startswith(_PULL) for name in (key, key.removeprefix(_PULL))}
    return _shuffled(outcomes, shuffle, scores), shuffle.is_secret and ("ids" in arrays or bool(arrays["in_row_order"]))


def _read(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        return dict(stored)


def migrate(path: Path) -> None:
    """Rewrites a record of format 1, whose ids could be recovered, or deletes it if it cannot be made safe."""
    with path.open("rb") as file:
        if b"in_row_order" not in file.read(64):  # the name of its first array
            return
    with suppress(*DAMAGE):
        arrays, is_kept = _from_format_1(_read(path))
        if is_kept:
            write_atomically(path, _as_bytes(arrays))
            return
    path.unlink()


def unpacked(path: Path, result: ExperimentResult, task: Task, now: Evaluated) -> Evaluated | None:
    """The earlier answers, row by row beside those of `now`. None if the test set is another."""
    arrays = _read(path)
    arrays = arrays if "seal" in arrays else _from_format_1(arrays)[0]
    shuffle = _shuffle_of(now)
    if shuffle is None or not np.array_equal(shuffle.seal, arrays["seal"]):
        return None
    back = np.empty_like(shuffle.order)
    back[shuffle.order] = np.arange(len(back))
    stored = _outcomes(arrays, len(result.classes))
    rows = Sample(task, stored[back], now.rows.amounts, design=now.rows.design)
    if rows.counted.n != result.n:  # The runs or the counts of rows differ.
        return None
    measurements = {
        name: Measurement(value, arrays[key][back], bias, (down, up), tuple(by_run))
        for key in arrays
        if key.startswith(_PULL)
        for name in [key.removeprefix(_PULL)]
        for value, bias, down, up, *by_run in [arrays[name].tolist()]
    }
    return replace(now, result=result, rows=rows, measurements=measurements, slicings={})


def from_counts(result: ExperimentResult, task: Task) -> Evaluated:
    """What results.json alone allows: an unpaired comparison."""
    if not task.multilabel:
        return Evaluated(result, Sample.from_cells(task, result.cells, independent_rows(result)))
    # Which labels shared a row is lost, but each label's own counts are not, and an unpaired test needs no more.
    everything = np.arange(len(result.classes))
    mass = np.array([getattr(own, kind) for kind in ("fn", "fp", "tp") for own in result.per_class.values()], float)
    one_row = result.total / independent_rows(result)
    outcomes = LabelSets.with_one_label_each(everything, everything, everything, len(everything))
    amounts = Amounts.counted(mass) if one_row == 1 else Amounts(mass / one_row, mass, mass * one_row)
    return Evaluated(result, Sample(task, outcomes, amounts))
