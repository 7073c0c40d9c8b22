"""What scores, confidences and probabilities mean, and whether they can be trusted to mean it."""

import re
from dataclasses import dataclass, field

import numpy as np

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import PROBABILITY_ROUNDING, Flags, Floats, Ints, Scores, likeliest, merged_columns
from unconfuse.readers.columns import probabilities
from unconfuse.readers.columns.missing import missing_column
from unconfuse.readers.columns.number_tables import read_by_class, read_columns, read_lists
from unconfuse.readers.columns.probabilities import ClassColumns, UnusableError
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.labels.meaning.positive import Positive, usual_positives
from unconfuse.readers.labels.resolving import MISSING
from unconfuse.readers.rows.records import Records
from unconfuse.wording.numbers import amount, exactly
from unconfuse.wording.phrases import names, quoted

_FIRST_LOOK = 10_000
_ROWS_TO_TELL = 20


def within_unit_range(values: Floats) -> bool:
    return not ((values < -PROBABILITY_ROUNDING) | (values > 1 + PROBABILITY_ROUNDING)).any()


def reaches(scores: Floats, threshold: Floats | float) -> Flags:
    """0.35 stored in single precision is a hair under 0.35, and must count as it does in a CSV."""
    with np.errstate(over="ignore"):
        return np.asarray((scores >= threshold) | (scores == np.asarray(threshold, np.float32)))


def check_threshold_in_reach(threshold: float, scores: Floats) -> None:
    """35 for 35% would call everything negative, and blame the model."""
    if threshold > 1 + PROBABILITY_ROUNDING and within_unit_range(scores):
        percentage = f" For a percentage, write {exactly(threshold)}%." if threshold <= 100 else ""
        raise UnconfuseError(
            f"`threshold` is {exactly(threshold)}, but the scores lie in 0..1, so none could reach it.{percentage}",
            setting="threshold",
        )


def _finite_or_nan(values: Floats) -> Floats:
    return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values


def _are_logits(values: Floats, name: str) -> bool:
    """Logarithms of probabilities pass too. An SVM's margins and cosines are on no such scale."""
    if re.search("decision|margin|distance|similarit|cosine", name, re.IGNORECASE):
        return False
    start = values[:_FIRST_LOOK]
    if "logit" in name.lower():
        return not (within_unit_range(start) and np.nanmax(np.abs(start.sum(axis=1) - 1), initial=0) < 0.01)
    return bool((start < -PROBABILITY_ROUNDING).any(axis=1).mean() > 0.2)


def _softmax(logits: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        powers = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=float)
    powers /= powers.sum(axis=1, keepdims=True)
    return np.asarray(powers)


