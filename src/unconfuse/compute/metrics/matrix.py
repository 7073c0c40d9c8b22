"""The metrics that come from the confusion matrix."""

from collections.abc import Callable

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.estimators.counts import AcrossClasses, OneClass, Proportion
from unconfuse.compute.metrics.record import Metric, any_task, only_classes, with_positive, without_positive
from unconfuse.compute.metrics.yardsticks import always_largest, always_positive, chance
from unconfuse.compute.outcomes import Outcomes
from unconfuse.compute.sample import Sample
from unconfuse.model.observations import Floats

ClassScore = Callable[[Floats, Floats, Floats], Floats]


def _right_rows(_: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    return outcomes.right.astype(float), np.ones(len(outcomes))


def _rows_of_the_largest_class(sample: Sample, outcomes: Outcomes) -> tuple[Floats, Floats]:
    return (outcomes.actual == sample.largest).astype(float), np.ones(len(outcomes))


# Inside an average, 0/0 counts as 0, as in scikit-learn.
def _precision(tp: Floats, support: Floats, called: Floats) -> Floats:
    return divide(tp, called, 0.0)


def _recall(tp: Floats, support: Floats, called: Floats) -> Floats:
    return divide(tp, support, 0.0)


def _f1(tp: Floats, support: Floats, called: Floats) -> Floats:
    return divide(2 * tp, support + called, 0.0)


def _macro(score: ClassScore) -> AcrossClasses:
    return AcrossClasses(
        lambda tp, support, called: (score(tp, support, called), np.sign(support + called)), counts_absent_classes=True
    )


def _weighted(score: ClassScore) -> AcrossClasses:
    return AcrossClasses(lambda tp, support, called: (score(tp, support, called) * support, support))


def _spread(total: Floats, squares: Floats) -> Floats:
    """n² − Σx², which is 0 exactly when one class has everything."""
    spread = total * total - squares
    return np.where(spread > total * total * 1e-14, spread, 0.0)


def _matthews(n: Floats, right: Floats, by_chance: Floats, true_squares: Floats, called_squares: Floats) -> Floats:
    return divide(n * right - by_chance, np.sqrt(_spread(n, true_squares)) * np.sqrt(_spread(n, called_squares)))


RIGHT_ROWS = Proportion(_right_rows)

ACCURACY = Metric(
    id="accuracy",
    name="Accuracy",
    question="How often is it right?",
    formula="right answers over n",
    use_when="classes are about equally common",
    estimator=RIGHT_ROWS,
    leads=any_task,
    yardstick=always_largest,
)
BALANCED_ACCURACY = Metric(
    id="balanced_accuracy",
    name="Balanced accuracy",
    question="How much of each class does it find, on average?",
    formula="sum of the recalls over classes with rows",
    use_when="a rare class matters as much as a common one",
    estimator=AcrossClasses(lambda tp, support, called: (_recall(tp, support, called), np.sign(support))),
    leads=any_task,
    averages_classes=True,
    yardstick=chance,
)
PRECISION = Metric(
    id="precision",
    name="Precision",
    question="When it says {positive}, how often is it right?",
    formula="TP over TP + FP",
    use_when="false alarms are costly",
    estimator=OneClass(lambda q: (q.tp, q.called)),
    leads=any_task,
    applies=with_positive,
    undefined_when="the class is never predicted",
)
RECALL = Metric(
    id="recall",
    name="Recall",
    question="Of the real {positive} cases, how many does it find?",
    formula="TP over TP + FN",
    use_when="misses are costly; also called sensitivity",
    estimator=OneClass(lambda q: (q.tp, q.support)),
    leads=any_task,
    applies=with_positive,
    undefined_when="the class has no rows",
)
F1 = Metric(
    id="f1",
    name="F1",
    question="Are precision and recall both good?",
    formula="2 × precision × recall over precision + recall = 2 × TP over 2 × TP + FP + FN",
    use_when="both matter, or positives are rare; 0 is worst, 100% best",
    estimator=OneClass(lambda q: (q.tp, q.tp + q.fp + q.fn), scale=lambda overlap: 2 * overlap / (1 + overlap)),
    leads=any_task,
    applies=with_positive,
    yardstick=always_positive,
    undefined_when="the class has no rows and is never predicted",
)
SPECIFICITY = Metric(
    id="specificity",
    name="Specificity",
    question="Of the real {negative} cases, how many does it spot?",
    formula="TN over TN + FP",
    use_when="the negative class is the rare or precious one",
    estimator=OneClass(lambda q: (q.tn, q.negatives)),
    leads=any_task,
    applies=with_positive,
    undefined_when="no other class has rows",
)
MACRO_F1 = Metric(
    id="macro_f1",
    name="Macro F1",
    question="How good is F1 in the average class?",
    formula="sum of each class's F1 over classes",
    use_when="both kinds of mistake matter, in small classes too",
    estimator=_macro(_f1),
    leads=without_positive,
    averages_classes=True,
    applies=any_task,
)
WEIGHTED_F1 = Metric(
    id="weighted_f1",
    name="Weighted F1",
    question="How good is F1, with large classes counting more?",
    formula="sum of each class's size × F1 over n",
    use_when="classes matter in proportion to their size",
    estimator=_weighted(_f1),
    leads=only_classes,
)

MATRIX_METRICS = [
    ACCURACY,
    Metric(
        id="majority_accuracy",
        name="Majority accuracy",
        question="How often is always guessing the largest class right?",
        formula="size of the largest class over n",
        use_when="judging accuracy: this is the score to beat",
        estimator=Proportion(_rows_of_the_largest_class),
        judges_the_model=False,
        yardstick=None,
    ),
    BALANCED_ACCURACY,
    PRECISION,
    RECALL,
    F1,
    SPECIFICITY,
    Metric(
        id="npv",
        name="Negative predictive value",
        question="When it says {negative}, how often is it right?",
        formula="TN over TN + FN",
        use_when="people act on an all-clear",
        estimator=OneClass(lambda q: (q.tn, q.called_negative)),
        applies=with_positive,
        undefined_when="no other class is ever predicted",
    ),
    Metric(
        id="false_positive_rate",
        name="False alarm rate",
        question="Of the real {negative} cases, how many does it call {positive}?",
        formula="FP over FP + TN",
        use_when="comparing groups; also called the false positive rate",
        estimator=OneClass(lambda q: (q.fp, q.negatives)),
        applies=with_positive,
        undefined_when="no other class has rows",
        higher_is_better=False,
    ),
    Metric(
        id="false_negative_rate",
        name="Miss rate",
        question="Of the real {positive} cases, how many does it miss?",
        formula="FN over FN + TP",
        use_when="comparing groups; also called the false negative rate",
        estimator=OneClass(lambda q: (q.fn, q.support)),
        applies=with_positive,
        undefined_when="the class has no rows",
        higher_is_better=False,
    ),
    MACRO_F1,
    Metric(
        id="macro_precision",
        name="Macro precision",
        question="How often is an answer right, with every class counting the same?",
        formula="sum of each class's precision over classes",
        use_when="false alarms are costly in every class",
        estimator=_macro(_precision),
        averages_classes=True,
        applies=any_task,
    ),
    Metric(
        id="macro_recall",
        name="Macro recall",
        question="How much is found, with every class counting the same?",
        formula="sum of each class's recall over classes",
        use_when="misses are costly in every class",
        estimator=_macro(_recall),
        averages_classes=True,
        applies=any_task,
    ),
    WEIGHTED_F1,
    Metric(
        id="weighted_precision",
        name="Weighted precision",
        question="How often is an answer right, with large classes counting more?",
        formula="sum of each class's size × precision over n",
        use_when="classes matter in proportion to their size",
        estimator=_weighted(_precision),
    ),
    Metric(
        id="weighted_recall",
        name="Weighted recall",
        question="How much is found, with large classes counting more?",
        formula="sum of each class's size × recall over n",
        use_when="matching other tools; it always equals accuracy",
        estimator=RIGHT_ROWS,
        yardstick=always_largest,
    ),
    Metric(
        id="mcc",
        name="Matthews correlation",
        question="How closely does it follow the truth, from −1 to 1?",
        formula="n × right − Σ actual × predicted over √(n² − Σ actual²) × √(n² − Σ predicted²)",
        use_when="one figure must reflect the whole matrix; also called MCC",
        estimator=AcrossClasses(lambda tp, support, called: (tp, support * called, support**2, called**2), _matthews),
        leads=only_classes,
        undefined_when="the truth or the predictions hold only one class",
        unit="coefficient",
    ),
    Metric(
        id="kappa",
        name="Cohen's kappa",
        question="How much of the way from guessing to perfect has it come?",
        formula="accuracy − accuracy by guessing over 1 − accuracy by guessing",
        use_when="comparing with the agreement between people",
        estimator=AcrossClasses(
            lambda tp, support, called: (tp, support * called),
            lambda n, right, by_chance: divide(n * right - by_chance, _spread(n, by_chance)),
        ),
        undefined_when="the truth and the predictions hold one and the same class",
        unit="coefficient",
    ),
]
PER_CLASS_METRICS = [PRECISION, RECALL, SPECIFICITY, F1]
