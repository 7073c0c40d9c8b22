"""The metric to judge by, and how it stands against a target."""

from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.sample import Sample
from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Estimate, Headline
from unconfuse.wording import analysis as words
from unconfuse.wording.phrases import Noun, listed


def _suited(sample: Sample, noun: Noun, default_cut_is_poor: bool) -> tuple[str, str]:
    task, support = sample.task, sample.mass.support
    if priced := next((metric for metric in METRICS.values() if metric.suits(sample)), None):
        return priced.id, words.why_priced(priced.why, task.prevalence if task.costs else None)
    if default_cut_is_poor:
        return "roc_auc", words.WHY_AUC
    if task.multilabel:
        return "macro_f1", words.why_macro_f1(noun)
    if len(sample.present) < 2 or not sample.imbalanced:
        return "accuracy", words.why_accuracy(len(sample.present), sample.size_ratio)
    uneven = task.classes[sample.largest], task.classes[sample.smallest], sample.size_ratio
    if task.positive is not None and support[task.positive] == support[sample.smallest]:
        return "f1", words.why_f1(*uneven)
    dominates = bool(support[sample.largest] >= sample.total / 2)
    return "balanced_accuracy", words.why_balanced_accuracy(*uneven, dominates, task.positive == sample.largest)


def choose_headline(
    sample: Sample, metrics: dict[str, Estimate], settings: Experiment, noun: Noun, default_cut_is_poor: bool
) -> Headline:
    # A target was set with the usual headline in mind, and must not be met by another.
    suited, why = _suited(sample, noun, default_cut_is_poor and settings.target is None)
    chosen, target = settings.headline or suited, settings.target
    if chosen not in metrics:
        raise UnconfuseError(
            f"`headline` is {chosen}, which needs a positive class, scores or costs that this experiment does not "
            f"have. Add them, or choose from {listed(list(metrics), 30, 'or')}.",
            setting="headline",
        )
    metric, estimate = METRICS[chosen], metrics[chosen]
    if metric.ideal is not None:
        raise UnconfuseError(
            f"`headline` is {chosen}, which is best at {metric.ideal:g}, and so cannot rank models. Hold it between "
            "a `min` and a `max` in a gate.",
            setting="headline",
        )
    if chosen != suited:
        why = words.why_chosen(metric.definition, METRICS[suited].definition, why)
    if target is None:
        return Headline(metric=chosen, why=why)
    if metric.clipped(target) != target:
        raise UnconfuseError(
            f"`target` is {target:g}, which {metric.in_a_sentence} cannot reach. Write a share as 0.8 or 80%.",
            setting="target",
        )
    met, by_low, by_high = (_reaches(each, target, metric) for each in (estimate.value, estimate.low, estimate.high))
    reading = words.against_target(metric.definition, estimate.value, target, met, within_noise=by_low != by_high)
    return Headline(metric=chosen, why=why, target=target, target_reading=reading, meets_target=met)


def _reaches(value: float | None, target: float, metric: Metric) -> bool:
    return value is not None and metric.direction * (value - target) >= -1e-12
