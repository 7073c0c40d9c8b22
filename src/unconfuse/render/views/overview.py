"""The table of all experiments: a leaderboard for each group that can be compared, then the rest."""

from dataclasses import dataclass

from unconfuse.model.results import WORST_FIRST, Comparison, Leaderboard, Results, Status
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.tables.changes import ChangeRow, change_rows
from unconfuse.render.views.tables.figures import Gauge, MetricRow, gauges


@dataclass(frozen=True)
class Entry:
    experiment: ExperimentView
    row: MetricRow
    gauge: Gauge | None
    rank: int | None = None
    level_with_leader: bool = False
    change: ChangeRow | None = None

    @property
    def name(self) -> str:
        return self.experiment.result.name

    @property
    def status(self) -> Status:
        return self.experiment.state.status

    @property
    def state(self) -> str:
        return self.experiment.state.word


@dataclass(frozen=True)
class Group:
    board: Leaderboard | None
    entries: list[Entry]
    metric: str = ""  # empty where each experiment has its own
    scale: str = ""
    against: tuple[str, ...] = ()  # the baselines that the changes are measured from

    @property
    def shared_no_skill(self) -> str:
        figures = {entry.row.no_skill for entry in self.entries}
        return figures.pop() if self.metric and len(figures) == 1 else ""


def groups(results: Results, by_name: dict[str, ExperimentView]) -> list[Group]:
    compared = {each.candidate: each for each in results.comparisons if not each.baseline_run}
    found = [_board(board, by_name, compared) for board in results.leaderboards]
    ranked = {standing.name for board in results.leaderboards for standing in board.standings}
    if alone := [
        Entry(view, view.headline, view.headline.gauge) for name, view in by_name.items() if name not in ranked
    ]:
        alone.sort(key=lambda each: WORST_FIRST.index(each.status))
        found.append(Group(None, alone))
    return sorted(found, key=lambda group: min(WORST_FIRST.index(each.status) for each in group.entries))


def _board(board: Leaderboard, by_name: dict[str, ExperimentView], compared: dict[str, Comparison]) -> Group:
    views = [by_name[standing.name] for standing in board.standings]
    definition = views[0].definitions[board.metric]
    drawn, scale = gauges([view.result.metrics[board.metric] for view in views], definition.unit)
    own = [each for one in board.standings if (each := compared.get(one.name)) and each.headline == board.metric]
    baselines = {each.baseline for each in own}
    rows = change_rows([(each.candidate, "", each.headline_test, definition) for each in own])
    changes = {row.name: row for row in rows}
    entries = [
        Entry(
            view,
            view.row(board.metric),
            gauge,
            standing.rank,
            standing.level_with_leader,
            changes.get(standing.name),
        )
        for view, gauge, standing in zip(views, drawn, board.standings, strict=True)
    ]
    return Group(board, entries, definition.name, scale, tuple(sorted(baselines)))
