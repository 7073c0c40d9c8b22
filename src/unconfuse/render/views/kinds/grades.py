"""The misses by distance and direction."""

from collections.abc import Iterator

from unconfuse.model.results import Definition, ExperimentResult
from unconfuse.render.views.tables.grid import Entry, Grid
from unconfuse.wording.kinds import grades as words
from unconfuse.wording.numbers import count, percent

_DISTANCES = {"1 grade": slice(0, 1), "2 grades": slice(1, 2), "3 or more": slice(2, None), "Any": slice(None)}


def grids(result: ExperimentResult, _: dict[str, Definition]) -> Iterator[Grid]:
    if (grading := result.grading) is None:
        return
    rows = [
        [Entry(name), *(Entry(count(each), percent(each / result.total)) for each in (low, high, low + high))]
        for name, part in _DISTANCES.items()
        if (part.start or 0) < len(result.real_classes) - 1
        for low, high in [(sum(grading.too_low[part]), sum(grading.too_high[part]))]
    ]
    yield Grid("How far off it is", ["Off by", "Too low", "Too high", "Either"], rows, note=words.lean(result))
