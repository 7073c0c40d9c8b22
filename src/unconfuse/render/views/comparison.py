"""What changed between a baseline and a candidate."""

from dataclasses import dataclass
from functools import cached_property

from unconfuse.model.results import Comparison, Finding
from unconfuse.render import palette
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.tables.changes import ChangeRow, change_rows
from unconfuse.render.views.tables.matrix import Cell, MatrixTable, Row, column_headings
from unconfuse.wording.documents import report as words
from unconfuse.wording.numbers import change, count

_MOST_CLASSES = 10
_MOST_SLICES_ON_PAPER, _MOST_SLICES_ON_SCREEN = 10, 40


@dataclass(frozen=True)
class SliceChanges:
    column: str
    rows: list[ChangeRow]
    metrics: list[str]  # of each row
    left_out: int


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
    def remedy(self) -> str:
        """Of the critical finding that its verdict spells out."""
        covered = (each for each in self.result.findings if each.code in self.result.verdict.covers)
        return next((each.remedy for each in covered if each.severity == "critical"), "")

    @property
    def metric_ids(self) -> list[str]:
        wanted = [self.result.headline, *self.candidate.main_ids, *self.candidate.score_ids]
        return [name for name in dict.fromkeys(wanted) if name in self.result.differences]

    def _metric_rows(self, metrics: list[str], with_test: bool) -> list[ChangeRow]:
        result, definitions = self.result, self.candidate.definitions
        items = [(definitions[name].name, "", result.differences[name], definitions[name]) for name in metrics]
        if with_test and (result.is_reweighted or result.against_usual):
            headline = definitions[result.headline]
            items.insert(0, (words.as_tested(headline, result.against_usual), "", result.headline_test, headline))
        return change_rows(items)

    @cached_property
    def metrics(self) -> list[ChangeRow]:
        return self._metric_rows(self.metric_ids, with_test=True)

    @property
    def other_metrics(self) -> list[ChangeRow]:
        shown = self.candidate.result.shown["others"]
        return self._metric_rows(
            [name for name in self.result.differences if name not in self.metric_ids and name in shown], with_test=False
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
    def slices(self) -> list[SliceChanges]:
        """The largest fall first. A change beyond noise is never left out for one within it."""
        definitions, tables = self.candidate.definitions, []
        most = _MOST_SLICES_ON_PAPER if self.candidate.paper else _MOST_SLICES_ON_SCREEN
        for column, values in self.result.slices.items():
            kept = set(sorted(values, key=lambda value: not values[value].change.beyond_noise)[:most])
            shown = {value: own for value, own in values.items() if value in kept}
            items = [(value, count(own.n), own.change, definitions[own.metric]) for value, own in shown.items()]
            metrics = [definition.name for *_, definition in items]
            tables += [SliceChanges(column, change_rows(items), metrics, len(values) - len(shown))] if items else []
        return tables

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
            if result.changed_classes[column] == self.candidate.result.abstention:  # neither better nor worse
                return Cell(text, "", False, 0, "")
            return Cell(text, "", (share > 0) == (row == column), palette.level(abs(share) / largest), "")

        rows = [Row(names[row], [cell(row, column) for column in range(size)], "") for row in range(size)]
        return MatrixTable("roomy" if density == "pair" else density, names, lettered, False, rows, [], "")
