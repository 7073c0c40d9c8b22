"""What to try, in this data's numbers."""

from collections.abc import Iterator

from unconfuse.compute.judgement.evidence import Evidence
from unconfuse.compute.judgement.kinds import grades
from unconfuse.model.results import Advice, Finding
from unconfuse.wording import advice as say
from unconfuse.wording.findings import STEPS
from unconfuse.wording.messages import MOST_LISTED

_FEW_CLASSES = 10
_NEGLECTED = 0.05
_SHARE_OF_A_MAIN_MISTAKE = 0.05


def what_to_try(seen: Evidence, findings: list[Finding]) -> list[Advice]:
    steps = {
        each.code: Advice(title=STEPS[each.code], text=each.remedy, code=each.code)
        for each in findings
        if each.code in STEPS
    }
    more_data = [steps.pop("small-sample")] if "small-sample" in steps else []
    is_cut_poorly = "poor-threshold" in steps  # That step says all there is to say of thresholds.
    thresholds = [] if is_cut_poorly else list(_better_threshold(seen))
    if thresholds:
        steps.pop("costlier-than-constant", None)  # The threshold says the same, in numbers.
    basics = [
        steps.pop(code) for code in ("renumbered", "poor-threshold", "class-never-found", "no-skill") if code in steps
    ]
    # Wrong answers in most of a class matter more than how sure the model is.
    sample = seen.sample
    is_mostly_missed = len(sample.present) <= _FEW_CLASSES and (sample.recalls[sample.weakest_first] < 0.5).any()
    later = [steps.pop("miscalibrated")] if is_mostly_missed and "miscalibrated" in steps else []
    mistakes = [] if is_cut_poorly else grades.far_misses(seen) if seen.has_grades else _commonest_mistake(seen)
    others = [*thresholds, *steps.values(), *mistakes, *_against_imbalance(seen), *later]
    advice = [*basics, *(more_data + others if seen.skill == "unclear" else others + more_data)]
    if seen.skill == "untestable":
        advice.insert(0, say.test_other_classes(seen.noun))
    if seen.is_perfect:
        advice.append(say.harder_data(seen.noun))
    return advice or [say.read_mistakes(seen.noun)]


def _better_threshold(seen: Evidence) -> Iterator[Advice]:
    if len(seen.result.thresholds) != 1:
        return
    points = {point.code: point for point in seen.result.thresholds[0].points}
    best = points.get("lowest-production-cost") or points.get("lowest-cost") or points["best-f1"]
    before, after = points["current"].figure_for(best.code), best.figure_for(best.code)
    if best.holds_up and best.threshold is not None:
        yield say.move_threshold(
            seen.noun,
            rule=best.code,
            threshold=best.threshold,
            before=before,
            after=after,
            misses=best.fn,
            false_alarms=best.fp,
        )


def _commonest_mistake(seen: Evidence) -> Iterator[Advice]:
    sample, task, noun = seen.sample, seen.sample.task, seen.noun
    if seen.multilabel and not seen.is_perfect:
        yield say.worst_label(noun, label=seen.of_class((sample.mass.fn + sample.mass.fp).argmax()))
    if not seen.result.confusions or seen.skill == "none" or (task.costs and task.negative is not None):
        return
    top = seen.result.confusions[0]
    actual, predicted = task.classes[top.actual], task.classes[top.predicted]
    if top.predicted == task.no_answer:
        yield say.missing_answers(noun, actual=actual, number=top.count)
    elif task.positive is not None and task.negative is not None:
        yield say.price_mistakes(
            noun,
            misses=sample.mass.fn[task.positive],
            false_alarms=sample.mass.fp[task.positive],
            has_scores=bool(seen.result.thresholds),
        )
    else:
        share = top.count / (sample.total - sample.right)
        yield say.commonest_mistake(
            noun,
            actual=actual,
            predicted=predicted,
            number=top.count,
            share=share,
            is_main=share >= _SHARE_OF_A_MAIN_MISTAKE,
        )


def _against_imbalance(seen: Evidence) -> Iterator[Advice]:
    sample, names = seen.sample, seen.result.classes
    recalls = sample.recalls
    if seen.has_risks:  # A threshold does the same, and does not spoil the probabilities.
        return
    if (
        not sample.imbalanced or recalls[sample.smallest] > recalls[sample.largest] - _NEGLECTED
    ):  # Weights would not help.
        return
    if seen.multilabel:
        yield say.weight_labels(seen.noun, rarest=names[sample.smallest], size_ratio=sample.size_ratio)
        return
    is_every_class = len(sample.present) <= MOST_LISTED
    shown = sample.present if is_every_class else [sample.largest, sample.smallest]
    weights = {names[index]: sample.total / len(sample.present) / sample.mass.support[index] for index in shown}
    yield say.weight_classes(seen.noun, weights=weights, is_every_class=is_every_class)
    yield say.rebalance(
        seen.noun, largest=names[sample.largest], smallest=names[sample.smallest], size_ratio=sample.size_ratio
    )
