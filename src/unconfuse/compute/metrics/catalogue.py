"""Every metric, by id, in the order that reports list them."""

from concurrent.futures import ThreadPoolExecutor

from unconfuse.compute.inference.estimators.scores import OverRankings
from unconfuse.compute.metrics.cost import COST
from unconfuse.compute.metrics.kinds.abstention import ABSTENTION_METRICS
from unconfuse.compute.metrics.kinds.fairness import RATIOS
from unconfuse.compute.metrics.kinds.grades import GRADE_METRICS
from unconfuse.compute.metrics.kinds.hierarchy import PARENT_ACCURACY
from unconfuse.compute.metrics.kinds.risk import LIKELIHOOD_RATIOS, NET_BENEFIT, RISK_METRICS
from unconfuse.compute.metrics.matrix import ACCURACY, MATRIX_METRICS
from unconfuse.compute.metrics.multi_label import MULTI_LABEL_METRICS
from unconfuse.compute.metrics.record import Metric
from unconfuse.compute.metrics.scores import SCORE_METRICS
from unconfuse.compute.metrics.votes import MAJORITY_VOTE
from unconfuse.compute.sample import Sample
from unconfuse.model.results import Estimate

# Where several suit a task, the first is its headline.
_LISTS = (
    [ACCURACY, MAJORITY_VOTE, PARENT_ACCURACY, COST],
    GRADE_METRICS,
    ABSTENTION_METRICS,
    MATRIX_METRICS,
    MULTI_LABEL_METRICS,
    [*LIKELIHOOD_RATIOS, NET_BENEFIT],
    SCORE_METRICS,
    RISK_METRICS,
    RATIOS,
)
METRICS: dict[str, Metric] = {metric.id: metric for each in _LISTS for metric in each}
HEADLINE_CHOICES = [name for name, metric in METRICS.items() if metric.judges_the_model]


def estimates(rows: Sample) -> dict[str, Estimate]:
    """Of every metric that applies."""
    applicable = [metric for metric in METRICS.values() if metric.applies(rows)]

    def of(metrics: list[Metric]) -> dict[str, Estimate]:
        return {metric.id: metric.estimate(rows) for metric in metrics}

    # Sorting the scores takes about as long as all the rest, and numpy lets the two run at once.
    with ThreadPoolExecutor(1) as second_core:
        ranked = second_core.submit(of, [metric for metric in applicable if isinstance(metric.estimator, OverRankings)])
        found = (
            of([metric for metric in applicable if not isinstance(metric.estimator, OverRankings)]) | ranked.result()
        )
    return {metric.id: found[metric.id] for metric in applicable}
