"""The results for a reader with no statistics: counts and everyday words. The email and the brief both show this."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from unconfuse.model.results import ExperimentResult, Results, Verdict, superseded
from unconfuse.render.views.comparison import ComparisonView
from unconfuse.render.views.overview import Entry
from unconfuse.render.views.report import ReportView
from unconfuse.render.views.tables.matrix import MatrixTable, matrix_table
from unconfuse.wording.documents.report import question
from unconfuse.wording.numbers import count, percent
from unconfuse.wording.phrases import kinds, names, plural, quoted, sentences, shortened

_WHAT_TO_DO = {
    "critical": "Do not rely on {subject} until the team has found the cause.",
    "warning": "Before relying on {subject}, ask the team whether the weak points here matter for your use.",
    "unclear": "Ask for a test on more {many} before deciding anything.",
    "good": "Decide whether you can live with the mistakes counted here.",
}
_OTHER_TERMS = {
    "false alarm": ("False alarm", "The model said that something was there, and it was not."),
    "gate": ("Gate", "A condition that the team set, which every test must meet."),
    "noise": ("Noise", "Differences that come from the luck of which cases were tested."),
    "points": ("Points", "The gap between two percentages: from 80% to 83% is 3 points."),
    "overconfident": ("Overconfident", "The model is right less often than it claims to be."),
    "baseline": ("Baseline", "The model or earlier run that this one is compared with."),
    "class": ("Class", "One of the answers that the model can give."),
    "reference run": ("Reference run", "An earlier test, kept as the standard to meet."),
}
_FOR_ENGINEERS = ("score-unused", "miscalibrated")
_F1 = "A score that is high only when the model misses little and is rarely wrong when it speaks up."


@dataclass(frozen=True)
class Account:
    """One experiment's matrix, in sentences and, if it is small, as a table."""

    result: ExperimentResult
    verdict: Verdict | None
    lines: list[str]
    table: MatrixTable | None


def _lines(result: ExperimentResult, most: int) -> list[str]:
    noun, multilabel = result.noun, result.task == "multilabel"
    with_rows = {name: own for name, own in result.per_class.items() if own.support}
    shown = sorted(with_rows, key=lambda name: (with_rows[name].recall.value, -with_rows[name].support))[:most]
    lines = []
    for name in shown:
        own, row = with_rows[name], result.classes.index(name)
        mistakes = [(amount, column) for actual, column, amount in result.cells if actual == row != column]
        amount, column = max(mistakes, default=(0, 0))
        answer, missed = quoted(result.classes[column]), None
        if len(mistakes) > 1:
            missed = f"It took {count(amount)} for {answer}, and {count(own.fn - amount)} for others."
        elif mistakes:
            which = (
                ("the other" if own.tp else "it")
                if amount == 1
                else f"{'the other' if own.tp else 'all'} {count(amount)}"
            )
            missed = f"It took {which} for {answer}."
        if multilabel:
            missed = f"It also gave that label wrongly {plural(own.fp, 'time')}." if own.fp else None
        description = noun.descriptions.get(name, "")
        subject = noun(own.support, name)
        aside = (
            f" ({shortened(description.rstrip('.'), 120)})"
            if description and not subject.endswith(shortened(description))
            else ""
        )
        lines.append(sentences(f"Of {subject}{aside}, it found {count(own.tp)} ({percent(own.recall.value)}).", missed))
    if len(with_rows) > most:
        lines.append(f"It does as well or better on the other {plural(len(with_rows) - most, *kinds(multilabel))}.")
    return lines


