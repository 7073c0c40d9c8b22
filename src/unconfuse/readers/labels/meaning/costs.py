"""The `costs` setting, in class numbers."""

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.model.observations import Costs, Observations
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.invalid import no_answer_name
from unconfuse.wording.phrases import names, quoted

_MISS, _FALSE_ALARM, _DEFAULT = "false_negative", "false_positive", "default"

_ABSTAIN = "abstain"
_FORMS = f" Give `{_MISS}` and `{_FALSE_ALARM}` or, by pair of classes, {{ACTUAL: {{PREDICTED: 5}}}}."


def resolve_costs(settings: Experiment, observations: Observations, declared: Classes | None) -> Costs | None:
    if settings.costs is None:
        return None
    if observations.multilabel:
        return _of_labels(settings.costs, Classes(observations.classes, declared.codes if declared else {}))
    flat = {key: value for key, value in settings.costs.items() if not isinstance(value, dict)}
    by_class = {key: value for key, value in settings.costs.items() if isinstance(value, dict)}
    abstention, price = observations.abstention, flat.pop(_ABSTAIN, None)
    of_abstaining = (
        {} if abstention is None or price is None else {(row, abstention): price for row in range(abstention)}
    )
    if (
        abstention is not None
        and price is None
        and all(observations.classes[abstention] not in row for row in by_class.values())
    ):
        raise _refusal(f"does not say what abstaining costs. Add it, such as `{_ABSTAIN}: 1`.")
    if unknown := [key for key in flat if key not in (_MISS, _FALSE_ALARM, _DEFAULT)]:
        hint = did_you_mean(unknown[0], (_MISS, _FALSE_ALARM, _DEFAULT))
        raise _refusal(f"has no key `{unknown[0]}`.{hint or _FORMS}")
    if _MISS in flat or _FALSE_ALARM in flat:
        if by_class or flat.keys() != {_MISS, _FALSE_ALARM}:
            raise _refusal(f"needs both `{_MISS}` and `{_FALSE_ALARM}`, and nothing else with them.")
        return Costs(_two_kinds(flat[_MISS], flat[_FALSE_ALARM], observations).listed | of_abstaining)
    classes = Classes(observations.classes, declared.codes if declared else {})

    def number(name: str) -> int:
        index = classes.find(name)
        if index is None:
            raise _refusal(
                f"names {quoted(name)}, which is not one of the classes. List it in `classes`.",
                f"The classes are {names(classes.names, 8)}.",
            )
        return index

    # The cost of no answer may be given for a run in which every row has one.
    unneeded = no_answer_name(classes.names) if observations.no_answer is None else None
    listed = of_abstaining | {
        (number(actual), number(predicted)): cost
        for actual, row in by_class.items()
        for predicted, cost in row.items()
        if predicted != unneeded
    }
    if _DEFAULT not in flat:
        size = len(classes.names)
        mistakes = ((row, column) for row in range(size) for column in range(size) if row != column)
        if gap := next(
            (pair for pair in mistakes if pair not in listed and pair[0] < len(observations.real_classes)), None
        ):
            raise _refusal(
                f"does not say what answering {quoted(classes.names[gap[1]])} for {quoted(classes.names[gap[0]])} "
                f"costs. Add it, or add `{_DEFAULT}: 1` for every mistake that is not listed."
            )
    return Costs(listed, flat.get(_DEFAULT, 0.0))


def _of_labels(given: dict[str, float | dict[str, float]], labels: Classes) -> Costs:
    form = f"Give `{_MISS}` and `{_FALSE_ALARM}` and, for a label that differs, {{LABEL: {{{_MISS}: 5}}}}."
    usual = {key: value for key, value in given.items() if not isinstance(value, dict)}
    prices = [dict(usual) for _ in labels.names]
    for name, own in given.items():
        if isinstance(own, dict):
            if (index := labels.find(name)) is None:
                raise _refusal(f"names {quoted(name)}, which is not one of the labels. List it in `classes`.")
            prices[index] |= own
    if any(each.keys() != {_MISS, _FALSE_ALARM} for each in prices):
        raise _refusal(f"needs just two prices for every label. {form}")
    return Costs({}, by_label=tuple((each[_MISS], each[_FALSE_ALARM]) for each in prices))


def _two_kinds(miss: float, false_alarm: float, observations: Observations) -> Costs:
    positive, classes = observations.positive, observations.classes
    if len(observations.real_classes) > 2:
        raise _refusal("of false negatives and positives fits two classes. Give it by pair: {ACTUAL: {PREDICTED: 5}}.")
    if positive is None:
        raise _refusal(f"needs to know which of {names(classes[:2])} is positive. Set `positive`.")
    pairs = ((actual, predicted) for actual in (0, 1) for predicted in range(len(classes)) if actual != predicted)
    return Costs({pair: miss if pair[0] == positive else false_alarm for pair in pairs})


def _refusal(problem: str, private: str = "") -> UnconfuseError:
    return UnconfuseError(f"`costs` {problem}", private=private, setting="costs")
