"""Every interval of one model's figures. The sample's design says how its records vary."""

from dataclasses import replace
from math import isnan

import numpy as np

from unconfuse.compute.arithmetic import divide, effective_size, mean_where_defined
from unconfuse.compute.inference.design import Allowance, class_sums, clumps, mean_sums, pull_sums, stretched
from unconfuse.compute.inference.estimators.counts import ONE_OF_EACH, Estimator, OneClass, Quantity
from unconfuse.compute.inference.estimators.ranking import rankings
from unconfuse.compute.inference.estimators.reliability import BINS, claims, pooled_labels, reliability
from unconfuse.compute.inference.estimators.scores import OverRankings
from unconfuse.compute.inference.measurement import Measurement
from unconfuse.compute.inference.shares import Z, proportion_bounds
from unconfuse.compute.inference.weights import heaviest
from unconfuse.compute.outcomes import Quadrants
from unconfuse.compute.sample import Codes, Design, Sample
from unconfuse.model.observations import Floats
from unconfuse.model.results import Estimate, ExperimentResult

Intervals = tuple[Floats, Floats, Floats]  # values, low and high, with NaN for undefined
_FEW_DEGREES = 200


def run_values(estimator: Estimator, sample: Sample) -> Floats:
    return np.array([estimator.value(each if estimator.needs_rows else each.counted) for each in sample.each_run])


def value_of(quantity: Quantity, rows: Sample) -> float:
    """With runs, their mean."""
    return float(mean_where_defined(run_values(quantity.estimator, quantity.input_from(rows))))


def measure(estimator: Estimator, sample: Sample) -> Measurement:
    """With a pull for each of the sample's records."""
    runs = sample.design.runs
    if not estimator.needs_rows:
        pooled = estimator.measure(sample.counted)
        pooled = replace(pooled, pull=pooled.pull[sample.cell_of])
    elif not runs:
        return estimator.measure(sample)
    else:  # Each run's scores have a scale of their own.
        own = {
            run: estimator.measure(one) for run, one in enumerate(sample.each_run) if not isnan(estimator.value(one))
        }
        pull = np.zeros(len(sample.outcomes))
        for run, each in own.items():
            pull[runs.codes == run] = each.pull
        bias, down, up = np.mean([(each.bias, *each.unseen) for each in own.values()] or np.zeros((1, 3)), axis=0)
        pooled = Measurement(np.nan, pull, bias, (down, up))
    if not runs:
        return pooled
    by_run = run_values(estimator, sample)
    return replace(pooled, value=float(mean_where_defined(by_run)), by_run=tuple(by_run.tolist()))


def allowance_for(estimator: Estimator, sample: Sample) -> Allowance:
    measurement, share = measure(estimator, sample), estimator.as_proportion()
    scope = share.parts(sample.counted, sample.counted.outcomes)[1][sample.cell_of] if share else None
    by_run = [np.array(measurement.by_run)[:, None]] if measurement.by_run else []
    return Allowance.of(pull_sums(sample, measurement.pull, scope), by_run)


def interval(quantity: Quantity, rows: Sample) -> Estimate:
    estimator, sample = quantity.estimator, quantity.input_from(rows)
    independent = sample if estimator.needs_rows else sample.counted
    value = pooled = estimator.value(independent)
    if isnan(value):
        return Estimate(value=None)
    by_run = from_runs = df = None
    if sample.design.units:
        allowance = allowance_for(estimator, sample)
        independent = stretched(independent, allowance.stretch[0], clumps(sample.condensed))
        df = round(allowance.df[0], 1) if allowance.df[0] < _FEW_DEGREES else None
        if sample.design.runs:
            value, from_runs = value_of(quantity, sample), round(allowance.from_runs[0], 3)
            by_run = [None if isnan(each) else each for each in run_values(estimator, sample).tolist()]
    # A closed form for a share knows nothing of strata, and is too narrow when the mistakes were weighted up.
    by_jackknife = sample.design.strata and not estimator.needs_rows
    low, high = Estimator.bounds(estimator, independent) if by_jackknife else estimator.bounds(independent)
    value, low, high = (quantity.clipped(float(each)) for each in _around(value, pooled, low, high))
    return Estimate(value=value, low=low, high=high, runs=by_run, from_runs=from_runs, df=df)


