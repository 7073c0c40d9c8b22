"""The listed rows, with what the page's script needs to choose among them."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from unconfuse.model.results import ExperimentResult, Listing, Mistake
from unconfuse.wording.numbers import figure
from unconfuse.wording.phrases import shortened

_BYTES_A_ROW = 190  # for the text of a full page's rows; fewer rows each get more
_SHORTEST_TEXT, _LONGEST_TEXT = 24, 1_500
_LONG_TEXT = 40
_ESCAPED = str.maketrans(dict.fromkeys("<>&'\"", "&#34;"))


class Row(NamedTuple):
    mistake: Mistake
    keys: str  # its actual class, its answer and its sets, by number
    score: str
    shown: list[tuple[str, str | None]]  # each text, and any thumbnail


def _size(text: str) -> int:
    return len(text.translate(_ESCAPED).encode())


def _cut(text: str, room: int) -> str:
    size = _size(text)
    return text if size <= room else text[: len(text) * room // size].rstrip() + "…"


@dataclass(frozen=True)
class RowTable:
    result: ExperimentResult
    room: int  # in rows

    @cached_property
    def _listing(self) -> Listing:
        """Results of format 1 have only the rows."""
        return self.result.listing or Listing(total=None)

    @cached_property
    def _chosen(self) -> tuple[list[Mistake], list[Mistake]]:
        mistakes, fixed = self.result.mistakes, self._listing.fixed
        fixed = fixed[: max(self.room - len(mistakes), self.room // 5)]
        room = self.room - len(fixed)
        return [each for each in mistakes if each.turn < room][:room], fixed

    @property
    def listed(self) -> int:
        return len(self._chosen[0])

    @property
    def total(self) -> int | None:
        return self._listing.total

    @property
    def columns(self) -> list[tuple[str, bool]]:
        """Each one's name, and whether its texts are long."""
        return [
            (name, any(len(row.shown[at][0]) > _LONG_TEXT and not row.shown[at][1] for row in self.rows))
            for at, name in enumerate(self._listing.columns)
        ]

    @property
    def is_scored(self) -> bool:
        return any(each.certainty is not None for each in self._chosen[0])

    @cached_property
    def _labels(self) -> dict[str, int]:
        used = {label for rows in self._chosen for each in rows for label in (each.actual, each.predicted)}
        ordered = [*(name for name in self.result.classes if name in used), *sorted(used - {*self.result.classes})]
        return {label: number for number, label in enumerate(ordered)}

    @cached_property
    def _room_for_a_text(self) -> int:
        """The most bytes that each may have for all to fit. Short texts leave their room to long ones."""
        sizes = sorted(_size(text) for rows in self._chosen for each in rows for text in each.shown)
        left = _BYTES_A_ROW * self.room
        for at, size in enumerate(sizes):
            if size * (len(sizes) - at) > left:
                return min(max(left // (len(sizes) - at), _SHORTEST_TEXT), _LONGEST_TEXT)
            left -= size
        return _LONGEST_TEXT

    @cached_property
    def rows(self) -> list[Row]:
        return [
            Row(
                each,
                " ".join(map(str, (self._labels[each.actual], self._labels[each.predicted], *each.sets))),
                "" if each.certainty is None else figure(each.certainty, "amount"),
                [(_cut(text, self._room_for_a_text), self._listing.thumbnails.get(text)) for text in each.shown],
            )
            for rows in self._chosen
            for each in rows
        ]

    @property
    def json(self) -> str:
        listing, number = self._listing, self._labels
        cells = [each for each in listing.cells if each[0] in number and each[1] in number]
        by_cell: dict[int, list[int]] = {}
        for actual, predicted, size in cells:
            by_cell.setdefault(number[actual], []).extend((number[predicted], size))
        facts = {
            "total": listing.total,
            "labels": [shortened(label) or "(none)" for label in number],
            "classes": [number.get(name) for name in self.result.classes] if self.result.cells else [],
            "actual": [listing.by_actual.get(label) for label in number],
            "predicted": [listing.by_predicted.get(label) for label in number],
            "cells": by_cell,  # by actual class, each answer and its size in turn
            "sets": [(each.kind, each.name, each.total) for each in listing.sets],
        }
        return json.dumps(facts, ensure_ascii=False, separators=(",", ":"))
