"""Counts and everyday words, for the email and the brief."""

from collections.abc import Iterable

from unconfuse.model.results import Definition, ExperimentResult, Finding, GateResult
from unconfuse.wording.documents.report import question, size, trainings
from unconfuse.wording.numbers import count, percent
from unconfuse.wording.phrases import kinds, names, plural, quoted, sentences, shortened

# For results of format 1, whose verdicts have no next step.
BY_STATUS = {
    "critical": "Hold back until the team has found the cause.",
    "warning": "Ask the team whether the weak points here matter for your use.",
    "unclear": "Ask for a larger test before deciding anything.",
    "good": "Go ahead, if the mistakes counted here are acceptable.",
}
OTHER_DATA = "The results being compared come from different test data, which can itself cause a difference."
POINTS = ("Points", "The gap between two percentages: from 80% to 83% is 3 points.")
NOISE = ("Noise", "Differences that come from the luck of what was tested.")
GATE = ("Gate", "A condition that the team set, which every test must meet.")
FALSE_ALARM = ("False alarm", "The model said that something was there, and it was not.")


def subtitle(result: ExperimentResult) -> list[str]:
    why = "the team's choice" if "positive" in result.method.settings else "going by the names in the data"
    return [
        size(result),
        *trainings(result),
        *([f"looking for {quoted(result.positive)} ({why})"] if result.positive else []),
    ]


def unread(experiments: list[str]) -> str:
    return f"{names(experiments, 3)} could not be tested, as the results could not be read."


def failed_gate(gate: GateResult, experiments: list[str]) -> str:
    """With the reason, unless that is only a figure past the limit."""
    is_measured = any(each["value"] is not None for each in gate.facts.get("readings", ())) or gate.code == "finding"
    return sentences(
        f"{names(experiments, 3) or 'It'} failed this gate: {gate.gate}.", not is_measured and gate.message
    )


def open_gate(gate: GateResult, experiments: list[str]) -> str:
    return f"This gate is inconclusive{f' for {names(experiments)}' if experiments else ''}: {gate.gate}."


def resolved(finding: Finding, experiments: list[str]) -> str:
    return f"No longer so{f' for {names(experiments)}' if experiments else ''}: {finding.title}"


def about(experiments: list[str], *parts: str) -> str:
    return sentences(f"{names(experiments, 3)}:" if experiments else None, *parts)


def term(definition: Definition, result: ExperimentResult) -> tuple[str, str]:
    return definition.name, question(definition, result)


def class_by_class(result: ExperimentResult, most: int) -> Iterable[str]:
    """The matrix in sentences, the weakest class first."""
    with_rows = {name: own for name, own in result.per_class.items() if own.support}
    for name in sorted(with_rows, key=lambda name: (with_rows[name].recall.value, -with_rows[name].support))[:most]:
        own, noun = with_rows[name], result.noun
        description = "" if noun.stands_in(own.support, name) else noun.descriptions.get(name, "")
        aside = f" ({shortened(description.rstrip('.'), 120)})" if description else ""
        found = f"Of {noun(own.support, name)}{aside}, it found {count(own.tp)} ({percent(own.recall.value)})."
        yield sentences(found, _mistakes(result, name))
    if len(with_rows) > most:
        others = plural(len(with_rows) - most, *kinds(result.task == "multilabel"))
        yield f"It does as well or better on the other {others}."


def _mistakes(result: ExperimentResult, name: str) -> str | None:
    own, row = result.per_class[name], result.classes.index(name)
    if result.task == "multilabel":
        return f"It also gave that label wrongly {plural(own.fp, 'time')}." if own.fp else None
    mistakes = [(amount, result.classes[column]) for actual, column, amount in result.cells if actual == row != column]
    if abstained := sum(amount for amount, answer in mistakes if answer == result.abstention):
        return f"It abstained on {count(abstained)}, and got {count(own.fn - abstained)} wrong."
    if not mistakes:
        return None
    amount, answer = max(mistakes)
    if len(mistakes) > 1:
        which = count(amount)
    elif amount == 1:
        which = "the other" if own.tp else "it"
    else:
        which = f"{'the other' if own.tp else 'all'} {count(amount)}"
    main = f"It gave no answer for {which}" if answer == result.no_answer else f"It took {which} for {quoted(answer)}"
    return f"{main}, and got {count(own.fn - amount)} more wrong." if len(mistakes) > 1 else f"{main}."
