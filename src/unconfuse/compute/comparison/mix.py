"""Two different test sets, brought to one mix of classes and slices."""

import numpy as np

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.inference.differences import corrected, unpaired_shares
from unconfuse.compute.inference.intervals import independent_rows
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Ints, sum_by
from unconfuse.model.results import Estimate, ExperimentResult

_SMALLEST_SHIFT = 0.02


def shares(result: ExperimentResult, column: str, values: list[str]) -> list[float]:
    return [own.n / result.n if (own := result.slices[column].get(value)) else 0.0 for value in values]


def shifted_column(old: ExperimentResult, new: ExperimentResult) -> str | None:
    """The named column whose mix changed most, if any did beyond noise."""
    shifts = {}
    for column in (name for name in new.slices if name in old.slices and new.cells):
        values = list(old.slices[column] | new.slices[column])
        before, after = (np.array(shares(side, column, values)) for side in (old, new))
        sizes = np.full(len(values), independent_rows(old)), np.full(len(values), independent_rows(new))
        tests = unpaired_shares(
            [Estimate(value=each) for each in before], [Estimate(value=each) for each in after], sizes
        )
        # Numbers that were cut at other places give slices with other names, which say nothing of the mix.
        is_comparable = min(before[after > 0].sum(), after[before > 0].sum()) > 0.5
        if is_comparable and any(each.beyond_noise for each in corrected(tests.each())):
            shifts[column] = np.abs(after - before).sum() / 2
    return max((name for name in shifts if shifts[name] >= _SMALLEST_SHIFT), key=shifts.__getitem__, default=None)


def by_slice(experiment: Evaluated, column: str, values: list[str]) -> tuple[Sample, Ints] | None:
    """Its records that have one of these values, and each one's place among them. An earlier run has only counts."""
    if slicing := experiment.slicings.get(column):
        place = {value: index for index, value in enumerate(values)}
        codes = np.array([place.get(value, -1) for value in slicing.values])[slicing.codes]
        return experiment.rows[codes >= 0], codes[codes >= 0]
    result = experiment.result
    parts = [result.slices[column][value] for value in values]
    if not (cells := [cell for own in parts for cell in own.cells]):
        return None
    size = sum(own.n for own in parts) * (independent_rows(result) / result.n)
    return Sample.from_cells(experiment.rows.task, cells, size), np.repeat(
        np.arange(len(parts)), [len(own.cells) for own in parts]
    )


def at_old_mix(
    old: Sample, new: Sample, new_classes: Ints, slices: tuple[Ints, Ints] | None = None
) -> tuple[Sample, Sample] | None:
    """Both sides with the old one's mass in each class, and slice, that both have. None if they share none."""
    old_keys, new_keys = new_classes[old.outcomes.actual].astype(np.int64), new.outcomes.actual.astype(np.int64)
    if slices:
        old_keys, new_keys = (
            np.where(old_keys < 0, -1, old_keys + new.size * slices[0]),
            new_keys + new.size * slices[1],
        )
    keys, strata = np.unique(np.concatenate([old_keys, new_keys]), return_inverse=True)
    first, second = np.split(strata, [len(old_keys)])
    wanted = sum_by(first, len(keys), old.amounts.mass) * (sum_by(second, len(keys), new.amounts.mass) > 0)
    return (old.at_mix(first, wanted), new.at_mix(second, wanted)) if wanted.any() else None
