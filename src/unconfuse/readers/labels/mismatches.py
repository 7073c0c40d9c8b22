"""Refusing predictions that are not written in the truth's terms, which would otherwise just count as wrong."""

from collections import Counter

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_LABEL_LENGTH
from unconfuse.model.observations import Amounts, grouped
from unconfuse.readers.labels.resolving import MISSING, UNLISTED, Labelling
from unconfuse.readers.rows.records import Labels
from unconfuse.readers.table import IN_MEMORY
from unconfuse.spelling import in_default_order, number, whole_number
from unconfuse.wording.phrases import names, plural, quoted

_ROWS_TO_SEE_A_RENAMING = 5
_Pairs = dict[tuple[str, str], float]


def check_sizes(column: Labels) -> None:
    if long := [label for label in column.distinct if len(label) > MAX_LABEL_LENGTH]:
        raise UnconfuseError(
            f"{column.place(long)}: a label in the column `{column.name}` has {len(long[0]):,} characters; the limit "
            f"is {MAX_LABEL_LENGTH:,}. Check that it is the right column, and shorten the label."
        )


def _is_fraction(label: str) -> bool:
    value = number(label)
    return value is not None and not value.is_integer()


def check_truth_is_classes(actual: Labels, records: float) -> None:
    fractions = [label for label in actual.distinct if _is_fraction(label)]
    if len(fractions) > max(20, records / 2):
        raise UnconfuseError(
            f"{actual.place(fractions)}: the actual column `{actual.name}` holds measurements or scores, not classes. "
            "Name the right one with `columns: {actual: ...}`, or list these values in `classes`."
        )
    lists = [label for label in actual.distinct if label.startswith("[") and label.endswith("]")]
    if len(lists) > len(actual.distinct) / 2 and any("," in label for label in lists):
        raise UnconfuseError(
            f"{actual.place(lists)}: the column `{actual.name}` holds lists. For a set of labels a row, set "
            "`task: multilabel`; if each list is one class, list them in `classes`."
        )


def check_comparable(actual: Labels, predicted: Labels, labelling: Labelling, amounts: Amounts) -> None:
    _check_for_repeated_header(actual, predicted)
    classes = labelling.classes
    spelled = [
        {label: classes.names[index] if index >= 0 else label for label, index in lookup.items() if index != MISSING}
        for lookup in labelling.lookups
    ]
    truths, answers = (set(column.values()) for column in spelled)
    strangers = answers - truths
    if classes.declared:
        strangers -= set(classes.names)
    if not strangers or not truths:
        return

    def start() -> str:
        """Only for an error, since finding the line reads the file again."""
        raw = [label for label, name in spelled[1].items() if name in strangers]
        return f"{predicted.place(raw)}: the predicted column `{predicted.name}`"

    if sum(map(_is_fraction, strangers)) > (len(strangers) / 2 if classes.declared else 0) and not any(
        map(_is_fraction, truths)
    ):
        in_memory = predicted.table_name == IN_MEMORY
        fix = "Pass it as `score`" if in_memory else f"Declare it with `columns: {{score: {predicted.name}}}`"
        raise UnconfuseError(
            f"{start()} holds scores, not classes. {fix}, or list the values in `classes`.",
            private=f"One is {next(filter(_is_fraction, sorted(strangers)))}.",
        )
    shown = f"The truth has {names(in_default_order(truths))}; the predictions have {names(in_default_order(answers))}."
    remedy = (
        "Say what each answer stands for with `answers: {ANSWER: TRUE LABEL}`. "
        "If these really are different classes, list them all in `classes`."
    )
    _check_for_outliers(predicted, labelling)
    if not answers & (set(classes.names) if classes.declared else truths):
        raise UnconfuseError(
            f"{start()} shares no label with the truth, so it may hold ids or codes. {remedy}", private=shown
        )
    if classes.declared:  # Stray answers are now a matter for `invalid`, unless they are another numbering.
        coded = _by_code(actual, predicted, labelling, amounts)
        is_recoded = all(map(whole_number, coded[0] | coded[1])) and coded[1] - coded[0] and _renaming(*coded)
        if UNLISTED not in labelling.lookups[0].values() and (_is_shifted(*coded) or is_recoded):
            raise UnconfuseError(f"{start()} seems to be numbered differently from `classes`. {remedy}", private=shown)
        return
    pairs = _pairs(actual, predicted, spelled, amounts)
    if _is_shifted(truths, answers, pairs):
        raise UnconfuseError(
            f"{start()} seems to be numbered from another start than the truth. Say what each answer stands for with "
            f"`answers: {{ANSWER: TRUE LABEL}}` or, if these really are different classes, list them all in `classes`.",
            private=shown,
        )
    strange_rows = sum(rows for (_, answer), rows in pairs.items() if answer in strangers)
    if len(strangers) > 2 * len(truths) and strange_rows > sum(pairs.values()) / 2:
        raise UnconfuseError(
            f"{start()} has {plural(len(strangers), 'label')} that the truth never has, so it looks like ids, scores "
            "or free text. Name the right column with `columns`, or set `classes` and `invalid: wrong`.",
            private=shown,
        )
    if renamed := _renaming(truths, answers, pairs):
        raise UnconfuseError(
            f"{start()} seems to have another coding of one class. {remedy}",
            private=f"It has {quoted(renamed[1])} where the truth has {quoted(renamed[0])}.",
        )


