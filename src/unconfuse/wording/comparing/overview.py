"""The verdict on a whole report, put together from those on its parts."""

from dataclasses import dataclass

from unconfuse.model.results import Status, Verdict
from unconfuse.wording.findings import Words
from unconfuse.wording.messages import Measure, verdict
from unconfuse.wording.phrases import Noun, continued, names, plural, quoted, sentences

_SHARED_STATES = {
    "critical": "have a critical problem",
    "warning": "need attention",
    "unclear": "were tested on too little to tell",
    "good": "show no serious problem",
}


@dataclass(frozen=True)
class Part:
    """The words of another verdict, and whose it is."""

    name: str
    title: str
    text: str = ""
    next_step: str = ""

    @classmethod
    def of(cls, name: str, verdict: Verdict) -> "Part":
        return cls(name, verdict.title, verdict.text, verdict.next_step)

    @property
    def named(self) -> str:
        return f"For {quoted(self.name)}, {continued(self.title)}"

    @property
    def aside(self) -> str:
        return f"On its own, {quoted(self.name)} has a fault: {continued(self.title)}"


@dataclass(frozen=True)
class Race:
    metric: Measure
    leader: str
    value: float | None
    level: list[str]
    entrants: int
    expected: float | None
    may_hide_a_lead: bool  # a large one
    needs_runs: bool
    could_pair: bool
    flaw: str | None  # the title of what speaks against the leader

    @property
    def summary(self) -> str:
        best = f"{quoted(self.leader)} has the best {self.metric.lower}, {self.metric(self.value)}"
        is_flattered = self.expected is not None and self.metric(self.expected) != self.metric(self.value)
        return sentences(
            f"{best}, but this test cannot tell it apart from {names(self.level, 3, 'or')}."
            if self.level
            else f"{best}, and its lead is beyond noise.",
            is_flattered
            and f"The best of several is often the luckiest, so expect about {self.metric(self.expected)} on new data.",
            self.could_pair
            and "Their rows could not be paired, which hides small gaps: give the files a shared `id` column.",
            self.flaw and f"Do not choose it on that alone: {continued(self.flaw)}",
        )


@verdict("quiet")
def quiet(_: Noun, *, own: Part, others: int, metric: Measure, value: float | None, is_usual: bool) -> Words:
    since = "is within its usual range" if is_usual else "is level with the last run"
    if others:
        return (
            f"Nothing has changed in any of the {others + 1} experiments.",
            "Each is level with its last run.",
            "Nothing needs doing.",
        )
    return (
        f"Nothing has changed: {metric.lower} {since}, at {metric(value)}.",
        sentences(own.title, own.text),
        "Nothing needs doing.",
    )


@verdict("change")
def change(_: Noun, *, comparison: Part, caveat: Part | None, also_fell: list[str], also_critical: list[Part]) -> Words:
    text = sentences(
        comparison.text,
        caveat.aside if caveat else None,
        bool(also_fell) and f"{names(also_fell, 3)} also fell.",
        also_critical[0].aside if also_critical else None,
        len(also_critical) > 1
        and f"There is a critical problem in {names((each.name for each in also_critical[1:]), 3)} too.",
    )
    return comparison.title, text, comparison.next_step


@verdict("race")
def race(noun: Noun, *, race: Race, caveat: Part | None) -> Words:
    leader, tied = quoted(race.leader), [race.leader, *race.level]
    if not race.level:
        title, act = (
            f"{leader} is clearly the {'better' if race.entrants == 2 else 'best'} of {race.entrants}.",
            f"Choose {leader}.",
        )
    else:
        who = names(tied) if len(tied) <= 3 else f"{leader} and {len(race.level)} others"
        title = f"{who} are level{' at the top' * (len(tied) < race.entrants)}."
        act = f"Any of {names(tied, 3, 'or')} will do on this evidence: choose by price, speed or convenience."
    if race.may_hide_a_lead:
        more = "train more runs" if race.needs_runs else f"test on more {noun.many}"
        title = f"{leader} leads, but that could be luck."
        act = f"If you must choose now, take {leader}. To be sure, {more}."
    act = f"Choose {leader} only if you can accept its weak point." if race.flaw else act
    return title, sentences(race.summary, caveat.aside if caveat else None), act


@verdict("experiments")
def experiments(_: Noun, *, first: Part, state: Status, alike: int, total: int) -> Words:
    """On those that share the worst status."""
    act = f"For {quoted(first.name)}: {continued(first.next_step)}"
    if alike == 1 and state == "critical":
        return f"{quoted(first.name)} has a critical problem.", sentences(first.title, first.text), act
    if alike == 1:
        return first.named, first.text, act
    subject = f"{alike} of {total}" if alike < total else "Both" if total == 2 else f"All {total}"
    if state == "good":
        return (
            f"{subject} experiments {_SHARED_STATES[state]}.",
            "Each does clearly better than a model that ignores its input.",
            "Nothing needs doing.",
        )
    return f"{subject} experiments {_SHARED_STATES[state]}.", sentences(first.named, first.text), act


@verdict("unread")
def unread(_: Noun, *, failed: list[str], total: int, rest: Part) -> Words:
    text = sentences(total - len(failed) > 1 and "Of the rest:", rest.title, rest.text)
    return (
        f"{len(failed)} of {total} experiments could not be read.",
        text,
        f"Fix {names(failed, 3)} and build again before deciding.",
    )


@verdict("gate")
def gate(
    _: Noun,
    *,
    message: str,
    failing: list[str],
    passing: list[str],
    gates: int,
    total: int,
    is_failed: bool,
    rest: Part,
) -> Words:
    if not is_failed:
        text = sentences(message if total == 1 else f"For {quoted(failing[0])}: {message}", rest.title)
        return "A gate could not be settled.", text, "Test on more data before relying on the new model."
    if total == 1:
        title, text = "A gate failed." if gates == 1 else f"{gates} gates failed.", sentences(message, rest.title)
    else:
        title = f"{names(failing) if len(failing) < 3 else f'{len(failing)} of {total} experiments'} failed a gate."
        text = sentences(
            message if len(failing) == 1 else f"For {quoted(failing[0])}: {message}",
            bool(passing) and f"{names(passing, 3)} passed.",
        )
    return title, text, held_back(failing if total > 1 else [])


def held_back(failing: list[str]) -> str:
    return f"Do not release {names(failing, 3, 'or') or 'this model'} until the failed gate is met."


def set_aside(faulty: Part) -> str:
    return f"One reason not to use {quoted(faulty.name)}: {continued(faulty.title)}"


def also_unread(number: int) -> str:
    return f"{plural(number, 'experiment')} could not be read."


def blind_spot(title: str, who: list[str]) -> str:
    return f"For {names(who, 3)}, {continued(title)}" if who else title


UNCHANGED = "There is no clear change since the last run."
UNCHECKED = "Do not take this as an all-clear until the missing check has been made."
GATE_UNSETTLED = "The fall is past a gate's limit, if it is real."
