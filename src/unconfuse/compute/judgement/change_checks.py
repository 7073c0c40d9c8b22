"""Findings about a comparison, and its verdict."""

from typing import NamedTuple

from unconfuse.compute.judgement.blind_spots import NOT_COMPARED, STALE
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.model.results import (
    ClassChange,
    Comparison,
    ExperimentResult,
    Finding,
    Severity,
    Status,
    Verdict,
    worst_first,
)
from unconfuse.wording.numbers import change, count, gap, percent, told_apart
from unconfuse.wording.phrases import listed, plural, quoted, sentences

_SMALL_FALL = 0.05
_COLLAPSE_FROM, _COLLAPSE_ROWS = 0.8, 10

# Code, severity and rule, for the reference page.
CHANGE_CHECKS = [
    ("regression", "critical", "The headline metric got worse beyond noise."),
    ("improvement", "note", "The headline metric got better beyond noise."),
    (
        "class-regression",
        "critical, or a warning if under 5 points",
        "One class's recall fell beyond noise, or from 80% or more to 0 on 10 or more rows, whatever the totals did.",
    ),
    ("different-test-set", "warning", "The two sides could not be paired row by row."),
    (
        NOT_COMPARED,
        "warning",
        "A comparison was due and was not made: the classes differ, the history could not be read, or experiments "
        "that look alike are on different rows and no `baseline` is named.",
    ),
    (STALE, "warning", "With `history`, the prediction files have the same hashes as in the last run."),
]


class Seen(NamedTuple):
    severity: Severity
    title: str
    detail: str
    remedy: str

    def as_finding(self, code: str) -> Finding:
        return Finding(code=code, **self._asdict())


def judged_change(comparison: Comparison, old: ExperimentResult, new: ExperimentResult) -> Comparison:
    comparison = comparison.model_copy(update={"findings": change_findings(comparison, old, new)})
    return comparison.model_copy(update={"verdict": change_verdict(comparison, old, new)})


def change_findings(comparison: Comparison, old: ExperimentResult, new: ExperimentResult) -> list[Finding]:
    seen = {"class-regression": _class_regression(comparison, old, new)}
    if comparison.headline_test.beyond_noise:
        better = _is_better(comparison)
        seen["improvement" if better else "regression"] = Seen(
            "note" if better else "critical",
            f"{quoted(new.name)} is {'better' if better else 'worse'} than {comparison.baseline_in_words}.",
            sentences(
                f"{_movement(comparison)[:-1]}, which is more than chance explains.", _rows_changed(comparison, new)
            ),
            "Check that no class paid for the gain."
            if better
            else sentences(
                "Find the cause before relying on it; start with the classes that fell.", _how_to_accept(comparison)
            ),
        )
    if not comparison.paired:
        seen["different-test-set"] = _different_test_set(old, new)
    return worst_first([each.as_finding(code) for code, each in seen.items() if each])


def _how_to_accept(comparison: Comparison) -> str | None:
    return "If it is intended, build once with `--accept`." if comparison.baseline_run else None


def _is_better(comparison: Comparison) -> bool:
    return METRICS[comparison.headline].direction * (comparison.headline_test.value or 0) > 0


def _movement(comparison: Comparison) -> str:
    metric, test = METRICS[comparison.headline], comparison.headline_test
    assert test.before is not None and test.after is not None and test.value is not None
    before, after = told_apart(test.before, test.after, metric.unit)
    name = f"At the baseline's mix of classes, {metric.in_a_sentence}" if comparison.is_reweighted else metric.name
    return (
        f"{name} stayed at {after}."
        if before == after
        else f"{name} {'rose' if test.value > 0 else 'fell'} from {before} to {after}."
    )


def _rows_changed(comparison: Comparison, new: ExperimentResult) -> str | None:
    if comparison.fixed is None or comparison.broken is None:
        return None
    if not comparison.fixed and not comparison.broken:
        return f"It is right on exactly the same {new.noun.many}."
    if not comparison.fixed:
        return f"It broke {plural(comparison.broken, 'right answer')} and fixed none."
    broken = plural(comparison.broken, "right one") if comparison.broken else "none"
    return f"It fixed {plural(comparison.fixed, 'wrong answer')} and broke {broken}."


def _collapsed(each: ClassChange, rows: int) -> bool:
    return each.recall.after == 0 and (each.recall.before or 0) >= _COLLAPSE_FROM - 1e-12 and rows >= _COLLAPSE_ROWS


def fallen_classes(comparison: Comparison, old: ExperimentResult, new: ExperimentResult) -> list[str]:
    """Largest fall first."""
    fallen = {
        name: each.recall.value or 0
        for name, each in comparison.per_class.items()
        if (each.recall.beyond_noise and (each.recall.value or 0) < 0)
        or _collapsed(each, min(old.per_class[name].rows, new.per_class[name].rows))
    }
    return sorted(fallen, key=fallen.__getitem__)


