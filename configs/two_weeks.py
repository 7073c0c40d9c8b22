"""Build two weeks of history from simulated predictions. Usage: two_weeks.py [CONFIG]

The test set is renewed after a week. On the last night accuracy rises, and one class is lost.
"""

import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

import unconfuse

config = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("nightly.yaml")
predictions = config.parent.parent / "reports/nightly/predictions.csv"
predictions.parent.mkdir(parents=True, exist_ok=True)
queues, random = np.array(["billing", "login", "legal"]), np.random.default_rng(1)

for night in range(14):
    if night % 7 == 0:
        actual, difficulty = random.choice(3, 1000, p=[0.6, 0.36, 0.04]), random.random(1000)
    recalls = np.array([0.97, 0.98, 0] if night == 13 else [0.8, 0.98, 0.9])
    tonight = np.where(random.random(1000) < 0.15, random.random(1000), difficulty)
    predicted = np.where(tonight < recalls[actual], actual, actual == 0)
    ids = np.arange(1000) + 1000 * (night // 7)
    pl.DataFrame({"id": ids, "actual": queues[actual], "predicted": queues[predicted]}).write_csv(predictions)
    day = date.today() - timedelta(13 - night)
    report = unconfuse.build(
        config, date=day.isoformat(), label=f"v{night + 1}", formats=None if night == 13 else ["html"]
    )
    print(day, "passed" if report.passed else "FAILED", report.verdict.title)
