"""Counts and everyday words, for the email and the brief."""

from collections.abc import Iterable

from unconfuse.model.results import Definition, ExperimentResult, Finding, GateResult, Status
from unconfuse.wording.documents.report import question, size, trainings
from unconfuse.wording.numbers import count, percent
from unconfuse.wording.phrases import kinds, names, plural, quoted, sentences, shortened

RUN_AGAIN = "Ask the team to run the missing test again before deciding anything."
COMPARE_FIRST = "Ask the team to make the missing comparison before deciding anything."
OTHER_DATA = "The results being compared come from different test data, which can itself cause a difference."
WEIGHTS = "Some rows count for more than others, so the counts here are sums of weights that the team chose."
MEANS = "The model was trained several times, and the counts here are averages over those runs."
GATE = ("Gate", "A condition that the team set, which every test must meet.")
FALSE_ALARM = ("False alarm", "The model said that something was there, and it was not.")


def subtitle(result: ExperimentResult) -> list[str]:
    why = "the team's choice" if "positive" in result.method.settings else "going by the names in the data"
    return [
        size(result),
        *trainings(result),
        *([f"looking for {quoted(result.positive)} ({why})"] if result.positive else []),
    ]


def what_to_do(status: Status, result: ExperimentResult, named: list[str]) -> str:
    """`named` holds the experiments that it is about, unless the report has only one."""
    subject = names(named, 3, "or") if named else "this model"
    if status == "critical":
        return f"Do not rely on {subject} until the team has found the cause."
    if status == "warning":
        return f"Before relying on {subject}, ask the team whether the weak points here matter for your use."
    if status == "unclear":
        return f"Ask for a test on more {result.noun.many} before deciding anything."
    wrong = 1 - (result.metrics[result.share_right_id].value or 0)
    if not wrong:
        return f"Ask the team to confirm that {subject} never saw these {result.noun.many}, before relying on it."
    per = 100 if wrong >= 0.05 else 1000 if wrong >= 0.005 else 10 ** len(str(round(1 / wrong))) * 10
    return f"Use {subject} if about {count(round(wrong * per))} wrong in every {result.noun.rows(per)} is acceptable."


def unread(experiments: list[str]) -> str:
    return f"{names(experiments, 3)} could not be tested, as the results could not be read."


def failed_gate(gate: str, experiments: list[str], reason: str) -> str:
    return sentences(f"{names(experiments, 3) or 'It'} failed this gate: {gate}.", reason)


def open_gate(gate: GateResult, experiments: list[str]) -> str:
    return about(experiments, f"This gate is inconclusive: {gate.gate}.", gate.message)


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
