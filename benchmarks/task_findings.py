"""How often risk models get each finding, and a confidence holds its accuracy. Usage: task_findings.py [TRIALS]"""

import sys

import numpy as np
import polars as pl
from scipy.special import expit

import unconfuse

CODES = ("no-skill", "poor-threshold", "miscalibrated")


def findings(rows, excess, random):
    """About 2% events, and a ROC AUC of 0.8."""
    logits = random.normal(-4.6, 1.25, rows)
    frame = pl.DataFrame({"actual": 1 * (random.random(rows) < expit(logits)), "score": expit(logits + np.log(excess))})
    found = {each.code for each in unconfuse.evaluate(frame).results.experiments[0].findings}
    return [code in found for code in CODES]


def answers(rows, group, random):
    """The rows of a group share a difficulty that the confidence knows nothing of."""
    unit, confidence = np.arange(rows) // group, 0.4 + 0.6 * random.beta(2, 0.5, rows)
    luck = np.where(random.random(rows) < 0.6, random.random(rows)[unit], random.random(rows))
    actual = random.integers(3, size=rows)
    columns = {"actual": actual, "predicted": (actual + (luck > confidence)) % 3, "confidence": confidence}
    return pl.DataFrame(columns | ({"patient": unit} if group > 1 else {}))


def holds(rows, group, fresh, random):
    """None if it offers no confidence."""
    selection = unconfuse.evaluate(answers(rows, group, random), min_accuracy=0.95).results.experiments[0].selection
    offered = [each.confidence for each in selection.points if each.code == "min-accuracy"]
    later = fresh.filter(pl.col("confidence") >= offered[0]) if offered else None
    return None if later is None else (later["actual"] == later["predicted"]).mean() >= 0.95


if __name__ == "__main__":
    trials, random = int(sys.argv[1]) if len(sys.argv) > 1 else 200, np.random.default_rng(0)
    print(f"| Risks | Rows | {' | '.join(f'`{code}`' for code in CODES)} |\n|---|--:|--:|--:|--:|")
    for name, excess in (("Right", 1), ("Three times the odds", 3)):
        for rows in (1_000, 5_000):
            shares = np.mean([findings(rows, excess, random) for _ in range(trials)], axis=0)
            print(f"| {name} | {rows:,} | {' | '.join(f'{each:.1%}' for each in shares)} |")
    print("\n| Rows | Offers a confidence | It misses 95% on new data |\n|---|--:|--:|")
    fresh = answers(300_000, 1, random)
    for rows, group in ((500, 1), (3_000, 1), (3_000, 10)):
        outcomes = [holds(rows, group, fresh, random) for _ in range(trials)]
        name = f"{rows:,}{f', in groups of {group}' * (group > 1)}"
        print(f"| {name} | {1 - outcomes.count(None) / trials:.1%} | {outcomes.count(False) / trials:.1%} |")
