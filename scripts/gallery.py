"""Build every document for the hard cases, to be looked at. Usage: gallery.py FOLDER [CASE...]"""

import shutil
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

import unconfuse
from unconfuse.format_names import FORMAT_NAMES

LONG = [
    "billing / refunds / card payments / charged twice for one order in the same currency",
    "billing / refunds / card payments / charged twice for one order in different currencies",
    "Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen" * 3,
    "other",
]
INTENTS = ["card_payment_wrong_exchange_rate", "cancellation", "troubleshooting", "Recommendations", "other"]
MARKUP = ["<script>alert(1)</script>", "$x^2$", "=1+1", "a|b", "**{{7*7}}**"]


def answers(actual, classes, recall, random):
    wrong = (actual + random.choice([1, 1, 2, 3][: classes - 1], len(actual))) % classes
    return np.where(random.random(len(actual)) < np.broadcast_to(recall, classes)[actual], actual, wrong)


def labelled(names, rows, random, recall=None, tail=0.6):
    names = np.array([f"class {number}" for number in range(names)] if isinstance(names, int) else names)
    sizes = np.arange(1, len(names) + 1) ** -float(tail)
    actual = random.choice(len(names), rows, p=sizes / sizes.sum())
    recall = random.uniform(0.55, 0.98, len(names)) if recall is None else recall
    return {"actual": names[actual], "predicted": names[answers(actual, len(names), recall, random)]}


def scored(random, separation=2.2):
    fraud, country = (
        random.random(8000) < 0.08,
        random.choice(["DE", "FR", "BR", "NA", "IS"], 8000, p=[0.4, 0.3, 0.15, 0.148, 0.002]),
    )
    evidence = random.normal(fraud * np.where(country == "BR", 0.5, 1) * separation * 1.5 - 3, 1.3)
    return {
        "actual": np.where(fraud, "fraud", "ok"),
        "p_fraud": 1 / (1 + np.exp(-evidence)),
        "country": country,
        "amount": random.lognormal(4, 1, 8000).round(2),
    }


def tagged(random):
    labels = ["sport", "politics", "science", "travel", "food", "music", "obituary"]
    truth = random.random((2000, 7)) < [0.3, 0.25, 0.15, 0.1, 0.08, 0.05, 0.01]
    scores = 1 / (1 + np.exp(-random.normal(4 * truth - 2.8, 1.2)))
    return {
        f"{side}_{label}": table[:, at]
        for side, table in (("true", truth.astype(int)), ("p", scores))
        for at, label in enumerate(labels)
    }


def many(random):
    actual = random.integers(5, size=1500)
    return [
        (
            {
                "actual": actual,
                "predicted": answers(actual, 5, [0.7 + number / 150] * 4 + [0.8 * (number != 17)], random),
            },
            {},
        )
        for number in range(30)
    ]


def troubled(random):
    columns = {name: values[:4000] for name, values in scored(random, 1.9).items()}
    columns["p_fraud"] = np.where(random.random(4000) < 0.02, np.nan, columns["p_fraud"] ** 0.4)
    return [
        (columns, FRAUD | {"invalid": "drop", "quiz": False, "threshold": 0.75, "target": 3, "slices": ["country"]})
    ]


def trained(skill, seeds=1, folds=0):
    """Images of the same 80 patients, some of whom are hard for every model."""
    shared, own = np.random.default_rng(0), np.random.default_rng(round(100 * skill))
    patient = shared.integers(80, size=2000)
    ill, ease = shared.random(2000) < 0.3, shared.normal(0, 0.5, 80)[patient]
    runs = [
        pl.DataFrame(
            {
                "id": np.arange(2000),
                "patient": patient,
                "actual": np.where(ill, "tumour", "clear"),
                "predicted": np.where(ill == (own.normal(skill + own.normal(0, 0.15) + ease) > 0), "tumour", "clear"),
                **({"seed": seed} if seeds > 1 else {}),
                **({"fold": patient % folds} if folds else {}),
            }
        )
        for seed in range(seeds)
    ]
    return pl.concat(runs), {"noun": "images"}


def audited(random):
    """Every flagged row, and 1 in 50 of the rest."""
    columns = labelled(["ok", "fraud"], 40_000, random, [0.99, 0.8], tail=5)
    weight = np.where(columns["predicted"] == "fraud", 1, 50)
    return [
        (
            pl.DataFrame(columns | {"weight": weight}).filter(random.random(40_000) < 1 / weight),
            {"columns": {"weight": "weight"}},
        )
    ]


def graded(spread, wild, lean=0.0):
    shared, own = np.random.default_rng(0), np.random.default_rng(round(100 * spread))
    names, actual = np.array(GRADES["classes"]), shared.choice(5, 1500, p=[0.4, 0.25, 0.2, 0.1, 0.05])
    near = np.clip(own.normal(actual + lean, spread).round(), 0, 4).astype(int)
    predicted = np.where(own.random(1500) < wild, own.integers(5, size=1500), near)
    return {"actual": names[actual], "predicted": names[predicted]}, GRADES


