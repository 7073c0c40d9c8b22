"""The report as a whole."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from unconfuse.model.results import (
    WORST_FIRST,
    Comparison,
    Definition,
    ExperimentResult,
    Finding,
    GateResult,
    Method,
    Results,
    Step,
)
from unconfuse.render.charts.curves import ScoreChart, overlayable, score_chart
from unconfuse.render.views.abridging import abridged
from unconfuse.render.views.comparison import ComparisonView
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.gates import FailedGate, failed_gates
from unconfuse.render.views.news import News, news
from unconfuse.render.views.overview import Entry, Group, groups
from unconfuse.render.views.repeats import Repeats, Told
from unconfuse.render.views.states import states
from unconfuse.render.views.tables.matrix import MOST_CLASSES_IN_A_TABLE
from unconfuse.wording.documents import report as words
from unconfuse.wording.phrases import names

# Shared among the experiments, to keep the page well under 1 MB.
_CLASS_ROWS_ON_SCREEN = 3_000
_ROWS_ON_SCREEN, _FEWEST_ROWS_ON_SCREEN = 5_000, 50
_ALL_IN_FULL_UP_TO, _FEWEST_IN_FULL = 8, 4
_MOST_LEADING_COMPARISONS = 2


class Term(NamedTuple):
    """A metric in the guide, with what the page has not shown of it."""

    definition: Definition
    question: str
    formula: list[Step]


@dataclass(frozen=True)
class ReportView:
    results: Results
    paper: bool

    @cached_property
    def _overlays(self) -> list[list[ExperimentResult]]:
        """For each leaderboard, its best experiments whose scores can share a chart."""
        results = {each.name: each for each in self.results.experiments}
        return [overlayable([results[each.name] for each in board.standings]) for board in self.results.leaderboards]

    @property
    def overlaid_charts(self) -> list[ScoreChart]:
        return [
            chart for number, group in enumerate(self._overlays) if (chart := score_chart(group, f"overlay-{number}"))
        ]

    @cached_property
    def experiments(self) -> list[ExperimentView]:
        large = sum(len(each.classes) > MOST_CLASSES_IN_A_TABLE for each in self.results.experiments)
        overlaid = {each.name for group in self._overlays for each in group}
        room = 0 if self.paper else _CLASS_ROWS_ON_SCREEN // max(large, 1)
        listing = sum(bool(each.mistakes) for each in self.results.experiments)
        rows = 0 if self.paper else max(_ROWS_ON_SCREEN // max(listing, 1), _FEWEST_ROWS_ON_SCREEN)
        return [
            ExperimentView(
                state, self.results.definitions, f"experiment-{number}", room, self.paper, name in overlaid, rows
            )
            for number, (name, state) in enumerate(states(self.results).items(), 1)
        ]

    @cached_property
    def by_need(self) -> list[Entry]:
        """The one that the verdict is about, then those in trouble, and last those that have been beaten."""
        subject = self.told.subject
        beaten = set(self.results.set_aside) - {each.experiment for each in self.failed_gates}
        return sorted(
            self.entries, key=lambda each: (each.name != subject, each.name in beaten, WORST_FIRST.index(each.status))
        )

    @cached_property
    def _foremost(self) -> list[str]:
        """The leaders, those with a critical problem, the baselines, and then the rest."""
        leaders = [board.standings[0].name for board in self.results.leaderboards[:2]]
        critical = [each.name for each in self.by_need if each.status == "critical"]
        baselines = [each.baseline for each in self.results.comparisons if not each.baseline_run]
        troubled = [each.name for each in self.by_need if each.status != "good"]
        return list(dict.fromkeys([*leaders, *critical, *baselines, *troubled] or self.by_name))

    @cached_property
    def abridged(self) -> set[str]:
        """On screen, the experiments that a long report has no room to show in full."""
        if self.paper or len(self.experiments) <= _ALL_IN_FULL_UP_TO:
            return set()
        # The first carries the explanations.
        by_claim = dict.fromkeys([self.by_need[0].name, *self._foremost, *(each.name for each in self.entries)])
        compared = [each.result for each in self.comparisons]
        return abridged([self.by_name[name] for name in by_claim], compared, _FEWEST_IN_FULL)

    @cached_property
    def detailed(self) -> list[ExperimentView]:
        """Those with a section. On paper, a long report has one only for the foremost."""
        shown = self.by_need
        if self.paper and len(shown) > _ALL_IN_FULL_UP_TO:
            shown = [each for each in shown if each.name in self._foremost[:_FEWEST_IN_FULL]]
        repeats, sections = Repeats(self.told), []
        also_ran = {each.name for board in self.results.leaderboards for each in board.standings[1:]}
        for entry in shown:
            is_abridged = entry.name in self.abridged
            view = entry.experiment
            unsaid = repeats.unsaid(view.result, view.main_ids + view.score_ids, explains=not is_abridged)
            own = (each.result for each in self.other_comparisons.get(entry.name, ()) if each.is_of_the_same_figures)
            sections.append(
                replace(
                    view,
                    unsaid=unsaid,
                    is_abridged=is_abridged,
                    is_folded=entry.name in also_ran and not unsaid.is_first,
                    against=next(own, None),
                )
            )
        return sections

    @cached_property
    def detailed_names(self) -> set[str]:
        return {each.result.name for each in self.detailed}

    @cached_property
    def told(self) -> Told:
        return Told(self.results)

    @property
    def lists_rows(self) -> bool:
        return any(each.listed_rows for each in self.experiments)

    @property
    def single(self) -> ExperimentView | None:
        return self.experiments[0] if len(self.experiments) == 1 and not self.results.failures else None

    @cached_property
    def by_name(self) -> dict[str, ExperimentView]:
        return {each.result.name: each for each in self.experiments}

    @cached_property
    def groups(self) -> list[Group]:
        return groups(self.results, self.by_name)

    @cached_property
    def _comparisons(self) -> list[ComparisonView]:
        """The one in the verdict, and then bad news."""
        ordered = sorted(
            self.results.comparisons,
            key=lambda each: (not self.told.comparison(each), each.verdict.status != "critical"),
        )
        return [
            ComparisonView(each, self.by_name[each.candidate], f"comparison-{number}")
            for number, each in enumerate(ordered, 1)
        ]

    @cached_property
    def comparisons(self) -> list[ComparisonView]:
        """Those shown in full. Of an experiment's earlier runs, only the most telling is."""
        against_runs: dict[str, ComparisonView] = {}
        for each in self._comparisons:
            if each.result.baseline_run:
                against_runs.setdefault(each.result.candidate, each)
        return [
            each
            for each in self._comparisons
            if not each.result.baseline_run or against_runs[each.result.candidate] is each
        ]

    @cached_property
    def leading_comparisons(self) -> list[ComparisonView]:
        """The only one, the one in the verdict, or the first falls. Any other goes with its candidate."""
        if len(self.comparisons) == 1:
            return self.comparisons
        return [
            each
            for each in self.comparisons[:_MOST_LEADING_COMPARISONS]
            if each.result.verdict.status == "critical" or self.told.comparison(each.result)
        ]

    @cached_property
    def other_comparisons(self) -> dict[str, list[ComparisonView]]:
        others: dict[str, list[ComparisonView]] = {}
        for each in self.comparisons[len(self.leading_comparisons) :]:
            others.setdefault(each.result.candidate, []).append(each)
        return others

    @cached_property
    def news(self) -> list[News]:
        shown = {id(each) for each in self.comparisons}
        return news(self.results, [each.result for each in self._comparisons if id(each) not in shown], self.paper)

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for group in self.groups for entry in group.entries]

    @cached_property
    def findings(self) -> list[tuple[list[str], Finding]]:
        """Each warning and critical finding beyond the verdict, with the experiments that have it, the worst first."""
        told, found = self.told, dict[str, tuple[list[str], Finding]]()
        holders: list[tuple[str, Comparison | ExperimentResult, bool]] = [
            *((each.result.candidate, each.result, told.comparison(each.result)) for each in self.comparisons),
            *((each.name, each, told.experiment(each)) for each in self.results.experiments),
        ]
        for name, holder, is_told in holders:
            for finding in holder.findings:
                if finding.severity != "note" and not (is_told and finding.code in holder.verdict.covers):
                    found.setdefault(finding.model_dump_json(), ([], finding))[0].append(name)
        return sorted(found.values(), key=lambda pair: pair[1].severity != "critical")

    @property
    def failed_gates(self) -> list[GateResult]:
        return [gate for gate in self.results.gates if not gate.passed]

    @property
    def open_gates(self) -> list[GateResult]:
        return [gate for gate in self.results.gates if gate.outcome == "inconclusive"]

    @property
    def gates_in_sum(self) -> str:
        """If none failed or is open. In results of format 1, an experiment that could not be read has no gates."""
        gates = self.results.gates
        if not gates or self.results.failures or any(each.outcome != "passed" for each in gates):
            return ""
        return words.gates_met(sum(each.code == "first-run" for each in gates))

    @property
    def gates_in_words(self) -> list[FailedGate]:
        return failed_gates(self.results, self.paper)

    @property
    def status_word(self) -> str:
        return words.status_word(self.results.verdict.status, self.failed_gates)

    @property
    def glossary(self) -> list[Term]:
        """On paper, only the metrics that it shows."""
        worked = {one.metric for each in self.detailed for group in each.result.worked for one in group.formulas}
        in_tables = {metric for each in self.detailed if each.unsaid for metric in each.unsaid.new_metrics}
        in_tables |= {metric for each in self.detailed[:1] for metric in each.result.metrics}
        used = {metric for each in self.detailed for metric in (*each.main_ids, *each.score_ids)} | worked
        shown = {metric for each in self.results.experiments for place in each.shown.values() for metric in place}
        unshown = {metric for each in self.results.experiments for metric in each.metrics} - shown
        return [
            Term(
                each, "" if metric in in_tables else words.question(each), [] if metric in worked else each.formula[-1:]
            )
            for metric, each in self.results.definitions.items()
            if metric in used or not (self.paper or metric in unshown)
        ]

    @property
    def readings(self) -> list[tuple[str, Method]]:
        """How the files were read, once for all the experiments that were read alike."""
        alike: dict[str, list[ExperimentResult]] = {}
        for each in self.detailed:
            alike.setdefault(repr((each.result.method.columns, each.result.method.notes)), []).append(each.result)
        return [
            (names((each.name for each in group), 8) if len(alike) > 1 else "", group[0].method)
            for group in alike.values()
        ]

    @property
    def shared_size(self) -> str:
        sizes = {words.size(each) for each in self.results.experiments}
        return sizes.pop() if len(sizes) == 1 else ""

    @property
    def rows_are_independent(self) -> bool:
        return not any(each.n_groups or each.n_runs for each in self.results.experiments)

    @property
    def quizzed(self) -> list[ExperimentView]:
        return [each for each in self.experiments if each.result.quiz]
