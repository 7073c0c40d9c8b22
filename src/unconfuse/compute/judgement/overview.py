"""The verdict on a whole report. It leads with the worst news, and otherwise with what there is to decide."""

from dataclasses import dataclass
from functools import cached_property

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.judgement.blind_spots import BLIND_SPOTS
from unconfuse.compute.judgement.decision import is_large
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.model.results import (
    WORST_FIRST,
    About,
    Comparison,
    ExperimentResult,
    Failure,
    GateResult,
    Leaderboard,
    Status,
    Verdict,
)
from unconfuse.wording.comparing import overview as say
from unconfuse.wording.comparing.overview import Part, Race
from unconfuse.wording.phrases import Noun, sentences

_NO_NEWS = ("equivalent", "inconclusive")


def race_of(board: Leaderboard, experiments: dict[str, Evaluated], comparisons: list[Comparison]) -> Race:
    leader = experiments[board.standings[0].name]
    level = [experiments[each.name] for each in board.standings if each.level_with_leader]
    own = [
        each.verdict.title
        for each in comparisons
        if each.candidate == leader.result.name
        and (each.decision in ("worse", "trade-off") or each.verdict.status == "critical")
    ]
    flaws = [*own, *(each.title for each in leader.result.findings if each.severity == "critical")]
    tie = board.widest_tie
    return Race(
        METRICS[board.metric].measure,
        leader.result.name,
        leader.result.metrics[board.metric].value,
        [each.result.name for each in level],
        len(board.standings),
        board.expected,
        bool(tie and is_large(METRICS[board.metric], max(abs(tie.low or 0), abs(tie.high or 0)), tie.before or 0)),
        bool(tie and (tie.from_runs or 0) > 0.5),
        any(leader.in_row_order and each.in_row_order and not Pair.of(each, leader).alignment for each in level),
        next(iter(flaws), None),
    )


def _worst(statuses: list[Status]) -> Status:
    return min(statuses, key=WORST_FIRST.index)


def _with(verdict: Verdict, **changes: object) -> Verdict:
    return verdict.model_copy(update=changes)