def unsure(below, **settings):
    random = np.random.default_rng(0)
    names, actual, sure = np.array(INTENTS[1:]), random.integers(4, size=4000), 0.4 + 0.6 * random.beta(2, 0.35, 4000)
    predicted = names[np.where(random.random(4000) < sure, actual, (actual + 1) % 4)]
    columns = {"actual": names[actual], "predicted": np.where(sure < below, "unsure", predicted), "confidence": sure}
    return columns, {"noun": "tickets", **({"abstain": ["unsure"]} if below else {}), **settings}


def at_risk(random, excess=1, base=-4.6, rows=12_000):
    race, sex = random.choice(["north", "south", "east"], rows, p=[0.5, 0.3, 0.2]), random.choice(["f", "m"], rows)
    risk = 1 / (1 + np.exp(-random.normal(base + 0.7 * (race == "south"), 1.25)))
    stated = excess * risk / (1 + (excess - 1) * risk)
    return {"actual": (random.random(rows) < risk).astype(int), "score": stated, "region": race, "sex": sex}


def nested(random, *sizes):
    """With mistakes that mostly stay among siblings."""
    size, siblings, rows = np.prod(sizes), sizes[-1], 40 * np.prod(sizes)
    names, actual = np.array([f"class {number}" for number in range(size)]), random.integers(size, size=rows)
    near, luck = actual - actual % siblings + random.integers(siblings, size=rows), random.random(rows)
    predicted = np.select([luck < 0.65, luck < 0.92], [actual, near], random.integers(size, size=rows))
    tree = {f"family {at}": own for at, own in enumerate(names.reshape(-1, siblings).tolist())}
    if len(sizes) > 2:
        tree |= {f"order {at}": own for at, own in enumerate(np.reshape(list(tree), sizes[:2]).tolist())}
    return [({"actual": names[actual], "predicted": names[predicted]}, {"hierarchy": tree})]


def old_and_new(old, new, rows=6000, **settings):
    """Each is the share right of "fraud" and of "ok", or a pair of those for the north and the south."""
    random = np.random.default_rng(0)
    is_ok, is_south, luck = random.random(rows) < 0.85, random.random(rows) < 0.15, random.random(rows)

    def side(shares):
        own = np.where(random.random(rows) < 0.3, random.random(rows), luck)
        is_right = own < np.broadcast_to(shares, (2, 2))[is_south.astype(int), is_ok.astype(int)]
        truth, answer = np.where(is_ok, "ok", "fraud"), np.where(is_ok == is_right, "ok", "fraud")
        return {"actual": truth, "predicted": answer, "site": np.where(is_south, "south", "north")}

    return [
        (side(shares), {"name": name, "positive": "fraud", **settings}) for name, shares in (("old", old), ("new", new))
    ]


def retrained(random, night, nights):
    """On the same rows, with a new seed each night. The last is a real fall."""
    actual = np.arange(20_000) % 3
    recall = random.normal(0.9, 0.008) - 0.05 * (night == nights)
    return {"actual": actual, "predicted": answers(actual, 3, recall, random)}


def declining(random, night, nights):
    return labelled(["billing", "login", "legal"], 1500, random, [0.9 - 0.12 * night / nights, 0.95, 0.8], 2)


