"""Failed gates, each named once however many experiments failed it."""

from dataclasses import dataclass

from unconfuse.model.results import GateResult, Results

_MOST_ON_PAPER, _MOST_ON_SCREEN = 3, 8


@dataclass(frozen=True)
class FailedGate:
    gate: str
    shown: list[GateResult]  # with their reasons
    others: list[str]  # the names of further experiments that failed it

    @property
    def experiments(self) -> list[str]:
        return [*(each.experiment for each in self.shown), *self.others]


def failed_gates(results: Results, paper: bool) -> list[FailedGate]:
    failures: dict[str, list[GateResult]] = {}
    for each in results.gates:
        if not each.passed:
            failures.setdefault(each.gate, []).append(each)
    most = _MOST_ON_PAPER if paper else _MOST_ON_SCREEN
    return [FailedGate(gate, own[:most], [each.experiment for each in own[most:]]) for gate, own in failures.items()]
