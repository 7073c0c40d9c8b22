"""The metrics that only a multi-label task has."""

import numpy as np

from unconfuse.compute.arithmetic import divide
from unconfuse.compute.inference.estimators.counts import AcrossClasses, Estimator
from unconfuse.compute.metrics.matrix import RIGHT_ROWS
from unconfuse.compute.metrics.record import Metric, multi_label
from unconfuse.compute.sample import Sample


def _giving_no_label(_: Estimator, sample: Sample) -> tuple[float, str]:
    unlabelled = np.diff(sample.outcomes.actual.indptr) == 0
    return float(sample.amounts.mass[unlabelled].sum()) / sample.total, "never any label"


def _one_answer_per_label(_: Estimator, sample: Sample) -> tuple[float, str]:
    return float(np.minimum(sample.mass.support, sample.mass.negatives).mean()) / sample.total, "one fixed answer"


MULTI_LABEL_METRICS = [
    Metric(
        id="micro_f1",
        name="Micro F1",
        question="How good is F1 over all labels pooled?",
        formula="2 × ΣTP over 2 × ΣTP + ΣFP + ΣFN",
        use_when="every label given or missed matters the same",
        estimator=AcrossClasses(lambda tp, support, called: (2 * tp, support + called)),
        leads=multi_label,
        applies=multi_label,
    ),
    Metric(
        id="micro_precision",
        name="Micro precision",
        question="Of all the labels that it gives, how many are right?",
        formula="ΣTP over ΣTP + ΣFP",
        use_when="a wrong label is costly",
        estimator=AcrossClasses(lambda tp, support, called: (tp, called)),
        leads=multi_label,
        applies=multi_label,
        undefined_when="no label is ever given",
    ),
    Metric(
        id="micro_recall",
        name="Micro recall",
        question="Of all the true labels, how many does it give?",
        formula="ΣTP over ΣTP + ΣFN",
        use_when="a missing label is costly",
        estimator=AcrossClasses(lambda tp, support, called: (tp, support)),
        leads=multi_label,
        applies=multi_label,
    ),
    Metric(
        id="exact_match",
        name="Exact match",
        question="How often is every label right at once?",
        formula="cases with every label right over n",
        use_when="one wrong label spoils the answer",
        estimator=RIGHT_ROWS,
        leads=multi_label,
        applies=multi_label,
        yardstick=_giving_no_label,
    ),
    Metric(
        id="hamming_loss",
        name="Hamming loss",
        question="How many of its yes-or-no answers are wrong?",
        formula="ΣFP + ΣFN over n × labels",
        use_when="labels are common, and both mistakes cost the same",
        estimator=AcrossClasses(
            lambda tp, support, called: (support + called - 2 * tp, np.ones_like(tp)),
            lambda n, wrong, labels: divide(wrong, n * labels),
        ),
        applies=multi_label,
        leads=multi_label,
        yardstick=_one_answer_per_label,
        higher_is_better=False,
    ),
]
