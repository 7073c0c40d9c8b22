"""What slices have beyond their matrix: how good their scores are, and their ratios to a reference group."""

from collections.abc import Iterator

from unconfuse.model.results import SCORES_BY_SLICE, Definition, Estimate, ExperimentResult, SliceResult
from unconfuse.render.views.tables.figures import span
from unconfuse.render.views.tables.grid import Entry, Grid, with_range
from unconfuse.wording.kinds import groups as words
from unconfuse.wording.numbers import count, percent
from unconfuse.wording.phrases import shortened

_MOST_ROWS = 24
_RATES = {"selection_rate": "Selected", "false_positive_rate": "False alarms", "false_negative_rate": "Misses"}


def grids(result: ExperimentResult, definitions: dict[str, Definition]) -> Iterator[Grid]:
    explained = False
    for column, slices in result.slices.items():
        reference = result.references.get(column)
        shown = sorted(slices, key=lambda value: (value != reference, -slices[value].n))[:_MOST_ROWS]
        names, left_out = [_named(value, slices[value]) for value in shown], len(slices) - len(shown)
        if reference is not None:
            yield Grid(
                words.ratios_title(column, reference),
                ["Group", "Base rate", *(heading for rate in _RATES.values() for heading in (rate, "Ratio"))],
                [[name, *_ratios(slices[value], value == reference)] for name, value in zip(names, shown, strict=True)],
                left_out,
                note="" if explained else words.about_ratios(result),
            )
            explained = True
        metrics = [name for name in SCORES_BY_SLICE if all(name in each.metrics for each in slices.values())]
        if metrics and metrics != [result.headline.metric]:
            rows = [
                [name, *(with_range(slices[value].metrics[each], definitions[each].unit) for each in metrics)]
                for name, value in zip(names, shown, strict=True)
            ]
            header = ["Slice", *(definitions[name].name for name in metrics)]
            yield Grid(f"Its scores, by {shortened(column)}", header, rows, left_out)


def _named(value: str, own: SliceResult) -> Entry:
    return Entry(shortened(value), f"n = {count(own.n)}{', too few to judge' * own.too_small}")


def _ratios(own: SliceResult, is_reference: bool) -> Iterator[Entry]:
    yield Entry(percent(own.rates["base_rate"].value))
    for rate in _RATES:
        yield Entry(percent(own.rates[rate].value))
        yield Entry("1") if is_reference else _times(own.ratios[rate])


def _times(ratio: Estimate) -> Entry:
    if ratio.value is None or ratio.low is None or ratio.high is None:
        return with_range(ratio)
    ends = f"{ratio.low:.2f}", f"{ratio.high:.2f}"
    return Entry(f"{ratio.value:.2f}", " to ".join(ends) if ends[0] != ends[1] else span(ratio, "amount"))
