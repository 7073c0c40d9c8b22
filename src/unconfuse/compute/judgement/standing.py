"""What tonight's run means for the nights after it."""

from typing import NamedTuple

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.figure import Figure
from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.judgement.gates import gated_figures
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.matrix import RECALL
from unconfuse.config.models import Gate
from unconfuse.model.results import Comparison, GateResult

_MOST_TRACKED = 2_000  # classes, and slices


class Standing(NamedTuple):
    accepted: bool  # it fell against no earlier run
    is_reference: bool  # later runs are measured against it, until a better one comes
    restarts: bool  # The usual level is learnt afresh from it.
    values: dict[str, float]  # of the figures whose spread from night to night is to be learnt


def standing(
    experiment: Evaluated, past: Lookback, comparisons: list[Comparison], gates: list[tuple[Gate, list[GateResult]]]
) -> Standing:
    name = experiment.result.name
    against = [each for each in comparisons if each.candidate == name and each.baseline_run]
    drops = [each for gate, own in gates if gate.max_drop is not None for each in own if each.experiment == name]
    has_fallen = any(each.verdict.status == "critical" for each in against) or not all(each.passed for each in drops)
    restarts = past.is_accepted or len(against) < len(past.pairs) or not against
    is_reference = past.is_accepted or (not has_fallen and (restarts or _replaces(against[-1])))
    values = _tracked(experiment, [gate for gate, _ in gates if gate.max_drop is not None])
    return Standing(past.is_accepted or not has_fallen, is_reference, restarts and is_reference, values)


def _replaces(reference: Comparison) -> bool:
    """A better model does. Once the usual level is known, only a more typical night does, and never a luckier one."""
    usual, own = reference.usual, reference.differences[reference.headline]
    if usual is None:
        return reference.decision == "better"
    typical = (usual.high - usual.low) / 4
    return abs((own.after or 0) - usual.level) <= typical / 2 and abs((own.before or 0) - usual.level) > typical


def _tracked(experiment: Evaluated, gates: list[Gate]) -> dict[str, float]:
    result = experiment.result
    metrics = [METRICS[name] for name in result.metrics]
    of_slices = [METRICS[name] for name in dict.fromkeys([result.headline.metric, result.share_right_id])]
    slices = [(column, value) for column, values in result.slices.items() for value in values][:_MOST_TRACKED]
    recorded = [
        *map(Figure, metrics),
        *(Figure(RECALL, name) for name in result.classes[:_MOST_TRACKED]),
        *(Figure(metric, slice=each) for each in slices for metric in of_slices),
    ]
    estimates = {figure.key: figure.recorded(experiment) for figure in recorded}
    estimates |= {
        figure.key: figure.estimate(experiment) for gate in gates for figure in gated_figures(gate, experiment)
    }
    return {key: each.value for key, each in estimates.items() if each and each.value is not None}
