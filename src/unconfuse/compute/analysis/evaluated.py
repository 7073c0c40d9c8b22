"""An experiment's figures, with as much of its rows as comparing and judging it need."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from unconfuse.compute.analysis.classes import class_results
from unconfuse.compute.analysis.scores.mistakes import Sureness
from unconfuse.compute.inference.intervals import measure
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.metrics.catalogue import METRICS, estimates
from unconfuse.compute.metrics.kinds.abstention import ABSTENTION_METRICS
from unconfuse.compute.metrics.kinds.grades import GRADE_METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.sample import Sample
from unconfuse.model.context import Context
from unconfuse.model.observations import Ints, Reading, RowSource, Slicing
from unconfuse.model.results import ExperimentResult


@dataclass(frozen=True)
class Evaluated:
    result: ExperimentResult
    rows: Sample
    in_row_order: bool = False
    ids: NDArray[np.uint64] | None = None
    measurements: dict[str, Measurement] = field(default_factory=dict)  # of the score metrics, row by row
    slicings: dict[str, Slicing] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)
    context: Context | None = None
    source: RowSource | None = None  # These two are there if rows are to be listed.
    sureness: Sureness | None = None
    records: Ints | None = None  # which of those that were read it holds, if it is not all of them
    borrowed: tuple[Metric, ...] = ()  # from an experiment that it is compared with

    @cached_property
    def class_sizes(self) -> tuple[int, ...]:
        """Equal for experiments on the same rows, and quick to compare."""
        counted = self.rows.counted
        return (counted.n, *sorted(counted.rows.support[counted.present].round().astype(int).tolist()))

    def measurement(self, metric: Metric) -> Measurement | None:
        if metric.id in self.measurements or not (metric.needs_rows and metric.applies(self.rows)):
            return self.measurements.get(metric.id)
        return None if self.result.metrics[metric.id].value is None else measure(metric.estimator, self.rows)

    def with_result(self, **changes: object) -> "Evaluated":
        return replace(self, result=self.result.model_copy(update=changes))

    def _picked(self, chosen: Ints, rows: Sample) -> "Evaluated":
        slicings = {column: Slicing(each.values, each.codes[chosen]) for column, each in self.slicings.items()}
        ids, records = (
            None if self.ids is None else self.ids[chosen],
            chosen if self.records is None else self.records[chosen],
        )
        return replace(self, rows=rows, ids=ids, slicings=slicings, records=records)

    def repeated(self, times: int) -> "Evaluated":
        """Its runs over again, each counting for less, to stand row by row beside an experiment with more runs."""
        if times == 1:
            return self
        chosen = np.tile(np.arange(len(self.rows.outcomes)), times)
        rows = self.rows[chosen]
        measurements = {name: replace(each, pull=each.pull[chosen]) for name, each in self.measurements.items()}
        return replace(
            self._picked(chosen, replace(rows, amounts=rows.amounts.times(1 / times))), measurements=measurements
        )

    def restricted(self, chosen: Ints) -> "Evaluated":
        """With the figures of these records alone. Those from scores that were not kept stay as they are."""
        rows, result = self.rows[chosen], self.result
        counted = rows.counted
        return replace(self._picked(chosen, rows), measurements={}).with_result(
            n=counted.n,
            total=counted.plain(counted.total),
            cells=counted.cells(),
            metrics=result.metrics | estimates(rows) | {each.id: each.estimate(rows) for each in self.borrowed},
            per_class=class_results(rows),
            slices={
                column: {value: own.model_copy(update={"metrics": {}}) for value, own in values.items()}
                for column, values in result.slices.items()
            },
        )

    def repriced(self) -> "Evaluated":
        """Format 1 gave the cost at the test set's rate, even with a prevalence."""
        cost = METRICS["cost_per_row"]
        if self.rows.task.prevalence is None or cost.id not in self.result.metrics or not cost.applies(self.rows):
            return self
        return self.with_result(metrics=self.result.metrics | {cost.id: cost.estimate(self.rows)})

    def in_terms_of(self, other: "Evaluated") -> "Evaluated":
        """With the metrics of abstaining, or of the same grades, if only the other was set to have them."""
        task, result = other.rows.task, self.result
        are_grades = task.ordered and result.real_classes == other.result.real_classes
        wanted = ABSTENTION_METRICS * (task.abstention is not None) + GRADE_METRICS * are_grades
        lacking = tuple(each for each in wanted if each.id not in result.metrics and not self.rows.task.multilabel)
        if not lacking:
            return self
        metrics = result.metrics | {each.id: each.estimate(self.rows) for each in lacking}
        return replace(self, borrowed=self.borrowed + lacking).with_result(metrics=metrics)

    def renamed(self, names: list[str]) -> "Evaluated":
        result = self.result
        return replace(self, rows=replace(self.rows, task=replace(self.rows.task, classes=names))).with_result(
            classes=names,
            per_class=dict(zip(names, result.per_class.values(), strict=True)),
            positive=dict(zip(result.classes, names, strict=True)).get(result.positive or ""),
        )
