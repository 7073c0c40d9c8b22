"""A nightly job, for the tests of the history."""

import numpy as np

import unconfuse
from unconfuse.history.archive import Archive

ACTUAL = np.repeat(["a", "b", "c"], [600, 360, 40])
CONFIG = "history: history\nformats: [html]\nexperiments:\n  - {name: model, predictions: tonight.csv}\n"


def tonight(project, a=480, b=360, c=36, first_id=0):
    """Predictions that find this many of each class."""
    found = np.concatenate([np.arange(600) < a, np.arange(360) < b, np.arange(40) < c])
    predicted = np.where(found, ACTUAL, np.where(ACTUAL == "a", "b", "a"))
    rows = (
        f"user-{first_id + row},{truth},{answer}\n"
        for row, (truth, answer) in enumerate(zip(ACTUAL, predicted, strict=True))
    )
    project.write("tonight.csv", "id,actual,predicted\n" + "".join(rows))


def night(project, extra="", options=None, **found):
    tonight(project, **found)
    return unconfuse.build(project.config(CONFIG + extra), formats=["junit"], **options or {}).results


def against(results):
    return {each.baseline_run.role: each for each in results.comparisons}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_whole(folder, runs=None):
    archive = Archive.read(folder)
    assert not archive.damaged and runs in (None, len(archive.runs))
    for each in archive.runs:
        assert archive.results(each.run.id).history.run == each.run
        assert all(
            (folder / "runs" / each.run.id / name).read_text().rstrip().endswith("</html>") for name in each.documents
        )
    return archive