LABEL_COSTS = {"false_negative": 2, "false_positive": 1, "obituary": {"false_negative": 50}}
GRADES = {"classes": ["none", "mild", "moderate", "severe", "acute"], "ordered": True, "noun": "scans"}
FAIRNESS = {"threshold": 0.3, "slices": [["region", "sex"]], "fairness": {"region": "north", "sex": "m"}}
NIGHTLY = {"a-year": (declining, 364), "retrained": (retrained, 20)}  # a night's columns, and the nights before tonight
CLASS_DROP = [{"metric": "recall", "class": "*", "max_drop": 0.03}]
GATES = [
    {"metric": "accuracy", "min": 0.8},
    {"metric": "recall", "class": "*", "min": 0.75},
    {"metric": "macro_f1", "min": 0.65},
    {"metric": "mcc", "min": 0.2},
]
FRAUD = {
    "costs": {"false_negative": 200, "false_positive": 5},
    "prevalence": "1%",
    "min_recall": 0.9,
    "slices": ["country", "amount"],
    "mistakes": 30,
    "noun": "payments",
    "quiz": True,
}
CASES = {  # each gives its experiments, as columns and settings
    "2-classes": lambda random: [(scored(random), FRAUD)],
    "10-classes": lambda random: [(labelled(10, 5000, random), {"target": "90%"})],
    "15-classes": lambda random: [(labelled(15, 3_000_000, random), {})],
    "40-classes": lambda random: [(labelled(40, 20_000, random), {})],
    "1000-classes": lambda random: [(labelled(1000, 60_000, random), {})],
    "30-experiments": many,
    "perfect": lambda random: [(labelled(3, 600, random, recall=1, tail=0), {})],
    "useless": lambda random: [(labelled(["yes", "no"], 2000, random, recall=0.5, tail=0), {})],
    "five-rows": lambda _: [({"actual": list("aabbb"), "predicted": list("abbba")}, {})],
    "long-labels": lambda random: [(labelled(LONG, 900, random), {"name": "A name that goes on " * 8})],
    "intents": lambda _: [
        (labelled(INTENTS, 4000, np.random.default_rng(0), recall), {}) for recall in (0.8, 0.9, 0.85)
    ],
    "cjk": lambda random: [(labelled(["晴れ", "구름", "大雨和雷暴"], 900, random), {})],
    "right-to-left": lambda random: [(labelled(["مشمس جدا", "גשם כבד"], 900, random, tail=2), {})],
    "markup": lambda random: [(labelled(MARKUP, 900, random), {"name": "<b>../x</b>"})],
    "multi-label": lambda random: [(tagged(random), {"task": "multilabel", "noun": "articles"})],
    "two-scored": lambda _: [(scored(np.random.default_rng(1), separation), {}) for separation in (1.6, 2.2)],
    "30-scored": lambda _: [(scored(np.random.default_rng(1), 1.6 + number / 50), {}) for number in range(30)],
    "many-warnings": troubled,
    "gates": lambda random: [(labelled(3, 900, random, recall), {}) for recall in (0.9, 0.7, 0.72, 0.6)],
    "three-tasks": lambda random: [(labelled(size, 900, random), {}) for size in (2, 4, 20)],
    "failed": lambda random: [(labelled(3, 600, random), {}), ({"actual": ["a", None], "predicted": ["a", "b"]}, {})],
    "patients": lambda _: [trained(1.3, folds=5)],
    "seeds": lambda _: [trained(skill, seeds=5, folds=4) for skill in (1.0, 1.5)],
    "weights": audited,
    "priced-labels": lambda random: [(tagged(random), {"task": "multilabel", "costs": LABEL_COSTS})],
    "grades": lambda _: [graded(0.6, 0.03, lean=0.35)],
    "two-graders": lambda _: [graded(0.25, 0.3), graded(0.7, 0)],
    "abstention": lambda _: [unsure(0.7, min_accuracy="98%")],
    "starts-abstaining": lambda _: [unsure(0), unsure(0.75)],
    "rare-risk": lambda random: [(at_risk(random), {"noun": "patients"})],
    "overstated-risk": lambda random: [(at_risk(random, excess=3), {"noun": "patients", "threshold": 0.1})],
    "hierarchy": lambda random: nested(random, 3, 4),
    "1000-nested": lambda random: nested(random, 5, 5, 40),
    "fairness": lambda random: [(at_risk(random, base=-1.5), FAIRNESS | {"noun": ["person", "people"]})],
    "trade-off": lambda _: old_and_new([0.7, 0.98], [0.88, 0.94]),
    "equivalent": lambda _: old_and_new([0.8, 0.95], [0.8, 0.95], rows=200_000),
    "inconclusive": lambda _: old_and_new([0.9, 0.97], [0.8, 0.95], rows=200),
    "one-site-falls": lambda _: old_and_new([0.75, 0.95], [[0.9, 0.98], [0.55, 0.9]], slices=["site"]),
    **{name: lambda random, night=night: [(night(random, 1, 1), {})] for name, (night, _) in NIGHTLY.items()},
}


GATED = {"gates": GATES, "inconclusive": CLASS_DROP, "a-year": CLASS_DROP}


def configured(folder, experiments):
    folder.mkdir(parents=True, exist_ok=True)
    settings = []
    for number, (columns, own) in enumerate(experiments, 1):
        pl.DataFrame(columns).write_csv(folder / f"{number}.csv")
        settings.append({"name": f"model {number}", "predictions": folder / f"{number}.csv", **own})
    return {"title": f"Gallery: {folder.parent.name}", "experiments": settings}


def build(name, root, formats=FORMAT_NAMES, nights=None):
    folder, random = root / name, np.random.default_rng(list(name.encode()))
    shutil.rmtree(folder, ignore_errors=True)
    extras = {"gates": GATED.get(name, [])}
    if name in NIGHTLY:
        extras["history"], (columns, usual) = folder / "history", NIGHTLY[name]
        nights = nights or usual
        for night in range(nights):
            config = configured(folder / "data", [(columns(random, night, nights), {})]) | extras
            unconfuse.build(config, folder, ["junit"], date=str(date.today() - timedelta(nights - night)))
    config = configured(folder / "data", CASES[name](random)) | extras
    with suppress(unconfuse.UnconfuseError if name == "failed" else ()):
        unconfuse.build(config, folder, formats)
    if "pdf" in formats:
        results = unconfuse.load(folder / "results.json").results
        brief = results.presentation.model_copy(update={"audience": "stakeholder"})
        unconfuse.Report(results.model_copy(update={"presentation": brief})).save(folder / "brief.pdf")
    return folder


if __name__ == "__main__":
    warnings.simplefilter("default")
    names = sys.argv[2:] or sorted(CASES, key=lambda name: name not in ("a-year", "30-experiments", "30-scored"))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for folder in pool.map(build, names, [Path(sys.argv[1])] * len(names)):
            print(folder)
