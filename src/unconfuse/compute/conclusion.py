"""The experiments' figures, compared and then judged."""

from collections.abc import Mapping
from dataclasses import dataclass

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.changes import compare
from unconfuse.compute.comparison.leaderboard import rank
from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.comparison.pairing import choose_baselines
from unconfuse.compute.inference.estimators import OneClass
from unconfuse.compute.judgement.blind_spots import blind_spots
from unconfuse.compute.judgement.change_checks import judged_change
from unconfuse.compute.judgement.gates import check_gate
from unconfuse.compute.judgement.overview import overall_verdict
from unconfuse.compute.judgement.standing import Standing, standing
from unconfuse.compute.judgement.verdict import judged
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.config.models import Config
from unconfuse.model.results import Comparison, Definition, Failure, GateResult, Leaderboard, Verdict


@dataclass(frozen=True)
class Conclusion:
    experiments: list[Evaluated]
    comparisons: list[Comparison]
    leaderboards: list[Leaderboard]
    gates: list[list[GateResult]]  # for each of the config's
    verdict: Verdict
    standings: dict[str, Standing]  # in the history, if there is one

    @property
    def definitions(self) -> dict[str, Definition]:
        """Of the metrics in use. Those of one class serve every class's table."""
        used = {name for each in self.experiments for name in each.result.metrics}
        return {
            name: metric.definition
            for name, metric in METRICS.items()
            if name in used or isinstance(metric.estimator, OneClass)
        }


def conclude(
    config: Config, measured: list[Evaluated], failures: list[Failure], lookbacks: Mapping[str, Lookback]
) -> Conclusion:
    among_themselves = choose_baselines(measured, config.baseline)
    pairs = [*(pair for past in lookbacks.values() for pair in past.pairs if pair.same_task), *among_themselves]
    differences = compare(pairs)

    unseen = blind_spots(measured, config.baseline, pairs, lookbacks)
    experiments = [judged(each, unseen.get(each.result.name, [])) for each in measured]
    results = [each.result for each in experiments]
    comparisons = [
        judged_change(each, pair.old.result, pair.new.result) for each, pair in zip(differences, pairs, strict=True)
    ]
    leaderboards = rank(experiments, among_themselves, comparisons)
    compared, unread = list(zip(pairs, comparisons, strict=True)), [each.name for each in failures]
    gates = [check_gate(gate, experiments, unread, compared, bool(config.history)) for gate in config.gates]
    drops = [each for gate, own in zip(config.gates, gates, strict=True) if gate.max_drop is not None for each in own]
    standings = {name: standing(name, past, comparisons, drops) for name, past in lookbacks.items()}
    verdict = overall_verdict(results, comparisons, leaderboards, failures, [each for own in gates for each in own])
    return Conclusion(experiments, comparisons, leaderboards, gates, verdict, standings)