@dataclass(frozen=True)
class Overview:
    experiments: list[ExperimentResult]
    comparisons: list[Comparison]
    leaderboards: list[Leaderboard]
    races: list[Race]
    failures: list[Failure]
    gates: list[GateResult]

    @property
    def _noun(self) -> Noun:
        return self.experiments[0].noun

    @cached_property
    def set_aside(self) -> list[str]:
        """Beaten baselines and a contest's losers. In a nightly report every model may be in use, so none has lost."""
        wins = [each for each in self.comparisons if each.decision == "better" and each.verdict.status != "critical"]
        beaten = [each.baseline for each in wins if not each.baseline_run and not each.is_contest]
        is_nightly = any(each.baseline_run for each in self.comparisons)
        losers = [
            each.name
            for board in self.leaderboards
            if board.is_contest and not is_nightly
            for each in board.standings[1:]
        ]
        return list(dict.fromkeys([*beaten, *losers]))

    @cached_property
    def _current(self) -> list[ExperimentResult]:
        return [each for each in self.experiments if each.name not in self.set_aside]

    @cached_property
    def _telling(self) -> list[Comparison]:
        """The worst first."""

        def rank(each: Comparison) -> tuple[int, bool, bool]:
            return WORST_FIRST.index(each.verdict.status), each.decision in _NO_NEWS, not each.against_usual

        return sorted((each for each in self.comparisons if each.is_telling), key=rank)

    @cached_property
    def verdict(self) -> Verdict:
        return self._with_gates(self._with_blind_spots(self._with_failures(self._with_losers(self._leading()))))

    def _leading(self) -> Verdict:
        own = _worst([each.verdict.status for each in self._current])
        status = _worst([own, *(each.verdict.status for each in self._telling)])
        first = next(iter(self._telling), None)
        news = [
            each
            for each in self._telling
            if each.decision not in _NO_NEWS or each.verdict.status != "good" or not each.baseline_run
        ]
        boards = [
            place for place, board in enumerate(self.leaderboards) if len(board.standings) == len(self.experiments)
        ]
        if first and first.verdict.status == "critical":
            return self._of_change(first, status)
        if own != "critical":
            if news and (len(self.experiments) <= 2 or news[0].verdict.status != "good" or news[0].baseline_run):
                return self._of_change(news[0], status)
            if first and first.baseline_run and not news and self._is_quiet(status):
                return self._quiet(first)
            if boards and (self.leaderboards[boards[0]].is_contest or news):
                return self._of_race(boards[0], status)
        if len(self.experiments) > 1 or self.failures:
            return self._of_experiments(status)
        (only,) = self.experiments
        is_unchanged = first and not news and all(each.code not in BLIND_SPOTS for each in only.findings)
        return _with(
            only.verdict,
            text=sentences(only.verdict.text, say.UNCHANGED if is_unchanged else None),
            about=About(experiment=only.name),
        )

    def _is_quiet(self, status: Status) -> bool:
        compared = {each.candidate for each in self._telling if each.baseline_run}
        has_blind_spot = any(one.code in BLIND_SPOTS for each in self.experiments for one in each.findings)
        return status == "good" and len(compared) == len(self.experiments) and not has_blind_spot

    def _quiet(self, last: Comparison) -> Verdict:
        own = next(each for each in self.experiments if each.name == last.candidate)
        value, others = own.metrics[last.headline].value, len(self.experiments) - 1
        is_usual = last.usual is not None and last.usual.low <= (value or 0) <= last.usual.high
        verdict = say.quiet(
            "good",
            self._noun,
            own=Part.of(own.name, own.verdict),
            others=others,
            metric=METRICS[last.headline].measure,
            value=value,
            is_usual=is_usual,
        )
        return _with(verdict, about=About(experiment=None if others else own.name))

    def _caveat(self, name: str) -> Part | None:
        own = next(each for each in self.experiments if each.name == name).verdict
        return (
            None
            if own.status == "good"
            else Part(name, own.facts["reason"]["title"] if own.facts.get("reason") else own.title)
        )

    def _of_change(self, comparison: Comparison, status: Status) -> Verdict:
        name, is_fall = comparison.candidate, comparison.verdict.status == "critical"
        fallen = dict.fromkeys(
            each.candidate for each in self._telling if each.verdict.status == "critical" and each.candidate != name
        )
        critical = [
            Part(each.name, each.verdict.title)
            for each in self._current
            if each.verdict.status == "critical" and each.name not in (name, *fallen)
        ]
        # It must give the reason for its status, which may lie with any experiment that is still in play.
        reasons = [each.name for each in self._current if each.verdict.status == status != comparison.verdict.status]
        caveat = None if is_fall else self._caveat(name if name in reasons or not reasons else reasons[0])
        verdict = say.change(
            status,
            self._noun,
            comparison=Part.of(name, comparison.verdict),
            caveat=caveat,
            also_fell=list(fallen),
            also_critical=critical,
        )
        return _with(
            verdict, about=About(comparison=self.comparisons.index(comparison)), covers=comparison.verdict.covers
        )

    def _of_race(self, place: int, status: Status) -> Verdict:
        race = self.races[place]
        troubled = [each.name for each in self._current if each.verdict.status != "good"]
        caveat = self._caveat(race.leader if race.leader in troubled or not troubled else troubled[0])
        verdict = say.race(_worst([status, "warning"]) if race.flaw else status, self._noun, race=race, caveat=caveat)
        return _with(verdict, about=About(leaderboard=place))

    def _of_experiments(self, status: Status) -> Verdict:
        first = min(self._current, key=lambda each: WORST_FIRST.index(each.verdict.status))
        state = first.verdict.status
        alike = sum(each.verdict.status == state for each in self._current)
        alike = alike if alike == 1 else sum(each.verdict.status == state for each in self.experiments)
        verdict = say.experiments(
            status,
            self._noun,
            first=Part.of(first.name, first.verdict),
            state=state,
            alike=alike,
            total=len(self.experiments),
        )
        return _with(verdict, about=About(experiment=first.name if alike == 1 or state != "good" else None))

    def _with_losers(self, verdict: Verdict) -> Verdict:
        faulty = [
            each for each in self.experiments if each.name in self.set_aside and each.verdict.status == "critical"
        ]
        if not faulty or verdict.status == "critical":
            return verdict
        return _with(
            verdict, text=sentences(verdict.text, say.set_aside(Part(faulty[0].name, faulty[0].verdict.title)))
        )

    def _with_failures(self, verdict: Verdict) -> Verdict:
        failed = [each.name for each in self.failures]
        if not failed:
            return verdict
        if verdict.status == "critical":
            return _with(verdict, text=sentences(verdict.text, say.also_unread(len(failed))))
        rest = Part("", verdict.title, verdict.text if self._telling else "")
        return say.unread("warning", self._noun, failed=failed, total=len(failed) + len(self.experiments), rest=rest)

    def _with_blind_spots(self, verdict: Verdict) -> Verdict:
        """What went unchecked must not pass for good news."""
        for code in BLIND_SPOTS:
            if found := [(each.name, one) for each in self.experiments for one in each.findings if one.code == code]:
                who = [name for name, _ in found] if len(self.experiments) > 1 else []
                said = say.blind_spot(found[0][1].title, who)
                if verdict.status == "good":  # Its title would read as an all-clear.
                    text = sentences(verdict.title, verdict.text)
                    verdict = _with(
                        verdict, status="warning", code=code, title=said, text=text, next_step=say.UNCHECKED
                    )
                else:
                    verdict = _with(verdict, text=sentences(verdict.text, said))
        return verdict

    def _with_gates(self, verdict: Verdict) -> Verdict:
        is_failed = any(not each.passed for each in self.gates)
        open_ = [each for each in self.gates if each.outcome == ("failed" if is_failed else "inconclusive")]
        failing, total = (
            list(dict.fromkeys(each.experiment for each in open_)),
            len(self.experiments) + len(self.failures),
        )
        if not open_ or verdict.status == "critical" or (not is_failed and verdict.status != "good"):
            return verdict
        about = verdict.about.comparison if verdict.about else None
        if not is_failed and about is not None and self.comparisons[about].decision == "inconclusive":
            return _with(verdict, status="unclear", text=sentences(verdict.text, say.GATE_UNSETTLED))
        passing = [name for name in dict.fromkeys(each.experiment for each in self.gates) if name not in failing]
        verdict = say.gate(
            "critical" if is_failed else "unclear",
            self._noun,
            message=open_[0].message,
            failing=failing,
            passing=passing,
            gates=len(open_),
            total=total,
            is_failed=is_failed,
            rest=Part("", verdict.title),
        )
        return _with(verdict, about=About(gate=self.gates.index(open_[0])))
