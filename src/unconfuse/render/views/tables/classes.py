"""Results class by class."""

from dataclasses import dataclass
from statistics import quantiles

from unconfuse.model.results import ClassResult, ExperimentResult
from unconfuse.render.views.tables.figures import Gauge, gauge
from unconfuse.render.views.tables.matrix import MOST_CLASSES_IN_A_TABLE

_WORST_CLASSES = 12
_LONG_NAME = 36


@dataclass(frozen=True)
class ClassRow:
    name: str
    result: ClassResult

    @property
    def gauge(self) -> Gauge | None:
        return gauge(self.result.recall, alarming=self.result.recall.value == 0)


@dataclass(frozen=True)
class ClassTable:
    rows: list[ClassRow]
    left_out: int
    middle_half: tuple[float, float] | None  # of the recalls, when classes are left out
    longer_list: list[ClassRow]

    @property
    def has_long_names(self) -> bool:
        return any(len(row.name) > _LONG_NAME for row in self.rows)


def class_table(experiment: ExperimentResult, room_for_longer_list: int) -> ClassTable:
    rows = [ClassRow(name, experiment.per_class[name]) for name in experiment.real_classes]
    if len(rows) <= MOST_CLASSES_IN_A_TABLE:
        return ClassTable(rows, 0, None, [])
    # By the top of the range, so that 0 of 200 comes before 0 of 1 among equal recalls.
    rows.sort(
        key=lambda row: (2, 0) if row.result.recall.value is None else (row.result.recall.value, row.result.recall.high)
    )
    recalls = [row.result.recall.value for row in rows if row.result.recall.value is not None]
    lower, _, upper = quantiles(recalls * 2 if len(recalls) == 1 else recalls, method="inclusive")
    longer = rows[:room_for_longer_list] if room_for_longer_list > _WORST_CLASSES else []
    return ClassTable(rows[:_WORST_CLASSES], len(rows) - _WORST_CLASSES, (lower, upper), longer)
