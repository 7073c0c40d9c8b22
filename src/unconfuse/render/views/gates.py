"""Failed gates, each named once however many experiments failed it."""

from dataclasses import dataclass

from unconfuse.model.results import GateResult, Results
from unconfuse.wording.phrases import names

_MOST_ON_PAPER, _MOST_ON_SCREEN = 3, 8


@dataclass(frozen=True)
class FailedGate:
    gate: str
    experiments: list[str]
    reasons: list[str]


def failed_gates(results: Results, paper: bool) -> list[FailedGate]:
    failures: dict[str, list[GateResult]] = {}
    for each in results.gates:
        if not each.passed:
            failures.setdefault(each.gate, []).append(each)
    several = len(results.experiments) + len(results.failures) > 1

    def reasons(own: list[GateResult]) -> list[str]:
        who: dict[str, list[str]] = {}
        for each in own:
            who.setdefault(each.message, []).append(each.experiment)
        told = [(text, group) for text, group in who.items() if several or text not in results.verdict.text]
        shown = told[: _MOST_ON_PAPER if paper else _MOST_ON_SCREEN]
        lines = [f"{names(group, 3)}: {text}" if several else text for text, group in shown]
        rest = [name for _, group in told[len(shown) :] for name in group]
        return [*lines, f"{names(rest, 8)} failed it too."] if rest else lines

    return [FailedGate(gate, [each.experiment for each in own], reasons(own)) for gate, own in failures.items()]
