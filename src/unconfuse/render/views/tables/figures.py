"""A figure with its range and its yardstick, in words and as a small gauge."""

from dataclasses import dataclass
from math import ceil, floor, log10

from unconfuse.model.results import Definition, Estimate, ExperimentResult
from unconfuse.wording.documents.report import question
from unconfuse.wording.numbers import UNBOUNDED, Unit, figure, without_point_zero


@dataclass(frozen=True)
class Gauge:
    """Positions along a track, in percent of its length."""

    dot: float
    start: float
    length: float
    mark: float | None
    alarming: bool = False
    rings: tuple[float, ...] = ()  # one for each run


def gauge(
    estimate: Estimate, lowest: float = 0, highest: float = 1, mark: float | None = None, *, alarming: bool = False
) -> Gauge | None:
    if estimate.value is None:
        return None

    def along(value: float) -> float:
        return round(min(max((value - lowest) / ((highest - lowest) or 1), 0), 1) * 100, 1)

    low, high = (along(estimate.value if end is None else end) for end in (estimate.low, estimate.high))
    rings = tuple(dict.fromkeys(along(each) for each in estimate.runs or () if each is not None))
    return Gauge(
        along(estimate.value), low, round(high - low, 1), None if mark is None else along(mark), alarming, rings
    )


def span(estimate: Estimate, unit: Unit = "share") -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    ends = (figure(estimate.low, unit, extra) for extra in range(4))
    extra = next((extra for extra, low in enumerate(ends) if low != figure(estimate.high, unit, extra)), 0)
    return f"{figure(estimate.low, unit, extra)} to {figure(estimate.high, unit, extra)}"


@dataclass(frozen=True)
class MetricRow:
    id: str
    name: str
    question: str
    value: str
    span: str
    no_skill: str
    no_skill_by: str
    gauge: Gauge | None


def _briefly(how: str) -> str:
    return how if len(how) <= 32 else "one fixed answer"


def metric_row(metric: str, experiment: ExperimentResult, definition: Definition) -> MetricRow:
    estimate, unit = experiment.metrics[metric], definition.unit
    rival = estimate.no_skill
    highest = 1.1 * max(estimate.high or 0, rival or 0, definition.ideal or 0) if unit in UNBOUNDED else 1
    lowest = -1 if unit == "coefficient" else 1.1 * min(estimate.low or 0, 0)
    direction = 1 if definition.higher_is_better else -1
    beaten = estimate.value is not None and rival is not None and direction * (estimate.value - rival) <= 1e-12
    return MetricRow(
        id=metric,
        name=definition.name,
        question=question(definition, experiment),
        value=figure(estimate.value, unit),
        span=estimate.reason or span(estimate, unit),
        no_skill="" if rival is None else figure(rival, unit),
        no_skill_by=_briefly(estimate.no_skill_by or ""),
        gauge=gauge(estimate, lowest, highest, rival, alarming=beaten),
    )


def gauges(estimates: list[Estimate], unit: Unit, mark: float | None = None) -> tuple[list[Gauge | None], str]:
    """Gauges on one scale that just holds them all, and that scale in words."""
    ends = [
        end for each in estimates for end in (each.low, each.high, mark, *(each.runs or ())) if end is not None
    ] or [0, 1]
    step = 10.0 ** floor(log10((max(ends) - min(ends)) or 1) - 0.3)
    lowest, highest = floor(min(ends) / step + 1e-9) * step, ceil(max(ends) / step - 1e-9) * step
    scale = without_point_zero(span(Estimate(value=None, low=lowest, high=highest), unit))
    return [gauge(each, lowest, highest, mark) for each in estimates], scale
