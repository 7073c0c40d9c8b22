"""Time each feature on its own, on files from a fresh seed. Usage: features.py [PART OF A NAME...]"""

import gzip
import json
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
from measuring import UNCONFUSE, interleaved, predictions

import unconfuse

random = np.random.default_rng()
CASES = {}


def case(name):
    return lambda prepare: CASES.setdefault(name, prepare)


def run(folder, experiments, formats=None, **config):
    named = [{"name": f"model {number}", **each} for number, each in enumerate(experiments)]
    (folder / "config.yaml").write_text(json.dumps({"experiments": named, **config}))
    return [UNCONFUSE, *(["build", "-f", formats] if formats else ["compute"]), folder / "config.yaml"]


def csv(folder, frame, name="a.csv"):
    frame.write_csv(folder / name)
    return {"predictions": name}


def rescored(frame):
    return frame.with_columns(
        y_pred=pl.when(pl.Series(random.random(len(frame)) < 0.05)).then("y_true").otherwise("y_pred")
    )


WRITERS = {
    "a.csv": (10**7, pl.DataFrame.write_csv),
    "quoted.csv": (10**7, lambda frame, path: frame.write_csv(path, quote_style="always")),
    "a.csv.gz": (10**7, lambda frame, path: path.write_bytes(gzip.compress(frame.write_csv().encode(), 1))),
    "a.parquet": (10**7, pl.DataFrame.write_parquet),
    "a.arrow": (10**7, pl.DataFrame.write_ipc),
    "a.jsonl": (10**7, pl.DataFrame.write_ndjson),
    "a.json": (10**6, pl.DataFrame.write_json),
    "a.xlsx": (10**5, pl.DataFrame.write_excel),
}
for file_name, (rows, write) in WRITERS.items():

    @case(f"{file_name}, {rows:,} rows")
    def _(folder, file_name=file_name, rows=rows, write=write):
        write(predictions(rows, 10, random), folder / file_name)
        return [UNCONFUSE, "compute", folder / file_name]


@case("100,000,000 rows of CSV")
def _(folder):
    with (folder / "a.csv").open("wb") as file:
        for part in range(10):
            predictions(10**7, 10, random).drop("id").write_csv(file, include_header=not part)
    return [UNCONFUSE, "compute", folder / "a.csv"]


@case("200 columns, 500,000 rows")
def _(folder):
    features = pl.DataFrame(random.integers(1000, size=(500_000, 197)), [f"x{number}" for number in range(197)])
    return run(folder, [csv(folder, features.hstack(predictions(500_000, 10, random)))])


@case("truth joined on id, 10,000,000 shuffled rows")
def _(folder):
    frame = predictions(10**7, 10, random)
    csv(folder, frame.drop("y_pred").sample(fraction=1, shuffle=True), "truth.csv")
    return run(folder, [csv(folder, frame.drop("y_true")) | {"truth": "truth.csv"}])


@case("paired by id, two files of 10,000,000 rows")
def _(folder):
    frame = predictions(10**7, 10, random)
    return run(folder, [csv(folder, frame), csv(folder, rescored(frame).sample(fraction=1, shuffle=True), "b.csv")])


@case("20 slices, 1,000,000 rows")
def _(folder):
    slices = {
        f"s{number}": random.integers(8, size=10**6) if number % 4 else random.random(10**6) for number in range(20)
    }
    return run(
        folder, [csv(folder, predictions(10**6, 10, random).with_columns(**slices)) | {"slices": list(slices)}], "html"
    )


@case("21,000 classes, 1,000,000 rows, to HTML and PDF")
def _(folder):
    return run(folder, [csv(folder, predictions(10**6, 21_000, random))], "html,pdf")


@case("10,000,000 scores")
def _(folder):
    return run(folder, [csv(folder, predictions(10**7, 2, random))])


def probabilities():
    truth, table = random.integers(1000, size=50_000), random.exponential(size=(50_000, 1000)) ** 4
    table[np.arange(50_000), truth] *= 2000
    return truth, table / table.sum(axis=1, keepdims=True)


@case("1,000 probability columns, 50,000 rows of CSV")
def _(folder):
    truth, table = probabilities()
    frame = pl.DataFrame(table.astype(np.float32), [f"p_{number}" for number in range(1000)])
    return run(folder, [csv(folder, frame.with_columns(actual=truth))])


@case("1,000 probabilities, 50,000 rows of .npy")
def _(folder):
    for name, array in zip(("truth.npy", "a.npy"), probabilities(), strict=True):
        np.save(folder / name, array)
    return run(folder, [{"predictions": "a.npy", "truth": "truth.npy"}])


@case("500 labels, 50,000 rows")
def _(folder):
    truth, names = random.random((50_000, 500)) < 0.01, [f"tag{number}" for number in range(500)]
    csv(folder, pl.DataFrame(truth.astype(int), names), "truth.csv")
    answers = pl.DataFrame((truth ^ (random.random(truth.shape) < 0.003)).astype(int), names)
    return run(folder, [csv(folder, answers) | {"truth": "truth.csv", "task": "multilabel"}], "html")


def experiments(folder, number):
    frame = predictions(10**4, 5, random)
    return [csv(folder, rescored(frame), f"{each}.csv") for each in range(number)]


case("50 experiments to HTML")(lambda folder: run(folder, experiments(folder, 50), "html"))
case("50 experiments to PDF")(lambda folder: run(folder, experiments(folder, 50), "pdf"))
case("an email with its PDF")(lambda folder: run(folder, experiments(folder, 1), "email"))
case("10 model cards")(lambda folder: run(folder, experiments(folder, 10), "card"))

for runs in (10, 1000):

    @case(f"HTML with {runs:,} archived runs")
    def _(folder, runs=runs):
        command = run(folder, experiments(folder, 1), "html", history="history")
        unconfuse.build(folder / "config.yaml", formats=["html"], date="2020-01-01")
        (first,) = (folder / "history/runs").iterdir()
        for number in range(1, runs):
            day = str(date(2020, 1, 1) + timedelta(number))
            copy = first.with_name(first.name.replace(first.name[:10], day))
            copy.mkdir()
            for path in first.glob("*.json"):
                (copy / path.name).write_text(
                    path.read_text().replace(first.name, copy.name).replace("2020-01-01", day)
                )
        return command


API = """
import numpy as np, unconfuse
random = np.random.default_rng()
truth = random.integers(10, size={rows})
unconfuse.evaluate({kind}(truth), {kind}(np.where(random.random(len(truth)) < 0.8, truth, 0)))
"""
for kind, rows in (("np.array", 1000), ("np.array", 10**7), ("np.ndarray.tolist", 10**6)):
    name = f"evaluate() on {'lists' if 'list' in kind else 'arrays'} of {rows:,}"
    case(name)(lambda _, kind=kind, rows=rows: [sys.executable, "-c", API.format(kind=kind, rows=rows)])

print("| Job | Time | Peak memory | Without mapped files |\n|---|--:|--:|--:|")
for name, prepare in CASES.items():
    if any(part in name for part in sys.argv[1:] or [""]):
        with tempfile.TemporaryDirectory() as scratch:
            cost = interleaved({name: prepare(Path(scratch))}, patience=2, limit=300)[name]
        print(
            f"| {name} | {cost.seconds:.2f} s | {cost.megabytes:,.0f} MB | {cost.own_megabytes:,.0f} MB |", flush=True
        )
