"""Measure false alarms and power of the weak spots and the timeline. Usage: weak_spots.py [TRIALS [SEED [PART...]]]"""

import sys

import numpy as np
from planted import World, meeting, planted_spot, week_start

from unconfuse import evaluate

DESIGNS = [  # design, rows, error rate, classes
    ("plain", 20_000, 0.1, 2),
    ("plain", 500, 0.3, 2),
    ("plain", 5_000, 0.01, 2),
    ("plain", 5_000, 0.6, 100),
    ("text", 5_000, 0.1, 2),
    ("class mix", 5_000, 0.1, 2),
    ("small groups", 5_000, 0.1, 2),
    ("uneven groups", 5_000, 0.1, 2),
    ("groups, all or none wrong", 5_000, 0.1, 2),
    ("weights", 5_000, 0.1, 2),
    ("audit", 10_000, 0.1, 2),
    ("runs", 3_000, 0.1, 2),
]
SHAPES = [
    "value",
    "values",
    "tail",
    "band",
    "word",
    "value value",
    "values tail",
    "tail tail",
    "value band",
    "word value",
    "value value tail",
    "value tail tail",
]


def result_of(frame, **settings):
    return evaluate(frame, **settings).results.experiments[0]


def noise(trials, random):
    print(
        "\n| Mistakes at random | Rows | Error rate | A weak spot | `drift` or `recent-fall` |\n|---|--:|--:|--:|--:|"
    )
    for design, rows, error, classes in DESIGNS:
        alarms = []
        for _ in range(trials):
            world = World.of(design, rows, random, error, classes)
            world.over_weeks(12, random)
            result = result_of(world.answered(design, random), explain=True, columns={"time": "day"})
            alarms.append((bool(result.weak_spots), result.timeline.fall is not None))
        name = design + f", {classes} classes" * (classes > 2)
        print(f"| {name} | {rows:,} | {error:.0%} | {' | '.join(f'{each:.1%}' for each in np.mean(alarms, axis=0))} |")


def one_planted(shape, design, rows, random, error=0.1):
    """Whether the top spot is the planted one, and its rates beside the truth."""
    world = World.of("text" if "word" in shape else design, rows, random, error)
    inside = planted_spot(shape.split(), world.frame, random)
    world.chance = np.minimum(world.chance * (1 + 2 * inside), 1)
    spots = result_of(world.answered(design, random), explain=True).weak_spots
    if not spots:
        return False, False, False, None
    top, found = spots[0], meeting(spots[0].conditions, world.frame)
    assert found.sum() == top.n
    truth = world.chance[found].mean()
    rates = top.wrong / top.total - truth, top.rate.value - truth, top.rate.low <= truth <= top.rate.high
    return (found & inside).sum() >= 0.7 * (found | inside).sum(), True, len(spots) > 1, rates


def spots(trials, random):
    print("\n| Planted | Top spot is it | Any spot | A second spot |\n|---|--:|--:|--:|")
    everything = []
    for shape in SHAPES:
        everything += (own := [one_planted(shape, "plain", 20_000, random)[:3] for _ in range(trials // 4)])
        print(f"| {shape} | {' | '.join(f'{each:.0%}' for each in np.mean(own, axis=0))} |")
    print(f"| all | {' | '.join(f'{each:.1%}' for each in np.mean(everything, axis=0))} |")
    for design, error in (("plain", 0.05), ("small groups", 0.1), ("weights", 0.1), ("runs", 0.1)):
        own = [
            one_planted(random.choice(SHAPES[:4] + SHAPES[5:9]), design, 20_000, random, error)[:3]
            for _ in range(trials // 4)
        ]
        print(f"| {design}, {error:.0%} wrong | {' | '.join(f'{each:.0%}' for each in np.mean(own, axis=0))} |")


def rates(trials, random):
    print("\n| Rows | Found | Counted rate − truth | Reported rate − truth | Interval covers |\n|--:|--:|--:|--:|--:|")
    for rows in (2_000, 4_000, 20_000):
        own = [one_planted(random.choice(SHAPES[:4] + SHAPES[5:9]), "plain", rows, random)[3] for _ in range(trials)]
        counted, reported, covers = np.mean(found := list(filter(None, own)), axis=0)
        print(f"| {rows:,} | {len(found) / trials:.0%} | {100 * counted:+.1f} | {100 * reported:+.1f} | {covers:.0%} |")


def comparisons(trials, random):
    print("\n| Two models, 10,000 rows | A spot of broken rows | It is the planted one |\n|---|--:|--:|")
    for name in ("equal", "equal, and both guess in one spot", "worse everywhere", "worse in one spot"):
        outcomes = []
        for _ in range(trials // 2):
            world = World.of("plain", 10_000, random)
            inside = planted_spot(random.choice(SHAPES[5:9]).split(), world.frame, random)
            luck, other = random.random((2, 10_000))
            chance = np.where(inside & ("guess" in name), 0.5, 0.1)
            redrawn = np.where((random.random(10_000) < 0.3) | (chance == 0.5), other, luck)
            later = chance * {"worse everywhere": 1.5, "worse in one spot": 1 + 2 * inside}.get(name, 1)
            models = {"old": world.answers(luck < chance, random), "new": world.answers(redrawn < later, random)}
            found = evaluate(data=world.frame, predicted=models, explain=True).results.comparisons[0].weak_spots
            top = meeting(found[0].conditions, world.frame) if found else ~inside
            outcomes.append((bool(found), (top & inside).sum() >= 0.7 * (top | inside).sum()))
        print(f"| {name} | {' | '.join(f'{each:.0%}' for each in np.mean(outcomes, axis=0))} |")


def falls(trials, random):
    print("\n| Twelve weeks, 6,000 rows, 10% wrong | `drift` | With the right week |\n|---|--:|--:|")
    for name in (
        "one bad week",
        "weeks differ at random",
        "the hard class grows",
        "15% from a week on",
        "20% from a week on",
    ):
        outcomes = []
        for _ in range(trials):
            world, onset = World.of("plain", 6_000, random), random.integers(2, 10)
            week = world.over_weeks(12, random)
            if name == "the hard class grows":
                actual = random.random(6_000) < np.where(week >= onset, 0.5, 0.1)
                world.frame, world.chance = (
                    world.frame.with_columns(actual=actual.astype(int)),
                    np.where(actual, 0.3, 0.05),
                )
            elif name == "weeks differ at random":
                world.chance *= random.lognormal(0, 0.25, 12)[week]
            else:
                world.chance[week == onset if "one" in name else week >= onset] = (
                    0.3 if "one" in name else int(name[:2]) / 100
                )
            found = result_of(world.answered("plain", random), columns={"time": "day"}).timeline.onset
            outcomes.append((found is not None, found == week_start(onset)))
        drift, right = np.mean(outcomes, axis=0)
        print(f"| {name} | {drift:.1%} | {f'{right:.0%}' if 'from' in name else ''} |")


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 2026
    print(f"Seed {seed}, {trials} trials.")
    for number, part in enumerate((noise, spots, rates, comparisons, falls)):
        if part.__name__ in (sys.argv[3:] or [part.__name__]):
            part(trials, np.random.default_rng([seed, number]))
