"""The table of all experiments: a leaderboard for each group that can be compared, then the rest."""

from dataclasses import dataclass

from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.figures import Gauge, MetricRow, gauges
from unconfuse.results import Results, Status


@dataclass(frozen=True)
class Entry:
    experiment: ExperimentView
    row: MetricRow
    gauge: Gauge | None
    status: Status
    rank: int | None = None
    level_with_leader: bool = False


@dataclass(frozen=True)
class Group:
    summary: str
    metric: str  # empty where each experiment has its own
    scale: str
    entries: list[Entry]


def groups(results: Results, by_name: dict[str, ExperimentView]) -> list[Group]:
    fallen = {each.candidate for each in results.comparisons if each.verdict.status == "critical"}
    status: dict[str, Status] = {
        name: "critical" if name in fallen else view.result.verdict.status for name, view in by_name.items()
    }
    result = []
    for board in results.leaderboards:
        views = [by_name[standing.name] for standing in board.standings]
        definition = results.definitions[board.metric]
        drawn, scale = gauges([view.result.metrics[board.metric] for view in views], definition.unit)
        entries = [
            Entry(view, view.row(board.metric), gauge, status[standing.name], standing.rank, standing.level_with_leader)
            for view, gauge, standing in zip(views, drawn, board.standings, strict=True)
        ]
        result.append(Group(board.summary, definition.name, scale, entries))
    ranked = {standing.name for board in results.leaderboards for standing in board.standings}
    if alone := [
        Entry(view, view.headline, view.headline.gauge, status[name])
        for name, view in by_name.items()
        if name not in ranked
    ]:
        why = "Not ranked: no other experiment has the same test set. To compare across test sets, name a `baseline`."
        result.append(Group(why if len(by_name) > 1 else "", "", "| marks no skill", alone))
    return result
