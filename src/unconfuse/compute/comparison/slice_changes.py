"""Old against new within each named slice."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unconfuse.compute.comparison import mix
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference import differences
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.sample import Codes, Design, Sample
from unconfuse.model.results import Difference, SliceChange

_FEWEST_ROWS = 10


def slice_changes(pair: Pair, headline: Metric) -> dict[str, dict[str, SliceChange]]:
    """In the headline or, where that needs scores or is undefined, in the share of right answers."""
    right = METRICS[pair.new.result.share_right_id]
    metrics = [right] if headline.needs_rows else [headline, right]

    def change(old: Sample, new: Sample) -> SliceChange | None:
        tests = ((metric, _difference(pair, metric, old, new)) for metric in metrics)
        found = (
            SliceChange(n=new.n, metric=metric.id, change=test) for metric, test in tests if test.value is not None
        )
        return next(found, None) if new.n >= _FEWEST_ROWS else None

    def gain(item: tuple[str, SliceChange]) -> float:
        return METRICS[item[1].metric].direction * (item[1].change.value or 0)

    tables = {
        column: dict(
            sorted(((value, own) for value, *sides in _sides(pair, column) if (own := change(*sides))), key=gain)
        )
        for column in pair.new.slicings
    }
    return {column: table for column, table in tables.items() if table}


def _difference(pair: Pair, metric: Metric, old: Sample, new: Sample) -> Difference:
    if pair.alignment:
        return differences.paired(metric, old, new)
    sides = (old, new) if old.task.multilabel else mix.at_old_mix(old.condensed, new.condensed, pair.new_classes)
    return differences.unpaired(metric, *sides) if sides else Difference(value=None)


def _sides(pair: Pair, column: str) -> Iterator[tuple[str, Sample, Sample]]:
    slicing = pair.new.slicings[column]
    if pair.alignment:
        strata = Codes(pair.beside_old(slicing.codes), len(slicing.values))
        old, new = (replace(side, design=replace(side.design, strata=strata)) for side in pair.aligned)
        old, new = differences.side_by_side(old, new, Design(old.design.units, strata=strata))
        assert old.design.strata
        codes = old.design.strata.codes
        old, new = (replace(side, design=replace(side.design, strata=None)) for side in (old, new))
        for code in np.unique(codes).tolist():
            yield slicing.values[code], old[codes == code], new[codes == code]
        return
    for value in (name for name in pair.new.result.slices[column] if name in pair.old.result.slices.get(column, {})):
        if (before := mix.by_slice(pair.old, column, [value])) and (after := mix.by_slice(pair.new, column, [value])):
            yield value, before[0], after[0]
