"""Rows with other columns, whose chance of a mistake a test chooses."""

import numpy as np
import polars as pl

from unconfuse import evaluate


def rows(size=3000, seed=0, **more):
    random = np.random.default_rng(seed)
    columns = {
        "actual": random.integers(2, size=size),
        "device": random.choice(["phone", "tablet", "desktop"], size),
        "age": random.integers(18, 91, size),
        "amount": random.lognormal(4, 1, size).round(2),
    }
    return pl.DataFrame(columns | more)


def answered(frame, where=False, rate=0.6, elsewhere=0.08, seed=1):
    chance = frame.with_columns(chance=pl.when(where).then(rate).otherwise(elsewhere))["chance"].to_numpy()
    wrong = np.random.default_rng(seed).random(len(frame)) < chance
    return frame.with_columns(predicted=frame["actual"].to_numpy() ^ wrong)


def explained(frame, **settings):
    return evaluate(frame, **{"explain": True} | settings).results.experiments[0]


def conditions(holder):
    return [[each.model_dump(mode="json") for each in spot.conditions] for spot in holder.weak_spots]
