import io
import re

import numpy as np
import polars as pl
import xlsxwriter
from helpers import pairs

from unconfuse.config import loading
from unconfuse.readers.experiment import open_experiments

CLEAN = pairs("cat,cat*4 cat,dog*2 dog,cat dog,dog*3")


CELLS = {("cat", "cat"): 4, ("cat", "dog"): 2, ("dog", "cat"): 1, ("dog", "dog"): 3}


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    def write(buffer):
        with xlsxwriter.Workbook(buffer) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 1, row)

    return written(write)


def npy(array):
    return written(lambda buffer: np.save(buffer, array))


def observed(project, files, settings="", paired=False):
    """What the readers make of files given as frames or text, by experiment name."""
    for name, content in files.items():
        if isinstance(content, pl.DataFrame):
            content = written(content.write_parquet) if name.endswith(".parquet") else content.write_csv()
        project.write(name, content)
    truth = "".join(f"truth: {name}, " for name in files if name.startswith("truth"))
    names = [name for name in files if not name.startswith("truth")]
    job = loading.from_file(project.config(f"experiments: [{{name: m, predictions: {names}, {truth}{settings}}}]"))
    return {each.settings.name: each.read(paired) for each in open_experiments(job.config.experiments, job.folder)}


def cases(rows=60, seed=0, **constants):
    """The same ids and truths whatever the seed, which decides the answers."""
    actual = np.random.default_rng(99).integers(3, size=rows)
    predicted = np.where(np.random.default_rng(seed).random(rows) < 0.7, actual, (actual + 1) % 3)
    frame = pl.DataFrame({"id": [f"c{row}" for row in range(rows)], "actual": actual, "predicted": predicted})
    return frame.with_columns(**{name: pl.lit(value) for name, value in constants.items()})


def shuffled(frame, seed=0):
    return frame.sample(fraction=1, shuffle=True, seed=seed)


def advised(message, key):
    """The first setting of this key that an error offers."""
    return re.search(f"`({key}: .*?)`", message)[1]
