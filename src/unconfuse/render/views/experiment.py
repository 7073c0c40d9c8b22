"""One experiment's sections."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from markupsafe import Markup

from unconfuse.model.results import (
    Comparison,
    ConfusedGroup,
    Confusion,
    Definition,
    ExperimentResult,
    OperatingPoint,
    Thresholds,
    Verdict,
)
from unconfuse.render.charts.curves import ScoreChart, score_chart
from unconfuse.render.views.kinds import grids, groups
from unconfuse.render.views.kinds.hierarchy import as_an_experiment, drawn_level
from unconfuse.render.views.repeats import Unsaid
from unconfuse.render.views.states import State
from unconfuse.render.views.tables.changes import ChangeRow, change_rows
from unconfuse.render.views.tables.classes import ClassTable, class_table
from unconfuse.render.views.tables.figures import MetricRow, metric_row
from unconfuse.render.views.tables.grid import Grid
from unconfuse.render.views.tables.matrix import (
    MOST_CLASSES_IN_A_TABLE,
    Cell,
    MatrixPicture,
    MatrixTable,
    label_cells,
    matrix_picture,
    matrix_table,
)
from unconfuse.render.views.tables.slices import SliceTable, slice_table
from unconfuse.render.views.tables.spread import SpreadTable, spread_table
from unconfuse.wording.phrases import in_a_sentence, kinds, sentences

if TYPE_CHECKING:
    from unconfuse.render.views.tables.rows import RowTable

_MOST_LABELS = 12


@dataclass(frozen=True)
class ExperimentView:
    state: State
    definitions: dict[str, Definition]
    anchor: str
    room_for_classes: int
    paper: bool
    curves_shown_elsewhere: bool = False
    room_for_rows: int = 0
    unsaid: Unsaid | None = None  # for a section of the report
    is_abridged: bool = False
    is_folded: bool = False  # Another shows the task in full, so this one's lesser tables are closed, or not printed.
    against: Comparison | None = None  # whose changes are a column of its metrics

    @property
    def result(self) -> ExperimentResult:
        return self.state.result

    @property
    def verdict(self) -> Verdict:
        """Above its own sections. The cause of a worse state has its details elsewhere on the page."""
        own, state = self.result.verdict, self.state.verdict
        return own if state is own else state.model_copy(update={"text": sentences(own.title, own.text)})

    @property
    def kinds(self) -> tuple[str, str]:
        return kinds(self.multilabel)

    @cached_property
    def table(self) -> MatrixTable | None:
        return (
            None if self.multilabel or self.has_heatmap else matrix_table(self.result, names_cells=not self.is_folded)
        )

    @property
    def multilabel(self) -> bool:
        return self.result.task == "multilabel"

    @property
    def has_heatmap(self) -> bool:
        return len(self.result.real_classes) > MOST_CLASSES_IN_A_TABLE and not self.multilabel

    @property
    def label_tables(self) -> list[tuple[str, list[Cell]]]:
        return [(row.name, label_cells(row.result)) for row in self.classes.rows[:_MOST_LABELS]]

    @cached_property
    def picture(self) -> MatrixPicture:
        level = drawn_level(self.result)
        picture = matrix_picture(as_an_experiment(self.result, level) if level else self.result, self.anchor)
        return replace(picture, of_parents=level is not None)

    @property
    def grids(self) -> list[Grid]:
        return grids(self.result, self.definitions)

    @property
    def group_grids(self) -> list[Grid]:
        return list(groups.grids(self.result, self.definitions))

    @property
    def confusions(self) -> list[Confusion]:
        """A small matrix shows them at a glance."""
        size = len(self.result.classes)
        return self.result.confusions[: 0 if size <= 5 else 10 if self.has_heatmap and not self.confused_groups else 5]

    @property
    def confused_groups(self) -> list[ConfusedGroup]:
        """Pairs alone are among the commonest mistakes already."""
        groups = self.result.confused_groups[:5]
        return groups if any(len(each.classes) > 2 for each in groups) else []

    def row(self, metric: str) -> MetricRow:
        return metric_row(metric, self.result, self.definitions[metric])

    @cached_property
    def changes(self) -> dict[str, ChangeRow]:
        differences = self.against.differences.items() if self.against else ()
        return {
            row.name: row
            for row in change_rows([(name, "", each, self.definitions[name]) for name, each in differences])
        }

    @property
    def headline(self) -> MetricRow:
        return self.row(self.result.headline.metric)

    @property
    def headline_in_a_sentence(self) -> str:
        return in_a_sentence(self.headline.name)

    @property
    def main_ids(self) -> list[str]:
        return self.result.shown["main"]

    @property
    def main_metrics(self) -> list[MetricRow]:
        return list(map(self.row, self.main_ids))

    @property
    def score_ids(self) -> list[str]:
        return self.result.shown["scores"]

    @property
    def score_metrics(self) -> list[MetricRow]:
        return list(map(self.row, self.score_ids))

    @property
    def chart(self) -> ScoreChart | None:
        if self.curves_shown_elsewhere or self.is_abridged:
            return None
        return score_chart([self.result], f"{self.anchor}-scores")

    @property
    def label_thresholds(self) -> list[Thresholds]:
        """The labels that another threshold would help most."""

        def loss(point: OperatingPoint) -> float:
            return -(point.f1.value or 0) if point.cost is None else point.cost

        tables = sorted(self.result.thresholds, key=lambda each: loss(each.points[-1]) - loss(each.points[0]))
        return tables[: _MOST_LABELS if self.paper else 10 * _MOST_LABELS]

    @property
    def other_metrics(self) -> list[MetricRow]:
        return list(map(self.row, self.result.shown["others"]))

    @cached_property
    def spread(self) -> SpreadTable | None:
        return spread_table(self.result, self.definitions[self.result.headline.metric].unit)

    @property
    def timeline_chart(self) -> Markup:
        from unconfuse.render.charts.timeline import timeline_chart

        assert self.result.timeline
        return timeline_chart(
            self.result.timeline, self.definitions[self.result.headline.metric], f"{self.anchor}-time"
        )

    @property
    def slices(self) -> list[SliceTable]:
        return [slice_table(self.result, column, self.definitions, self.paper) for column in self.result.slices]

    @property
    def listed_rows(self) -> int:
        fixed = len(self.result.listing.fixed) if self.result.listing else 0
        return min(len(self.result.mistakes) + fixed, self.room_for_rows)

    @cached_property
    def row_table(self) -> "RowTable":
        from unconfuse.render.views.tables.rows import RowTable

        return RowTable(self.result, self.room_for_rows)

    @cached_property
    def classes(self) -> ClassTable:
        return class_table(self.result, 0 if self.is_abridged else self.room_for_classes)
