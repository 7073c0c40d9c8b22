"""What changed since the last run, and each experiment's trend."""

from collections.abc import Collection

from unconfuse.compute.judgement.blind_spots import STALE
from unconfuse.history.past import Past
from unconfuse.history.summary import ExperimentSummary
from unconfuse.model.results import (
    Comparison,
    ExperimentResult,
    Finding,
    History,
    RunStamp,
    SinceLastRun,
    TrendPoint,
    Usual,
)

_RUNS_IN_A_TREND = 90
_CLASSES_IN_A_TREND = 5


def history(
    past: Past,
    experiments: list[ExperimentResult],
    comparisons: list[Comparison],
    summaries: dict[str, ExperimentSummary],
    configured: Collection[str],
) -> History:
    usual = {(each.candidate, each.headline): each.usual for each in comparisons if each.usual}
    last = past.earlier[-1] if past.earlier else None
    return History(
        run=past.run,
        previous=last.run if last else None,
        experiments={
            each.name: _since(past, each, summaries[each.name], usual.get((each.name, each.headline.metric)))
            for each in experiments
        },
        experiments_gone=[name for name in last.experiments if name not in configured] if last else [],
    )


def _since(past: Past, now: ExperimentResult, summary: ExperimentSummary, usual: Usual | None) -> SinceLastRun:
    run, before = next(iter(past.compared_runs(now.name)), (None, now))

    def absent_from(one: ExperimentResult, other: ExperimentResult, *, by_severity: bool) -> list[Finding]:
        seen = {(each.code, by_severity and each.severity) for each in other.findings}
        return [each for each in one.findings if (each.code, by_severity and each.severity) not in seen]

    def only_in(one: ExperimentResult, other: ExperimentResult) -> list[str]:
        return [
            name for name in one.classes if name not in other.per_class and name not in (one.no_answer, one.abstention)
        ]

    return SinceLastRun(
        previous=run and RunStamp(id=run.id, created=run.created, label=run.label),
        new_findings=absent_from(now, before, by_severity=True),
        resolved_findings=[each for each in absent_from(before, now, by_severity=False) if each.code != STALE],
        classes_added=only_in(now, before),
        classes_removed=only_in(before, now),
        usual=usual,
        trend=_trend(past, now.name, summary),
    )


def _trend(past: Past, name: str, now: ExperimentSummary) -> list[TrendPoint]:
    """The latest runs or, if it is compared with an older one, a thinner line that reaches back to that."""
    series = [(each.run, each.experiments[name]) for each in past.earlier if name in each.experiments]
    series.append((past.run, now))
    compared = {run.id for run, _ in past.compared_runs(name)}
    oldest = next((place for place, (run, _) in enumerate(series) if run.id in compared), 0)
    last = len(series) - 1
    start = max(0, min(oldest, len(series) - _RUNS_IN_A_TREND))
    step = 1 if last - start < _RUNS_IN_A_TREND else -(-(last - start) // (_RUNS_IN_A_TREND - 2))
    places = sorted({*range(start, last, step), max(last - 1, 0), last})
    classes = list(now.recalls)[:_CLASSES_IN_A_TREND]

    def point(place: int, before: int) -> TrendPoint:
        (run, own), earlier = series[place], series[before][1].test_set
        return TrendPoint(
            created=run.created,
            label=run.label,
            new_test_set=bool(earlier and own.test_set and earlier != own.test_set),
            runs_ago=len(series) - 1 - place,
            headline=own.in_terms_of(now.meanings).figures.get(now.headline),
            recalls={label: own.recalls[label] for label in classes if label in own.recalls},
        )

    return list(map(point, places, [start, *places]))
