"""The figures that the worked formulas are filled in with."""

from dataclasses import replace

from unconfuse.compute.analysis.classes import class_results
from unconfuse.compute.inference.estimators.ranking import rankings
from unconfuse.compute.inference.estimators.scores import OverRankings
from unconfuse.compute.metrics.catalogue import METRICS, estimates
from unconfuse.compute.sample import Design, Sample
from unconfuse.model.results import ExperimentResult
from unconfuse.wording.worked import Example, Sums


def worked_example(rows: Sample, result: ExperimentResult) -> Example:
    if rows.design.runs:  # A mean over runs does not follow from the mean counts, so one run is worked through.
        rows = replace(rows.each_run[0], design=Design())
        result = result.model_copy(update={"metrics": estimates(rows), "per_class": class_results(rows)})
    sample, task = rows.counted, rows.task
    partly_found = sample.weakest_first[sample.mass.tp[sample.weakest_first] > 0]  # so that every count plays a part
    chosen = task.positive if task.positive is not None else partly_found[0] if len(partly_found) else sample.largest
    in_the_open = {*result.shown["main"], *result.shown["scores"]}
    sums = [
        Sums(
            metric.id,
            metric.worked_from,
            *metric.estimator.sums(rows if metric.needs_rows else sample),
            is_averaged=isinstance(metric.estimator, OverRankings) and len(rankings(rows)) > 1,
        )
        for name, estimate in result.metrics.items()
        if (metric := METRICS[name]).worked_from and estimate.value is not None and name in in_the_open
    ]
    prevalence = task.prevalence if task.costs else None
    return Example(
        result,
        lambda name: (METRICS[name].of_labels if task.multilabel else METRICS[name]).definition,
        task.classes[chosen],
        sample.right,
        sums,
        prevalence,
    )
