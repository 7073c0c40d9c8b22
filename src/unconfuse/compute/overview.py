"""The verdict on a whole report."""

from unconfuse.compute.pairing import NOT_COMPARED
from unconfuse.compute.verdict import about
from unconfuse.results import (
    WORST_FIRST,
    Comparison,
    ExperimentResult,
    Failure,
    GateResult,
    Leaderboard,
    Verdict,
    superseded,
)
from unconfuse.wording import names, plural, quoted, sentences

_BLIND_SPOTS = {
    NOT_COMPARED: "{} could not be compared with the baseline or an earlier run, as the classes differ.",
    "stale-input": "The predictions of {} have not changed since the last run.",
}
_STATES = {
    "critical": ("has a critical problem", "have a critical problem"),
    "warning": ("needs attention", "need attention"),
    "unclear": ("has too few rows to tell", "have too few rows to tell"),
    "good": ("beats guessing", "beat guessing"),
}


def overall_verdict(
    experiments: list[ExperimentResult],
    comparisons: list[Comparison],
    leaderboards: list[Leaderboard],
    failures: list[Failure],
    gates: list[GateResult],
) -> Verdict:
    # Older runs get a word only when they show a fall.
    telling = [
        each
        for each in comparisons
        if not each.baseline_run or each.baseline_run.role == "previous" or each.verdict.status == "critical"
    ]
    verdict = _of_the_models(experiments, telling, leaderboards, failures)
    # What went unchecked must not pass for good news.
    for code, sentence in _BLIND_SPOTS.items():
        if affected := [each.name for each in experiments if any(finding.code == code for finding in each.findings)]:
            text = sentences(verdict.text, sentence.replace("{}", names(affected, 3)))
            verdict = verdict.model_copy(
                update={"text": text, "status": "warning" if verdict.status == "good" else verdict.status}
            )
    failed = [gate for gate in gates if not gate.passed]
    if not failed or verdict.status == "critical":
        return verdict
    title = "A gate failed." if len(failed) == 1 else f"{len(failed)} gates failed."
    return Verdict(
        status="critical",
        title=title,
        text=sentences(f"{quoted(failed[0].experiment)}: {failed[0].message}", verdict.title),
    )


def _of_the_models(
    experiments: list[ExperimentResult],
    comparisons: list[Comparison],
    leaderboards: list[Leaderboard],
    failures: list[Failure],
) -> Verdict:
    """It leads with the worst news: a critical change, a critical model, then what the comparisons show."""
    if len(experiments) == 1 and not failures and not any(each.verdict.covers for each in comparisons):
        verdict = experiments[0].verdict
        return verdict.model_copy(
            update={
                "text": sentences(verdict.text, "There is no clear change since the last run." if comparisons else None)
            }
        )
    beaten = superseded(comparisons)
    current = [each for each in experiments if each.name not in beaten]
    verdicts = [each.verdict for each in current] + [each.verdict for each in comparisons]
    status = next(status for status in WORST_FIRST if any(each.status == status for each in verdicts))
    states, example = _states(current, len(experiments))
    old_faults = [
        about(each.name, each.verdict)
        for each in experiments
        if each.name in beaten and each.verdict.status == "critical"
    ]
    fallen = [each for each in comparisons if each.verdict.status == "critical"]
    if fallen:
        also = dict.fromkeys(each.candidate for each in fallen if each.candidate != fallen[0].candidate)
        others = f"{names(also, 3)} also fell." if also else None
        unrelated = [
            each for each in experiments if each.name != fallen[0].candidate and each.verdict.status == "critical"
        ]
        title, text = (
            fallen[0].verdict.title,
            sentences(fallen[0].verdict.text, others, _states(unrelated, len(experiments))[0] if unrelated else None),
        )
    elif status != "critical" and len(comparisons) == 1 and len(experiments) <= 2:
        candidate = next(each for each in experiments if each.name == comparisons[0].candidate)
        title = comparisons[0].verdict.title
        text = sentences(
            comparisons[0].verdict.text,
            None if candidate.verdict.status == "good" else about(candidate.name, candidate.verdict),
        )
    elif status != "critical" and len(leaderboards) == 1 and len(leaderboards[0].standings) == len(experiments):
        leader, *rest = leaderboards[0].standings
        level = sum(each.level_with_leader for each in rest)
        title = (
            f"There is no clear winner: the best {level + 1} are level."
            if level
            else f"{quoted(leader.name)} is clearly the best of {len(experiments)}."
        )
        text = sentences(leaderboards[0].summary, None if status == "good" else states)
    else:
        title, text = states, example
    text = sentences(text, *(f"The baseline {fault}" for fault in old_faults[:1]))
    if failures and status != "critical":
        unread = f"{len(failures)} of {len(experiments) + len(failures)} experiments could not be read."
        return Verdict(
            status="warning", title=unread, text=sentences("Of the rest:", title, text if comparisons else None)
        )
    return Verdict(
        status=status,
        title=title,
        text=sentences(text, f"{plural(len(failures), 'experiment')} could not be read." if failures else None),
    )


def _states(experiments: list[ExperimentResult], total: int | None = None) -> tuple[str, str]:
    """How many share the worst status, and the verdict on the first of them."""
    total = total or len(experiments)
    status, worst = next(
        (status, group)
        for status in WORST_FIRST
        if (group := [each for each in experiments if each.verdict.status == status])
    )
    first, (one, several) = worst[0], _STATES[status]
    if len(worst) == 1:
        return (
            (f"{quoted(first.name)} {one}.", sentences(first.verdict.title, first.verdict.text))
            if status == "critical"
            else (about(first.name, first.verdict), first.verdict.text)
        )
    subject = f"{len(worst)} of {total}" if len(worst) < total else "Both" if total == 2 else f"All {total}"
    example = about(first.name, first.verdict)
    return f"{subject} experiments {several}.", "No serious problem was found." if status == "good" else sentences(
        example, first.verdict.text
    )
