"""A model card, in the nine sections of Mitchell et al. (2019). README.md, the page and the PDF all show this."""

from dataclasses import dataclass, field
from functools import cached_property

from unconfuse.model.results import Finding, Results, worst_first
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.report import ReportView
from unconfuse.render.views.tables.grid import Entry, Grid, with_range
from unconfuse.render.views.tables.slices import SliceTable
from unconfuse.wording.documents import card as words
from unconfuse.wording.numbers import count
from unconfuse.wording.phrases import plural, sentences, shortened


@dataclass(frozen=True)
class Section:
    title: str
    written: list[str]  # by the author, in Markdown
    facts: list[str] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    shows_results: bool = False
    findings: list[Finding] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.written or self.facts or self.findings or self.shows_results)


@dataclass(frozen=True)
class CardView:
    results: Results  # of one experiment

    @cached_property
    def report(self) -> ReportView:
        return ReportView(self.results, paper=True)

    @property
    def experiment(self) -> ExperimentView:
        return self.report.experiments[0]

    @property
    def name(self) -> str:
        return self.experiment.result.name

    @property
    def project(self) -> str:
        return "" if self.results.title == self.name else shortened(self.results.title, 120)

    @cached_property
    def _findings(self) -> list[Finding]:
        changes = [finding for each in self.report.comparisons for finding in each.result.findings]
        return worst_first([*self.experiment.result.findings, *changes])

    @property
    def alarms(self) -> list[Finding]:
        """Critical findings beyond the verdict. They precede anything that the author wrote."""
        covered = self.results.verdict.covers
        alarms = (each for each in self._findings if each.severity == "critical" and each.code not in covered)
        return [each.model_copy(update={"remedy": ""}) for each in alarms]

    @property
    def findings(self) -> list[Finding]:
        """Without the details that the top of the card has."""
        above = {*self.results.verdict.covers, *(each.code for each in self.alarms)}
        return [each.model_copy(update={"detail": ""}) if each.code in above else each for each in self._findings]

    @property
    def unwritten(self) -> list[str]:
        """The sections where only measured facts stand, which must not pass for the author's view."""
        return [each.title for each in self.sections if not (each.written or each.is_empty or each.shows_results)]

    @cached_property
    def sections(self) -> list[Section]:
        result = self.experiment.result

        def written(*keys: str) -> list[str]:
            return [result.card[key] for key in keys if result.card.get(key, "").strip()]

        results = self.results
        verdicts = [result.verdict, *(each.result.verdict for each in self.report.comparisons)]
        others = [sentences(each.title, each.text) for each in verdicts if each != results.verdict]
        caveats = words.caveats(results, bool(self.findings))
        return [
            Section("Model details", written("model_details"), words.details(result, results)),
            Section("Intended use", written("intended_use")),
            Section("Factors", written("factors"), words.factors(result)),
            Section("Metrics", written("metrics"), words.metrics(result, results)),
            Section("Evaluation data", written("evaluation_data"), words.data(result)),
            Section("Training data", written("training_data")),
            Section(
                "Quantitative analyses",
                written("quantitative_analyses"),
                others + words.consequences(result),
                self._grids(),
                shows_results=True,
            ),
            Section("Ethical considerations", written("ethical_considerations")),
            Section("Caveats and recommendations", written("limits", "caveats"), caveats, findings=self.findings),
        ]

    def _grids(self) -> list[Grid]:
        view, (one, many) = self.experiment, self.experiment.kinds
        metrics = [
            [Entry(text) for text in (row.name, row.question, row.value, row.span, row.no_skill)]
            for row in (*view.main_metrics, *view.score_metrics)
        ]
        classes = [
            [
                Entry(shortened(row.name)),
                Entry(f"{count(row.result.tp)} of {count(row.result.support)}"),
                *map(with_range, (row.result.recall, row.result.precision, row.result.f1)),
            ]
            for row in view.classes.rows
        ]
        spread = [
            [Entry(plural(row.number, row.part)), Entry(row.extent)]
            for row in (view.spread.rows if view.spread else ())
        ]
        by_class = f"The {many} it finds least" if view.classes.left_out else f"By {one}"
        return [
            Grid("Overall", ["Metric", "What it asks", "Result", "95% range", "No skill"], metrics, text_columns=2),
            Grid(by_class, [one.capitalize(), "Found", "Recall", "Precision", "F1"], classes, view.classes.left_out),
            *(
                [Grid("How much it varies", [f"{view.headline.name} in", "Lowest to highest"], spread)]
                if spread
                else []
            ),
            *view.grids,
            *map(self._slice_grid, view.slices),
            *view.group_grids,
        ]

    def _slice_grid(self, table: SliceTable) -> Grid:
        rows = [
            [
                Entry(shortened(row.name), "worse than the rest" if row.worse else "too few to judge" * row.too_small),
                Entry(count(row.n)),
                *(Entry(each.value, each.span) for each in row.figures),
            ]
            for row in table.rows
        ]
        header = ["Slice", self.experiment.result.noun.many.capitalize(), *table.headings]
        return Grid(f"By {shortened(table.column)}, worst first", header, rows, table.left_out)
