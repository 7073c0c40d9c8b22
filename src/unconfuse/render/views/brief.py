"""The results for a reader with no statistics. The email and the brief both show this."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from unconfuse.model.results import ExperimentResult, Results, Verdict
from unconfuse.render.views.overview import Entry
from unconfuse.render.views.report import ReportView
from unconfuse.render.views.states import BLIND_SPOTS
from unconfuse.render.views.tables.matrix import MatrixTable, matrix_table
from unconfuse.wording.documents import brief as words

# The first two are for engineers, and the verdict has the others.
_NOT_CAUTIONS = ("score-unused", "miscalibrated", *BLIND_SPOTS)
_MOST_NEWS = 2  # above the matrix, which must start on the first screen


@dataclass(frozen=True)
class Account:
    """One experiment's matrix, in sentences and, if it is small, as a table."""

    result: ExperimentResult
    lines: list[str]
    table: MatrixTable | None


@dataclass(frozen=True)
class BriefView:
    results: Results
    most_detailed: int
    most_listed: int
    most_lines: int

    @cached_property
    def report(self) -> ReportView:
        return ReportView(self.results, paper=True)

    @property
    def verdict(self) -> Verdict:
        return self.results.verdict

    def _named(self, *experiments: str) -> list[str]:
        return [] if self.report.single else list(experiments)

    @property
    def subtitle(self) -> list[str]:
        return words.subtitle(self.report.single.result) if self.report.single else [self.report.shared_size]

    @property
    def what_to_do(self) -> str:
        return self.verdict.next_step or words.BY_STATUS[self.verdict.status]

    @cached_property
    def _all_news(self) -> list[str]:
        """What bears on the decision and is not in the verdict, the worst first."""
        results, report, told = self.results, self.report, self.report.told
        unread = [each.name for each in results.failures if self.verdict.code != "unread"]
        news = [words.unread(unread)] if unread else []
        news += [
            words.failed_gate(each.shown[0], self._named(*each.experiments))
            for each in report.gates_in_words
            if not told.gate(each.shown[0])
        ]
        news += [
            words.open_gate(each, self._named(each.experiment)) for each in report.open_gates if not told.gate(each)
        ]
        news += [
            each.verdict.title
            for each in (view.result for view in report.comparisons)
            if each.is_telling
            and (each.verdict.status != "good" or (len(results.comparisons) == 1 and not each.baseline_run))
            and not told.comparison(each)
        ]
        news += [each.summary for each in results.leaderboards[:1] if len(each.standings) > 2 and not told.board(each)]
        for name, since in results.history.experiments.items() if results.history else ():
            resolved = (each for each in since.resolved_findings if each.severity == "critical")
            news += [words.resolved(each, self._named(name)) for each in resolved]
        return news

    @property
    def news(self) -> list[str]:
        return self._all_news[:_MOST_NEWS]

    @cached_property
    def accounts(self) -> list[Account]:
        """Of the first, and of any other that leads or is in trouble."""
        beaten, entries = self.results.set_aside, self.report.by_need
        telling = [
            each
            for each in entries[1:]
            if each.name not in beaten and (each.status != "good" or each.rank in (1, None) or len(entries) == 2)
        ]
        return [self._account(each) for each in [*entries[:1], *telling][: self.most_detailed]]

    def _account(self, entry: Entry) -> Account:
        result = entry.experiment.result
        is_small = len(result.real_classes) <= self.most_lines and not entry.experiment.multilabel
        table = matrix_table(result, in_plain_words=True) if is_small else None
        return Account(result, list(words.class_by_class(result, self.most_lines)), table)

    @property
    def listed(self) -> list[Entry]:
        return self.report.by_need[: self.most_listed] if len(self.results.experiments) > 1 else []

    @property
    def listed_metric(self) -> str:
        """If they share one."""
        metrics = {each.row.name for each in self.listed}
        return metrics.pop() if len(metrics) == 1 else ""

    @property
    def unlisted(self) -> int:
        return max(0, len(self.results.experiments) - self.most_listed) if self.listed else 0

    @cached_property
    def _all_cautions(self) -> list[str]:
        """Weak points beyond the verdict, each kind once."""
        cautions, told, seen = self._all_news[_MOST_NEWS:], self.report.told, set(_NOT_CAUTIONS)
        seen |= {"slice-gap"} if any(each.code == "slice-regression" for each in told.findings) else set()
        caveat = self.verdict.facts.get("caveat") or {}
        for result in (account.result for account in self.accounts):
            has_fallen = result.name == told.subject and any(each.severity == "critical" for each in told.findings)
            is_told = has_fallen or told.experiment(result) or result.name == caveat.get("name")
            if result.verdict.status != "good" and not is_told and not result.verdict.facts.get("reason"):
                cautions.append(words.about(self._named(result.name), result.verdict.title))
            for each in result.findings:
                if each.code not in (*result.verdict.covers, *seen) and each.severity != "note":
                    sharing = [one.result.name for one in self.accounts if each in one.result.findings]
                    cautions.append(words.about(self._named(*sharing), each.title, each.detail))
                    seen.add(each.code)
        return cautions

    @property
    def cautions(self) -> list[str]:
        return [
            *self._all_cautions[: self.most_lines],
            *[words.OTHER_DATA] * any(not each.result.paired for each in self.report.comparisons),
        ]

    @property
    def cautions_left_out(self) -> int:
        return len(self._all_cautions[self.most_lines :])

    @property
    def terms(self) -> list[tuple[str, str]]:
        """The metrics that decide, and the few other words of the trade."""
        results, report, described = self.results, self.report, [each.result for each in self.accounts]
        decided = [each.verdict for each in results.comparisons if report.told.comparison(each)]
        gates = [*(each.shown[0] for each in report.gates_in_words), *report.open_gates]
        metrics = {each.row.id: each.experiment.result for each in self.listed}
        for result in described[:1]:
            metrics |= dict.fromkeys(
                _metrics_in([each.facts for each in decided] + [each.facts for each in gates]), result
            )
        for result in described:
            has_tally = report.told.experiment(result)
            metrics |= dict.fromkeys([result.headline.metric, *[result.share_right_id] * has_tally], result)
        counts_alarms = any(each.code == "priced-trade-off" for each in decided) or any(
            report.told.experiment(each) and (each.positive or each.task == "multilabel") for each in described
        )
        return [
            *(
                words.term(results.definitions[metric], result)
                for metric, result in metrics.items()
                if metric in results.definitions
            ),
            *[words.FALSE_ALARM] * counts_alarms,
            *[words.POINTS] * any(each.code in ("equivalent", "inconclusive") for each in decided),
            *[words.NOISE] * any(len(each.standings) > 2 for each in results.leaderboards[:1]),
            *[words.GATE] * bool(gates),
        ]


def _metrics_in(facts: object) -> Iterator[str]:
    """Those that a sentence was made from, at any depth."""
    if isinstance(facts, dict):
        yield from [facts["metric"]["id"]] if isinstance(facts.get("metric"), dict) else ()
        facts = list(facts.values())
    for part in facts if isinstance(facts, list) else ():
        yield from _metrics_in(part)


def ever_shorter(results: Results) -> Iterator[BriefView]:
    """For documents with a fixed size: take the first that fits."""
    steps = ((3, 20, 5), (2, 12, 5), (1, 20, 5), (1, 8, 5), (1, 3, 2), (1, 0, 1))
    return (BriefView(results, *limits) for limits in steps)
