"""PyCM's HTML page, which has no charts and ignores scores."""

import csv
import sys
from operator import itemgetter
from pathlib import Path

import pycm

with Path(sys.argv[1]).open(newline="") as file:
    reader = csv.reader(file)
    pick = itemgetter(*map(next(reader).index, ["y_true", "y_pred"]))
    truth, answers = [], []
    for true_label, answer in map(pick, reader):
        truth.append(true_label)
        answers.append(answer)
outcome = pycm.ConfusionMatrix(truth, answers).save_html(str(Path(sys.argv[2]).with_suffix("")))
sys.exit(0 if outcome["Status"] else outcome["Message"])