def _check_for_outliers(predicted: Labels, labelling: Labelling) -> None:
    truths, answers = (
        {whole_number(label) or label for label, index in lookup.items() if index != MISSING}
        for lookup in labelling.lookups
    )
    if answers == {"-1", "1"} and len(truths) == 2 and "-1" not in truths:
        usual, unusual = ("0", "1") if truths == {"0", "1"} else ("USUAL CLASS", "RARE CLASS")
        plain = " If -1 only stands for 0, set `answers: {-1: 0}`." * (truths == {"0", "1"})
        raise UnconfuseError(
            f"{predicted.place(['-1', '-1.0'])}: the predicted column `{predicted.name}` is numbered -1 and 1, unlike "
            f"the truth. An outlier detector, such as scikit-learn's, gives -1 for an outlier: if {unusual} marks "
            f"those, set `answers: {{-1: {unusual}, 1: {usual}}}`.{plain}"
        )


def describe(column: Labels) -> str:
    return f"It holds {names(in_default_order(set(column.distinct) - {''}))}."


def decorated_answers(predicted: Labels, texts: list[str], amounts: Amounts) -> UnconfuseError:
    rows = plural(amounts.rows[predicted.holds(texts)].sum(), "row")
    return UnconfuseError(
        f"{predicted.place(texts)}: the predicted column `{predicted.name}` holds text around the name of a class "
        f"({rows} in all). Set `extract: true` to take the class that each answer names. If such answers are classes "
        "of their own, list them all in `classes`.",
        private=f"One is {quoted(predicted.distinct[predicted.codes[predicted.first_record(texts)]])}.",
    )


def check_mostly_labels(predicted: Labels, texts: list[str], amounts: Amounts) -> None:
    if amounts.rows[predicted.holds(texts)].sum() > amounts.rows.sum() / 2:
        raise UnconfuseError(
            f"{predicted.place(texts)}: the predicted column `{predicted.name}` holds mostly ids or free text that "
            "names no class. Name the right column with `columns`, or set `invalid: wrong` to count those as mistakes.",
            private=describe(predicted),
        )


def _check_for_repeated_header(actual: Labels, predicted: Labels) -> None:
    if actual.name in actual.distinct and predicted.name in predicted.distinct:
        record = actual.first_record([actual.name])
        if predicted.distinct[predicted.codes[record]] == predicted.name:
            raise UnconfuseError(
                f"{actual.place([actual.name])}: the header is repeated, as when files are joined end to end. "
                "Remove the line, or list the original files under `predictions`."
            )


def _pairs(actual: Labels, predicted: Labels, spelled: list[dict[str, str]], amounts: Amounts) -> _Pairs:
    sizes = [len(actual.distinct), len(predicted.distinct)]
    (rows, columns), totals = grouped([actual.codes, predicted.codes], sizes, amounts)
    pairs: _Pairs = {}
    for row, column, total in zip(rows.tolist(), columns.tolist(), totals.rows.tolist(), strict=True):
        truth, answer = spelled[0].get(actual.distinct[row]), spelled[1].get(predicted.distinct[column])
        if truth is not None and answer is not None:
            pairs[truth, answer] = pairs.get((truth, answer), 0) + total
    return pairs


def _by_code(
    actual: Labels, predicted: Labels, labelling: Labelling, amounts: Amounts
) -> tuple[set[str], set[str], _Pairs]:
    spelled = [
        {label: whole_number(label) or label for label, index in lookup.items() if index != MISSING}
        for lookup in labelling.lookups
    ]
    return set(spelled[0].values()), set(spelled[1].values()), _pairs(actual, predicted, spelled, amounts)


def _is_shifted(truths: set[str], answers: set[str], pairs: _Pairs) -> bool:
    if not all(whole_number(label) == label for label in truths | answers):
        return False
    true, answered = set(map(int, truths)), set(map(int, answers))
    agreement = Counter[int]()
    for (truth, answer), rows in pairs.items():
        agreement[int(answer) - int(truth)] += round(rows)
    for shift in (-1, 1):
        moved = {label + shift for label in true}
        beyond_the_truth = min(answered) < min(true) if shift < 0 else max(answered) > max(true)
        fits = agreement[shift] > max(agreement[0], agreement.total() / 2)
        if beyond_the_truth and len(true) > 1 and (moved == answered or fits):
            return True
    return False


def _renaming(truths: set[str], answers: set[str], pairs: _Pairs) -> tuple[str, str] | None:
    """A class that is never predicted, and a prediction that is never true and takes its place."""
    lost, new = truths - answers, answers - truths
    by_value = {number(label): label for label in lost if number(label) is not None}
    if same := [(by_value[number(label)], label) for label in sorted(new) if number(label) in by_value]:
        return same[0]  # 01 against 1
    if len(truths) == len(answers) == 2:
        return lost.pop(), new.pop()
    of_truth, of_answer = Counter[str](), Counter[str]()
    for (truth, answer), rows in pairs.items():
        of_truth[truth] += round(rows)
        of_answer[answer] += round(rows)
    for (truth, answer), rows in pairs.items():
        dominant = rows > max(of_truth[truth], of_answer[answer]) / 2
        if truth in lost and answer in new and dominant and rows >= _ROWS_TO_SEE_A_RENAMING:
            return truth, answer
    return None
