"""The rows that `mistakes` lists, chosen so that every cell and set has some."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from unconfuse.compute.analysis.scores.mistakes import SURE, Sureness
from unconfuse.compute.explanation.cases import Cases
from unconfuse.compute.explanation.changes import Change
from unconfuse.compute.explanation.spots import Found
from unconfuse.model.observations import Flags, Ints, RowSource
from unconfuse.model.results import Listing, Mistake, RowSet, SetKind
from unconfuse.wording import explanations as words
from unconfuse.wording.messages import Where

_MOST_THUMBNAILS = 1_000
_SUREST_A_TURN = 4  # Besides one row for each cell and set, each turn takes so many of the surest.


class _Sets(NamedTuple):
    """Sets of rows that do not overlap."""

    kind: SetKind
    names: list[str]
    codes: Ints  # for each row, and −1 if it is in none

    @classmethod
    def one(cls, kind: SetKind, name: str, members: Flags) -> "_Sets":
        return cls(kind, [name], members.astype(np.int8) - 1)


def _places(codes: Ints) -> Ints:
    """How many earlier rows have the same code."""
    order = np.argsort(codes, kind="stable")
    ordered, places = codes[order], np.empty(len(codes), np.int64)
    places[order] = np.arange(len(codes)) - np.searchsorted(ordered, ordered)
    return places


def _in_turns(cells: Ints, sets: list[_Sets]) -> Ints:
    """The order in which to list rows that come surest first. In a turn, the largest cells go first."""
    turn = np.minimum(_places(cells), np.arange(len(cells)) / _SUREST_A_TURN + 0.5)
    for each in sets:
        members = np.flatnonzero(each.codes >= 0)
        turn[members] = np.minimum(turn[members], _places(each.codes[members]) + 0.25)
    return np.lexsort((-np.bincount(cells)[cells], turn))


@dataclass(frozen=True)
class Lister:
    cases: Cases
    source: RowSource
    sureness: Sureness
    spots: list[Found]
    changes: list[Change]
    broken_spots: list[tuple[Change, Found]]
    alike: tuple[Flags, int]  # the cases that every model and run gets wrong in one way, and how many models there are

    @cached_property
    def _wrong(self) -> tuple[Ints, Ints, Ints]:
        """The rows, surest first: their records, their places in `sureness`, and how many runs gave that answer."""
        records = np.flatnonzero(self.cases.experiment.rows.wrong)
        order = np.argsort(-np.nan_to_num(self.sureness.margin, nan=-np.inf), kind="stable")
        if self.cases.runs == 1:
            return records[order], order, np.ones(len(order), int)
        keys = self.cases.labels[1][records[order]].astype(np.int64) * len(self.cases) + records[order] % len(
            self.cases
        )
        _, first, runs = np.unique(keys, return_index=True, return_counts=True)
        order, runs = order[np.sort(first)], runs[np.argsort(first)]
        return records[order], order, runs

    def _sets(self) -> Iterator[_Sets]:
        (records, places, _), (alike, models) = self._wrong, self.alike
        cases = records % len(self.cases)
        for found in self.spots:
            yield _Sets.one("spot", words.conditions(found.spot), found.cases[cases])
        for change in self.changes:
            yield _Sets.one("broken", words.changed_rows("Broken", change.baseline), change.loss[cases] > 0)
        for change, found in self.broken_spots:
            name = f"{words.changed_rows('Broken', change.baseline)}, {words.where(found.spot)}"
            yield _Sets.one("broken", name, (change.loss[cases] > 0) & found.cases[cases])
        yield _Sets.one("suspect", words.sure_mistakes(SURE), self.sureness.is_sure[places])
        if models > 1 or self.cases.runs > 1:
            yield _Sets.one("suspect", words.wrong_alike(models, self.cases.runs), alike[cases])
        for column, slicing in self.cases.experiment.slicings.items():
            names = [words.slice_name(Where(column, value)) for value in slicing.values]
            yield _Sets("slice", names, slicing.codes[records])

    def _label(self, record: int, side: int) -> str:
        rows = self.cases.experiment.rows
        return ", ".join(rows.task.classes[index] for index in rows.outcomes.classes_of(record)[side])

    def _rows(self, records: Ints, sets: list[_Sets], chosen: Ints, numbers: list[Ints]) -> list[Mistake]:
        """`chosen` are places among `records` and in `sets`, in the order of their turns."""
        if not len(chosen):
            return []
        picked = records[chosen]
        rows = zip(picked.tolist(), chosen.tolist(), self.source.names(picked), self.source.texts(picked), strict=True)
        return [
            Mistake(
                row=name,
                actual=self._label(record, 0),
                predicted=self._label(record, 1),
                turn=turn,
                sets=[int(own[each.codes[at]]) for each, own in zip(sets, numbers, strict=True) if each.codes[at] >= 0],
                shown=texts,
            )
            for turn, (record, at, name, texts) in enumerate(rows)
        ]

    def _fixed(self, listed: list[RowSet]) -> list[Mistake]:
        """Rows that are now right, each with the answer that it had."""
        gains = [change.loss < 0 for change in self.changes]
        cases = np.flatnonzero(np.any(gains, axis=0)) if gains else np.arange(0)
        if not len(cases):
            return []
        right = ~self.cases.experiment.rows.wrong.reshape(self.cases.runs, -1)
        records = right[:, cases].argmax(axis=0) * len(self.cases) + cases
        sets = [
            _Sets.one("fixed", words.changed_rows("Fixed", change.baseline), own[cases])
            for change, own in zip(self.changes, gains, strict=True)
        ]
        chosen = _in_turns(self.cases.labels[0][records], sets)[: -(-self.source.most // 2)]
        rows = self._rows(records, sets, chosen, _numbered(sets, listed))
        before = (next(each.answer(case) for each in self.changes if each.loss[case] < 0) for case in cases[chosen])
        return [row.model_copy(update={"before": answer}) for row, answer in zip(rows, before, strict=True)]

    def listed(self) -> tuple[list[Mistake], Listing]:
        records, places, runs = self._wrong
        actual, predicted = (side[records] for side in self.cases.labels)
        _, cells = np.unique(
            actual.astype(np.int64) * (int(predicted.max(initial=0)) + 1) + predicted, return_inverse=True
        )
        sets, named = list(self._sets()), list[RowSet]()
        chosen = _in_turns(cells, sets)[: self.source.most]
        rows, certainties = self._rows(records, sets, chosen, _numbered(sets, named)), self.sureness.certainty[places]
        rows = [
            row.model_copy(
                update={
                    "certainty": None if np.isnan(certainties[at]) else float(certainties[at]),
                    "runs": int(runs[at]) if self.cases.runs > 1 else None,
                }
            )
            for row, at in zip(rows, chosen, strict=True)
        ]
        fixed = self._fixed(named)
        in_cell, of_truth, of_answer = (np.bincount(each)[each[chosen]].tolist() for each in (cells, actual, predicted))
        listing = Listing(
            total=len(records),
            cells=list({(row.actual, row.predicted, size): None for row, size in zip(rows, in_cell, strict=True)}),
            by_actual={row.actual: size for row, size in zip(rows, of_truth, strict=True)},
            by_predicted={row.predicted: size for row, size in zip(rows, of_answer, strict=True)},
            sets=named,
            fixed=fixed,
            columns=self.source.columns,
            thumbnails=self.source.thumbnails(
                (text for row in sorted([*rows, *fixed], key=lambda row: row.turn) for text in row.shown),
                _MOST_THUMBNAILS,
            ),
        )
        return [rows[turn] for turn in np.argsort(chosen)], listing


def _numbered(sets: list[_Sets], named: list[RowSet]) -> list[Ints]:
    """Add the sets that have rows to `named`, and give each one's place there."""
    places = []
    for each in sets:
        totals = np.bincount(each.codes[each.codes >= 0], minlength=len(each.names))
        places.append(len(named) + np.cumsum(totals > 0) - 1)
        named += [RowSet(kind=each.kind, name=each.names[at], total=totals[at]) for at in np.flatnonzero(totals)]
    return places
