"""An experiment's cases as trials. With runs, a case is one trial, however many runs answered it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.inference.scan import Trials
from unconfuse.compute.sample import Codes
from unconfuse.model.context import FEWEST_ROWS, Searched, one_code_each
from unconfuse.model.observations import Flags, Floats, Ints


@dataclass(frozen=True)
class Cases:
    experiment: Evaluated

    @property
    def runs(self) -> int:
        return self.experiment.result.n_runs or 1

    def __len__(self) -> int:
        return len(self.experiment.rows.outcomes) // self.runs

    @cached_property
    def wrong(self) -> Floats:
        return np.asarray(self.experiment.rows.wrong.reshape(self.runs, -1).mean(axis=0))

    @property
    def attributes(self) -> list[Searched]:
        return (self.experiment.context and self.experiment.context.attributes) or []

    @cached_property
    def labels(self) -> tuple[Ints, Ints]:
        """Each record's truth and answer as a number, which with several labels stands for the set."""
        outcomes = self.experiment.rows.outcomes
        return one_code_each(outcomes.actual, outcomes.predicted)

    @cached_property
    def wrong_in_one_way(self) -> Flags:
        answers = self.labels[1].reshape(self.runs, -1)
        return np.asarray((self.wrong == 1) & (answers == answers[0]).all(axis=0))

    @cached_property
    def classes(self) -> Codes:
        """With several labels, each common set of them counts as a class, and the others go by their size."""
        rows, codes = self.experiment.rows, self.labels[0][: len(self)]
        if not rows.task.multilabel:
            return Codes(codes, rows.size)
        sizes = np.bincount(codes)
        labels = np.diff(rows.outcomes.actual.indptr)[: len(self)]
        codes = np.where(sizes[codes] >= FEWEST_ROWS, codes, len(sizes) + labels)
        return Codes(codes, int(codes.max()) + 1)

    def trials(self, outcome: Floats, strata: Codes) -> Trials:
        rows, first = self.experiment.rows, np.arange(len(self))
        groups = rows.design.units[first] if rows.design.units and self.experiment.result.n_groups else None
        return Trials(outcome, rows.amounts if self.runs == 1 else rows.amounts[first].times(self.runs), strata, groups)

    @cached_property
    def mistakes(self) -> Trials:
        return self.trials(self.wrong, self.classes)
