"""The verdict on a whole report."""

from unconfuse.results import ExperimentResult, Failure, Verdict
from unconfuse.wording import names, plural, quoted, sentences


def overall_verdict(experiments: list[ExperimentResult], failures: list[Failure]) -> Verdict:
    if len(experiments) == 1 and not failures:
        return experiments[0].verdict
    by_status = {
        status: [each for each in experiments if each.verdict.status == status]
        for status in ("critical", "warning", "unclear", "good")
    }
    status, worst = next((status, group) for status, group in by_status.items() if group)
    total, first = len(experiments), worst[0]
    subject = (
        quoted(first.name)
        if len(worst) == 1
        else f"{len(worst)} of {total} experiments"
        if len(worst) < total
        else "Both experiments"
        if total == 2
        else f"All {total} experiments"
    )
    one = len(worst) == 1
    title = {
        "critical": f"{subject} {'has' if one else 'have'} a critical problem.",
        "warning": f"{subject} {'needs' if one else 'need'} attention.",
        "unclear": f"{subject} {'has' if one else 'have'} too few rows to tell.",
        "good": f"{subject} {'beats' if one else 'beat'} guessing, with no critical problem.",
    }[status]
    text = sentences(
        sentences(None if one else f"{quoted(first.name)}:", first.verdict.title, first.verdict.text),
        f"{plural(len(failures), 'experiment')} could not be read: {names(each.name for each in failures)}."
        if failures
        else None,
    )
    return Verdict.model_validate({"status": status, "title": title, "text": text})
