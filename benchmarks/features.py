"""Time each feature at two sizes, on files from a fresh seed. Usage: features.py [PART OF A NAME...]"""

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


def case(name, size):
    """The name holds the size, which is also run at a tenth."""
    return lambda prepare: CASES.setdefault(name.format(f"{size:,}"), (prepare, size))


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
    "with-text.csv": (10**7, lambda frame, path: frame.with_columns(text=pl.lit('Well, a "remark"')).write_csv(path)),
    "a.csv.gz": (10**7, lambda frame, path: path.write_bytes(gzip.compress(frame.write_csv().encode(), 1))),
    "a.parquet": (10**7, pl.DataFrame.write_parquet),
    "a.arrow": (10**7, pl.DataFrame.write_ipc),
    "a.jsonl": (10**7, pl.DataFrame.write_ndjson),
    "a.json": (10**6, pl.DataFrame.write_json),
    "a.xlsx": (10**5, pl.DataFrame.write_excel),
}
for file_name, (size, write) in WRITERS.items():

    @case(file_name + ", {} rows", size)
    def _(folder, rows, file_name=file_name, write=write):
        write(predictions(rows, 10, random), folder / file_name)
        return [UNCONFUSE, "compute", folder / file_name]


def long_csv(folder, rows):
    with (folder / "a.csv").open("wb") as file:
        for part in range(10):
            predictions(rows // 10, 10, random).drop("id").write_csv(file, include_header=not part)
    return folder / "a.csv"


@case("{} rows of CSV", 10**8)
def _(folder, rows):
    return [UNCONFUSE, "compute", long_csv(folder, rows)]


@case("{} rows of CSV, by build() in Python", 10**8)
def _(folder, rows):
    config = run(folder, [{"predictions": long_csv(folder, rows).name}])[-1]
    return [sys.executable, "-c", "import sys, unconfuse; unconfuse.build(sys.argv[1], formats=['html'])", config]


@case("{} columns, 500,000 rows", 200)
def _(folder, columns):
    names = [f"x{number}" for number in range(columns - 3)]
    features = pl.DataFrame(random.integers(1000, size=(500_000, len(names))), names)
    return run(folder, [csv(folder, features.hstack(predictions(500_000, 10, random)))])


@case("truth joined on id, {} shuffled rows", 10**7)
def _(folder, rows):
    frame = predictions(rows, 10, random)
    csv(folder, frame.drop("y_pred").sample(fraction=1, shuffle=True), "truth.csv")
    return run(folder, [csv(folder, frame.drop("y_true")) | {"truth": "truth.csv"}])


@case("paired by id, two files of {} rows", 10**7)
def _(folder, rows):
    frame = predictions(rows, 10, random)
    return run(folder, [csv(folder, frame), csv(folder, rescored(frame).sample(fraction=1, shuffle=True), "b.csv")])


@case("{} rows in 100,000 groups", 10**7)
def _(folder, rows):
    frame = predictions(rows, 10, random).with_columns(patient_id=random.integers(10**5, size=rows))
    return run(folder, [csv(folder, frame)])


@case("4 models of 5 seeds in one file, {} cases", 10**5)
def _(folder, rows):
    frame = predictions(rows, 10, random)
    runs = (rescored(frame).with_columns(model=model, seed=seed) for model in range(4) for seed in range(5))
    return run(folder, [csv(folder, pl.concat(runs))])


@case("{} parts of 20 rows", 10**4)
def _(folder, parts):
    (folder / "parts").mkdir()
    for number, part in enumerate(predictions(20 * parts, 10, random).iter_slices(20)):
        part.write_csv(folder / "parts" / f"{number}.csv")
    return run(folder, [{"predictions": "parts"}])


@case("{} slices, 1,000,000 rows, to HTML", 20)
def _(folder, columns):
    slices = {
        f"s{each}": random.integers(8, size=10**6) if each % 4 else random.random(10**6) for each in range(columns)
    }
    frame = predictions(10**6, 10, random).with_columns(**slices)
    return run(folder, [csv(folder, frame) | {"slices": list(slices)}], "html")


@case("{} classes, 1,000,000 rows, to HTML and PDF", 21_000)
def _(folder, classes):
    return run(folder, [csv(folder, predictions(10**6, classes, random))], "html,pdf")


@case("{} scores", 10**7)
def _(folder, rows):
    return run(folder, [csv(folder, predictions(rows, 2, random))])


def probabilities(classes):
    truth, table = random.integers(classes, size=50_000), random.exponential(size=(50_000, classes)) ** 4
    table[np.arange(50_000), truth] *= 2000
    return truth, table / table.sum(axis=1, keepdims=True)


@case("{} probability columns, 50,000 rows of CSV", 1000)
def _(folder, classes):
    truth, table = probabilities(classes)
    frame = pl.DataFrame(table.astype(np.float32), [f"p_{number}" for number in range(classes)])
    return run(folder, [csv(folder, frame.with_columns(actual=truth))])


@case("{} probabilities, 50,000 rows of .npy", 1000)
def _(folder, classes):
    for name, array in zip(("truth.npy", "a.npy"), probabilities(classes), strict=True):
        np.save(folder / name, array)
    return run(folder, [{"predictions": "a.npy", "truth": "truth.npy"}])


@case("{} labels, 50,000 rows, to HTML", 500)
def _(folder, labels):
    truth, names = random.random((50_000, labels)) < 0.01, [f"tag{number}" for number in range(labels)]
    csv(folder, pl.DataFrame(truth.astype(int), names), "truth.csv")
    answers = pl.DataFrame((truth ^ (random.random(truth.shape) < 0.003)).astype(int), names)
    return run(folder, [csv(folder, answers) | {"truth": "truth.csv", "task": "multilabel"}], "html")


def experiments(folder, number):
    frame = predictions(10**4, 5, random)
    return [csv(folder, rescored(frame), f"{each}.csv") for each in range(number)]


for name, size, formats in (("HTML", 50, "html"), ("PDF", 50, "pdf"), ("email", 10, "email"), ("cards", 10, "card")):

    @case("{} experiments to " + name, size)
    def _(folder, number, formats=formats):
        return run(folder, experiments(folder, number), formats)


@case("HTML with {} archived runs", 1000)
def _(folder, runs):
    command = run(folder, experiments(folder, 1), "html", history="history")
    unconfuse.build(folder / "config.yaml", formats=["html"], date="2020-01-01")
    (first,) = (folder / "history/runs").iterdir()
    for number in range(1, runs):
        day = str(date(2020, 1, 1) + timedelta(number))
        copy = first.with_name(first.name.replace(first.name[:10], day))
        copy.mkdir()
        for path in first.glob("*.json"):
            (copy / path.name).write_text(path.read_text().replace(first.name, copy.name).replace("2020-01-01", day))
    return command


API = """
import sys, numpy as np, unconfuse
random = np.random.default_rng()
truth = random.integers(10, size={rows})
report = unconfuse.evaluate({kind}(truth), {kind}(np.where(random.random(len(truth)) < 0.8, truth, 0)))
for path in sys.argv[1:]:
    report.save(path)
"""
for name, kind, size, saved in (
    ("arrays of {}", "np.array", 10**7, []),
    ("lists of {}", "np.ndarray.tolist", 10**6, []),
    ("arrays of {}, saved as HTML and PDF", "np.array", 10**4, ["a.html", "a.pdf"]),
):

    @case("evaluate() on " + name, size)
    def _(folder, rows, kind=kind, saved=saved):
        return [sys.executable, "-c", API.format(kind=kind, rows=rows), *(folder / each for each in saved)]


def cost_of(prepare, size):
    with tempfile.TemporaryDirectory() as scratch:
        cost = interleaved({"job": prepare(Path(scratch), size)}, patience=2, limit=300)["job"]
    return f"{cost.seconds:.2f} s, {cost.own_megabytes:,.0f} MB"


print("| Job | At that size | At a tenth of its first number |\n|---|--:|--:|")
for name, (prepare, size) in CASES.items():
    if any(part in name for part in sys.argv[1:] or [""]):
        print(f"| {name} | {cost_of(prepare, size)} | {cost_of(prepare, size // 10)} |", flush=True)
