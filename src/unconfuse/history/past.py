"""This run in the light of the archive: what to compare it with, what changed, and what to keep of it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from unconfuse.compute.changes import STALE
from unconfuse.compute.experiment import Evaluated
from unconfuse.compute.pairing import Pair
from unconfuse.compute.sample import Task
from unconfuse.errors import UnconfuseError
from unconfuse.history import outcomes
from unconfuse.history.archive import Archive
from unconfuse.history.references import find_pinned, references
from unconfuse.history.summary import ExperimentSummary, RunSummary, summarise_experiment, test_set_hash
from unconfuse.model.observations import Costs
from unconfuse.model.results import (
    Comparison,
    EarlierRun,
    ExperimentResult,
    Finding,
    History,
    Results,
    RunStamp,
    SinceLastRun,
    TrendPoint,
)
from unconfuse.wording.phrases import long_date

_RUNS_IN_A_TREND = 90
_CLASSES_IN_A_TREND = 5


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

    def _references(self, name: str) -> list[tuple[EarlierRun, ExperimentResult]]:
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
        return (restored or outcomes.from_counts(result, task)).repriced()

    def is_blind_to(self, name: str) -> bool:
        """Whether earlier runs may have had this experiment, though none could be read."""
        return not self._references(name) and bool(self.archive.damaged or None in self._results.values())

    def pairs(self, experiments: list[Evaluated]) -> list[Pair]:
        """With every run that it should be compared with, even where their tasks turn out to differ."""
        return [
            Pair.of(self._restored(run, result, each), each, run)
            for each in experiments
            for run, result in self._references(each.result.name)
            if run.role == "previous" or not self.accept
        ]

    def with_staleness(self, experiment: Evaluated) -> Evaluated:
        def hashes(result: ExperimentResult) -> list[str]:
            return [each.sha256 for each in result.method.inputs if each.role == "predictions"]

        result = experiment.result
        for run, before in self._references(result.name)[:1]:
            if hashes(result) and hashes(result) == hashes(before):
                stale = Finding(
                    code=STALE,
                    severity="warning",
                    title="The predictions have not changed since the last run.",
                    detail=f"They are byte for byte those of {long_date(run.created)}, so this report may be old news.",
                    remedy="Check that the job that writes them ran.",
                )
                return experiment.with_finding(stale)
        return experiment

    def summaries(
        self, experiments: list[Evaluated], comparisons: list[Comparison], dropped: Collection[str]
    ) -> dict[str, ExperimentSummary]:
        """`dropped` names the experiments that failed a `max_drop` gate."""
        summaries = {}
        for each in experiments:
            name = each.result.name
            against = [one for one in comparisons if one.candidate == name and one.baseline_run]
            accepted = self.accept or not (name in dropped or any(one.verdict.status == "critical" for one in against))
            oldest_is_beaten = bool(against) and any(finding.code == "improvement" for finding in against[-1].findings)
            starts_afresh = len(against) < len(self._references(name)) or not against
            is_reference = self.accept or (accepted and (oldest_is_beaten or starts_afresh))
            summaries[name] = summarise_experiment(
                each.result, test_set_hash(each), accepted=accepted, is_reference=is_reference
            )
        return summaries

    def history(
        self, experiments: list[Evaluated], summaries: dict[str, ExperimentSummary], configured: Collection[str]
    ) -> History:
        last = self.earlier[-1] if self.earlier else None
        return History(
            run=self.run,
            previous=last.run if last else None,
            experiments={
                each.result.name: self._since(each.result, summaries[each.result.name]) for each in experiments
            },
            experiments_gone=[name for name in last.experiments if name not in configured] if last else [],
        )

    def _since(self, now: ExperimentResult, summary: ExperimentSummary) -> SinceLastRun:
        run, before = next(iter(self._references(now.name)), (None, now))

        def absent_from(one: ExperimentResult, other: ExperimentResult, *, by_severity: bool) -> list[Finding]:
            seen = {(each.code, by_severity and each.severity) for each in other.findings}
            return [each for each in one.findings if (each.code, by_severity and each.severity) not in seen]

        def only_in(one: ExperimentResult, other: ExperimentResult) -> list[str]:
            return [name for name in one.classes if name not in other.per_class and name != one.no_answer]

        return SinceLastRun(
            previous=run and RunStamp(id=run.id, created=run.created, label=run.label),
            new_findings=absent_from(now, before, by_severity=True),
            resolved_findings=[each for each in absent_from(before, now, by_severity=False) if each.code != STALE],
            classes_added=only_in(now, before),
            classes_removed=only_in(before, now),
            trend=self._trend(now.name, summary),
        )

    def _trend(self, name: str, now: ExperimentSummary) -> list[TrendPoint]:
        """The latest runs or, if it is compared with an older one, a thinner line that reaches back to that."""
        series = [(each.run, each.experiments[name]) for each in self.earlier if name in each.experiments]
        series.append((self.run, now))
        compared = {run.id for run, _ in self._references(name)}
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
                headline=own.figures.get(now.headline),
                recalls={label: own.recalls[label] for label in classes if label in own.recalls},
            )

        return list(map(point, places, [start, *places]))

    def records(self, experiments: list[Evaluated], gated: Collection[str | None]) -> Iterator[tuple[str, bytes]]:
        for each in experiments:
            if content := outcomes.packed(each, {each.result.headline.metric, *filter(None, gated)}):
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
        costs = Costs(listed, costs.default)
    positive, no_answer = (None if name is None else number[name] for name in (result.positive, result.no_answer))
    return Task(result.classes, positive, costs, no_answer, None if positive is None else today.prevalence)
