"""How an experiment stands, all told. Every document takes an experiment's colour and its word from here."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from unconfuse.model.results import (
    WORST_FIRST,
    Comparison,
    ExperimentResult,
    Finding,
    GateResult,
    Results,
    Status,
    Verdict,
)
from unconfuse.wording.documents import report as words

BLIND_SPOTS = ("not-compared", "stale-input")


@dataclass(frozen=True)
class State:
    result: ExperimentResult
    comparisons: list[Comparison]  # in which it is the candidate
    gates: list[GateResult]

    @property
    def failed_gates(self) -> list[GateResult]:
        return [gate for gate in self.gates if not gate.passed]

    @property
    def open_gates(self) -> list[GateResult]:
        return [gate for gate in self.gates if gate.outcome == "inconclusive"]

    @property
    def findings(self) -> list[Finding]:
        return [*(finding for each in self.comparisons for finding in each.findings), *self.result.findings]

    @property
    def blind_spots(self) -> list[Finding]:
        """Findings that say that something went unchecked."""
        return [finding for finding in self.result.findings if finding.code in BLIND_SPOTS]

    @cached_property
    def verdict(self) -> Verdict:
        """The worst of its own, a change, a gate and a blind spot. Of equals, the first."""
        verdicts = [
            self.result.verdict,
            *(each.verdict for each in self.comparisons if each.is_telling),
            *([words.failing(self.failed_gates)] if self.failed_gates else []),
            *map(words.unchecked, self.blind_spots),
            *([words.undecided(self.open_gates)] if self.open_gates else []),
        ]
        return min(verdicts, key=lambda each: WORST_FIRST.index(each.status))

    @property
    def decision(self) -> Verdict:
        """Whether to switch to it from another model, unless there is worse news."""
        choices = (each.verdict for each in self.comparisons if each.is_telling and not each.baseline_run)
        is_open = self.result.verdict.status != "critical"
        return next((each for each in choices if is_open and each.status == self.status), self.verdict)

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def word(self) -> str:
        return words.status_word(self.status, self.failed_gates)


def states(results: Results) -> dict[str, State]:
    comparisons, gates = defaultdict(list), defaultdict(list)
    for comparison in results.comparisons:
        comparisons[comparison.candidate].append(comparison)
    for gate in results.gates:
        gates[gate.experiment].append(gate)
    return {each.name: State(each, comparisons[each.name], gates[each.name]) for each in results.experiments}
