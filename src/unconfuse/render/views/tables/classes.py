"""Results class by class."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import quantiles

from unconfuse.model.results import ClassResult, ExperimentResult
from unconfuse.render.views.tables.figures import Gauge, gauge
from unconfuse.render.views.tables.matrix import MOST_CLASSES_IN_A_TABLE
from unconfuse.wording.numbers import count
from unconfuse.wording.phrases import shortened

_WORST_CLASSES = 12
_LONG_NAME = 36
_MOST_MIX_UPS = 2
MixUps = defaultdict[str, list[tuple[str, float]]]


@dataclass(frozen=True)
class ClassRow:
    name: str
    result: ClassResult
    taken_for: tuple[str, ...] = ()
    taken_from: tuple[str, ...] = ()  # the classes that are taken for it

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


def mix_ups(experiment: ExperimentResult) -> tuple[MixUps, MixUps]:
    """For each class, what it is most often taken for, and what is most often taken for it."""
    names, sides = experiment.classes, (MixUps(list), MixUps(list))
    for actual, predicted, amount in sorted(experiment.cells, key=lambda cell: -cell[2]):
        for side, own, other in zip(sides, (actual, predicted), (predicted, actual), strict=True):
            if actual != predicted and len(side[names[own]]) < _MOST_MIX_UPS:
                side[names[own]].append((names[other], amount))
    return sides


def _in_words(others: list[tuple[str, float]]) -> tuple[str, ...]:
    return tuple(f"{shortened(name, _LONG_NAME)} ({count(amount)})" for name, amount in others)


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
    sides = mix_ups(experiment)
    shown = rows[: max(room_for_longer_list, _WORST_CLASSES)]
    rows[: len(shown)] = [
        ClassRow(row.name, row.result, *(_in_words(side[row.name]) for side in sides)) for row in shown
    ]
    longer = rows[:room_for_longer_list] if room_for_longer_list > _WORST_CLASSES else []
    return ClassTable(rows[:_WORST_CLASSES], len(rows) - _WORST_CLASSES, (lower, upper), longer)
