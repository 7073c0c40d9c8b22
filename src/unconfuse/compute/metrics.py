"""Every metric, by id, in the order that reports list them."""

from unconfuse.compute.matrix_metrics import MATRIX_METRICS
from unconfuse.compute.metric import Metric

METRICS: dict[str, Metric] = {metric.id: metric for metric in MATRIX_METRICS}
HEADLINE_CHOICES = [name for name in METRICS if name != "majority_accuracy"]
