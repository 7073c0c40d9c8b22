"""The verdict on one experiment."""

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.judgement.advice import what_to_try
from unconfuse.compute.judgement.checks import CHECKS, run_checks
from unconfuse.compute.judgement.evidence import Evidence
from unconfuse.compute.judgement.kinds.grades import nearness
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.model.results import Finding, Status, Verdict, worst_first
from unconfuse.wording import verdicts as say
from unconfuse.wording.findings import against_guessing
from unconfuse.wording.kinds import abstention, grades, hierarchy, risk
from unconfuse.wording.kinds.abstention import Answered
from unconfuse.wording.messages import ClassCount
from unconfuse.wording.phrases import Noun, sentences
from unconfuse.wording.verdicts import Detail, Lead, Remarks, Tally

_TOLERABLE_SHARE_OF_WEAK_CLASSES = 0.1
_SLIGHT_SKILL = 0.2  # of the way from guessing to perfect
_HARDLY_FOUND = 0.2
_TOO_GOOD = 0.999
_TOO_DEAR = "costlier-than-constant"
_WITHOUT_ACCURACY = (_TOO_DEAR, "poor-threshold", "mostly-abstains")  # It would be a second yardstick there.


def judged(experiment: Evaluated, blind_spots: list[Finding]) -> Evaluated:
    """With its findings, verdict and advice. Its `blind_spots` bear on the report's verdict, and not on its own."""
    seen = Evidence.of(experiment)
    findings = run_checks(seen)
    return experiment.with_result(
        findings=worst_first([*blind_spots, *findings]),
        verdict=_verdict(seen, findings),
        advice=what_to_try(seen.answered or seen, findings),
    )


def _verdict(whole: Evidence, findings: list[Finding]) -> Verdict:
    seen = whole.answered or whole
    answered = Answered(seen.sample.total, whole.sample.total) if whole.answered else None
    by_code, sample, headline = {finding.code: finding for finding in findings}, seen.sample, seen.result.headline
    if findings and findings[0].severity == "critical":
        verdict = _alarming(seen, by_code)
    elif (wasted := by_code.get("poor-threshold")) is not None:
        verdict = risk.wasted("warning", seen.noun, finding=wasted).model_copy(update={"covers": [wasted.code]})
    elif seen.skill == "untestable":
        verdict = say.one_class("unclear", seen.noun, of_class=seen.of_class(sample.largest))
    elif seen.skill == "unclear":
        verdict = say.too_few_rows(
            "unclear",
            seen.noun,
            tally=_tally(seen),
            smallest=seen.of_class(sample.smallest),
            groups=_too_few_groups(seen),
        )
    else:
        verdict = _skilled(seen, by_code, answered)
    if answered and verdict.code != "selective":
        verdict = verdict.model_copy(update={"text": sentences(verdict.text, answered.in_words(seen.noun))})
    if seen.result.levels and verdict.status != "critical":
        near = hierarchy.near_mistakes(seen.result.levels[0].kept_within.value, seen.value("parent_accuracy"))
        verdict = verdict.model_copy(update={"text": sentences(verdict.text, near)})
    is_no_excuse = verdict.status == "critical" and bool(headline.meets_target)
    return verdict.model_copy(update={"text": say.with_target(verdict.text, headline.target_reading, is_no_excuse)})


def _too_few_groups(seen: Evidence) -> tuple[int, Noun] | None:
    groups, noun = seen.result.n_groups, seen.result.group_noun
    return (groups, noun) if groups and noun and groups < seen.of_class(seen.sample.smallest).rows else None


def _alarming(seen: Evidence, by_code: dict[str, Finding]) -> Verdict:
    first = next(iter(by_code.values()))
    own = seen.against_guessing
    guessing = against_guessing(own.value or 0, own.high or 0, own.no_skill or 0, seen.inverted)
    verdict = say.critical_finding(
        "critical",
        seen.noun,
        finding=first,
        tally=None if first.code in _WITHOUT_ACCURACY or seen.has_grades else _tally(seen),
        majority=seen.majority if "below-majority" in by_code else None,
        is_one_class=first.code == "class-never-found" and len(seen.never_found) == 1,
        guessing=guessing if "no-skill" in by_code and first.code != "no-skill" else None,
    )
    return verdict.model_copy(
        update={"covers": [code for code in (first.code, "no-skill", "below-majority") if code in by_code]}
    )


