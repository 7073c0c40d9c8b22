"""The words for scores that are read as risks."""

from unconfuse.model.results import DecisionCurve, ExperimentResult
from unconfuse.wording.numbers import amount, percent, without_point_zero
from unconfuse.wording.phrases import sentences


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
