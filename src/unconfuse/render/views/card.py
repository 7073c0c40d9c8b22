"""A model card, in the nine sections of Mitchell et al. (2019). README.md, the page and the PDF all show this."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from unconfuse.model.results import Estimate, Finding, Results
from unconfuse.render.views.experiment import ExperimentView
from unconfuse.render.views.report import ReportView
from unconfuse.render.views.states import states
from unconfuse.render.views.tables.figures import span
from unconfuse.render.views.tables.slices import SliceTable
from unconfuse.wording.numbers import amount, count, exactly, percent
from unconfuse.wording.phrases import listed, long_date, names, plural, quoted, sentences, shortened

_MOST_FILES = 12
_MOST_CLASSES_DESCRIBED = 15


class Entry(NamedTuple):
    text: str
    span: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.span})" if self.span else self.text


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    left_out: int = 0
    text_columns: int = 1

    @property
    def note(self) -> str:
        return f"The results.json in card.pdf has the other {count(self.left_out)}." if self.left_out else ""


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


def _with_range(estimate: Estimate) -> Entry:
    return Entry(percent(estimate.value), span(estimate))


@dataclass(frozen=True)
class CardView:
    results: Results  # of one experiment

    @cached_property
    def experiment(self) -> ExperimentView:
        return ExperimentView(states(self.results).popitem()[1], self.results.definitions, "card", 0, paper=True)

    @property
    def name(self) -> str:
        return self.experiment.result.name

    @property
    def project(self) -> str:
        return "" if self.results.title == self.name else shortened(self.results.title, 120)

    @property
    def status_word(self) -> str:
        return ReportView(self.results, True).status_word

    @cached_property
    def findings(self) -> list[Finding]:
        own = self.experiment.result.findings
        changes = [finding for each in ReportView(self.results, True).comparisons for finding in each.result.findings]
        verdict = self.results.verdict.text
        return [
            each.model_copy(update={"detail": ""}) if each.detail in verdict else each
            for each in sorted([*own, *changes], key=lambda each: each.severity != "critical")
        ]

    @property
    def alarms(self) -> list[Finding]:
        """Critical findings beyond the verdict. They precede anything that the author wrote."""
        covered = self.results.verdict.covers
        return [each for each in self.findings if each.severity == "critical" and each.code not in covered]

    @property
    def unwritten(self) -> str:
        """Where only measured facts stand, which must not pass for the author's view."""
        titles = [
            each.title for each in self.sections if not each.written and not each.is_empty and not each.shows_results
        ]
        return f"Notes by the author were not provided for {listed(titles, 9, 'or')}." if titles else ""

    @cached_property
    def sections(self) -> list[Section]:
        result = self.experiment.result

        def written(*keys: str) -> list[str]:
            return [result.card[key] for key in keys if result.card.get(key, "").strip()]

        factors = [f"Results are broken down by {names(result.slices, 10)}."] if result.slices else []
        caveats = [f"Failed gate: {each.gate}. {each.message}" for each in self.results.gates if not each.passed]
        if not caveats and not self.findings:
            caveats = ["No check raised a finding."]
        return [
            Section("Model details", written("model_details"), self._details()),
            Section("Intended use", written("intended_use")),
            Section("Factors", written("factors"), factors),
            Section("Metrics", written("metrics"), self._metrics()),
            Section("Evaluation data", written("evaluation_data"), self._data()),
            Section("Training data", written("training_data")),
            Section(
                "Quantitative analyses",
                written("quantitative_analyses"),
                self._analyses(),
                self._grids(),
                shows_results=True,
            ),
            Section("Ethical considerations", written("ethical_considerations")),
            Section("Caveats and recommendations", written("limits", "caveats"), caveats, findings=self.findings),
        ]

    def _details(self) -> list[str]:
        result, results = self.experiment.result, self.results
        kind = "gives any number of" if self.experiment.multilabel else "chooses one of"
        described = list(result.noun.descriptions.items())[:_MOST_CLASSES_DESCRIBED]
        return [
            f"It {kind} {plural(len(result.real_classes), *self.experiment.kinds)}: {names(result.real_classes, 10)}.",
            *(f"{quoted(name)}: {shortened(text, 300)}" for name, text in described),
            *(
                [f"The positive class is {quoted(result.positive)} ({result.positive_reason})."]
                if result.positive
                else []
            ),
            f"Evaluated on {long_date(results.created)} at {results.created:%H:%M %z} by unconfuse "
            f"{results.tool_version}.",
            *([f"Licence: {result.card['license']}"] if "license" in result.card else []),
            *([f"Task: {result.card['task']}"] if "task" in result.card else []),
        ]

    def _metrics(self) -> list[str]:
        result = self.experiment.result
        current = result.thresholds[0].points[0].threshold if len(result.thresholds) == 1 else None
        return [
            sentences(
                f"The headline is {self.experiment.headline_in_a_sentence}.",
                result.headline.why,
                result.headline.target_reading,
            ),
            *([f"The decision threshold is {exactly(current)}."] if current is not None else []),
            *([result.costs.prices] if result.costs and result.costs.prices else []),
            *(f"Gate met: {each.gate}. {each.message}" for each in self.results.gates if each.passed),
            "Ranges are 95% intervals, and cover only the luck of which rows were tested. No skill is the score of a "
            "model that ignores its input. Undefined means 0 divided by 0, and counts as 0 inside an average.",
        ]

    def _data(self) -> list[str]:
        result = self.experiment.result
        method, sizes = result.method, {name: own.rows for name, own in result.per_class.items() if own.rows}
        smallest, largest = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
        columns = [quoted(name) + f" as {role}" * (role != name) for role, name in method.columns.items()]
        extent = (
            f"{count(sizes[smallest])} in each {self.experiment.kinds[0]}"
            if sizes[smallest] == sizes[largest]
            else f"with {quoted(largest)} the commonest ({count(sizes[largest])}) and {quoted(smallest)} the rarest "
            f"({count(sizes[smallest])})"
        )
        return [
            *([f"Test set: {result.card['dataset']}"] if "dataset" in result.card else []),
            sentences(
                f"{result.noun(result.n)}, {extent}.",
                None
                if result.effective_n is None
                else f"They are weighted, with an effective size of {count(round(result.effective_n))}.",
                f"{plural(result.dropped, 'invalid row')} left out." if result.dropped else None,
            ),
            *(
                f"{each.name} ({each.role}, {plural(each.size, 'byte')}), SHA-256 {each.sha256}"
                for each in method.inputs[:_MOST_FILES]
            ),
            *(
                [f"The results.json in card.pdf lists {plural(len(method.inputs) - _MOST_FILES, 'more file')}."]
                if method.inputs[_MOST_FILES:]
                else []
            ),
            *([f"Columns read: {'; '.join(columns)}."] if method.columns else []),
            *method.notes[:_MOST_FILES],
        ]

    def _analyses(self) -> list[str]:
        result = self.experiment.result
        costs, production = result.costs, result.production
        facts = [
            sentences(each.result.verdict.title, each.result.verdict.text)
            for each in ReportView(self.results, True).comparisons
            if each.result.verdict.text not in self.results.verdict.text
        ]
        if costs:
            facts.append(
                f"On this test set its mistakes cost {amount(costs.total)} in all; always answering "
                f"{quoted(costs.constant_answer)} "
                f"would cost {amount(costs.constant_total)}."
            )
        if production:
            facts.append(
                f"At a prevalence of {percent(production.expected.prevalence)}, precision would be "
                f"{_with_range(production.expected.precision)}."
            )
        return facts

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
                *map(_with_range, (row.result.recall, row.result.precision, row.result.f1)),
            ]
            for row in view.classes.rows
        ]
        by_class = f"The {many} it finds least" if view.classes.left_out else f"By {one}"
        return [
            Grid("Overall", ["Metric", "What it asks", "Result", "95% range", "No skill"], metrics, text_columns=2),
            Grid(by_class, [one.capitalize(), "Found", "Recall", "Precision", "F1"], classes, view.classes.left_out),
            *map(self._slice_grid, view.slices),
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
