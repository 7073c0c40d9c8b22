"""Words about an experiment and its standing, for every document."""

import re

from unconfuse.model.results import Advice, Definition, ExperimentResult, Failure, GateResult, Status, Verdict
from unconfuse.wording.numbers import count
from unconfuse.wording.phrases import continued, kinds, names, plural, quoted, sentences, shortened

_STATUS_WORDS = {
    "critical": "Critical",
    "warning": "Needs attention",
    "unclear": "Unclear",
    "good": "No serious problem",
}


def status_word(status: Status, gate_failed: object = False) -> str:
    return "Gate failed" if gate_failed else _STATUS_WORDS[status]


def failing(gates: list[GateResult]) -> Verdict:
    text = sentences(*(each.message for each in gates[:3]))
    return Verdict(status="critical", title=f"It failed {plural(len(gates), 'gate')}.", text=text)


def fix_first(failures: list[Failure]) -> Advice:
    return Advice(title="", text=f"Fix {names((each.name for each in failures), 3)}, and build again.")


def step_for(experiment: str, step: Advice) -> Advice:
    return step.model_copy(update={"title": f"For {quoted(experiment)}, {continued(step.title)}"})


def size(result: ExperimentResult) -> str:
    return result.noun(result.n)


def test_set(result: ExperimentResult) -> list[str]:
    """The line under a heading, in parts."""
    multilabel, classes = result.task == "multilabel", len(result.real_classes)
    parts = [size(result), *([plural(classes, *kinds(multilabel))] if classes > 2 or multilabel else [])]
    if result.effective_n is not None:
        parts.append(f"weighted, with an effective size of {count(round(result.effective_n))}")
    if result.positive is not None:
        parts.append(f"positive class: {quoted(result.positive)} ({result.positive_reason})")
    elif classes == 2 and not multilabel:
        parts.append("no positive class, so both are shown alike (choose one with `positive`)")
    return parts


def question(definition: Definition, experiment: ExperimentResult | None = None) -> str:
    """In the experiment's class names and noun, or in general terms."""

    def word(placeholder: re.Match[str]) -> str:
        if placeholder[0] == "cases":
            return experiment.noun.many if experiment else "cases"
        name = getattr(experiment, placeholder[1], None)
        return placeholder[1] if name is None else quoted(shortened(name, 32))

    return re.sub(r"\{(positive|negative)\}|\bcases\b", word, definition.question)
