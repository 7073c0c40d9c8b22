"""Words about an experiment and its standing, for every document."""

import re

from unconfuse.model.results import Definition, ExperimentResult, Finding, GateResult, Status, Verdict
from unconfuse.wording.comparing.overview import UNCHECKED, held_back
from unconfuse.wording.numbers import count, percent
from unconfuse.wording.phrases import Noun, kinds, listed, plural, quoted, sentences, shortened

_STATUS_WORDS = {
    "critical": "Critical",
    "warning": "Needs attention",
    "unclear": "Unclear",
    "good": "No serious problem",
}


def status_word(status: Status, gate_failed: object = False) -> str:
    return "Gate failed" if gate_failed else _STATUS_WORDS[status]


def failing(gates: list[GateResult]) -> Verdict:
    title = f"It failed {plural(len(gates), 'gate')}."
    return Verdict(status="critical", title=title, text=_reasons(gates), next_step=held_back([]))


def undecided(gates: list[GateResult]) -> Verdict:
    title = f"{plural(len(gates), 'gate is', 'gates are')} inconclusive."
    return Verdict(status="unclear", title=title, text=_reasons(gates), next_step="Test it on more data.")


def _reasons(gates: list[GateResult]) -> str:
    return sentences(*(each.message for each in gates[:3]))


def unchecked(finding: Finding) -> Verdict:
    return Verdict(
        status="warning", title=finding.title, text=finding.detail, covers=[finding.code], next_step=UNCHECKED
    )


def gates_met(waiting: int) -> str:
    """Those that are `waiting` limit a change, on a history's first run."""
    if not waiting:
        return "Every gate was met."
    return f"No gate failed, though {plural(waiting, 'has', 'have')} no earlier run to compare with yet."


def size(result: ExperimentResult) -> str:
    """With what is independent in it, as in "2,000 images from 80 patients"."""
    groups = result.group_noun.rows(result.n_groups) if result.group_noun and result.n_groups else None
    return sentences(result.noun.rows(result.n), groups and f"from {groups}")


def trainings(result: ExperimentResult) -> list[str]:
    return [
        *([f"the mean of {plural(result.n_runs, 'run')}"] if result.n_runs else []),
        *([plural(len(result.folds), "fold")] if result.folds else []),
    ]


def what_would_narrow(result: ExperimentResult) -> str:
    share = result.metrics[result.headline.metric].from_runs
    if share is None:
        return ""
    more = f"more {(result.group_noun or result.noun).many}"
    remedy = "more runs" if share > 2 / 3 else more if share < 1 / 3 else f"both more runs and {more}"
    return f"The luck of training makes {percent(share, 0)} of the doubt, so a narrower range takes {remedy}."


def what_ranges_cover(experiments: list[ExperimentResult]) -> str:
    groups = dict.fromkeys(each.group_noun.one for each in experiments if each.group_noun)
    return sentences(
        f"Ranges and tests allow for rows of one {listed(list(groups), 3, 'or')} being alike."
        if groups
        else "Ranges and tests treat the rows as independent draws from the data that the model will meet.",
        "With several runs, they also cover the luck of training."
        if any(each.n_runs for each in experiments)
        else "They do not cover the luck of training, which one run cannot show.",
    )


def what_cells_hold(result: ExperimentResult) -> str:
    return sentences(
        result.effective_n is not None and "Counts are sums of sample weights.",
        bool(result.n_runs) and "Counts are means over the runs.",
    )


def as_tested(headline: Definition, against_usual: bool) -> str:
    return f"{headline.name} against its usual level" if against_usual else f"{headline.name} at the baseline's mix"


def amounts(noun: Noun) -> str:
    """To head a column of amounts from the matrix."""
    return "weight" if noun.counts == "weight" else noun.many


def test_set(result: ExperimentResult) -> list[str]:
    """The line under a heading, in parts."""
    multilabel, classes = result.task == "multilabel", len(result.real_classes)
    parts = [
        size(result),
        *trainings(result),
        *([plural(classes, *kinds(multilabel))] if classes > 2 or multilabel else []),
    ]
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
