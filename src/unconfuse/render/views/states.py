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

_BLIND_SPOTS = ("not-compared", "stale-input")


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
        return [finding for finding in self.result.findings if finding.code in _BLIND_SPOTS]

    @cached_property
    def verdict(self) -> Verdict:
        """The worst of its own, a fall, a failed gate, a blind spot and an open gate. Of equals, the first."""
        verdicts = [
            self.result.verdict,
            *(each.verdict for each in self.comparisons if each.verdict.status == "critical"),
        ]
        if failed := self.failed_gates:
            verdicts.append(words.failing(failed))
        verdicts += [
            Verdict(status="warning", title=each.title, text=each.detail, covers=[each.code])
            for each in self.blind_spots
        ]
        verdicts += [words.undecided(self.open_gates)] if self.open_gates else []
        return min(verdicts, key=lambda each: WORST_FIRST.index(each.status))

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