@dataclass
class Scoring:
    """Works through the scoring columns of one table. Afterwards `predicted` is always set."""

    records: Records
    settings: Experiment
    classes: Classes
    positive: Positive
    predicted: Ints | None
    scores: Scores = field(default_factory=Scores)
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    unscored: Flags | None = None  # records whose score is missing, NaN or infinite

    @property
    def threshold(self) -> float | None:
        assert not isinstance(self.settings.threshold, dict)
        return self.settings.threshold

    def run(self, class_columns: ClassColumns | None) -> None:
        roles = self.records.roles
        if class_columns or "probabilities" in roles:
            declared = class_columns.declared if class_columns else "probabilities" not in roles.found
            self._attempt("probabilities", str(class_columns or roles["probabilities"]), declared, class_columns)
        for role in ("score", "confidence"):
            if role in roles and (role not in roles.found or not self.columns):
                self._attempt(role, roles[role], role not in roles.found, None)
        if self.predicted is None:
            raise missing_column(self.records.table, "predicted")
        if self.threshold is not None and self.scores.threshold is None:
            raise UnconfuseError(
                f"`threshold` needs two classes and a score, but {self.records.table.name} gave none. "
                "Name it with `columns: {score: ...}`.",
                setting="threshold",
            )

    def _attempt(self, role: str, name: str, declared: bool, class_columns: ClassColumns | None) -> None:
        try:
            if role == "probabilities":
                role = self._use_probabilities(class_columns, declared)
            elif role == "score" and self._score_is_a_confidence(declared):
                role = "confidence"
                self._use_confidence(self.records.numbers("score"), name, declared)
            elif role == "score":
                self._use_score(self.records.numbers("score"), name, declared)
            elif self._confidence_is_a_score(name, declared):
                role = "score"
                self._use_score(self.records.numbers("confidence"), name, declared)
            else:
                self._use_confidence(self.records.numbers("confidence"), name, declared)
            self.columns[role] = name
        except UnusableError as reason:
            needed = self.predicted is None or (self.threshold is not None and role != "confidence")
            if declared or needed:
                raise UnconfuseError(f"{self.records.table.name}: `{name}` {reason}") from None
            self.unused.append(f"`{name}` {reason}")

    def _keep(self, unscored: Flags, **forms: Floats | float | None) -> None:
        self.scores = Scores(**(vars(self.scores) | forms))  # type: ignore[arg-type]
        if unscored.any():
            self.unscored = unscored if self.unscored is None else self.unscored | unscored

    def _confidence_is_a_score(self, name: str, declared: bool) -> bool:
        """Arize's `prediction_score` is the positive class's, where PyCaret's is the predicted class's."""
        values = self.records.numbers("confidence")
        if declared or len(self.classes.names) != 2 or not (values < 0.5 - PROBABILITY_ROUNDING).any():
            return False
        if self.predicted is None:
            return "score" in name.lower()
        return any(self._separates(values, index) for index in (0, 1))

    def _score_is_a_confidence(self, declared: bool) -> bool:
        """Of many classes, only the winner's probability is never under an equal share."""
        values, classes = self.records.numbers("score"), len(self.classes.names)
        if declared or classes <= 2 or self.predicted is None or len(values) < _ROWS_TO_TELL:
            return False
        return within_unit_range(values) and not (values < 1 / classes - 0.01).any() and bool((values < 1).any())

    def _use_confidence(self, values: Floats, name: str, declared: bool) -> None:
        values = _finite_or_nan(values)
        if self.predicted is None:
            raise UnusableError("is a confidence, which needs a predicted column. Name the columns with `columns`.")
        if self.threshold is not None:
            raise UnusableError("is the confidence in the predicted column, which `threshold` overrides. Remove one.")
        if np.isnan(values).all() or not within_unit_range(values):
            raise UnusableError("does not lie in 0..1, so it is no probability. Rescale it, or set `confidence: none`.")
        if not declared and len(self.classes.names) == 2 and np.mean(values < 0.49) > 0.25:
            raise UnusableError(
                "is often under 0.5, so it cannot be the probability of the predicted class. If it is that of the "
                f"positive class, say so with `columns: {{score: {name}}}`."
            )
        unscored = np.isnan(values)
        if not declared and unscored.any():  # Nobody asked for this column, so a gap in it is no reason to stop.
            self.notes.append(f"The figures from `{name}` leave out the rows that have no number in it.")
            unscored = np.zeros_like(unscored)
        self._keep(unscored, confidence=values)

    def _use_probabilities(self, class_columns: ClassColumns | None, declared: bool) -> str:
        table, classes = self.records.table, self.classes
        codes, owners = Classes(list(classes.codes), declared=True), list(classes.codes.values())
        is_merged = classes.declared and len(codes.names) > len(classes.names)
        if class_columns and is_merged and (own := probabilities.of_merged_classes(class_columns, codes, owners)):
            values, owners = read_columns(self.records, list(own)), list(own.values())
        elif class_columns:
            ordered, is_merged = probabilities.columns_in_class_order(table, class_columns, classes), False
            present = [name for name in ordered if name]
            if len(present) < len(ordered) > 2:
                lacking = [name for name, column in zip(classes.names, ordered, strict=True) if not column]
                raise UnusableError(f"lack a column for {names(lacking)}. Give one for every class.")
            values = read_columns(self.records, present)
            if len(present) == 1:
                self._use_score(values[:, 0], present[0], declared, ordered.index(present[0]))
                return "score"
        elif "classes" in self.records.roles:
            listed = codes if is_merged else classes
            values = read_by_class(self.records, listed.find, len(listed.names))
        else:
            values = read_lists(self.records, self.records.roles["probabilities"])
            is_merged = is_merged and values.shape[1] == len(codes.names)
            positions = probabilities.list_positions(
                codes if is_merged else classes, values.shape[1], self.predicted is not None
            )
            values = values if positions == sorted(positions) else values[:, positions]
        name = str(class_columns or self.records.roles["probabilities"])
        if _are_logits(values, name):
            values = _softmax(values)
            self.notes.append(f"`{name}` holds logits, which softmax turned into probabilities.")
        self._accept_probabilities(values, declared, class_columns is None, owners if is_merged else None)
        return "probabilities"

    def _accept_probabilities(
        self, values: Floats, declared: bool, by_position: bool, owners: list[int] | None
    ) -> None:
        """`owners` has the class of each column, where `classes` merges several."""
        with np.errstate(invalid="ignore", over="ignore"):
            totals = values.sum(axis=1, dtype=float)
        scored = np.isfinite(totals)
        if not scored.any():
            raise UnusableError("holds no row of numbers. Name the right columns with `columns`.")
        off = scored & (
            (np.abs(totals - 1) > probabilities.sum_tolerance(values)) | (values.min(axis=1) < -PROBABILITY_ROUNDING)
        )
        if owners:
            values = merged_columns(values, owners)
            self.notes.append("The probabilities of classes that `classes` merges were added up.")
        winners = likeliest(values)
        if off.any():
            record = int(off.argmax())
            fix = "Divide percentages by 100." if abs(totals[record] - 100) < 2 else "Give every class's probability."
            reason = (
                f"does not hold probabilities: at {self.records.place(record)} the values sum to "
                f"{amount(totals[record], 4)}, and each must lie in 0..1 with a sum of 1. {fix}"
            )
            if declared or not by_position or self.predicted is not None or self.threshold is not None:
                raise UnusableError(reason)
            # Margins, or the top few scores, still say which class won.
            self.unused.append(f"`{self.records.roles['probabilities']}` {reason}")
            self._answer(winners, scored, "The answer is the class with the largest value.")
            self._keep(~scored)
            return
        two_classes = len(self.classes.names) == 2
        if self.predicted is not None:
            answered = scored & (self.predicted >= 0)
            if two_classes:
                second = values[:, 1]
                doubtful = by_position and not (declared or self.classes.declared or "classes" in self.records.roles)
                fits = self._direction(second) >= 0 and not (doubtful and self._separates(second, 0))
            else:
                agreement = (winners == self.predicted)[answered].sum() / max(1, answered.sum())
                fits = agreement >= (0.9 if by_position and not self.classes.declared else 0.5) or not answered.any()
            if not fits:
                raise UnusableError(
                    "runs against the predicted column: its most probable class is often another one. Check that "
                    "the names or the order of the probabilities match `classes`."
                )
        score = None
        if two_classes and self.positive.index is not None:
            score = np.where(scored, values[:, self.positive.index].astype(float), np.nan)
        if self.threshold is not None and two_classes:
            if score is None:
                raise UnusableError("needs a positive class for `threshold` to apply to. Set `positive`.")
            self._apply_threshold(score, self.threshold)
        elif self.predicted is None:
            self._answer(winners, scored, "The answer is the most probable class.")
        self._keep(~scored, probabilities=values, score=score)

    def _answer(self, answers: Ints, scored: Flags, note: str) -> None:
        self.predicted = np.where(scored, answers, MISSING).astype(answers.dtype)
        self.notes.append(note)

    def _apply_threshold(self, score: Floats, threshold: float) -> None:
        positive = self.positive.index
        assert positive is not None
        check_threshold_in_reach(threshold, score)
        note = f"A score of {exactly(threshold)} or more counts as {quoted(self.classes.names[positive])}"
        overridden = "" if self.predicted is None else ", whatever the predicted column says"
        answers = (reaches(score, threshold) == bool(positive)).astype(np.int8)
        self._answer(answers, ~np.isnan(score), f"{note}{overridden}.")
        self._keep(np.isnan(score), threshold=threshold)

    def _sides(self, score: Floats) -> tuple[Floats, Floats]:
        """The scores of the records that were answered with the first class, and with the second."""
        scored = ~np.isnan(score)
        return score[scored & (self.predicted == 0)], score[scored & (self.predicted == 1)]

    def _direction(self, score: Floats) -> int:
        """1 if high scores go with answering the second class, -1 if with the first, 0 if that cannot be told."""
        first, second = self._sides(score)
        return (
            int(np.sign(np.median(second) - np.median(first) or second.mean() - first.mean()))
            if len(first) and len(second)
            else 0
        )

    def _separates(self, score: Floats, positive: int) -> bool:
        """Whether one threshold reproduces the predicted column. Ties at it may go either way."""
        assert self.predicted is not None
        for end in (_FIRST_LOOK, len(score)):  # Most scores that fail do so early.
            scores, answers = score[:end], self.predicted[:end]
            high, is_low = scores[answers == positive], answers == 1 - positive
            lowest, highest = np.fmin.reduce(high, initial=np.inf), np.fmax.reduce(high, initial=-np.inf)
            if (is_low & (scores > lowest)).any():
                return False
        return bool((is_low & (scores < highest)).any())

    def _use_score(self, values: Floats, name: str, declared: bool, owner: int | None = None) -> None:
        score, classes = _finite_or_nan(values), self.classes
        how_to_declare = f"If it is the score of the positive class, say so with `columns: {{score: {name}}}`."
        if len(classes.names) != 2:
            raise UnusableError(
                f"is a single score, but there are {len(classes.names)} classes. If it is the probability of the "
                f"predicted class, say so with `columns: {{confidence: {name}}}`."
            )
        if np.isnan(score).all():
            raise UnusableError("holds no numbers. Name the right score with `columns`, or set `score: none`.")
        owner = probabilities.owner_of(name, classes) if owner is None else owner
        positive = self.positive
        if positive.index is None and owner is not None:
            positive = Positive(owner, f"the class that `{name}` is named after")
        rising = [] if self.predicted is None else [index for index in (0, 1) if self._separates(score, index)]
        if positive.index is None and self.predicted is not None:
            direction = self._direction(score) if declared and not rising else 0
            if rising or direction:
                positive = Positive(
                    rising[0] if rising else int(direction > 0), f"the class that a high `{name}` stands for"
                )
        if positive.index is None:
            raise UnusableError(
                f"is a score, but nothing shows which of {names(classes.names)} it is for. "
                f"Set `positive`, and `columns: {{score: {name}}}`."
            )
        chosen = quoted(classes.names[positive.index])
        if owner not in (None, positive.index):
            raise UnusableError(
                f"is named after the other class than the positive one, {chosen}. Change `positive`, or name that "
                "class's score with `columns`."
            )
        if self.predicted is None:
            if not declared and owner is None:
                self._check_it_can_only_be_a_score(score, positive, how_to_declare)
        elif declared:
            if positive.index not in rising and self._direction(score) == (-1 if positive.index else 1):
                raise UnusableError(
                    f"is declared as the score, but runs against the predicted column: it is lower where the model "
                    f"answers {chosen}, the positive class. Change `positive`, or give that class's score."
                )
        elif positive.index not in rising:
            raise UnusableError(
                f"was not used as the score, since no threshold on it gives the predicted column, with {chosen} at "
                f"the high end. {how_to_declare} If it is the probability of the predicted class, declare it as "
                "`confidence`."
            )
        threshold = self.threshold
        if threshold is None and "logit" in name.lower() and not within_unit_range(score):
            score = (1 + np.tanh(score / 2)) / 2
            self.notes.append(f"`{name}` holds logits, which the sigmoid turned into probabilities.")
        if threshold is None and self.predicted is None:
            if not within_unit_range(score):
                raise UnusableError(
                    f"is a score from {amount(float(np.nanmin(score)))} to {amount(float(np.nanmax(score)))}, a scale "
                    "on which the default cut of 0.5 means nothing. Set `threshold`."
                )
            threshold = 0.5
        self.positive = positive
        if threshold is not None:
            self._apply_threshold(score, threshold)
        is_hard = (
            not ((score[:_FIRST_LOOK] > 0) & (score[:_FIRST_LOOK] < 1)).any()
            and np.isin(score[~np.isnan(score)], (0, 1)).all()
        )
        if is_hard:
            self.notes.append(f"`{name}` holds only 0 and 1, so it gives answers, and no curves or calibration.")
        self._keep(np.isnan(score), score=None if is_hard else score)

    def _check_it_can_only_be_a_score(self, score: Floats, positive: Positive, how_to_declare: str) -> None:
        if any(usual.index != positive.index for usual in usual_positives(self.classes)):
            raise UnusableError(
                f"is a score that usually belongs to the other class than the positive one. {how_to_declare}"
            )
        if within_unit_range(score) and not (score < 0.5).any():
            raise UnusableError(
                "has no score under 0.5, so it may be the confidence in a predicted label. Then name the predicted "
                f"column, and give the true classes too. {how_to_declare}"
            )
