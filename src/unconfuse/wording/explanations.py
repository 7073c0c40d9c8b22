"""The words for weak spots, and for a fall within one file."""

from datetime import date

from unconfuse.model.results import Condition, Contains, Fall, OneOf, Period, WeakSpot
from unconfuse.wording.findings import Words
from unconfuse.wording.messages import Where, finding
from unconfuse.wording.numbers import count, exactly, percent, told_apart
from unconfuse.wording.phrases import Noun, listed, long_date, plural, quoted, sentences, shortened

_NOTABLE_LUCK = 0.02
_DIFFERENT_MIX = 0.1  # by which the mix of classes moves the rate elsewhere, for that to be said


def _end(value: float | date) -> str:
    if isinstance(value, date):
        return long_date(value)
    return (count(value) if abs(value) >= 10_000 and value % 1 == 0 else exactly(value)).replace("-", "−", value < 0)


def condition_in_words(condition: Condition) -> str:
    column = shortened(condition.column, 40)
    if isinstance(condition, Contains):
        return f"{column} has the word {quoted(condition.word)}"
    if isinstance(condition, OneOf):
        show = "a {}".format if condition.aspect == "weekday" else quoted
        values = ["missing" if value is None else show(value) for value in condition.values]
        return f"{column} is {listed(values, len(values), 'or')}"
    low, high = condition.low, condition.high
    if condition.aspect == "hour":
        return f"{column} is from {low or 0:02.0f}:00 to {23 if high is None else high:02.0f}:59"
    verb, unit = ("has", " characters") if condition.aspect == "length" else ("is", "")
    above, below = ("later", "earlier") if condition.aspect == "date" else ("more", "fewer" if unit else "less")
    if condition.under is not None:
        return f"{column} is {'' if low is None else f'from {_end(low)} to '}under {_end(condition.under)}"
    if low is not None and high is not None:
        return f"{column} {verb} {_end(low) if low == high else f'from {_end(low)} to {_end(high)}'}{unit}"
    if low is not None:
        return f"{column} {verb} {_end(low)}{unit} or {above}"
    return f"{column} is given" if high is None else f"{column} {verb} {_end(high)}{unit} or {below}"


def conditions(spot: WeakSpot) -> str:
    first, *rest = map(condition_in_words, spot.conditions)
    is_long = any(isinstance(each, OneOf) and len(each.values) > 1 for each in spot.conditions) or len(rest) > 1
    return (", and " if is_long else " and ").join([first, *rest])


def where(spot: WeakSpot) -> str:
    return f"where {conditions(spot)}"


def _against(spot: WeakSpot) -> str:
    own, expected = told_apart(spot.wrong / spot.total, spot.expected)
    is_plain = abs(spot.expected - spot.elsewhere) <= _DIFFERENT_MIX * spot.elsewhere
    return f"({own}), against {expected} {'elsewhere' if is_plain else 'for the same classes elsewhere'}"


def _others(number: int) -> str | None:
    return f"There {'is' if number == 2 else 'are'} {plural(number - 1, 'more weak spot')}." if number > 1 else None


@finding("weak-spot")
def weak_spot(noun: Noun, *, spot: WeakSpot, number: int) -> Words:
    is_by_luck = spot.wrong / spot.total - (spot.rate.value or 0) >= _NOTABLE_LUCK
    return (
        f"The model does worse {where(spot)}.",
        sentences(
            f"There it got {count(spot.wrong)} of {noun(spot.total)} wrong {_against(spot)}.",
            is_by_luck and f"Part of that is luck: on new data, expect about {percent(spot.rate.value, 0)}.",
            f"That is {percent(spot.share_of_mistakes)} of its mistakes, in {percent(spot.share_of_rows)} of the "
            f"{noun.many}.",
            _others(number),
        ),
        f"Read some of the mistakes there, and check how well the training data covers such {noun.many}.",
    )


def period_in_words(period: Period, start: date) -> str:
    """To follow a verb."""
    day = long_date(start)
    return {"day": f"on {day}", "week": f"in the week of {day}", "month": f"in {day.partition(' ')[2]}"}[period]


def _fallen(noun: Noun, fall: Fall) -> str:
    own, before = told_apart(fall.wrong / fall.total, fall.expected)
    mix = " at the same mix of classes" * (fall.of_class is None)
    return f"{count(fall.wrong)} of {noun(fall.total, fall.of_class)} wrong ({own}), against {before} before{mix}"


@finding("drift")
def drift(noun: Noun, *, fall: Fall, period: Period) -> Words:
    when = period_in_words(period, fall.start)
    return (
        f"The model got worse {when}, and has stayed so.",
        f"Since then it got {_fallen(noun, fall)}.",
        f"Find what changed {when}: the inputs, the labels or the model.",
    )


@finding("recent-fall")
def recent_fall(noun: Noun, *, fall: Fall, period: Period) -> Words:
    when = period_in_words(period, fall.start)
    return (
        f"The model did worse in the last {period}." if period != "day" else "The model did worse on the last day.",
        f"{when[0].upper()}{when[1:]} it got {_fallen(noun, fall)}. It is too soon to say whether that will last.",
        f"Check that the labels are complete, and find what changed {when}.",
    )


def changed_rows(change: str, baseline: str) -> str:
    return f"{change} against {baseline}"


def sure_mistakes(level: float) -> str:
    return f"Wrong, and at least {percent(level, 0)} sure"


def wrong_alike(models: int, runs: int) -> str:
    if models == 1:
        return f"The same wrong answer in {'both' if runs == 2 else f'all {runs}'} runs"
    return (
        f"The same wrong answer from {'both' if models == 2 else f'all {models}'} models{', in every run' * (runs > 1)}"
    )


def slice_name(place: Where) -> str:
    return f"{shortened(place.column, 40)} is {quoted(place.value)}"
