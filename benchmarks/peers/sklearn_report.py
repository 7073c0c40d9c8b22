"""A hand-made report from pandas, scikit-learn and matplotlib: a table, a matrix, and curves if there are scores."""

import sys
from io import StringIO
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import (
    ConfusionMatrixDisplay,
    PrecisionRecallDisplay,
    RocCurveDisplay,
    classification_report,
    confusion_matrix,
)

data, output = pd.read_csv(sys.argv[1], dtype=dict.fromkeys(["y_true", "y_pred"], "category")), Path(sys.argv[2])
classes = data["y_true"].cat.categories.union(data["y_pred"].cat.categories)
# scikit-learn is far quicker on integers than on text.
truth, answers = (data[column].cat.set_categories(classes).cat.codes.to_numpy() for column in ("y_true", "y_pred"))


def svg(draw, layout="constrained"):
    figure, text = Figure(layout=layout), StringIO()
    draw(figure.add_subplot())
    figure.savefig(text, format="svg")
    return "<svg" + text.getvalue().split("<svg", 1)[1]


html = f"<meta charset=utf-8><pre>{classification_report(truth, answers, target_names=classes, zero_division=0)}</pre>"
if len(classes) > 100:
    html += svg(lambda ax: ax.imshow(confusion_matrix(truth, answers)), layout=None)
else:
    options = {"display_labels": classes, "include_values": len(classes) <= 20}
    html += svg(lambda ax: ConfusionMatrixDisplay.from_predictions(truth, answers, ax=ax, **options))
if "score" in data:
    html += svg(lambda ax: RocCurveDisplay.from_predictions(truth, data["score"], ax=ax))
    html += svg(lambda ax: PrecisionRecallDisplay.from_predictions(truth, data["score"], ax=ax))

if output.suffix == ".pdf":
    from weasyprint import HTML

    HTML(string=html).write_pdf(output)
else:
    output.write_text(html, "utf-8")
