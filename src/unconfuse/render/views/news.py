"""What changed since the last run, and the trends."""

from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from unconfuse.model.results import Comparison, Definition, Results, SinceLastRun
from unconfuse.render.charts.trend import marks_changes, positions, trend_chart
from unconfuse.wording.phrases import names

_MOST_TRENDS_ON_PAPER, _MOST_TRENDS_ON_SCREEN = 6, 16


@dataclass(frozen=True)
class Item:
    tone: str
    tag: str
    text: str


@dataclass(frozen=True)
class News:
    experiment: str
    items: list[Item]
    since: SinceLastRun
    headline: Definition
    fallen: set[str]
    key: str
    has_chart: bool

    @cached_property
    def chart(self) -> list[Markup]:
        return trend_chart(self.since.trend, self.headline, self.fallen, self.key)

    @property
    def extent(self) -> str:
        shown, runs = len(self.since.trend), positions(self.since.trend)[-1] + 1
        return f"The last {runs:,} runs" if shown == runs else f"{shown} of the last {runs:,} runs"

    @property
    def test_sets(self) -> str:
        if marks_changes(self.since.trend):
            return "A dotted line marks a change of test set."
        return "The test set was new in most runs." if any(point.new_test_set for point in self.since.trend) else ""


def news(results: Results, brief: list[Comparison], paper: bool) -> list[News]:
    """`brief` holds the comparisons that get one line here and no section of their own."""
    if results.history is None or results.history.previous is None:
        return []
    everything = []
    room = _MOST_TRENDS_ON_PAPER if paper else _MOST_TRENDS_ON_SCREEN
    troubled = {each.candidate for each in results.comparisons if each.verdict.status == "critical"}
    for number, each in enumerate(sorted(results.experiments, key=lambda each: each.name not in troubled)):
        since = results.history.experiments[each.name]
        items = [Item(finding.severity, "New", finding.title) for finding in since.new_findings]
        items += [Item("good", "Resolved", finding.title) for finding in since.resolved_findings]
        items += [
            Item("note", tag, f"{names(classes)}.")
            for tag, classes in (("Classes added", since.classes_added), ("Classes gone", since.classes_removed))
            if classes
        ]
        if since.previous is None:
            items.append(Item("note", "New", "This experiment has not run before."))
        earlier = [one for one in results.comparisons if one.candidate == each.name and one.baseline_run]
        for one in earlier:
            assert one.baseline_run
            is_brief = any(one is other for other in brief)
            if one.verdict.title != results.verdict.title and (is_brief or len(results.experiments) > 1):
                tag = "Last run" if one.baseline_run.role == "previous" else "Longer view"
                items.append(Item("critical" if one.verdict.status == "critical" else "note", tag, one.verdict.title))
        has_chart = len(since.trend) > 1 and number < room
        fallen = {name for one in earlier for name, change in one.per_class.items() if change.has_fallen}
        headline = results.definitions[each.headline.metric]
        everything.append(News(each.name, items, since, headline, fallen, f"trend-{number}", has_chart))
    return everything