def _around(value: Floats | float, pooled: Floats | float, low: Floats | float, high: Floats | float) -> Intervals:
    """The interval of the pooled runs, moved to their mean."""
    value = np.where(np.isnan(value), pooled, value)
    shift = value - pooled
    return value, np.minimum(low + shift, value), np.maximum(high + shift, value)


def class_stretches(estimator: OneClass, sample: Sample) -> Floats:
    return sample.once_for((class_stretches, estimator), lambda: _class_stretches(estimator, sample))


def _class_stretches(estimator: OneClass, sample: Sample) -> Floats:
    sums = class_sums(sample, *estimator.parts(ONE_OF_EACH))
    shares = [divide(*estimator.parts(each.counted.mass)) for each in sample.each_run]
    return Allowance.of(sums, [np.array(shares)] if sample.design.runs else []).stretch


def table_intervals(
    estimator: OneClass, rows: Sample, tables: tuple[Quadrants, Quadrants] | None = None, class_: int | None = None
) -> Intervals:
    """For each class or, given the mass and squares of other `tables` of one class, for each of those."""
    sample, counted = rows.condensed, rows.counted
    mass, squares = tables or (counted.mass, counted.squares)
    chosen = np.arange(sample.size) if class_ is None else np.full(len(mass.tp), class_)
    weights = None if sample.is_plain else Quadrants(*(each[chosen] for each in heaviest(counted)))
    if weights and sample.design.units:
        stretch = class_stretches(estimator, sample)[chosen]
        squares, weights = squares.times(stretch), weights.times(stretch)
    values, (low, high) = estimator.values(mass), estimator.table_bounds(mass, squares, weights)
    if tables or not sample.design.runs:
        return values, low, high
    means = mean_where_defined(np.array([estimator.values(each.counted.mass) for each in sample.each_run]))
    values, low, high = np.clip(_around(means, values, low, high), 0, 1)
    return values, low, high


def ranking_intervals(estimator: OverRankings, rows: Sample) -> dict[int, Estimate]:
    """For each class. A design is taken to stretch each as it does their mean."""
    independent = stretched(rows, allowance_for(estimator, rows).stretch[0]) if rows.design.units else rows
    estimates = {}
    for index, ranking in rankings(independent).items():
        own = [estimator.of(each[index]) for run in rows.each_run if index in (each := rankings(run))]
        pooled = estimator.of(ranking)
        value, low, high = np.clip(
            _around(float(np.mean(own or [pooled])), pooled, *estimator.single_bounds(ranking)), 0, 1
        )
        estimates[index] = Estimate(value=value, low=low, high=high)
    return estimates


def bin_intervals(rows: Sample) -> Intervals:
    """How often the claims in each bin of the calibration came true."""
    rows = pooled_labels(rows) if rows.task.multilabel else rows
    table = reliability(rows)
    size = effective_size(table.amounts.mass, table.amounts.squares)
    if rows.design.units:
        columns = [Codes(table.bin_of, BINS + 1), Codes(claims(rows)[1].astype(np.int8), 2)]
        (bin_of, happened), amounts, design = Design(rows.design.units).merging(columns, rows.amounts)
        assert design.units
        sums = mean_sums(Codes(bin_of, BINS + 1), design.units, happened.astype(float), amounts)
        size = size / Allowance.of(sums).stretch[:BINS]
    observed = np.minimum(divide(table.observed, table.amounts.mass), 1)
    return observed, *proportion_bounds(observed, size)


def independent_rows(result: ExperimentResult) -> float:
    """How many plain rows stored results are worth. Under a design, the interval of their share right tells."""
    right = result.metrics.get("accuracy") or result.metrics["exact_match"]
    if not (result.n_groups or result.n_runs) or right.value is None or right.low is None or right.high is None:
        return result.effective_n or result.n
    far = max(right.low, right.high, key=lambda end: -abs(end - 0.5))
    return max(Z * Z * far * (1 - far) / max((far - right.value) ** 2, 1e-18), 1.0)