def _class_regression(comparison: Comparison, old: ExperimentResult, new: ExperimentResult) -> Seen | None:
    fallen = fallen_classes(comparison, old, new)
    if not fallen:
        return None
    name, recall = fallen[0], comparison.per_class[fallen[0]].recall
    before, now = old.per_class[name], new.per_class[name]
    earlier = count(before.tp) if before.support == now.support else f"{count(before.tp)} of {count(before.support)}"
    lost = next((each for each in comparison.lost_rows if each.actual == name), None)
    when = f" {'in' if comparison.baseline_run else 'for'} {comparison.baseline_in_words}"
    all_of_them = lost and lost.count == comparison.per_class[name].broken and lost.count != 1
    others = [
        f"{quoted(other)} ({change(comparison.per_class[other].recall.value, 'share')} points)" for other in fallen[1:5]
    ]
    return Seen(
        "critical" if -(recall.value or 0) >= _SMALL_FALL - 1e-12 else "warning",
        f"{quoted(new.name)} {'stopped finding' if recall.after == 0 else 'got worse at finding'} {quoted(name)}.",
        sentences(
            f"It found {count(now.tp)} of {new.noun(now.support, name)} ({percent(recall.after)}), down from "
            f"{earlier} ({percent(recall.before)}){when}.",
            None
            if lost is None
            else f"Of those it lost, {'all ' * bool(all_of_them)}{count(lost.count)} now "
            f"{'goes' if lost.count == 1 else 'go'} to {quoted(lost.predicted)}.",
            f"It also fell on {listed(others, 3, total=len(fallen) - 1)}." if others else None,
        ),
        sentences(
            f"Check what changed for {quoted(name)} in the training data, the labels or the threshold.",
            _how_to_accept(comparison),
        ),
    )


def _different_test_set(old: ExperimentResult, new: ExperimentResult) -> Seen:
    def share(side: ExperimentResult, name: str) -> float:
        return side.per_class[name].support / side.total if name in side.per_class else 0

    shifted = max(
        dict.fromkeys([*([new.positive] if new.positive else []), *old.classes, *new.classes]),
        key=lambda name: round(abs(share(new, name) - share(old, name)), 12),
    )
    before, after = told_apart(share(old, shifted), share(new, shifted))
    if before == after and old.n == new.n:
        return Seen(
            "warning",
            "The two could not be paired row by row.",
            "The class sizes match, but nothing shows that the rows do, so only a large difference can be "
            "told from noise.",
            "Give both as one row per case, with the same ids.",
        )
    mix = (
        "The mix of classes is the same."
        if before == after
        else f"The share of {quoted(shifted)} went from {before} to {after}, the largest change in the mix of classes."
    )
    sizes = (
        f"Each has {old.noun(old.n)}." if old.n == new.n else f"It was {old.noun(old.n)}, and is now {count(new.n)}."
    )
    if old.dropped or new.dropped:
        mix += f" Invalid rows were left out: {count(old.dropped)} before and {count(new.dropped)} now."
    return Seen(
        "warning",
        "The two were tested on different data.",
        f"{sizes} {mix} A difference may come from the data and not the model.",
        "Score both on the same rows to be sure.",
    )


def change_verdict(comparison: Comparison, old: ExperimentResult, new: ExperimentResult) -> Verdict:
    verdict = _verdict(comparison, old, new)
    if not comparison.left_out:
        return verdict
    scope = f"This is on the {new.noun(new.n)} that both have, leaving out {count(comparison.left_out)}."
    return verdict.model_copy(update={"text": sentences(verdict.text, scope)})


def _verdict(comparison: Comparison, old: ExperimentResult, new: ExperimentResult) -> Verdict:
    by_code = {finding.code: finding for finding in comparison.findings}
    metric, test = METRICS[comparison.headline], comparison.headline_test
    lost_class, moved = by_code.get("class-regression"), by_code.get("regression") or by_code.get("improvement")
    covers = [code for code in by_code if code != "different-test-set"]
    status: Status = (
        "critical"
        if any(each.severity == "critical" for each in comparison.findings)
        else "warning"
        if lost_class or not (comparison.paired or comparison.baseline_run)
        else "good"
    )
    if lost_class and lost_class.severity == "critical":
        accuracy = comparison.differences.get("accuracy")
        rose = accuracy is not None and (accuracy.value or 0) > 0
        if (
            rose
            or "regression" not in by_code
            or any(each.recall.after == 0 != each.recall.before for each in comparison.per_class.values())
        ):
            flattering = "Accuracy rose" if rose else f"{metric.name} improved" if "improvement" in by_code else None
            title = f"{flattering}, but {lost_class.title}" if flattering else lost_class.title
            is_noise = test.value and not test.beyond_noise
            overall = f"{_movement(comparison)[:-1]}, which is within noise." if is_noise else _movement(comparison)
            return Verdict(status=status, title=title, text=sentences(lost_class.detail, overall), covers=covers)
    also = sentences(lost_class.title, lost_class.detail) if lost_class else None
    if moved:
        return Verdict(status=status, title=moved.title, text=sentences(moved.detail, also), covers=covers)
    assert test.low is not None and test.high is not None and test.p_holm is not None and test.p is not None
    worst, best = (test.low, test.high)[:: metric.direction]
    if test.low < 0 < test.high:
        doubt = (
            f"Chance alone can do that: it could really be anywhere from "
            f"{gap(worst, metric.unit)} worse to {gap(best, metric.unit)} better."
        )
    elif test.p_holm > test.p:
        doubt = "Among this many comparisons, chance alone can do that."
    else:
        doubt = "That is too little to rule out chance."
    return Verdict(
        status=status,
        title=f"{quoted(new.name)} cannot be told apart from {comparison.baseline_in_words}.",
        text=sentences(_movement(comparison), doubt if test.value else None, _rows_changed(comparison, new), also),
        covers=covers,
    )
