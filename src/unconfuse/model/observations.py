"""What readers hand to the compute stage: class numbers and amounts in numpy arrays, with no text of any row."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from unconfuse.model.results import InputFile
from unconfuse.threads import in_threads

if TYPE_CHECKING:
    from unconfuse.model.context import Context

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

NO_ANSWER = "(no answer)"
PROBABILITY_ROUNDING = 1e-3  # real files hold probabilities such as 1.00001
_DENSE_GROUPS = 1 << 22
_SLAB = 1 << 16


def sum_by(groups: Ints, size: int, values: Floats | Flags | None = None) -> Floats:
    """np.bincount, a slab at a time: it copies its arguments to 64 bits, and a slab's copy stays in the cache."""
    step, totals = max(_SLAB, 8 * size), np.zeros(size)
    for start in range(0, len(groups), step):
        part = slice(start, start + step)
        totals += np.bincount(groups[part], None if values is None else values[part], size)
    return totals


def looked_up(table: NDArray[Any], codes: Ints) -> NDArray[Any]:
    """table[codes], a slab at a time for the same reason."""
    result = np.empty(len(codes), table.dtype)
    for start in range(0, len(codes), _SLAB):
        table.take(codes[start : start + _SLAB], out=result[start : start + _SLAB], mode="wrap")
    return result


@dataclass(frozen=True)
class Amounts:
    """How much each record stands for: rows, their summed weight, and their summed squared weight."""

    rows: Floats
    mass: Floats
    squares: Floats
    weighted: bool = True
    one_each: bool = False  # every record is one row of weight 1, which spares the arithmetic

    @classmethod
    def counted(cls, rows: Floats) -> Amounts:
        return cls(rows, rows, rows, weighted=False)

    @classmethod
    def ones(cls, size: int) -> Amounts:
        return replace(cls.counted(np.broadcast_to(1.0, size)), one_each=True)

    def _each(self, change: Callable[[Floats], Floats]) -> Amounts:
        rows = change(self.rows)
        return Amounts(rows, change(self.mass), change(self.squares)) if self.weighted else Amounts.counted(rows)

    def __getitem__(self, chosen: Ints | Flags) -> Amounts:
        if self.one_each:
            return Amounts.ones(int(np.count_nonzero(chosen)) if chosen.dtype == bool else len(chosen))
        return self._each(lambda values: values[chosen])

    def summed(self, groups: Ints, size: int) -> Amounts:
        if self.one_each:
            return Amounts.counted(sum_by(groups, size))
        return self._each(lambda values: sum_by(groups, size, values))

    def times(self, copies: float) -> Amounts:
        """As if each record occurred so many times."""
        return self._each(lambda values: values * copies)

    def stretched(self, factor: float) -> Amounts:
        """With each record's variance multiplied."""
        squares = np.broadcast_to(float(factor), len(self.rows)) if self.one_each else self.squares * factor
        return Amounts(self.rows, self.mass, squares)

    def scaled(self, factors: Floats) -> Amounts:
        return Amounts(self.rows, self.mass * factors, self.squares * factors**2)


def grouped(columns: Sequence[Ints], sizes: Sequence[int], amounts: Amounts) -> tuple[list[Ints], Amounts]:
    """The combinations that occur in the columns, in order, with the amounts of each."""
    space = int(np.prod(sizes, dtype=np.int64))
    keys: Any = columns[0].astype(np.int16 if space < 1 << 15 else np.int32 if space < 1 << 31 else np.int64)
    for column, size in zip(columns[1:], sizes[1:], strict=True):
        keys *= size
        np.add(keys, column, out=keys, casting="unsafe")
    if space <= min(_DENSE_GROUPS, 16 * len(keys) + 1024):
        distinct, totals = np.arange(space), amounts.summed(keys, space)
    elif amounts.one_each:
        keys.sort()
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))[: len(keys)]
        distinct, totals = keys[starts], Amounts.counted(np.diff(starts, append=len(keys)).astype(float))
    else:
        distinct, groups = np.unique(keys, return_inverse=True)
        totals = amounts.summed(groups, len(distinct))
    occurring = totals.rows > 0
    return list(np.unravel_index(distinct[occurring], sizes)), totals[occurring]


@dataclass(frozen=True)
class Scores:
    """The model's certainty for each record, in whichever forms the input has. NaN marks a record without one."""

    score: Floats | None = None  # of the positive class
    confidence: Floats | None = None
    probabilities: Floats | None = None  # records by classes
    threshold: float | None = None  # that turned scores into answers, where we did that
    label_thresholds: Floats | None = None  # the same for each label of a multi-label task

    def __getitem__(self, chosen: Ints | Flags) -> Scores:
        forms = (None if form is None else form[chosen] for form in (self.score, self.confidence, self.probabilities))
        return replace(self, score=next(forms), confidence=next(forms), probabilities=next(forms))


@dataclass(frozen=True)
class Costs:
    """What each mistake costs. A right answer is free unless it is listed."""

    listed: dict[tuple[int, int], float]  # by actual and predicted class
    default: float = 0.0
    by_label: tuple[tuple[float, float], ...] = ()  # With several labels a row: each one's miss and false alarm.

    def of(self, actual: Ints, predicted: Ints) -> Floats:
        keys = np.array([(row << 32) + column for row, column in sorted(self.listed)] + [1 << 62])
        prices = np.array([self.listed[pair] for pair in sorted(self.listed)] + [0.0])
        wanted = (actual.astype(np.int64) << 32) + predicted
        place = np.searchsorted(keys, wanted)
        return np.where(keys[place] == wanted, prices[place], self.default * (actual != predicted))


