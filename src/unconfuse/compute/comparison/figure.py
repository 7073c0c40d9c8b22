"""One figure of an experiment: a metric, perhaps of one class, perhaps within one slice."""

import json
from dataclasses import dataclass, replace

import numpy as np

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.metric_changes import headline_test, shared_metrics
from unconfuse.compute.comparison.mix import by_slice
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference import differences
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Flags, Scores
from unconfuse.model.results import Difference, Estimate
from unconfuse.model.task import Task


@dataclass(frozen=True)
class Figure:
    metric: Metric
    class_name: str | None = None
    slice: tuple[str, str] | None = None

    @property
    def key(self) -> str:
        """Names it in the history."""
        return (
            self.metric.id
            if self.class_name is None and self.slice is None
            else json.dumps([self.metric.id, self.class_name, self.slice])
        )

    @staticmethod
    def metric_of(key: str) -> str:
        return key if key in METRICS else str(json.loads(key)[0])

    def value(self, experiment: Evaluated) -> float | None:
        estimate = self.estimate(experiment)
        return estimate.value if estimate else None

    def rows_of(self, experiment: Evaluated) -> Flags | None:
        if self.slice is None:
            return None
        slicing = experiment.slicings[self.slice[0]]
        return np.asarray(slicing.codes == slicing.values.index(self.slice[1]))

    def narrowed(self, rows: Sample, chosen: Flags | None = None) -> Sample:
        """Only the chosen rows, and only the class against the rest."""
        rows = replace(rows, scores=Scores()) if chosen is None else replace(rows, scores=Scores())[chosen]
        if self.class_name is None:
            return rows
        index = rows.task.classes.index(self.class_name)
        if rows.task.is_binary:
            return rows.with_positive(index)
        actual, predicted = rows.outcomes.members(index).astype(np.int8), rows.outcomes.calls(index).astype(np.int8)
        if not rows.task.multilabel:
            predicted[rows.outcomes.predicted >= rows.task.real_classes] = 2
        return replace(rows, task=Task(["rest", "class", "none"], 1, no_answer=2), outcomes=Outcomes(actual, predicted))

    def recorded(self, experiment: Evaluated) -> Estimate | None:
        """The figure, if results.json has it."""
        result = experiment.result
        if self.slice is None and self.class_name is None:
            return result.metrics.get(self.metric.id)
        if self.slice is None:
            return getattr(result.per_class.get(str(self.class_name)), self.metric.id, None)
        own = result.slices.get(self.slice[0], {}).get(self.slice[1])
        if own and self.metric.ratio_of:
            return own.ratios.get(self.metric.ratio_of)
        return own.metrics.get(self.metric.id) if own and self.class_name is None else None

    def sample(self, experiment: Evaluated) -> Sample | None:
        result = experiment.result
        if self.metric.needs_rows or self.metric.ratio_of or self.class_name not in (None, *result.classes):
            return None
        if self.slice is None:
            return self.narrowed(experiment.rows.condensed).condensed
        if self.slice[1] not in result.slices.get(self.slice[0], {}):
            return None
        sliced = by_slice(experiment, self.slice[0], [self.slice[1]])
        return None if sliced is None else self.narrowed(sliced[0]).condensed

    def estimate(self, experiment: Evaluated) -> Estimate | None:
        if (recorded := self.recorded(experiment)) is not None:
            return recorded
        sample = self.sample(experiment)
        return None if sample is None else self.metric.estimate(sample, with_yardstick=False)

    def change(self, pair: Pair) -> Difference | None:
        """None where the old side lacks this figure."""
        before, after = self.estimate(pair.old), self.estimate(pair.new)
        if before is None or after is None or (self.class_name is None and self.metric not in shared_metrics(pair)):
            return None
        if self.slice is None and self.class_name is None:
            return headline_test(pair, self.metric)
        if pair.alignment and not self.metric.needs_rows:
            old, new = pair.joint if self.slice is None else pair.joint_within(self.rows_of(pair.new))
            return differences.paired(self.metric, self.narrowed(old), self.narrowed(new))
        return differences.unpaired(self.metric, self.sample(pair.old), self.sample(pair.new), (before, after))
