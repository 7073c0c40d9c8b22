"""The experiments' figures, compared and then judged."""

from collections.abc import Mapping
from dataclasses import dataclass

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.changes import compare
from unconfuse.compute.comparison.leaderboard import contested, rank
from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.comparison.pairing import choose_baselines
from unconfuse.compute.inference.estimators.counts import OneClass
from unconfuse.compute.judgement.blind_spots import blind_spots
from unconfuse.compute.judgement.change_verdict import judged_change
from unconfuse.compute.judgement.gates import check_gate
from unconfuse.compute.judgement.overview import Overview, race_of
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
    set_aside: list[str]
    standings: dict[str, Standing]  # in the history, if there is one

    @property
    def definitions(self) -> dict[str, Definition]:
        """Of the metrics in use. Those of one class serve every class's table."""
        used = {name for each in self.experiments for name in each.result.metrics}
        are_labels = all(each.rows.task.multilabel for each in self.experiments)
        return {
            name: (metric.of_labels if are_labels else metric).definition
            for name, metric in METRICS.items()
            if name in used or (isinstance(metric.estimator, OneClass) and not metric.ratio_of)
        }


def conclude(
    config: Config, measured: list[Evaluated], failures: list[Failure], lookbacks: Mapping[str, Lookback]
) -> Conclusion:
    for other in [each for each in measured if each.result.abstention is not None or each.result.grading]:
        real = set(other.result.real_classes)
        measured = [each if real.isdisjoint(each.result.classes) else each.in_terms_of(other) for each in measured]
    among_themselves = choose_baselines(measured, config.baseline)
    pairs = [*(pair for past in lookbacks.values() for pair in past.pairs if pair.same_task), *among_themselves]
    figures = compare(pairs, lookbacks)
    boards = rank(measured, among_themselves, figures, config.baseline)
    if any(each.context or each.source for each in measured):
        from unconfuse.compute.explanation.explaining import explained

        measured, figures = explained(measured, pairs, figures)

    unseen = blind_spots(measured, config.baseline, pairs, lookbacks)
    by_name = {each.result.name: judged(each, unseen.get(each.result.name, [])) for each in measured}
    experiments = list(by_name.values())
    comparisons = [
        judged_change(contested(each, boards), pair, config.margin) for each, pair in zip(figures, pairs, strict=True)
    ]
    races = [race_of(board, by_name, comparisons) for board in boards]
    boards = [board.model_copy(update={"summary": race.summary}) for board, race in zip(boards, races, strict=True)]
    compared, unread = list(zip(pairs, comparisons, strict=True)), [each.name for each in failures]
    gates = [check_gate(gate, experiments, unread, compared, lookbacks) for gate in config.gates]
    overview = Overview(
        [each.result for each in experiments],
        comparisons,
        boards,
        races,
        failures,
        [each for own in gates for each in own],
    )
    gated = list(zip(config.gates, gates, strict=True))
    standings = {name: standing(by_name[name], past, comparisons, gated) for name, past in lookbacks.items()}
    return Conclusion(experiments, comparisons, boards, gates, overview.verdict, overview.set_aside, standings)
