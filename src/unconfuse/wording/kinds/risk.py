"""The words for scores that are read as risks."""

from unconfuse.model.results import DecisionCurve, ExperimentResult, Finding
from unconfuse.wording.findings import Words
from unconfuse.wording.messages import ClassCount, finding, verdict
from unconfuse.wording.numbers import amount, count, exactly, percent, without_point_zero
from unconfuse.wording.phrases import Noun, plural, quoted, sentences


def net_benefit(result: ExperimentResult, curve: DecisionCurve, lead: float) -> str:
    """`lead` is over the better of acting on all and on none."""
    risk, rate = without_point_zero(percent(curve.risk)), curve.exchange_rate
    trade = (
        f"one find is worth {amount(1 / rate)} false alarms"
        if rate < 1
        else f"a false alarm costs {amount(rate)} finds"
    )
    trade = "a find and a false alarm weigh the same" if rate == 1 else trade
    return sentences(
        f"At these costs {trade}, so acting pays from a risk of {risk}."
        if result.costs
        else f"To act from a risk of {risk} is to hold that {trade}.",
        f"On those terms the model {'gains' if lead >= 0 else 'loses'} {amount(abs(1000 * lead))} finds per 1,000 "
        f"{result.noun.many}{' in production' * bool(result.production)}, against the better of acting on all or none.",
    )


@finding("poor-threshold")
def poor_threshold(
    noun: Noun,
    *,
    auc: float,
    threshold: float | None,
    is_default: bool,
    now: ClassCount,
    better: tuple[float, float, float] | None,
    is_priced: bool,
) -> Words:
    """`better` has another threshold, with its finds and false alarms."""
    which = (
        "its threshold"
        if threshold is None
        else f"{'the default' if is_default else 'a'} threshold of {exactly(threshold)}"
    )
    choice = "the cheapest one" if is_priced else "the score from which you would act, or give `costs` to work one out"
    return (
        f"The scores tell the {noun.many} apart, but {which} wastes that.",
        sentences(
            f"A {quoted(now.name)} {noun.one} outscores another {percent(auc, 0)} of the time, where guessing "
            f"gets 50%. Yet at that threshold the model finds {count(now.found)} of {count(now.support)}, with "
            f"{plural(now.false_alarms, 'false alarm')}.",
            better and f"At {exactly(better[0])} it would find {count(better[1])}, with {count(better[2])}.",
        ),
        f"Set `threshold` to {choice}. The model needs no retraining for that.",
    )


@verdict("poor-threshold")
def wasted(_: Noun, *, finding: Finding) -> Words:
    return finding.title, finding.detail, "Choose a threshold before relying on its answers."
