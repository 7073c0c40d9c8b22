"""A figure that a gate watches: a metric, perhaps of one class, perhaps within one slice."""

from dataclasses import dataclass, replace

import numpy as np

from unconfuse.compute import differences
from unconfuse.compute.comparison import headline_test, shared_metrics
from unconfuse.compute.experiment import Evaluated
from unconfuse.compute.metric import Metric
from unconfuse.compute.pairing import Pair
from unconfuse.compute.sample import Outcomes, Sample, Task
from unconfuse.model.observations import Flags, Scores
from unconfuse.model.results import Difference, Estimate
from unconfuse.wording.phrases import quoted, sentences, shortened


@dataclass(frozen=True)
class Watched:
    metric: Metric
    class_name: str | None
    slice: tuple[str, str] | None

    def __str__(self) -> str:
        return sentences(self.metric.in_a_sentence, self._narrowing("of"))

    @property
    def part(self) -> str:
        """Which of a gate's figures it is, such as: for “legal” where country is “DE”."""
        return self._narrowing("for")

    def _narrowing(self, preposition: str) -> str:
        where = f"where {shortened(self.slice[0])} is {quoted(self.slice[1])}" if self.slice else None
        return sentences(None if self.class_name is None else f"{preposition} {quoted(self.class_name)}", where)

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
        if rows.task.real_classes == 2 and not rows.outcomes.multilabel:
            return replace(rows, task=replace(rows.task, positive=index))
        sides = (rows.outcomes.actual, rows.outcomes.predicted)
        flags = (side[:, [index]].toarray().ravel() if rows.outcomes.multilabel else side == index for side in sides)
        actual, predicted = (each.astype(np.int8) for each in flags)
        if rows.task.no_answer is not None and not rows.outcomes.multilabel:
            predicted[rows.outcomes.predicted == rows.task.no_answer] = 2
        return Sample(Task(["rest", "class", "none"], 1, no_answer=2), Outcomes(actual, predicted), rows.amounts)

    def recorded(self, experiment: Evaluated) -> Estimate | None:
        """The figure, if results.json has it."""
        result = experiment.result
        if self.slice is None and self.class_name is None:
            return result.metrics.get(self.metric.id)
        if self.slice is None:
            return getattr(result.per_class.get(str(self.class_name)), self.metric.id, None)
        own = result.slices.get(self.slice[0], {}).get(self.slice[1])
        return own.metrics.get(self.metric.id) if own and self.class_name is None else None

    def sample(self, experiment: Evaluated) -> Sample | None:
        result = experiment.result
        if self.metric.needs_rows or self.class_name not in (None, *result.classes):
            return None
        if self.slice is None:
            return self.narrowed(experiment.rows.counted).counted
        if self.slice[1] not in result.slices.get(self.slice[0], {}):
            return None
        if self.slice[0] in experiment.slicings:
            return self.narrowed(experiment.rows, self.rows_of(experiment)).counted
        own = result.slices[self.slice[0]][self.slice[1]]
        return self.narrowed(Sample.from_cells(experiment.rows.task, own.cells, own.n)).counted if own.cells else None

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
            joint = pair.joint if self.slice is None else pair.joint_within(self.rows_of(pair.new))
            return differences.paired(self.metric, *map(self.narrowed, joint))
        old, new = self.sample(pair.old), self.sample(pair.new)
        if old is None or new is None or pair.old.rows.outcomes.multilabel:
            return differences.unpaired_estimates(self.metric, before, after)
        return differences.unpaired(self.metric, old, new, (before, after))
