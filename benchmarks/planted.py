"""Test sets with twelve other columns, in which a weak spot or a fall can be planted."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

WORDS = [f"w{number}" for number in range(800)]
MONDAY = np.datetime64("2026-01-05")


def uneven(size, skew=1.0):
    shares = 1 / np.arange(1, size + 1) ** skew
    return shares / shares.sum()


def other_columns(rows, random, text=False):
    """Six of categories and six of numbers, some of them related."""
    columns = {
        f"kind{size}": pl.Series([f"v{number}" for number in range(size)])[
            random.choice(size, rows, p=uneven(size, 0.6))
        ]
        for size in (2, 3, 5, 8, 20, 60)
    }
    height = random.normal(size=rows)
    columns |= {
        "age": random.integers(18, 91, rows),
        "amount": random.lognormal(4, 1, rows).round(2),
        "height": height.round(4),
        "width": (0.6 * height + 0.8 * random.normal(size=rows)).round(4),
        "ratio": random.random(rows).round(4),
        "delay": random.exponential(30, rows).round(1),
    }
    if text:
        words = pl.Series(WORDS)[random.choice(len(WORDS), rows * 12, p=uneven(len(WORDS)))]
        columns["text"] = (
            words.reshape((rows, 12))
            .arr.to_list()
            .list.head(pl.lit(pl.Series(random.integers(4, 13, rows))))
            .list.join(" ")
        )
    return pl.DataFrame(columns)


def _condition(kind, frame, share, used, random):
    """Met by about that share of the rows."""
    if kind == "word":
        shares = {word: frame["text"].str.contains(rf"\b{word}\b").mean() for word in WORDS[:80:3]}
        return frame["text"].str.contains(rf"\b{min(shares, key=lambda word: abs(shares[word] - share))}\b").to_numpy()
    names = [name for name in frame.columns[:12] if name not in used and name.startswith("kind") == (kind[0] == "v")]
    if kind[0] == "v":
        options = []
        for name in random.choice(names, 60):
            size = int(name[4:])
            values = random.choice(size, 1 if kind == "value" else min(random.integers(2, 4), size), replace=False)
            options.append(
                (abs(np.log(uneven(size, 0.6)[values].sum() / share)), name, [f"v{each}" for each in values])
            )
        _, name, values = min(options)
        used.add(name)
        return frame[name].is_in(values).to_numpy()
    used.add(name := random.choice(names))
    start = random.choice([0, 1 - share]) if kind == "tail" else random.uniform(0.05, 0.95 - share)
    numbers = frame[name].to_numpy()
    low, high = np.quantile(numbers, [start, min(start + share, 1)])
    return (numbers >= low) & (numbers <= high)


def planted_spot(shape, frame, random, share=0.03):
    """A shape is up to three of value, values, tail, band and word. Its columns and ends are drawn at random."""
    for _ in range(200):
        inside, used = np.ones(len(frame), bool), set()
        for number, kind in enumerate(shape):
            left = len(shape) - number
            own = min(share / inside.mean(), 0.8) ** (1 / left * (random.uniform(0.7, 1.3) if left > 1 else 1))
            inside &= _condition(kind, frame, own, used, random)
        if 0.9 * share < inside.mean() < 1.1 * share:
            break
    return inside


def meeting(conditions, frame):
    """The rows that a reported spot describes, worked out afresh from the table."""
    tests = []
    for each in (condition.model_dump() for condition in conditions):
        column, aspect = pl.col(each["column"]), each.get("aspect")
        if "word" in each:
            tests.append(column.str.to_lowercase().str.contains(rf"\b{each['word']}\b"))
        elif "values" in each:
            column = column.dt.to_string("%A") if aspect == "weekday" else column.cast(pl.String)
            tests.append(column.is_in(pl.Series(each["values"], dtype=pl.String).implode(), nulls_equal=True))
        else:
            column = {"length": column.str.len_chars(), "date": column.dt.date(), "hour": column.dt.hour()}.get(
                aspect, column
            )
            tests += [column >= each["low"]] if each["low"] is not None else []
            tests += [column <= each["high"]] if each["high"] is not None else []
    return frame.select(pl.all_horizontal(tests).fill_null(False)).to_series().to_numpy()


@dataclass
class World:
    """Rows, and each one's chance of a mistake. Nothing in the other columns bears on it beyond the class."""

    frame: pl.DataFrame
    chance: np.ndarray
    classes: int

    @classmethod
    def of(cls, design, rows, random, error=0.1, classes=2):
        frame = other_columns(rows, random, text=design == "text")
        actual, chance = random.integers(classes, size=rows), np.full(rows, error)
        if design == "class mix":  # The rare class is hard, and common where the amount is high.
            actual = (random.random(rows) < np.where(frame["amount"] > 150, 0.4, 0.05)).astype(int)
            chance = np.where(actual, 0.5, 0.03)
        elif "groups" in design:
            size = rows // (8 if "small" in design else 50)
            group = random.choice(size, rows, p=uneven(size, 0.8 if "uneven" in design else 0))
            own = other_columns(size, random)[group].select("kind3", "kind20", "age", "height")
            frame = frame.with_columns(*own, patient=group)
            chance = (random.random(size) < error if "all or none" in design else random.beta(1, 1 / error - 1, size))[
                group
            ]
        elif design == "weights":
            frame = frame.with_columns(sample_weight=random.lognormal(0, 1, rows))
        return cls(frame.with_columns(actual=actual), chance.astype(float), classes)

    def answers(self, wrong, random):
        return (self.frame["actual"].to_numpy() + wrong * random.integers(1, self.classes, len(wrong))) % self.classes

    def answered(self, design, random):
        luck = random.random(len(self.chance))
        frame = self.frame.with_columns(predicted=self.answers(luck < self.chance, random))
        if design == "audit":  # A tenth of one answer's rows were checked, and weigh ten each.
            frame = frame.with_columns(sample_weight=1 + 9 * (pl.col("predicted") == 0))
            return frame.filter((frame["predicted"].to_numpy() != 0) | (random.random(len(frame)) < 0.1))
        if design == "runs":  # They mostly get the same cases wrong.
            lucks = (np.where(random.random(len(luck)) < 0.8, luck, random.random(len(luck))) for _ in range(4))
            return pl.concat(
                frame.with_row_index("id").with_columns(seed=seed, predicted=self.answers(each < self.chance, random))
                for seed, each in enumerate(lucks)
            )
        return frame

    def over_weeks(self, weeks, random):
        """Each row's week. A group's rows come together."""
        unit = self.frame["patient"].to_numpy() if "patient" in self.frame else np.arange(len(self.frame))
        day = random.integers(7 * weeks, size=unit.max() + 1)[unit]
        self.frame = self.frame.with_columns(day=MONDAY + day)
        return day // 7


def week_start(number) -> date:
    return (MONDAY + 7 * int(number)).item()
