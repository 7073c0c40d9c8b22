"""Evidently's classification preset. The benchmark turns its telemetry off."""

import sys

import evidently
import pandas as pd
from evidently.presets import ClassificationPreset

data = pd.read_csv(sys.argv[1])
classes = sorted({*data["y_true"].unique(), *data["y_pred"].unique()})
columns = {"target": "y_true", "prediction_labels": "y_pred"}
if len(classes) > 2:
    task = evidently.MulticlassClassification(**columns)
else:
    task = evidently.BinaryClassification(**columns, pos_label=classes[1], prediction_probas="score")
dataset = evidently.Dataset.from_pandas(data, evidently.DataDefinition(classification=[task]))
evidently.Report([ClassificationPreset()]).run(dataset).save_html(sys.argv[2])
