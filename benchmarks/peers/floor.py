"""The least that any report must do: read the file, count its label pairs, and sort its scores if it has any."""

import sys

import polars as pl

LABELS = ["y_true", "y_pred"]
rows = pl.scan_csv(sys.argv[1], infer_schema=False)
if "score" in rows.collect_schema().names():
    loaded = (
        rows.select(*LABELS, "score").cast({**dict.fromkeys(LABELS, pl.Categorical), "score": pl.Float64}).collect()
    )
    loaded.get_column("score").sort()
    rows = loaded.lazy()
print(len(rows.group_by(LABELS).len().collect()))
