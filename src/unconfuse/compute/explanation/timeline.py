"""The figures of each period, and when a lasting fall began."""

from math import comb, log
from typing import NamedTuple

import numpy as np

from unconfuse.compute.analysis.slices import split
from unconfuse.compute.explanation.cases import Cases
from unconfuse.compute.explanation.spots import is_notable
from unconfuse.compute.inference.scan import Trials, needed, z_across_periods
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.model.context import Periods
from unconfuse.model.observations import Flags, Ints, Slicing, sum_by
from unconfuse.model.results import Fall, Timeline, TimelinePoint

_MOST_DIPS = 4
_RECOVERED = 4.0  # how much more evidence a stretch needs, to be preferred to one that lasts to the end


class _Stretch(NamedTuple):
    start: int
    stop: int
    z: float
    wrong: float
    total: float
    expected: float


def timeline(cases: Cases, periods: Periods, cost: float) -> Timeline:
    rows, result, size = cases.experiment.rows, cases.experiment.result, len(periods.starts)
    headline, counted, dated = METRICS[result.headline.metric], rows.counted, periods.codes < size
    # The mistakes of a large class would drown those of a rare one, so that is watched on its own too.
    watched: dict[str | None, Flags] = {None: dated}
    if counted.imbalanced and not rows.task.multilabel:
        is_positive_rare = rows.task.positive is not None and rows.task.positive != counted.largest
        if (
            rare := rows.task.positive if is_positive_rare else counted.smallest if rows.task.is_binary else None
        ) is not None:
            watched[rows.task.classes[rare]] = dated & (cases.classes.codes == rare)
    low, falls = np.zeros(size, bool), []
    for name, chosen in watched.items():
        for each in _stretches(cases.mistakes[chosen], periods.codes[chosen], size, cost + log(len(watched))):
            low[each.start : each.stop] = True
            falls += [(each, name)] * (each.stop == size)
    fall = None
    if falls:
        each, name = max(falls, key=lambda pair: (pair[0].start < size - 1, pair[0].z))
        wrong, total = rows.plain(each.wrong), rows.plain(each.total)
        fall = Fall(start=periods.starts[each.start], of_class=name, wrong=wrong, total=total, expected=each.expected)
    by_period = Slicing([*map(str, range(size + 1))], np.tile(periods.codes, cases.runs))
    points = [
        TimelinePoint(
            start=periods.starts[int(number)],
            n=own.counted.n,
            headline=headline.estimate(own, with_yardstick=False),
            is_low=low[int(number)],
        )
        for number, own, _ in split(rows, by_period, headline.needs_rows)
        if int(number) < size
    ]
    onset = fall.start if fall and fall.start != periods.starts[-1] else None
    return Timeline(period=periods.period, points=points, onset=onset, fall=fall)


def _stretches(trials: Trials, codes: Ints, size: int, cost: float) -> list[_Stretch]:
    """Of periods that are worse beyond noise. One that has ended is set aside, so that it hides no lasting one."""
    found: list[_Stretch] = []
    while size > 1 and len(codes) and len(found) <= _MOST_DIPS and trials.totals[2] > 0:
        sums = np.array([sum_by(codes, size, each) for each in trials.terms])
        before = np.hstack([np.zeros((len(sums), 1)), sums.cumsum(axis=1)])
        start, stop = np.triu_indices(size + 1, 1)
        has_ends = (sums[0, start] > 0) & ((sums[0, stop - 1] > 0) | (stop == size))
        start, stop = start[has_ends], stop[has_ends]
        best = (trials.promise(before[:, stop] - before[:, start]) + _RECOVERED * (stop == size)).argmax()
        first, end = int(start[best]), int(stop[best])
        inside = (codes >= first) & (codes < end)
        price = cost + log(2 * (size - 1 if end == size else comb(size, 2)))
        if (z := trials.z(inside)) <= needed(price) or not is_notable(*(rates := trials.rates(inside))):
            break
        # Periods differ for passing reasons too, so a fall must stand out from that.
        is_clear = end < size or z_across_periods(sums[1], sums[2], first) > needed(log(size - 1))
        total = float(trials.amounts.mass[inside].sum())
        found += [_Stretch(first, end, z, rates[0] * total, total, rates[1])] * is_clear
        if end == size:
            break
        trials, codes = trials[~inside], codes[~inside]
    return found
