"""What changed between a baseline and a candidate."""

from dataclasses import dataclass
from functools import cached_property

from unconfuse.model.results import Comparison, Finding
from unconfuse.render import palette
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.tables.changes import ChangeRow, change_rows
from unconfuse.render.views.tables.matrix import Cell, MatrixTable, Row, column_headings
from unconfuse.wording.numbers import change, count

_MOST_CLASSES = 10


@dataclass(frozen=True)
class ComparisonView:
    result: Comparison
    candidate: ExperimentView
    anchor: str

    @property
    def shared_rows(self) -> float:
        return (self.result.baseline_n + self.candidate.result.n - self.result.left_out) / 2

    @property
    def is_of_the_same_figures(self) -> bool:
        """As the candidate's own tables show, so that the changes can stand beside those."""
        return not self.result.left_out and not self.result.is_reweighted

    @property
    def findings(self) -> list[Finding]:
        return [finding for finding in self.result.findings if finding.code not in self.result.verdict.covers]

    @property
    def metric_ids(self) -> list[str]:
        wanted = [self.result.headline, *self.candidate.main_ids, *self.candidate.score_ids]
        return [name for name in dict.fromkeys(wanted) if name in self.result.differences]

    def _metric_rows(self, metrics: list[str], with_test: bool) -> list[ChangeRow]:
        result, definitions = self.result, self.candidate.definitions
        items = [(definitions[name].name, "", result.differences[name], definitions[name]) for name in metrics]
        if with_test and result.is_reweighted:
            headline = definitions[result.headline]
            items.insert(0, (f"{headline.name} at the baseline's class mix", "", result.headline_test, headline))
        return change_rows(items)

    @cached_property
    def metrics(self) -> list[ChangeRow]:
        return self._metric_rows(self.metric_ids, with_test=True)

    @property
    def other_metrics(self) -> list[ChangeRow]:
        return self._metric_rows(
            [name for name in self.result.differences if name not in self.metric_ids], with_test=False
        )

    @cached_property
    def classes(self) -> list[ChangeRow]:
        """The clearest changes, from the largest fall to the largest rise."""
        per_class = self.result.per_class

        clearest = sorted(
            per_class, key=lambda name: (name not in self.result.fallen_classes, per_class[name].recall.p or 0)
        )
        shown = sorted(clearest[:_MOST_CLASSES], key=lambda name: per_class[name].recall.value or 0)
        recall = self.candidate.definitions["recall"]
        return change_rows([(name, count(per_class[name].support), per_class[name].recall, recall) for name in shown])

    @property
    def classes_left_out(self) -> int:
        return len(self.result.per_class) - len(self.classes)

    @cached_property
    def matrix(self) -> MatrixTable | None:
        result = self.result
        if not result.changed_cells:
            return None
        size = len(result.changed_classes)
        density, names, lettered, _ = column_headings(result.changed_classes)
        changes = {(row, column): (amount, share) for row, column, amount, share in result.changed_cells}
        # Against at least ten points, so that noise does not look like a landslide.
        largest = max(0.1, *(abs(share) for _, share in changes.values()))

        def cell(row: int, column: int) -> Cell:
            if (row, column) not in changes:
                return Cell("0", "", False, 0, "")
            amount, share = changes[row, column]
            text = ("+" if amount > 0 else "") + count(amount) if result.paired else change(share, "share")
            return Cell(text, "", (share > 0) == (row == column), palette.level(abs(share) / largest), "")

        rows = [Row(names[row], [cell(row, column) for column in range(size)], "") for row in range(size)]
        return MatrixTable("roomy" if density == "pair" else density, names, lettered, False, rows, [], "")
