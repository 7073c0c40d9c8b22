"""The archive as tonight's run sees it: the runs to compare with, loaded, and what to keep of this one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.errors import UnconfuseError
from unconfuse.history import outcomes
from unconfuse.history.archive import Archive
from unconfuse.history.references import find_pinned, references
from unconfuse.history.summary import RunSummary, meanings_of
from unconfuse.model.observations import Costs
from unconfuse.model.results import EarlierRun, ExperimentResult, Results, RunStamp
from unconfuse.model.task import Task

_NIGHTS_REMEMBERED = 400


@dataclass
class Past:
    archive: Archive
    run: RunStamp
    pin: str | None
    accept: bool
    warnings: list[str] = field(default_factory=list)
    _results: dict[str, Results | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.warnings += [f"The archived run {name} is damaged, and was passed over." for name in self.archive.damaged]

    @cached_property
    def earlier(self) -> list[RunSummary]:
        return [each for each in self.archive.runs if each.run.created <= self.run.created]

    @cached_property
    def pinned(self) -> RunSummary | None:
        return None if self.pin is None else find_pinned(self.archive.runs, self.pin)

    @property
    def pin_is_missing(self) -> bool:
        is_this_run = self.pin in (self.run.label, self.run.created.date().isoformat())
        return self.pin is not None and self.pinned is None and not is_this_run

    def _result(self, run: RunSummary, name: str) -> ExperimentResult | None:
        if run.run.id not in self._results:
            self._results[run.run.id] = self.archive.results(run.run.id)
            if self._results[run.run.id] is None:
                self.warnings.append(f"The archived run {run.run.id} is damaged, and was passed over.")
        results = self._results[run.run.id]
        return next((each for each in results.experiments if each.name == name), None) if results else None

    def compared_runs(self, name: str) -> list[tuple[EarlierRun, ExperimentResult]]:
        """A run that turns out to be damaged gives way to the next best."""
        runs = self.earlier
        pinned = self.pinned if self.pinned and self.pinned.run.created <= self.run.created else None
        while True:
            chosen = references(runs, name, pinned)
            loaded = {role: self._result(run, name) for role, run in chosen.items()}
            if None not in loaded.values():
                stamps = (EarlierRun(role=role, **dict(run.run)) for role, run in chosen.items())
                return [(stamp, result) for stamp, result in zip(stamps, loaded.values(), strict=True) if result]
            broken = {chosen[role].run.id for role, result in loaded.items() if result is None}
            runs = [each for each in runs if each.run.id not in broken]
            pinned = None if pinned and pinned.run.id in broken else pinned

    def _restored(self, run: EarlierRun, result: ExperimentResult, now: Evaluated) -> Evaluated:
        task, path = _task_of(result, now.rows.task), self.archive.record_path(run.id, result.name)
        restored = None
        try:
            restored = outcomes.unpacked(path, result, task, now)
        except FileNotFoundError:
            pass
        except outcomes.DAMAGE:
            self.warnings.append(f"{path.name} in the history is damaged, so that run is compared without pairing.")
        return (restored or outcomes.from_counts(result, task)).repriced().in_terms_of(now)

    def lookback(self, experiment: Evaluated) -> Lookback:
        name = experiment.result.name
        runs = self.compared_runs(name)
        pairs = [
            Pair.of(self._restored(run, result, experiment), experiment, run)
            for run, result in runs
            if run.role == "previous" or not self.accept
        ]
        is_unreadable = not runs and bool(self.archive.damaged or None in self._results.values())
        meanings = meanings_of(experiment.result)
        nights = [
            own.in_terms_of(meanings).night
            for each in self.earlier[-_NIGHTS_REMEMBERED:]
            if (own := each.experiments.get(name))
        ]
        return Lookback(pairs, nights, is_unreadable, self.accept, self.pinned is not None)

    def records(self, experiments: list[Evaluated], gated: Collection[str | None]) -> Iterator[tuple[str, bytes]]:
        deciding = {*filter(None, gated), *(name for name, metric in METRICS.items() if metric.matters)}
        for each in experiments:
            if content := outcomes.packed(each, {each.result.headline.metric, *deciding}):
                yield each.result.name, content

    def migrate_records(self) -> None:
        for path in self.archive.records():
            try:
                outcomes.migrate(path)
            except OSError as error:
                raise UnconfuseError(f"Cannot update {path}: {error.strerror}. Delete it.") from error

    def needed_records(self) -> set[Path]:
        """Those of the runs that the next build may compare with, and this one's in case a backfill goes on."""
        runs = self.archive.runs
        pinned = None if self.pin is None else find_pinned(runs, self.pin)
        names = {name for each in runs for name in each.experiments}
        needed = {
            (run.run.id, name)
            for name in names
            for pin in (pinned, None)
            for run in references(runs, name, pin).values()
        }
        return {self.archive.record_path(*each) for each in needed | {(self.run.id, name) for name in names}}


def _task_of(result: ExperimentResult, today: Task) -> Task:
    """Costs are compared only when set alike, so today's serve, renumbered."""
    number = {name: index for index, name in enumerate(result.classes)}
    then = [number.get(name) for name in today.classes]
    costs = today.costs
    if costs:
        renumbered = ((then[row], then[column], cost) for (row, column), cost in costs.listed.items())
        listed = {(row, column): cost for row, column, cost in renumbered if row is not None and column is not None}
        by_name = dict(zip(today.classes, costs.by_label, strict=False))
        by_label = tuple(by_name.get(name, (0, 0)) for name in result.classes if by_name)
        costs = Costs(listed, costs.default, by_label)
    positive, no_answer = (None if name is None else number[name] for name in (result.positive, result.no_answer))
    return Task(
        result.classes,
        positive,
        costs,
        no_answer,
        None if positive is None else today.prevalence,
        result.task == "multilabel",
        abstention=None if result.abstention is None else number[result.abstention],
        parents=tuple(result.levels[0].parent_of) if result.levels else None,
        ordered=result.grading is not None,
        exchange_rate=result.decision_curve.exchange_rate if result.decision_curve else None,
    )
