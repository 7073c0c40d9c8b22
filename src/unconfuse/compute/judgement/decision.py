"""Better, worse, a trade-off, equivalent or inconclusive."""

from dataclasses import dataclass, replace
from functools import cached_property

from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference.planning import rows_to_settle
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.cost import COST
from unconfuse.compute.metrics.kinds.abstention import COVERAGE
from unconfuse.compute.metrics.matrix import RECALL
from unconfuse.compute.metrics.record import Metric
from unconfuse.model.results import Comparison, Decision, Difference, ExperimentResult
from unconfuse.wording.comparing.changes import Exchange, Move
from unconfuse.wording.messages import Where
from unconfuse.wording.numbers import UNBOUNDED

LARGE = 0.05 - 1e-12
_COLLAPSE_FROM, _COLLAPSE_ROWS = 0.8, 10
_SHARE_OF_THE_ERROR = 1 / 20
_LARGE_SHARE_OF_A_COST = 0.25
_LEAST_CHANGE_IN_COVERAGE = 0.01


def is_large(metric: Metric, change: float, before: float) -> bool:
    """Five points, or a quarter of a figure that has no points."""
    return abs(change) >= (_LARGE_SHARE_OF_A_COST * abs(before) if metric.unit in UNBOUNDED else LARGE)


def default_margin(metric: Metric, change: Difference) -> float:
    return _SHARE_OF_THE_ERROR * metric.error(change.before or 0)


def move_of(metric: Metric, change: Difference, class_name: str | None = None, where: Where | None = None) -> Move:
    before, after = change.before or 0, change.after or 0
    fewer, more = sorted((metric.error(before), metric.error(after)))
    matters = change.beyond_noise and (is_large(metric, after - before, before) or more >= 2 * fewer)
    return Move(
        metric.measure,
        before,
        after,
        metric.direction * (after - before) > 0,
        change.beyond_noise,
        matters,
        class_name,
        where,
    )


