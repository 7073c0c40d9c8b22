"""What changed since the last run, and the trends."""

from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from unconfuse.model.results import Comparison, Definition, Results, SinceLastRun
from unconfuse.render.charts.trend import marks_changes, positions, trend_chart
from unconfuse.render.views.repeats import Told

_MOST_TRENDS_ON_PAPER, _MOST_TRENDS_ON_SCREEN = 6, 16


@dataclass(frozen=True)
class News:
    experiment: str
    comparisons: list[Comparison]  # with earlier runs, that get a line here
    since: SinceLastRun
    headline: Definition
    fallen: set[str]
    key: str
    has_chart: bool

    @cached_property
    def chart(self) -> list[Markup]:
        return trend_chart(self.since.trend, self.headline, self.since.usual, self.fallen, self.key)

    @property
    def runs(self) -> int:
        """That the trend spans. A long one leaves some out."""
        return positions(self.since.trend)[-1] + 1

    @property
    def marks_test_sets(self) -> bool:
        return marks_changes(self.since.trend)

    @property
    def is_quiet(self) -> bool:
        since = self.since
        changes = (since.new_findings, since.resolved_findings, since.classes_added, since.classes_removed)
        return since.previous is not None and not any((*changes, self.comparisons))


def news(results: Results, brief: list[Comparison], paper: bool) -> list[News]:
    """`brief` holds the comparisons that get one line here and no section of their own."""
    if results.history is None or results.history.previous is None:
        return []
    everything = []
    room = _MOST_TRENDS_ON_PAPER if paper else _MOST_TRENDS_ON_SCREEN
    troubled = {each.candidate for each in results.comparisons if each.verdict.status == "critical"}
    for number, each in enumerate(sorted(results.experiments, key=lambda each: each.name not in troubled)):
        since = results.history.experiments[each.name]
        earlier = [one for one in results.comparisons if one.candidate == each.name and one.baseline_run]
        lines = [
            one
            for one in earlier
            if not Told(results).comparison(one)
            and (any(one is other for other in brief) or len(results.experiments) > 1)
        ]
        has_chart = len(since.trend) > 1 and number < room
        fallen = {name for one in earlier for name in one.fallen_classes}
        headline = results.definitions[each.headline.metric]
        everything.append(News(each.name, lines, since, headline, fallen, f"trend-{number}", has_chart))
    return everything
