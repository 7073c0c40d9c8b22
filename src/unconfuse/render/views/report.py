"""The report as a whole."""

from dataclasses import dataclass
from functools import cached_property

from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.figures import question
from unconfuse.render.views.matrix import MOST_CLASSES_IN_A_TABLE
from unconfuse.results import Advice, Definition, Results

# Shared among the experiments, to keep the page well under 1 MB.
_CLASS_ROWS_ON_SCREEN = 3_000


@dataclass(frozen=True)
class ReportView:
    results: Results
    paper: bool

    @cached_property
    def experiments(self) -> list[ExperimentView]:
        large = sum(len(each.classes) > MOST_CLASSES_IN_A_TABLE for each in self.results.experiments)
        room = 0 if self.paper else _CLASS_ROWS_ON_SCREEN // max(large, 1)
        return [
            ExperimentView(result, self.results.definitions, f"experiment-{number}", room)
            for number, result in enumerate(self.results.experiments, 1)
        ]

    @property
    def single(self) -> ExperimentView | None:
        return self.experiments[0] if len(self.experiments) == 1 and not self.results.failures else None

    @property
    def next_step(self) -> Advice | None:
        return self.single.result.advice[0] if self.single else None

    @property
    def glossary(self) -> list[tuple[Definition, str]]:
        """On paper, only the metrics that the pages show."""
        shown = {metric for each in self.experiments for metric in each.main_ids}
        shown |= {one.metric for each in self.results.experiments for group in each.worked for one in group.formulas}
        definitions = self.results.definitions.items()
        return [(each, question(each)) for metric, each in definitions if metric in shown or not self.paper]

    @property
    def quizzed(self) -> list[ExperimentView]:
        return [each for each in self.experiments if each.result.quiz]