@dataclass(frozen=True)
class Change:
    """A comparison's finished figures, as the checks and the verdict ask for them."""

    figures: Comparison
    pair: Pair
    chosen_margin: float | None

    @property
    def old(self) -> ExperimentResult:
        return self.pair.old.result

    @property
    def new(self) -> ExperimentResult:
        return self.pair.new.result

    @property
    def metric(self) -> Metric:
        return METRICS[self.figures.headline]

    @property
    def margin(self) -> float:
        return (
            default_margin(self.metric, self.figures.headline_test)
            if self.chosen_margin is None
            else self.chosen_margin
        )

    @property
    def is_priced(self) -> bool:
        """The headline weighs every kind of mistake, so a class's fall is already counted in it."""
        return self.metric.suits(self.pair.new.rows) or self.metric.suits(self.pair.old.rows)

    @property
    def may_abstain(self) -> bool:
        return COVERAGE.id in self.figures.differences

    @cached_property
    def coverage(self) -> Move | None:
        """If it moved. Answering less buys accuracy, so any real change matters, unless costs have priced it."""
        own = self.figures.differences.get(COVERAGE.id)
        if own is None or self.metric in (COST, COVERAGE) or not own.beyond_noise:
            return None
        least = max(default_margin(COVERAGE, own), _LEAST_CHANGE_IN_COVERAGE)
        return replace(move_of(COVERAGE, own), matters=True) if abs(own.value or 0) > least else None

    @property
    def gain(self) -> Move | None:
        """What makes the candidate better, if nothing counts against it: the headline, or more answers as good."""
        if self.headline_moved:
            return self.headline if self.headline.is_gain else None
        is_as_good = self.is_within_margin or self.metric.direction * (self.figures.headline_test.value or 0) >= 0
        return self.coverage if self.coverage and self.coverage.is_gain and is_as_good else None

    @property
    def is_within_margin(self) -> bool:
        test = self.figures.headline_test
        return test.low is not None and test.high is not None and max(-test.low, test.high) <= self.margin

    @cached_property
    def headline(self) -> Move:
        return move_of(self.metric, self.figures.headline_test)

    @property
    def headline_moved(self) -> bool:
        return self.headline.beyond_noise and not self.is_within_margin

    def is_lost(self, name: str) -> bool:
        """A collapse needs no test."""
        recall, rows = (
            self.figures.per_class[name].recall,
            min(side.per_class[name].rows for side in (self.old, self.new)),
        )
        has_collapsed = (recall.before or 0) >= _COLLAPSE_FROM - 1e-12 and rows >= _COLLAPSE_ROWS
        return recall.after == 0 != recall.before and (recall.beyond_noise or has_collapsed)

    def _only_abstains(self, recall: Difference) -> bool:
        """A class whose recall fell about as far as coverage did is no news of its own."""
        fall = self.figures.differences[COVERAGE.id].value if self.may_abstain else None
        return fall is not None and fall < 0 and (recall.high or 0) > fall

    @cached_property
    def classes(self) -> list[Move]:
        """Those that moved beyond noise, from the largest fall to the largest rise. So too for slices and scores."""
        moved = (
            move_of(RECALL, own.recall, name)
            for name, own in self.figures.per_class.items()
            if (own.recall.beyond_noise and not self._only_abstains(own.recall)) or self.is_lost(name)
        )
        return sorted(moved, key=lambda each: each.after - each.before)

    @cached_property
    def slices(self) -> list[Move]:
        moved = (
            move_of(METRICS[own.metric], own.change, where=Where(column, value))
            for column, values in self.figures.slices.items()
            for value, own in values.items()
            if own.change.beyond_noise
        )
        return sorted(moved, key=lambda each: abs(each.after - each.before) * (1 if each.is_gain else -1))

    @cached_property
    def other_metrics(self) -> list[Move]:
        watched = {
            name: own for name, own in self.figures.differences.items() if METRICS[name].aspect or METRICS[name].matters
        }
        return [
            move_of(METRICS[name], own)
            for name, own in watched.items()
            if own.beyond_noise
            and name != self.metric.id
            and abs(own.value or 0) > max(default_margin(METRICS[name], own), 0.01 * (not METRICS[name].matters))
        ]

    @cached_property
    def ruined(self) -> list[Move]:
        """Classes that lost half their recall or, if that is priced, all of it."""
        halved = (each for each in self.classes if 2 * each.after <= each.before)
        return [each for each in halved if not self.is_priced or self.is_lost(str(each.class_name))]

    @cached_property
    def weighty(self) -> list[Move]:
        """What matters and moved, the headline first."""
        scores = [each for each in self.other_metrics if METRICS[each.metric.id].matters]
        others = self.slices if self.is_priced else [*self.classes, *self.slices, *scores]
        others = [self.coverage, *others] if self.coverage else others
        return [*[self.headline] * self.headline_moved, *(each for each in others if each.matters)]

    @cached_property
    def decision(self) -> Decision:
        rose, fell = (any(each.is_gain == gain for each in self.weighty) for gain in (True, False))
        if self.ruined:
            return "worse"
        if fell:
            return "trade-off" if rose and (self.headline_moved or self.gain or not self.is_priced) else "worse"
        return "better" if self.gain else "equivalent" if self.is_within_margin else "inconclusive"

    @cached_property
    def exchange(self) -> Exchange | None:
        """With two classes, how many more it finds and how many more false alarms it raises, if both moved alike."""
        task, new = self.pair.new.rows.task, self.new
        if not task.is_binary or self.may_abstain or len(self.figures.per_class) != 2:
            return None
        positive = new.positive or min(self.figures.per_class, key=lambda name: new.per_class[name].support)
        negative = next(name for name in self.figures.per_class if name != positive)
        sizes = [new.per_class[name].support for name in (positive, negative)]
        sizes = sizes if task.prevalence is None else [1000 * task.prevalence, 1000 * (1 - task.prevalence)]
        found, cleared = (
            size * (self.figures.per_class[name].recall.value or 0)
            for size, name in zip(sizes, (positive, negative), strict=True)
        )
        if found * cleared >= 0:
            return None
        return Exchange(
            positive, negative if new.positive is None else None, round(found, 9), round(-cleared, 9), task.prevalence
        )

    @property
    def may_be_worse(self) -> bool:
        """The measured change is a loss, and could be a large one: overall, or in finding the positive class."""
        test, usual = self.figures.headline_test, self.figures.usual
        if usual and usual.low <= (self.new.metrics[self.metric.id].value or 0) <= usual.high:
            return False
        worst = min(self.metric.direction * (end or 0) for end in (test.low, test.high))
        if self.metric.direction * (test.value or 0) < -1e-12 and is_large(self.metric, worst, test.before or 0):
            return True
        positive = None if self.is_priced or usual else self.figures.per_class.get(self.new.positive or "")
        return positive is not None and (positive.recall.value or 0) <= -LARGE

    @property
    def rows_needed(self) -> int | None:
        if self.decision != "inconclusive":
            return None
        return rows_to_settle(self.figures.headline_test, self.margin, self.new.n)
