"""The verdict on a whole report."""

from unconfuse.compute.judgement.blind_spots import NOT_COMPARED, STALE
from unconfuse.model.results import (
    WORST_FIRST,
    Comparison,
    ExperimentResult,
    Failure,
    GateResult,
    Leaderboard,
    Status,
    Verdict,
    superseded,
)
from unconfuse.wording.phrases import continued, names, plural, quoted, sentences

_ALL_GOOD = "Each does clearly better than a model that ignores its input."
_SHARED_STATES = {
    "critical": "have a critical problem",
    "warning": "need attention",
    "unclear": "have too few rows to tell",
    "good": "beat guessing",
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
    if len(experiments) == 1 and not failures and not any(each.verdict.covers for each in telling):
        is_news = telling and all(finding.code != STALE for finding in experiments[0].findings)
        verdict = _adding(experiments[0].verdict, "There is no clear change since the last run." if is_news else None)
    else:
        verdict = _of_several(experiments, telling, leaderboards)
    verdict = _with_failures(verdict, len(failures), len(experiments), in_full=bool(telling))
    return _with_gates(_with_blind_spots(verdict, experiments), gates, len(experiments))


def _adding(verdict: Verdict, sentence: str | None, status: Status | None = None) -> Verdict:
    return verdict.model_copy(update={"text": sentences(verdict.text, sentence), "status": status or verdict.status})


def _of_several(
    experiments: list[ExperimentResult], comparisons: list[Comparison], leaderboards: list[Leaderboard]
) -> Verdict:
    """It leads with the worst news: a critical change, a critical model, then what the comparisons show."""
    beaten, total = superseded(comparisons), len(experiments)
    current = [each for each in experiments if each.name not in beaten]
    statuses = [each.verdict.status for each in current] + [each.verdict.status for each in comparisons]
    status = min(statuses, key=WORST_FIRST.index)
    title, text = _worst_off(current, experiments)
    if fallen := [each for each in comparisons if each.verdict.status == "critical"]:
        title, text = _falls(fallen, experiments)
    elif status != "critical" and len(comparisons) == 1 and total <= 2:
        change = comparisons[0].verdict
        candidate = next(each for each in experiments if each.name == comparisons[0].candidate)
        reasons = [each.title for each in candidate.findings if each.title in candidate.verdict.text]
        caveats = [] if candidate.verdict.status == "good" else [_about(candidate), *reasons]
        title, text = change.title, sentences(change.text, *caveats)
    elif status != "critical" and [len(board.standings) for board in leaderboards] == [total]:
        title, text = _race(leaderboards[0]), sentences(leaderboards[0].summary, None if status == "good" else title)
    faulty = next((each for each in experiments if each.name in beaten and each.verdict.status == "critical"), None)
    return Verdict(
        status=status, title=title, text=sentences(text, f"The baseline {_about(faulty)}" if faulty else None)
    )


def _about(experiment: ExperimentResult) -> str:
    """Its verdict's title, for where that must say which experiment it means."""
    name, title = quoted(experiment.name), experiment.verdict.title
    return title.replace("The model", name, 1) if title.startswith("The model ") else f"{name}: {title}"


def _worst_off(among: list[ExperimentResult], experiments: list[ExperimentResult]) -> tuple[str, str]:
    """A title on those that share the worst status, and a text on the first of them."""
    first = min(among, key=lambda each: WORST_FIRST.index(each.verdict.status))
    verdict = first.verdict
    is_alone = sum(each.verdict.status == verdict.status for each in among) == 1
    if is_alone and verdict.status == "critical":
        return f"{quoted(first.name)} has a critical problem.", sentences(verdict.title, verdict.text)
    if is_alone:
        return _about(first), verdict.text
    alike, total = sum(each.verdict.status == verdict.status for each in experiments), len(experiments)
    subject = f"{alike} of {total}" if alike < total else "Both" if total == 2 else f"All {total}"
    text = _ALL_GOOD if verdict.status == "good" else sentences(_about(first), verdict.text)
    return f"{subject} experiments {_SHARED_STATES[verdict.status]}.", text


def _falls(fallen: list[Comparison], experiments: list[ExperimentResult]) -> tuple[str, str]:
    first = fallen[0]
    also = dict.fromkeys(each.candidate for each in fallen if each.candidate != first.candidate)
    unrelated = [each for each in experiments if each.name != first.candidate and each.verdict.status == "critical"]
    return first.verdict.title, sentences(
        first.verdict.text,
        f"{names(also, 3)} also fell." if also else None,
        _worst_off(unrelated, experiments)[0] if unrelated else None,
    )


def _race(board: Leaderboard) -> str:
    leader, *rest = board.standings
    if level := [each.name for each in rest if each.level_with_leader]:
        field = f"between {names([leader.name, *level])}" if len(level) == 1 else f"among the best {len(level) + 1}"
        return f"There is no clear winner {field}."
    return (
        f"{quoted(leader.name)} is {'clearly the better' if len(rest) == 1 else 'clearly the best'} of {len(rest) + 1}."
    )


def _with_failures(verdict: Verdict, failed: int, read: int, in_full: bool) -> Verdict:
    if not failed:
        return verdict
    if verdict.status == "critical":
        return _adding(verdict, f"{plural(failed, 'experiment')} could not be read.")
    return Verdict(
        status="warning",
        title=f"{failed} of {failed + read} experiments could not be read.",
        text=sentences("Of the rest:" if read > 1 else None, verdict.title, verdict.text if in_full else None),
    )


def _with_blind_spots(verdict: Verdict, experiments: list[ExperimentResult]) -> Verdict:
    """What went unchecked must not pass for good news."""
    affected: dict[str, list[str]] = {}
    for each in experiments:
        for finding in each.findings:
            if finding.code in (NOT_COMPARED, STALE):
                affected.setdefault(finding.title, []).append(each.name)
    for title, who in affected.items():
        sentence = title if len(experiments) == 1 else f"For {names(who, 3)}, {continued(title)}"
        verdict = _adding(verdict, sentence, "warning" if verdict.status == "good" else None)
    return verdict


def _with_gates(verdict: Verdict, gates: list[GateResult], experiments: int) -> Verdict:
    failed = [gate for gate in gates if not gate.passed]
    if not failed or verdict.status == "critical":
        return verdict
    if experiments == 1:
        title = "A gate failed." if len(failed) == 1 else f"{len(failed)} gates failed."
        return Verdict(status="critical", title=title, text=sentences(failed[0].message, verdict.title))
    failing = dict.fromkeys(each.experiment for each in failed)
    passing = [name for name in dict.fromkeys(each.experiment for each in gates) if name not in failing]
    who = names(failing) if len(failing) < 3 else f"{len(failing)} of {experiments} experiments"
    return Verdict(
        status="critical",
        title=f"{who} failed a gate.",
        text=sentences(
            failed[0].message if len(failing) == 1 else f"For {quoted(failed[0].experiment)}: {failed[0].message}",
            f"{names(passing, 3)} passed." if passing else None,
        ),
    )
