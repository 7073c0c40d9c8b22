"""An experiment's cases as trials. With runs, a case is one trial, however many runs answered it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.inference.scan import Trials
from unconfuse.compute.sample import Codes
from unconfuse.model.context import FEWEST_ROWS
from unconfuse.model.observations import Floats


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

    @cached_property
    def classes(self) -> Codes:
        """With several labels, each common set of them counts as a class, and the others go by their size."""
        rows = self.experiment.rows
        actual = rows.outcomes.actual[: len(self)]
        if not rows.task.multilabel:
            return Codes(actual, rows.size)
        keys = actual @ np.random.default_rng(0).integers(1 << 46, size=rows.size)
        _, codes, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        codes = np.where(sizes[codes] >= FEWEST_ROWS, codes, len(sizes) + np.diff(actual.indptr))
        return Codes(codes, int(codes.max()) + 1)

    def trials(self, outcome: Floats, strata: Codes) -> Trials:
        rows, first = self.experiment.rows, np.arange(len(self))
        groups = rows.design.units[first] if rows.design.units and self.experiment.result.n_groups else None
        return Trials(outcome, rows.amounts if self.runs == 1 else rows.amounts[first].times(self.runs), strata, groups)

    @cached_property
    def mistakes(self) -> Trials:
        return self.trials(self.wrong, self.classes)
