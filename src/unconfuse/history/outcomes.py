"""The record of an experiment's rows that lets a later run pair with it: class numbers and hashed ids, no text."""

import io
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from unconfuse.compute.experiment import Evaluated
from unconfuse.compute.intervals import Measurement
from unconfuse.compute.sample import Outcomes, Sample, Task
from unconfuse.model.observations import Amounts, Costs
from unconfuse.model.results import ExperimentResult

_SIDES = ("actual", "predicted")
_PULL = "pull of "


def packed(experiment: Evaluated, score_metrics: Collection[str]) -> bytes:
    """Each of the `score_metrics` adds four bytes a row, so only those that decide something are kept."""
    rows = experiment.rows
    arrays: dict[str, Any] = {"in_row_order": experiment.in_row_order}
    for name in _SIDES:
        side = getattr(rows.outcomes, name)
        if rows.outcomes.multilabel:
            arrays |= {name: side.indices, f"{name} starts": side.indptr}
        else:
            arrays[name] = side.astype(np.int8 if rows.size < 128 else np.int32, copy=False)
    if experiment.ids is not None:
        arrays["ids"] = experiment.ids
    if not rows.amounts.one_each:
        arrays["amounts"] = np.array(
            [rows.amounts.rows, rows.amounts.mass, rows.amounts.squares][: 3 if rows.amounts.weighted else 1]
        )
    for name, each in experiment.measurements.items():
        if name in score_metrics:
            arrays |= {_PULL + name: each.pull.astype(np.float32), name: [each.value, each.bias, *each.unseen]}
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _task(result: ExperimentResult, costs: Costs | None) -> Task:
    positive, no_answer = (
        None if name is None else result.classes.index(name) for name in (result.positive, result.no_answer)
    )
    return Task(result.classes, positive, costs, no_answer)


def unpacked(path: Path, result: ExperimentResult, costs: Costs | None) -> Evaluated:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    sides = [arrays[name] for name in _SIDES]
    if result.task == "multilabel":
        from scipy.sparse import csr_array

        shape = len(arrays["actual starts"]) - 1, len(result.classes)
        sides = [
            csr_array((np.ones(len(arrays[name]), np.int8), arrays[name], arrays[f"{name} starts"]), shape)
            for name in _SIDES
        ]
    outcomes, kept = Outcomes(*sides), arrays.get("amounts")
    amounts = (
        Amounts.ones(len(outcomes)) if kept is None else Amounts(*kept) if len(kept) == 3 else Amounts.counted(kept[0])
    )
    rows = Sample(_task(result, costs), outcomes, amounts)
    if rows.counted.n != result.n:
        raise ValueError("the record does not belong to these results")
    measurements = {
        name: Measurement(value, arrays[key], bias, (down, up))
        for key in arrays
        if key.startswith(_PULL)
        for name in [key.removeprefix(_PULL)]
        for value, bias, down, up in [arrays[name].tolist()]
    }
    return Evaluated(result, rows, bool(arrays["in_row_order"]), arrays.get("ids"), measurements)


def from_counts(result: ExperimentResult, costs: Costs | None) -> Evaluated:
    """What results.json alone allows: an unpaired comparison."""
    task = _task(result, costs)
    if result.task != "multilabel":
        return Evaluated(result, Sample.from_cells(task, result.cells, result.effective_n or result.n), False, None)
    # Which labels shared a row is lost, but each label's own counts are not, and an unpaired test needs no more.
    everything = np.arange(len(result.classes))
    counts = [getattr(own, kind) for kind in ("fn", "fp", "tp") for own in result.per_class.values()]
    outcomes = Sample(task, Outcomes(np.empty((0, 0)), None), Amounts.ones(0)).with_rows_in(
        everything, everything, everything
    )
    mass = np.array(counts, float)
    one_row = result.total / (result.effective_n or result.n)
    return Evaluated(result, Sample(task, outcomes, Amounts(mass / one_row, mass, mass * one_row)), False, None)