def _skilled(seen: Evidence, by_code: dict[str, Finding], answered: Answered | None) -> Verdict:
    headline, is_too_dear = seen.result.headline, _TOO_DEAR in by_code
    lead = Lead("too-dear") if is_too_dear else _flaw(seen)
    lead = lead or _when_or_where(seen, by_code)
    lead = lead or (Lead("target") if headline.meets_target is False else _achievement(seen))
    tempering = [each for code, each in by_code.items() if CHECKS[code].tempers]
    status: Status = "warning" if lead.is_flaw or tempering else "good"
    is_given = headline.metric in ("accuracy", "selective_accuracy") or headline.target is not None or seen.is_perfect
    figure = None if is_given else (METRICS[headline.metric].measure, seen.result.metrics[headline.metric].value)
    is_suspect = (seen.is_perfect or (seen.against_guessing.value or 0) >= _TOO_GOOD) and not (
        answered and answered.left
    )
    reason = tempering[0] if tempering and not lead.is_flaw else None  # for a status that the title belies
    noun, tally = seen.noun, _tally(seen)
    rest = Remarks(
        lead.in_words(noun, tally) if lead.is_flaw else None,
        seen.bill,
        figure,
        reason,
        is_suspect,
        bool(seen.result.n_runs),
    )
    if seen.has_grades:
        verdict = grades.graded(status, noun, nearness=nearness(seen), remarks=rest)
    elif answered:
        verdict = abstention.selective(status, noun, answered=answered, tally=tally, remarks=rest)
    else:
        verdict = say.skilled(
            status,
            noun,
            lead=lead,
            tally=tally,
            is_suspect=is_suspect,
            runs=(seen.result.n_runs, seen.result.metrics[headline.metric].from_runs or 0)
            if seen.result.n_runs
            else None,
            detail=None
            if lead.finding
            else _detail(seen, lead.of_class if lead.kind in ("weak-class", "rare-class") else None),
            bill=seen.bill,
            headline=figure,
            reason=reason,
        )
        if lead.finding:
            return verdict.model_copy(update={"covers": [lead.finding.code]})
    return verdict.model_copy(update={"covers": [_TOO_DEAR] * is_too_dear})


def _when_or_where(seen: Evidence, by_code: dict[str, Finding]) -> Lead | None:
    if "drift" in by_code:
        return Lead("finding", finding=by_code["drift"])
    spots = seen.result.weak_spots
    return Lead("finding", finding=by_code["weak-spot"], spot=spots[0]) if spots else None


def _flaw(seen: Evidence) -> Lead | None:
    """What a reader would be wrong to assume of a model with skill."""
    sample, positive = seen.sample, seen.sample.task.positive
    # A grade that is seldom hit may be nearly hit, which has a check of its own.
    weak = sample.weakest_first[(sample.recalls[sample.weakest_first] < 0.5) & (not seen.has_grades)]
    skill = seen.against_guessing
    if len(weak) == 1 and len(sample.present) <= 1 / _TOLERABLE_SHARE_OF_WEAK_CLASSES:
        return Lead("weak-class", seen.of_class(weak[0]))
    if len(weak) > max(1, _TOLERABLE_SHARE_OF_WEAK_CLASSES * len(sample.present)):
        return Lead("weak-classes", figures=(len(weak), len(sample.present)))
    recalls = (seen.result.per_class[seen.result.classes[index]].recall for index in weak)
    if hardly_found := [index for index, own in zip(weak, recalls, strict=True) if (own.high or 0) < _HARDLY_FOUND]:
        return Lead("weak-class", seen.of_class(hardly_found[0]))
    if (skill.value or 0) - (skill.no_skill or 0) < _SLIGHT_SKILL * (1 - (skill.no_skill or 0)):
        return Lead("slight")
    if positive is not None and not seen.has_grades and seen.value("precision") < 0.5:
        return Lead("false-alarms", seen.of_class(positive))
    return Lead("slice-gap", where=seen.slice_gaps[0].where) if seen.slice_gaps else None


def _achievement(seen: Evidence) -> Lead:
    """The count of right answers, unless that would flatter the model or belie the title."""
    sample = seen.sample
    if not seen.multilabel and len(sample.present) == 2 and (sample.imbalanced or seen.below_majority):
        return Lead("rare-class", seen.of_class(sample.smallest))
    if not seen.multilabel and seen.below_majority:
        return Lead("average-class", figures=(seen.value("balanced_accuracy"),))
    return Lead("tally")


def _tally(seen: Evidence) -> Tally:
    sample, counts = seen.sample, seen.sample.mass
    are_even = sample.size_ratio == 1 and len(sample.present) > 1
    labels = ClassCount("", counts.tp.sum(), counts.support.sum(), sample.rows.support.sum(), counts.fp.sum())
    return Tally(
        sample.right,
        sample.total,
        seen.majority.constant,
        None if are_even else seen.majority.answer,
        seen.skill == "shown" and seen.below_majority,
        labels if seen.multilabel else None,
    )


def _detail(seen: Evidence, counted: ClassCount | None) -> Detail | None:
    """On the positive class, unless that is the easy one, else on the weakest. The title has `counted` one already."""
    sample, task = seen.sample, seen.sample.task
    counts, positive, judged = sample.mass, task.positive, sample.weakest_first
    if seen.multilabel and counted is None and len(judged):
        return Detail(
            "weakest-label",
            seen.of_class(judged[(counts.tp[judged] / (counts.support + counts.called)[judged]).argmin()]),
        )
    if positive is not None and counts.support[positive]:
        own = seen.of_class(positive)
        if counted == own:
            return Detail("false-alarms", own)
        if counted is None and (task.negative is None or positive != sample.largest or not sample.imbalanced):
            return Detail("positive", own)
    if counted or not len(judged) or sample.recalls[judged[0]] == 1:
        return None
    return Detail("weakest", seen.of_class(judged[0]))
