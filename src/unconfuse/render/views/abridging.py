"""Which experiments lose their pictures and secondary tables, so that a page of dozens stays under 1 MB.

The sizes are estimates, in bytes: drawing a section only to weigh it would cost the time that leaving it out saves.
"""

from collections import Counter

from unconfuse.model.results import Comparison
from unconfuse.render.views.experiment import ExperimentView

_ROOM = 820_000  # beside the fonts, the styles and the guide
_ROW, _LONG_LIST_ROW, _CELL = 480, 80, 65
_VERDICT, _OTHER_METRICS = 3_000, 2_500
_HEADINGS_OF_A_COMPARISON = 8  # in rows
_CHART, _CURVE, _HEATMAP = 11_000, 6_000, 38_000


def abridged(by_need: list[ExperimentView], comparisons: list[Comparison], least_in_full: int) -> set[str]:
    """The names of those that do not fit, from the end of `by_need`."""
    changes: Counter[str] = Counter()
    for one in comparisons:
        rows = len(one.differences) + len(one.changed_classes) + sum(min(len(each), 40) for each in one.slices.values())
        changes[one.candidate] += _ROW * (rows + _HEADINGS_OF_A_COMPARISON)
    size = sum(map(_always_shown, by_need))
    for place, each in enumerate(by_need):
        size += _extras(each) + changes[each.result.name]
        if size > _ROOM and place >= least_in_full:
            return {one.result.name for one in by_need[place:]}
    return set()


def _always_shown(view: ExperimentView) -> int:
    result, classes = view.result, len(view.classes.rows)
    cells = 12 * classes if view.multilabel else 0 if view.has_heatmap else classes**2
    rows = len(view.main_ids) + len(view.score_ids) + classes + 4 * len(result.thresholds[:1])
    rows += sum(len(table.rows) + 2 for table in view.slices)
    return _VERDICT + _CELL * cells + _ROW * rows + _LONG_LIST_ROW * view.listed_rows


def _extras(view: ExperimentView) -> int:
    result = view.result
    has_chart = (result.curves or result.calibration) and not view.curves_shown_elsewhere
    return (
        _OTHER_METRICS
        + _LONG_LIST_ROW * len(view.classes.longer_list)
        + (_CHART + _CURVE * len(result.curves) if has_chart else 0)
        + _HEATMAP * view.has_heatmap
    )
