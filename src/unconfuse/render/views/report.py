"""The report as a whole."""

from dataclasses import dataclass
from functools import cached_property

from unconfuse.render.curves import ScoreChart, overlayable, score_chart
from unconfuse.render.templating import STATUS_WORDS
from unconfuse.render.views.comparison import ComparisonView
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.figures import question
from unconfuse.render.views.matrix import MOST_CLASSES_IN_A_TABLE
from unconfuse.render.views.news import News, news
from unconfuse.render.views.overview import Entry, Group, groups
from unconfuse.results import (
    WORST_FIRST,
    Advice,
    Definition,
    ExperimentResult,
    Finding,
    GateResult,
    Results,
    superseded,
)
from unconfuse.wording import quoted

# Shared among the experiments, to keep the page well under 1 MB.
_CLASS_ROWS_ON_SCREEN = 3_000
_ALL_ON_PAPER_UP_TO, _DETAILED_ON_PAPER = 8, 4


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
        return [
            ExperimentView(
                result, self.results.definitions, f"experiment-{number}", room, self.paper, result.name in overlaid
            )
            for number, result in enumerate(self.results.experiments, 1)
        ]

    @cached_property
    def detailed(self) -> list[ExperimentView]:
        """On paper, a long report has sections only for its most telling experiments: the leaders and the worst."""
        if not self.paper or len(self.experiments) <= _ALL_ON_PAPER_UP_TO:
            return self.experiments
        leaders = {board.standings[0].name for board in self.results.leaderboards[:2]}
        entries = sorted(
            self.entries, key=lambda each: (each.experiment.result.name not in leaders, WORST_FIRST.index(each.status))
        )
        chosen = {each.experiment.anchor for each in entries[:_DETAILED_ON_PAPER]}
        return [each for each in self.experiments if each.anchor in chosen]

    @cached_property
    def detailed_names(self) -> set[str]:
        return {each.result.name for each in self.detailed}

    @property
    def single(self) -> ExperimentView | None:
        return self.experiments[0] if len(self.experiments) == 1 and not self.results.failures else None

    @cached_property
    def by_name(self) -> dict[str, ExperimentView]:
        return {each.result.name: each for each in self.experiments}

    @property
    def groups(self) -> list[Group]:
        return groups(self.results, self.by_name)

    @cached_property
    def _comparisons(self) -> list[ComparisonView]:
        """Bad news first."""
        ordered = sorted(self.results.comparisons, key=lambda each: each.verdict.status != "critical")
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
    def news(self) -> list[News]:
        shown = {id(each) for each in self.comparisons}
        return news(self.results, [each.result for each in self._comparisons if id(each) not in shown], self.paper)

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for group in self.groups for entry in group.entries]

    @cached_property
    def findings(self) -> list[tuple[str, Finding]]:
        """Every warning and critical finding with its experiment, the critical ones first."""
        holders = [(each.result.candidate, each.result.findings) for each in self.comparisons]
        holders += [(each.name, each.findings) for each in self.results.experiments]
        found = [(name, finding) for name, findings in holders for finding in findings if finding.severity != "note"]
        return sorted(found, key=lambda pair: pair[1].severity != "critical")

    @property
    def failed_gates(self) -> list[GateResult]:
        return [gate for gate in self.results.gates if not gate.passed]

    @property
    def status_word(self) -> str:
        return "Gate failed" if self.failed_gates else STATUS_WORDS[self.results.verdict.status]

    @property
    def next_step(self) -> Advice | None:
        for finding in (finding for each in self.comparisons[:1] for finding in each.result.findings):
            if finding.severity == "critical":
                return Advice(title="", text=finding.remedy)
        beaten = superseded(self.results.comparisons)
        current = [entry.experiment.result for entry in self.entries if entry.experiment.result.name not in beaten]
        subject = min(current, key=lambda each: each.verdict.status != "critical")
        step = subject.advice[0]
        if self.single or subject.verdict.status == "critical":
            return step
        return Advice(title=f"For {quoted(subject.name)}, {step.title[0].lower()}{step.title[1:]}", text=step.text)

    @property
    def glossary(self) -> list[tuple[Definition, str]]:
        """On paper, only the metrics that the pages show."""
        shown = {metric for each in self.experiments for metric in (*each.main_ids, *each.score_ids)}
        shown |= {one.metric for each in self.results.experiments for group in each.worked for one in group.formulas}
        shown |= {metric for each in self.comparisons for metric in each.metric_ids}
        definitions = self.results.definitions.items()
        return [(each, question(each)) for metric, each in definitions if metric in shown or not self.paper]

    @property
    def quizzed(self) -> list[ExperimentView]:
        return [each for each in self.experiments if each.result.quiz]
