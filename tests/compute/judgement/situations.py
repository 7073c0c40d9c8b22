"""Situations in which someone must decide, each with the decision and status that are right for it."""

import numpy as np
from helpers import joint, pairs

COSTS = "defaults: {costs: {false_negative: 20, false_positive: 1}}"
SLICED = "defaults: {slices: [site]}"
MORE_FOUND = "1,1,1*250 1,0,1*86 1,0,0*64 0,0,0*9100 0,0,1*344 0,1,1*156"


def by_site(**sites):
    parts = {site: joint(rows) for site, rows in sites.items()}
    return {
        side: {key: [each for own in parts.values() for each in own[side][key]] for key in ("actual", "predicted")}
        | {"site": [site for site, own in parts.items() for _ in own[side]["actual"]]}
        for side in ("old", "new")
    }


def scored(old, new, rows=3000):
    """The same answers, from scores that rank as well as `old` and `new` say."""
    random = np.random.default_rng(0)
    actual = np.arange(rows) % 2
    answer = np.where(random.random(rows) < 0.8, actual, 1 - actual)

    def side(quality):
        sureness = np.clip(random.random(rows) / 2 + quality * (answer == actual) / 2, 0.01, 0.99)
        return {"actual": actual, "predicted": answer, "score": 0.5 + (answer - 0.5) * sureness}

    return {"old": side(old), "new": side(new)}


def with_seeds(old, new, spread, rows=2000):
    random = np.random.default_rng(1)
    actual, hardness = np.arange(rows) % 2, random.random(rows)

    def side(accuracy):
        luck = [np.where(random.random(rows) < 0.3, random.random(rows), hardness) for _ in range(5)]
        right = np.concatenate([each < accuracy + spread * (run - 2) for run, each in enumerate(luck)])
        truth = np.tile(actual, 5)
        return {
            "seed": np.repeat(range(5), rows),
            "id": np.tile(range(rows), 5),
            "actual": truth,
            "predicted": np.where(right, truth, 1 - truth),
        }

    return {"old": side(old), "new": side(new)}


