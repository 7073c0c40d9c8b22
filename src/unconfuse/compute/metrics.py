"""Every metric, by id, in the order that reports list them."""

from unconfuse.compute.costs import COST
from unconfuse.compute.matrix_metrics import MATRIX_METRICS
from unconfuse.compute.metric import Metric
from unconfuse.compute.multi_label_metrics import MULTI_LABEL_METRICS
from unconfuse.compute.score_metrics import SCORE_METRICS

METRICS: dict[str, Metric] = {
    metric.id: metric for metric in (*MATRIX_METRICS, *MULTI_LABEL_METRICS, COST, *SCORE_METRICS)
}
HEADLINE_CHOICES = [name for name in METRICS if name != "majority_accuracy"]