@dataclass(frozen=True)
class BriefView:
    results: Results
    most_detailed: int
    most_listed: int
    most_classes: int

    @cached_property
    def report(self) -> ReportView:
        return ReportView(self.results, paper=True)

    @cached_property
    def verdict(self) -> Verdict:
        return self.results.verdict

    @property
    def _ordered(self) -> list[Entry]:
        return self.report.by_need

    @property
    def subtitle(self) -> list[str]:
        if not self.report.single:
            return [plural(len(self.results.experiments) + len(self.results.failures), "model")]
        result = self.report.single.result
        why = "the team's choice" if "positive" in result.method.settings else "going by the names in the data"
        return [result.noun(result.n), *([f"looking for {quoted(result.positive)} ({why})"] if result.positive else [])]

    @property
    def changes_heading(self) -> str:
        return "What changed" if self.results.comparisons else "What happened"

    @property
    def what_to_do(self) -> str:
        status = self.results.verdict.status
        if self.results.failures and (status != "critical" or not self._ordered):
            return "Ask the team to run the missing test again before deciding anything."
        if status != "critical" and any(each.state.blind_spots for each in self.report.experiments):
            return "Ask the team to make the missing comparison before deciding anything."
        first = self._ordered[0].experiment.result
        if status == "good" and self.report.single and all(not own.fn + own.fp for own in first.per_class.values()):
            return "Ask the team to confirm that the model never saw these test cases, before relying on it."
        alarming = [each.experiment.result.name for each in self._ordered if each.status == status == "critical"]
        subject = "this model" if self.report.single else names(alarming or [first.name], 3, "or")
        return _WHAT_TO_DO[status].format(subject=subject, many=first.noun.many)

    @cached_property
    def changes(self) -> list[str]:
        results, history = self.results, self.results.history
        changes = [
            f"{quoted(failure.name)} could not be tested, as its results could not be read."
            for failure in results.failures
        ]
        # Real changes first. Several that are only noise make one line.
        moved = [each for each in self.report.comparisons if each.result.verdict.covers]
        level = [each for each in self.report.comparisons if not each.result.verdict.covers]
        better = [each for each in moved if each.result.verdict.covers == ["improvement"]]
        grouped = [*(better if len(better) > 2 else []), *(level if len(level) > 2 else [])]
        for each in (*moved, *level):
            if not any(each is other for other in grouped):
                changes += _change(each, results.verdict)
        for group, state in ((better, "got better"), (level, "show no clear change")):
            if len(group) > 2:
                changes.append(f"{len(group)} models {state}: {names((each.result.candidate for each in group), 3)}.")
        changes += [
            each.summary
            for each in results.leaderboards[:1]
            if len(each.standings) > 2 and each.summary not in results.verdict.text
        ]
        for name, since in history.experiments.items() if history else ():
            whose = "" if self.report.single else f" for {quoted(name)}"
            changes += [
                f"No longer so{whose}: {each.title}" for each in since.resolved_findings if each.severity == "critical"
            ]
        for failed in self.report.gates_in_words:
            who = "It" if self.report.single else names(failed.experiments, 3)
            changes.append(f"{who} failed this gate: {failed.gate}.")
        most = min(2 + self.most_detailed, self.most_classes)
        most += len(changes) == most + 1  # To say that there is one more takes as much room as to show it.
        return [
            *changes[:most],
            *([f"The full report has {len(changes) - most} more."] if changes[most:] else []),
        ]

    @cached_property
    def accounts(self) -> list[Account]:
        """Of the first, and of any other that leads or is in trouble."""
        beaten, boards = superseded(self.results.comparisons), self.results.leaderboards
        telling = [
            each
            for each in self._ordered[1:]
            if each.experiment.result.name not in beaten and (each.status != "good" or each.rank == 1 or not boards)
        ]
        accounts = []
        for view in (each.experiment for each in [*self._ordered[:1], *telling][: self.most_detailed]):
            result = view.result
            is_small = len(result.real_classes) <= self.most_classes and not view.multilabel
            repeated = result.verdict.title == self.verdict.title or result.verdict.text in self.results.verdict.text
            verdict = None if repeated else result.verdict
            accounts.append(
                Account(
                    result,
                    verdict,
                    _lines(result, self.most_classes),
                    matrix_table(result, in_plain_words=True) if is_small else None,
                )
            )
        return accounts

    @property
    def listed(self) -> list[tuple[str, Entry, str]]:
        """Every experiment's name, status and tally, if there are several."""

        def tally(result: ExperimentResult) -> str:
            share = result.metrics.get("accuracy") or result.metrics["exact_match"]
            return f"{percent(share.value)} of {result.noun(result.n)}"

        shown = self._ordered[: self.most_listed] if len(self._ordered) > 1 else []
        return [(shortened(each.experiment.result.name, 60), each, tally(each.experiment.result)) for each in shown]

    @property
    def unlisted(self) -> int:
        return max(0, len(self._ordered) - self.most_listed)

    @property
    def cautions(self) -> list[str]:
        """Weak points beyond the verdict, and what limits the test itself."""
        who: dict[str, list[str]] = {}
        for result in (account.result for account in self.accounts):
            for each in result.findings:
                if each.code not in (*result.verdict.covers, *_FOR_ENGINEERS):
                    who.setdefault(sentences(each.title, each.detail), []).append(result.name)
        cautions = [text if self.report.single else f"{names(group)}: {text}" for text, group in who.items()]
        cautions = cautions[: self.most_classes]
        if any(not each.result.paired for each in self.report.comparisons):
            cautions.append(
                "The results being compared come from different test data, which can itself cause a difference."
            )
        if any(each.result.effective_n is not None for each in self.accounts):
            cautions.append("Some cases count for more than others, by weights that the team chose.")
        return cautions

    @property
    def terms(self) -> list[tuple[str, str]]:
        """Each technical word in the text above, explained."""
        verdicts = [self.verdict, *(each.verdict for each in self.accounts if each.verdict)]
        texts = [
            self.report.status_word,
            *self.changes,
            *self.cautions,
            *(part for each in verdicts for part in (each.title, each.text)),
        ]
        text = re.sub("“[^”]*”", "", " ".join(texts)).lower()
        terms = []
        definitions = self.results.definitions.values() if self._ordered else ()
        for definition in sorted(definitions, key=lambda each: -len(each.name)):
            if definition.name.lower() in text:
                text = text.replace(definition.name.lower(), "")  # "Balanced accuracy" must not bring "accuracy".
                is_f1 = definition.name.endswith("F1")
                terms.append(
                    (definition.name, _F1 if is_f1 else question(definition, self._ordered[0].experiment.result))
                )
        return terms + [term for word, term in _OTHER_TERMS.items() if re.search(rf"\b{word}", text)]


def _change(view: ComparisonView, overall: Verdict) -> list[str]:
    comparison = view.result
    if comparison.verdict.title != overall.title:
        return [sentences(comparison.verdict.title, comparison.verdict.text)]
    if comparison.fixed is None or "class-regression" not in comparison.verdict.covers:
        return []  # The verdict has counted the rows.
    return [
        f"Against {comparison.baseline_in_words}, it now gets {view.candidate.result.noun(comparison.fixed)} right "
        f"that were wrong, and {count(comparison.broken or 0)} wrong that were right."
    ]


def ever_shorter(results: Results) -> Iterator[BriefView]:
    """For documents with a fixed size: take the first that fits."""
    steps = ((3, 20, 5), (2, 12, 5), (1, 20, 5), (1, 8, 5), (1, 3, 2), (1, 0, 1))
    return (BriefView(results, *limits) for limits in steps)
