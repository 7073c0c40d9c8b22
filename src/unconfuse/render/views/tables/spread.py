"""The headline metric in each run and each fold, as dots on one scale."""

from dataclasses import dataclass

from unconfuse.model.results import Estimate, ExperimentResult
from unconfuse.render.views.tables.figures import Gauge, gauges, span
from unconfuse.wording.numbers import Unit


@dataclass(frozen=True)
class SpreadRow:
    part: str  # "run" or "fold"
    number: int
    extent: str
    gauge: Gauge | None


@dataclass(frozen=True)
class SpreadTable:
    rows: list[SpreadRow]
    scale: str


def spread_table(result: ExperimentResult, unit: Unit) -> SpreadTable | None:
    headline = result.metrics[result.headline.metric]
    parts = {"run": headline.runs or [], "fold": [each.value for each in result.folds]}
    defined = {
        part: known for part, values in parts.items() if (known := [each for each in values if each is not None])
    }
    if not defined:
        return None
    drawn, scale = gauges([headline.model_copy(update={"runs": values}) for values in defined.values()], unit)
    rows = [
        SpreadRow(part, len(parts[part]), span(Estimate(value=None, low=min(values), high=max(values)), unit), gauge)
        for (part, values), gauge in zip(defined.items(), drawn, strict=True)
    ]
    return SpreadTable(rows, scale)
