"""The table of all experiments: a leaderboard for each group that can be compared, then the rest."""

from dataclasses import dataclass, replace

from unconfuse.model.results import Comparison, Leaderboard, Results, Status, Verdict
from unconfuse.render.templating import STATUS_WORDS
from unconfuse.render.views.comparison import ChangeRow, change_rows
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.tables.figures import Gauge, MetricRow, gauges
from unconfuse.wording.phrases import plural, quoted, sentences


@dataclass(frozen=True)
class Entry:
    experiment: ExperimentView
    row: MetricRow
    gauge: Gauge | None
    rank: int | None = None
    remark: str = ""
    change: ChangeRow | None = None
    fall: str = ""  # the title of a critical comparison
    failed_gates: tuple[str, ...] = ()

    @property
    def status(self) -> Status:
        return "critical" if self.fall or self.failed_gates else self.experiment.result.verdict.status

    @property
    def state(self) -> str:
        return "Gate failed" if self.failed_gates else STATUS_WORDS[self.status]

    @property
    def verdict(self) -> Verdict:
        """The experiment's own, which must not look good above a fall or a failed gate."""
        own = self.experiment.result.verdict
        gates = f"It failed {plural(len(self.failed_gates), 'gate')}." if self.failed_gates else ""
        if own.status == self.status:
            return own
        return Verdict(
            status=self.status,
            title=self.fall or gates,
            text=sentences(*(f"{gate}." for gate in self.failed_gates[:3]), own.title, own.text),
        )


@dataclass(frozen=True)
class Group:
    summary: str
    entries: list[Entry]
    metric: str = ""  # empty where each experiment has its own
    scale: str = "| marks no skill"
    against: str = ""  # what the changes are measured from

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
        why = "Not ranked: no other experiment has the same test set. To compare across test sets, name a `baseline`."
        found.append(Group(why if len(by_name) > 1 else "", alone))
    falls = {
        each.candidate: each.verdict.title for each in results.comparisons[::-1] if each.verdict.status == "critical"
    }
    gated: dict[str, list[str]] = {}
    for gate in results.gates:
        if not gate.passed:
            gated.setdefault(gate.experiment, []).append(gate.gate)

    def with_news(entry: Entry) -> Entry:
        name = entry.experiment.result.name
        return replace(entry, fall=falls.get(name, ""), failed_gates=tuple(gated.get(name, ())))

    return [replace(group, entries=list(map(with_news, group.entries))) for group in found]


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
            "level with the leader" if standing.level_with_leader else "",
            changes.get(standing.name),
        )
        for view, gauge, standing in zip(views, drawn, board.standings, strict=True)
    ]
    against = quoted(min(baselines)) if len(baselines) == 1 else "each one's baseline" * bool(baselines)
    return Group(board.summary, entries, definition.name, scale, against)
