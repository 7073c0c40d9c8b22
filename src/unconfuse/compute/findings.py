"""What a check is, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from unconfuse.compute.facts import Facts
from unconfuse.model.results import Finding, Severity

SEVERITY_ORDER: dict[Severity, int] = {"critical": 0, "warning": 1, "note": 2}


class Seen(NamedTuple):
    severity: Severity
    title: str
    detail: str
    remedy: str

    def as_finding(self, code: str) -> Finding:
        return Finding(code=code, **self._asdict())


Look = Callable[[Facts], Seen | None]


@dataclass(frozen=True)
class Check:
    code: str
    severity: str  # in words, for the reference page, as is `when`
    when: str
    look: Look
    step: str | None  # heads its remedy under "What to try"
    tempers: bool  # it is about the model and not the test set, so the verdict is no longer "good"


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITY_ORDER[finding.severity])