def by_patient(files, size):
    return {name: own | {"patient_id": np.arange(len(own["actual"])) // size} for name, own in files.items()}


def mixed(easy, hard):
    rows = [
        f"{c},{c},easy*{easy[0]} {c},{1 - c},easy*{easy[1]} {c},{c},hard*{hard[0]} {c},{1 - c},hard*{hard[1]}"
        for c in (0, 1)
    ]
    return pairs(" ".join(rows), "actual,predicted,site")


GAIN = "1,1,1*800 1,0,1*80 1,1,0*10 1,0,0*60 0,0,0*800 0,1,0*80 0,0,1*10 0,1,1*60"
SITUATIONS = {  # the files, the config, the decision, the report's status
    "fewer mistakes": (joint(GAIN), "", "better", "good"),
    "more mistakes": (joint("1,1,1*800 1,1,0*80 1,0,0*60 0,0,0*800 0,0,1*80 0,1,1*60"), "", "worse", "critical"),
    "more found, more alarms": (joint(MORE_FOUND), "", "trade-off", "warning"),
    "fewer found, fewer alarms": (
        joint("1,1,1*250 1,1,0*30 1,0,0*120 0,0,0*9100 0,1,0*400 0,1,1*100"),
        "",
        "trade-off",
        "critical",
    ),
    "costs favour the alarms": (joint(MORE_FOUND), COSTS, "better", "warning"),
    "costs do not": (joint(MORE_FOUND), COSTS.replace("20", "1.5"), "worse", "critical"),
    "rare in production": (joint(MORE_FOUND), COSTS[:-1] + ", prevalence: 0.1%}", "worse", "critical"),
    "ten times the misses": (
        joint("1,1,1*900 1,1,0*90 1,0,0*10 0,0,0*8000 0,1,0*800 0,1,1*200"),
        "",
        "trade-off",
        "critical",
    ),
    "a sliver on many rows": (
        joint("0,0,0*90000 0,1,1*9900 0,0,1*100 1,1,1*90000 1,0,0*10000"),
        "",
        "equivalent",
        "good",
    ),
    "the same answers": (joint("0,0,0*4500 0,1,1*500 1,1,1*4500 1,0,0*500"), "", "equivalent", "good"),
    "churn that cancels": (
        joint("0,0,0*18000 0,1,1*1800 0,0,1*200 0,1,0*205 1,1,1*18000 1,0,0*2000"),
        "",
        "equivalent",
        "good",
    ),
    "a small gain on few rows": (
        joint("0,0,0*130 0,1,0*8 0,0,1*5 0,1,1*7 1,1,1*135 1,0,0*15"),
        "",
        "inconclusive",
        "good",
    ),
    "a loss on few rows": (
        joint("0,0,0*140 0,1,1*5 0,0,1*3 0,1,0*2 1,1,1*39 1,1,0*7 1,0,1*2 1,0,0*2"),
        "",
        "inconclusive",
        "unclear",
    ),
    "a loss past a gate's limit": (
        joint("0,0,0*140 0,1,1*10 1,1,1*39 1,1,0*7 1,0,1*2 1,0,0*2"),
        "gates: [{metric: recall, max_drop: 0.02}]",
        "inconclusive",
        "unclear",
    ),
    "a gain that misses a gate": (
        joint(GAIN),
        "gates: [{metric: recall, min: 0.99, experiment: new}]",
        "better",
        "critical",
    ),
    "a class is lost": (joint("a,a,a*400 a,b,a*90 b,b,b*300 c,c,a*32 c,a,a*4"), "", "worse", "critical"),
    "a class is halved": (joint("a,a,a*2000 a,b,a*300 b,b,b*2000 c,c,c*30 c,c,a*60 c,a,a*10"), "", "worse", "critical"),
    "one class pays for another": (
        joint("a,a,a*700 a,b,a*200 a,b,b*100 b,b,b*700 b,b,a*150 b,a,a*150 c,c,c*1000"),
        "",
        "trade-off",
        "critical",
    ),
    "only a class falls": (
        joint("a,a,a*900 a,b,b*60 a,b,a*22 a,a,b*18 b,b,b*900 b,a,a*100 c,c,c*380 c,c,a*14 c,a,a*6"),
        "",
        "worse",
        "critical",
    ),
    "a rare class is found at last": (
        joint("a,a,a*2000 a,b,b*100 b,b,b*900 b,a,a*50 c,a,c*40 c,a,a*10"),
        "",
        "better",
        "good",
    ),
    "better but for one site": (
        by_site(north=GAIN, south="1,1,1*80 1,1,0*18 1,0,0*2 0,0,0*80 0,0,1*18 0,1,1*2"),
        SLICED,
        "trade-off",
        "critical",
    ),
    "better at every site": (by_site(north=GAIN, south=GAIN), SLICED, "better", "good"),
    "only a site falls": (
        by_site(north="0,0,0*900 0,1,0*60 0,0,1*50 1,1,1*1000", south="0,0,0*40 0,0,1*14 1,1,1*50"),
        SLICED,
        "worse",
        "critical",
    ),
    "the mix got harder": (
        {"old": mixed((1620, 180), (120, 80)), "new": mixed((570, 30), (980, 420))},
        f"baseline: old\n{SLICED}",
        "better",
        "warning",
    ),
    "the scores rank worse": (scored(1, -0.2), "", "worse", "critical"),
    "the scores rank better": (scored(0, 1), "", "equivalent", "warning"),
    "a gain within the seeds' spread": (with_seeds(0.8, 0.82, 0.02), "", "inconclusive", "good"),
    "a gain beyond the seeds' spread": (with_seeds(0.8, 0.88, 0.005), "", "better", "good"),
    "a gain in two patients": (
        by_patient(joint("0,0,0*300 1,1,1*300 1,0,1*40 0,1,1*40 1,1,0*5 1,0,0*35"), 20),
        "",
        "inconclusive",
        "good",
    ),
    "a gain under a chosen margin": (joint(GAIN), "margin: 15%", "equivalent", "good"),
}
