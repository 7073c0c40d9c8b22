"""How one metric differs between the two sides of a pair."""

from dataclasses import replace
from math import isclose

import numpy as np

from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference import differences
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.model.observations import Ints
from unconfuse.model.results import Difference


def shared_metrics(pair: Pair) -> list[Metric]:
    """Those that mean the same on both sides."""
    old, new = pair.old.result, pair.new.result
    both = (metric for name, metric in METRICS.items() if name in old.metrics and name in new.metrics)
    return [metric for metric in both if metric.judges_the_model and metric.means_the_same(old, new)]


def headline_of(pair: Pair) -> Metric:
    """One set by hand, else one that suits either's task, else the baseline's, else an average over the classes."""
    old, new = pair.old.result, pair.new.result
    shared = {metric.id: metric for metric in shared_metrics(pair)}
    averages = [name for name, metric in shared.items() if metric.averages_classes]
    own = sorted([old.headline.metric, new.headline.metric], key=lambda name: not (name in shared and shared[name].why))
    wanted = [new.method.settings.get("headline"), *own, *averages]
    return next(
        shared[name]
        for name in wanted
        if name in shared and None not in (old.metrics[name].value, new.metrics[name].value)
    )


def difference(pair: Pair, metric: Metric) -> Difference:
    if pair.alignment and not metric.needs_rows:
        return differences.paired(metric, *pair.joint)
    if pair.alignment and (old := pair.old.measurement(metric)) and (new := pair.new.measurement(metric)):
        return differences.paired(metric, *pair.aligned, (old, replace(new, pull=pair.beside_old(new.pull))))
    estimates = pair.old.result.metrics[metric.id], pair.new.result.metrics[metric.id]
    return differences.unpaired(metric, pair.old.rows, pair.new.rows, estimates)


def headline_test(pair: Pair, metric: Metric) -> Difference:
    """On different rows, at the baseline's mix."""
    sides = pair.at_old_mix(metric.needs_rows) if metric.applies(pair.new.rows) else None  # Its scores may be gone.
    if sides is None:
        return difference(pair, metric)
    # An earlier run's counts have lost its groups and runs, but its interval has not.
    old = pair.old.result
    lost_design = (old.n_groups or old.n_runs) and not pair.old.rows.design.units
    is_whole = isclose(sides[0].total, pair.old.rows.counted.total)
    stored = old.metrics[metric.id] if metric.needs_rows or (lost_design and is_whole) else None
    return differences.unpaired(metric, *sides, (stored, None))


def shared_classes(pair: Pair) -> Ints:
    """The old classes that have rows on both sides."""
    present = pair.old.rows.counted.present
    return present[np.isin(pair.new_classes[present], pair.new.rows.counted.present)]
