"""What a page has said already, so that it says nothing twice."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from unconfuse.model.results import Advice, ExperimentResult, Finding, WorkedFormula
from unconfuse.wording.phrases import quoted

_FINDINGS_IN_FULL = 3


@dataclass(frozen=True)
class Repeats:
    next_step: str = ""  # in the verdict
    first_by: dict[str, str] = field(default_factory=dict)  # each text, and the first experiment that has it

    @classmethod
    def by(
        cls, experiments: Iterable[ExperimentResult], next_step: Advice, without_formulas: Container[str]
    ) -> "Repeats":
        repeats = cls(next_step.text)
        for each in experiments:
            texts = (each.headline.why, *(one.message for one in each.findings), *(one.text for one in each.advice))
            worked = [] if each.name in without_formulas else each.worked
            symbols = (symbols_of(formula) for group in worked for formula in group.formulas)
            for text in (*texts, *symbols):
                repeats.first_by.setdefault(text, each.name)
        return repeats

    def earlier(self, text: str, experiment: str) -> str | None:
        """The other experiment under which the page has this text."""
        first = self.first_by.get(text, experiment)
        return None if first == experiment else first

    def finding(self, finding: Finding, experiment: str) -> Finding:
        if first := self.earlier(finding.message, experiment):
            return finding.model_copy(update={"detail": f"See {quoted(first)}.", "remedy": ""})
        return finding.model_copy(update={"remedy": ""}) if finding.remedy == self.next_step else finding


def symbols_of(formula: WorkedFormula) -> str:
    return repr((formula.metric, formula.steps[:-1]))


def split_findings(findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """Those that go under the verdict, and those that wait, so that a wall of warnings does not bury the matrix."""
    room = max(_FINDINGS_IN_FULL, sum(each.severity == "critical" for each in findings))
    return (findings, []) if len(findings) <= room + 1 else (findings[:room], findings[room:])