@dataclass(frozen=True)
class Parents:
    """One level of a hierarchy."""

    names: list[str]
    of: tuple[int, ...]  # for each real class
    fingerprint: str  # of the whole hierarchy, with the classes that have no rows


@dataclass(frozen=True)
class Slicing:
    values: list[str]
    codes: Ints


@dataclass(frozen=True)
class Grouping:
    """Records that share a code are not independent. The groups' own values are not kept."""

    codes: Ints
    size: int
    column: str | None  # None where an id repeats


@dataclass(frozen=True)
class Reading:
    """How the input was understood, for the report's method section."""

    inputs: list[InputFile] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    dropped: int = 0  # with runs, cases rather than rows
    repeated_ids: int = 0  # rows beyond the first of their id, where no column explains that
    unparsed: int = 0  # rows whose answer is a text that names no class, or several
    unused_scores: list[str] = field(default_factory=list)
    unused_columns: int = 0


@dataclass(frozen=True)
class RowSource:
    """The way back to the file, for the few records that are listed."""

    most: int
    names: Callable[[Ints], list[str]]  # the id or line of each
    columns: list[str] = field(default_factory=list)
    texts: Callable[[Ints], list[list[str]]] = lambda chosen: [[] for _ in chosen]  # of those columns
    thumbnails: Callable[[Iterable[str], int], dict[str, str]] = lambda texts, most: {}  # of those that name images


@dataclass(frozen=True)
class Observations:
    """One experiment's records. A record is a row, or a group of rows with the same two labels.

    In a multi-label task, `actual` and `predicted` are sparse 0/1 tables of records by classes.
    """

    classes: list[str]
    positive: int | None
    positive_reason: str
    actual: Ints
    predicted: Ints
    amounts: Amounts
    reading: Reading = field(default_factory=Reading)
    scores: Scores = field(default_factory=Scores)
    slices: dict[str, Slicing] = field(default_factory=dict)
    costs: Costs | None = None
    multilabel: bool = False
    no_answer: int | None = None  # the class, always the last, that stands for a missing answer
    abstention: int | None = None  # the class, just after the real ones, for leaving a case to someone else
    hierarchy: list[Parents] = field(default_factory=list)  # the nearest level first
    references: dict[str, str] = field(default_factory=dict)  # by slice, the group that the others are measured against
    groups: Grouping | None = None
    runs: list[str] = field(default_factory=list)  # The records are a block for each, of the same cases in one order.
    folds: Slicing | None = None
    in_row_order: bool = False
    ids: NDArray[np.uint64] | None = None  # hashed
    context: Context | None = None
    source: RowSource | None = None

    @property
    def real_classes(self) -> list[str]:
        return self.classes[: self.abstention or self.no_answer]


def matching_order(wanted: NDArray[np.uint64], given: NDArray[np.uint64]) -> Ints | None:
    """The order that makes `given` equal `wanted`, if both hold the same ids, once each."""
    if len(wanted) != len(given):
        return None
    if np.array_equal(wanted, given):
        return None if hash_order(wanted) is None else np.arange(len(wanted))
    wanted_order, given_order = in_threads(hash_order, (wanted, given))
    if wanted_order is None or given_order is None:
        return None
    order = np.empty_like(given_order)
    order[wanted_order] = given_order
    return order if np.array_equal(given[order], wanted) else None


def mixed(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The finaliser of SplitMix64, in place. It is one-to-one."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state ^= state >> np.uint64(shift)
        state *= np.uint64(factor)
    state ^= state >> np.uint64(31)
    return state


def distinct_keys(ids: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The hashed ids, with each repeat told apart by how many came before it."""
    ordered = np.sort(ids)
    if (is_new := np.append(True, ordered[1:] != ordered[:-1])).all():
        return ids
    places = np.arange(len(ids), dtype=np.uint64)
    keys = np.empty_like(ids)
    keys[np.argsort(ids, kind="stable")] = ordered + mixed(places - np.maximum.accumulate(places * is_new))
    return keys


def hash_order(hashes: NDArray[np.uint64]) -> Ints | None:
    """argsort, or None if a hash repeats. Sorting with each position packed into the low bits is many times faster."""
    bits = np.uint64(len(hashes).bit_length())
    packed = hashes >> bits
    packed <<= bits
    packed |= np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    tied = np.flatnonzero((packed[1:] ^ packed[:-1]) >> bits == 0)
    packed &= (np.uint64(1) << bits) - np.uint64(1)
    order, unsettled = packed.view(np.int64), np.union1d(tied, tied + 1)
    distinct, first = np.unique(hashes[order[unsettled]], return_index=True)
    if len(distinct) < len(unsettled):
        return None
    order[unsettled] = order[unsettled][first]
    return order


def merged_columns(table: Floats, owners: Sequence[int]) -> Floats:
    """The sum of each owner's columns."""
    merged = np.zeros((len(table), max(owners) + 1), table.dtype, order="F")
    step = max(1, _SLAB * 16 // len(owners)) if table.flags.c_contiguous else len(table)
    for start in range(0, len(table), step):
        for column, owner in enumerate(owners):
            merged[start : start + step, owner] += table[start : start + step, column]
    return merged


def likeliest(values: Floats) -> Ints:
    # In slabs, because argmax across a column-major table copies it.
    slab = max(1, 1_000_000 // values.shape[1])
    return np.concatenate(
        [values[start : start + slab].argmax(axis=1) for start in range(0, len(values), slab)]
    ).astype(np.int32)
