"""Slices by several columns at once, and the groups that `fairness` measures against."""

from math import prod

import numpy as np

from unconfuse.config.models import CROSSED_BY, Experiment
from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.model.limits import MAX_SLICE_VALUES
from unconfuse.model.observations import Amounts, Slicing
from unconfuse.spelling import Spellings, cleaned
from unconfuse.wording.phrases import names, quoted


def crossed(parts: list[Slicing], name: str) -> Slicing:
    """Only the combinations that occur."""
    whole, *others = parts
    for part in others:
        sizes = len(whole.values), len(part.values)
        keys = whole.codes.astype(np.int32) * sizes[1] + part.codes
        occurs = np.bincount(keys, minlength=prod(sizes)) > 0
        if occurs.sum() > MAX_SLICE_VALUES:
            raise UnconfuseError(
                f"The slice `{name}` has more than {MAX_SLICE_VALUES:,} values, the limit. Cross coarser columns.",
                setting="slices",
            )
        pairs = zip(*np.unravel_index(np.flatnonzero(occurs), sizes), strict=True)
        values = [whole.values[first] + CROSSED_BY + part.values[second] for first, second in pairs]
        whole = Slicing(values, (np.cumsum(occurs) - 1).astype(np.int16)[keys])
    return whole


def references(settings: Experiment, columns: dict[str, Slicing], amounts: Amounts) -> dict[str, str]:
    """By slice. A crossed one has a reference if each of its columns has."""
    found = {}
    for column, wanted in settings.fairness.items():
        if (slicing := columns.get(column)) is None:
            raise UnconfuseError(f"`fairness` names `{column}`, which holds the runs.", setting="fairness")
        rows = amounts.summed(slicing.codes, len(slicing.values)).mass
        values = [value for value, mass in zip(slicing.values, rows, strict=True) if mass]
        at = Spellings({value: at for at, value in enumerate(values)}).find(cleaned(wanted))
        if at is None:
            raise UnconfuseError(
                f"`fairness` names {quoted(wanted)} as the reference, but no row has it in `{column}`.",
                private=f"The groups are {names(values, 8)}.{did_you_mean(wanted, values)}",
                setting="fairness",
            )
        found[column] = values[at]
    return {
        name: CROSSED_BY.join(found[column] for column in own)
        for name, own in settings.slicings.items()
        if all(column in found for column in own)
    }
