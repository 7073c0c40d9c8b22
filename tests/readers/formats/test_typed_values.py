import decimal
import uuid

import numpy as np
import polars as pl
import pytest
from helpers import named_cells
from sample_files import npy, written

from unconfuse import evaluate

UUIDS = [uuid.UUID(int=number * 7919**9) for number in range(4)]


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        (pl.Series([each.bytes for each in UUIDS]), list(map(str, UUIDS))),
        (pl.Series([name.encode() for name in "éabc"]), list("éabc")),
        (pl.Series([decimal.Decimal(n) for n in (0, 10, 200, 3)], dtype=pl.Decimal(20, 4)), ["0", "10", "200", "3"]),
    ],
)
def test_typed_ids_join_with_the_same_ids_as_text(project, stored, text):
    project.write("t.csv", pl.DataFrame({"id": text, "label": list("aabb")}).reverse().write_csv())
    frame = pl.DataFrame({"id": stored, "pred": list("aaba")})
    assert project.run(written(frame.write_parquet), "truth: t.csv", "a.parquet").metrics["accuracy"].value == 0.75
    assert evaluate(frame.with_columns(label="pred")).experiment.n == 4


def test_byte_strings_in_an_array(project):
    project.write("t.txt", "café\ntea\ntea\n")
    result = project.run(npy(np.array(["café".encode(), b"tea", b"tea"])), "truth: t.txt", "a.npy")
    assert named_cells(result) == {("café", "café"): 1, ("tea", "tea"): 2}


def test_sparks_sparse_vectors_are_filled_with_zeros():
    vectors = [
        {"type": 1, "size": None, "indices": None, "values": [0.5, 0.25, 0.25]},
        {"type": 0, "size": 3, "indices": [2], "values": [1.0]},
        {"type": 0, "size": 3, "indices": [0, 1], "values": [0.2, 0.8]},
    ]
    report = evaluate(pl.DataFrame({"label": [0.0, 2.0, 1.0], "probability": vectors}))
    assert report.metrics["log_loss"].value == pytest.approx(-np.log(0.5 * 0.8) / 3)
