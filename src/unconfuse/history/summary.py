"""summary.json: the little that trends, the index and the choice of a reference need from each archived run."""

import hashlib
import json
from typing import Any

from pydantic import Field

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.figure import Figure as Tracked
from unconfuse.compute.conclusion import Conclusion
from unconfuse.compute.inference.nights import Night
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.model.results import FORMAT, Estimate, ExperimentResult, Record, Results, RunStamp, Status

MOST_CLASSES_TRACKED = 20
_PREVALENCE = "prevalence"
Figure = tuple[float, float, float]  # value, low, high


class ExperimentSummary(Record):
    headline: str
    figures: dict[str, Figure]
    recalls: dict[str, Figure]  # of the weakest classes
    test_set: str  # a hash
    accepted: bool  # it fell against no earlier run
    is_reference: bool  # later runs are measured against it, until a better one comes
    restarts: bool | None = None  # the learning of the usual level; None in format 1
    values: dict[str, float] = Field(default_factory=dict)
    meanings: dict[str, str] | None = None  # of the metrics that depend on a setting; None in format 1

    def in_terms_of(self, meanings: dict[str, str] | None) -> "ExperimentSummary":
        """Without the figures that meant something else than they do under a later run's settings."""
        later = meanings or {}
        if self.meanings is None:  # Its cost was at the test set's rate, even with a prevalence.
            unlike = {"cost_per_row"} if _PREVALENCE in later else set()
        else:
            unlike = {name for name, meaning in later.items() if self.meanings.get(name, meaning) != meaning}
        if not unlike:
            return self
        figures = {name: each for name, each in self.figures.items() if name not in unlike}
        values = {key: each for key, each in self.values.items() if Tracked.metric_of(key) not in unlike}
        return self.model_copy(update={"figures": figures, "values": values})

    @property
    def night(self) -> Night:
        """Format 1 had only the figures for the trend, and did not tell an accepted reference from a better one."""
        recalls = {
            Tracked(METRICS["recall"], name).key: own[0] for name, own in self.recalls.items() if not self.values
        }
        values = self.values or {name: own[0] for name, own in self.figures.items()} | recalls
        return Night(values, not self.accepted, self.is_reference if self.restarts is None else self.restarts)


class RunSummary(Record):
    format: int
    run: RunStamp
    sequence: int  # orders runs with the same time
    title: str
    status: Status
    verdict: str
    gates_passed: bool | None
    documents: list[str]
    experiments: dict[str, ExperimentSummary]


def figure_of(estimate: Estimate) -> Figure | None:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    return estimate.value, estimate.low, estimate.high


def test_set_hash(experiment: Evaluated) -> str:
    result = experiment.result
    sizes = sorted((name, own.rows) for name, own in result.per_class.items() if own.rows)
    ids = None if experiment.ids is None else int(experiment.ids.sum())  # The sum wraps around, and ignores order.
    return hashlib.sha256(json.dumps([result.n, sizes, ids]).encode()).hexdigest()[:16]


def meanings_of(result: ExperimentResult) -> dict[str, str]:
    meanings = {name: METRICS[name].meaning(result) for name in result.metrics}
    meanings[_PREVALENCE] = result.method.settings.get("prevalence")
    texts = {name: json.dumps(each, sort_keys=True, default=str) for name, each in meanings.items() if each is not None}
    return {name: hashlib.sha256(text.encode()).hexdigest()[:8] for name, text in texts.items()}


def summarise_experiment(
    result: ExperimentResult, test_set: str, *, accepted: bool, is_reference: bool, **more: Any
) -> ExperimentSummary:
    kept = result.shown["main"]
    recalls = {name: figure for name, own in result.per_class.items() if (figure := figure_of(own.recall))}
    return ExperimentSummary(
        headline=result.headline.metric,
        figures={
            name: figure for name in kept if name in result.metrics and (figure := figure_of(result.metrics[name]))
        },
        recalls={name: recalls[name] for name in sorted(recalls, key=recalls.__getitem__)[:MOST_CLASSES_TRACKED]},
        test_set=test_set,
        accepted=accepted,
        is_reference=is_reference,
        **more,
    )


def summaries_of(conclusion: Conclusion) -> dict[str, ExperimentSummary]:
    return {
        each.result.name: summarise_experiment(
            each.result,
            test_set_hash(each),
            meanings=meanings_of(each.result),
            **conclusion.standings[each.result.name]._asdict(),
        )
        for each in conclusion.experiments
    }


def summarise(
    results: Results, sequence: int, experiments: dict[str, ExperimentSummary], documents: list[str]
) -> RunSummary:
    assert results.history
    return RunSummary(
        format=FORMAT,
        run=results.history.run,
        sequence=sequence,
        title=results.title,
        status=results.verdict.status,
        verdict=results.verdict.title,
        gates_passed=results.passed if results.gates else None,
        documents=documents,
        experiments=experiments,
    )
