"""Results as flat names and numbers, for experiment trackers."""

import re
from collections.abc import Iterable, Iterator

from unconfuse.model.results import Difference, Estimate, ExperimentResult, Results

_LONGEST_PART = 60  # MLflow takes 250 characters in all.


def flat_figures(results: Results, details: bool) -> dict[str, float]:
    has_several = len(results.experiments) + len(results.failures) > 1
    prefixes = _safe(each.name for each in results.experiments)
    return {
        f"{prefixes[experiment.name]}/{name}" if has_several else name: float(value)
        for experiment in results.experiments
        for name, value in _figures(results, experiment, details)
        if value is not None
    }


def _figures(results: Results, experiment: ExperimentResult, details: bool) -> Iterator[tuple[str, float | None]]:
    yield "n", experiment.n
    for metric, estimate in experiment.metrics.items():
        yield from _ends(metric, estimate)
    for each in results.comparisons:
        run = each.baseline_run
        if each.candidate == experiment.name and (run is None or run.role == "previous"):
            for metric, difference in each.differences.items():
                yield from _ends(f"{'since_last_run' if run else 'against_baseline'}/{metric}", difference)
    if not details:
        return
    for name, part in _safe(experiment.real_classes).items():
        for metric in ("precision", "recall", "f1"):
            yield from _ends(f"class/{part}/{metric}", getattr(experiment.per_class[name], metric))
    for column, column_part in _safe(experiment.slices).items():
        for value, part in _safe(experiment.slices[column]).items():
            for metric, estimate in experiment.slices[column][value].metrics.items():
                yield from _ends(f"slice/{column_part}/{part}/{metric}", estimate)


def _ends(name: str, estimate: Estimate | Difference) -> Iterator[tuple[str, float | None]]:
    yield from ((name, estimate.value), (f"{name}_low", estimate.low), (f"{name}_high", estimate.high))


def _safe(names: Iterable[str]) -> dict[str, str]:
    """Distinct, in the characters that trackers allow, and the same whatever order the names come in."""
    parts: dict[str, str] = {}
    for name in sorted(names):
        part = stem = re.sub(r"[^\w.-]+|^\.+", "_", name)[:_LONGEST_PART] or "_"
        number = 1
        while part in parts:
            number += 1
            part = f"{stem}_{number}"
        parts[part] = name
    return {name: part for part, name in parts.items()}
