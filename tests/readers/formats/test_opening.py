import bz2
import gzip
import json
import lzma

import numpy as np
import polars as pl
import pytest
from helpers import pairs, random_labels
from sample_files import CLEAN, npy, workbook, written

from unconfuse.readers.sources import zstd

WRITERS = {
    "a.csv": lambda frame: frame.write_csv(),
    "a.tsv": lambda frame: frame.write_csv(separator="\t"),
    "a.csv.gz": lambda frame: gzip.compress(frame.write_csv().encode()),
    "a.csv.zst": lambda frame: zstd.compress(frame.write_csv().encode()),
    "a.csv.bz2": lambda frame: bz2.compress(frame.write_csv().encode()),
    "a.jsonl.xz": lambda frame: lzma.compress(frame.write_ndjson().encode()),
    "a.parquet": lambda frame: written(frame.write_parquet),
    "a.arrow": lambda frame: written(frame.write_ipc),
    "stream.arrow": lambda frame: written(frame.write_ipc_stream),
    "a[1].jsonl": lambda frame: frame.write_ndjson(),
    "a.jsonl.gz": lambda frame: gzip.compress(frame.write_ndjson().encode()),
    "lines.json": lambda frame: frame.write_ndjson(),
    "records.json": lambda frame: json.dumps(frame.to_dicts(), indent=1),
    "split.json": lambda frame: json.dumps({"columns": frame.columns, "data": frame.rows()}),
    "lists.json": lambda frame: json.dumps(frame.to_dict(as_series=False)),
    "pandas.json": lambda frame: json.dumps({column.name: dict(enumerate(column)) for column in frame}),
    "a.xlsx": lambda frame: workbook(Data=[["Title"], [], frame.columns, *frame.rows()], Notes=[["hello"]]),
    "a.npy": lambda frame: npy(frame.to_numpy(structured=True)),
}


def random_frame(seed):
    actual, predicted, classes = random_labels(seed, classes=[2, 4, 12][seed % 3], rows=200)
    frame = pl.DataFrame({"actual": actual, "predicted": predicted})
    return frame.select(pl.all().replace_strict({code: f"é {code}" for code in range(classes)})) if seed % 2 else frame


def figures(result):
    return result.model_dump(exclude={"method"})


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(4))
def test_format_changes_no_result(project, seed, name):
    frame = random_frame(seed)
    assert figures(project.run(WRITERS[name](frame), name=name)) == figures(project.run(frame.write_csv()))


@pytest.mark.parametrize("seed", range(6))
def test_order_parts_and_counts_change_no_result(project, seed):
    frame = random_frame(seed)
    expected = figures(project.run(frame.write_csv()))
    assert figures(project.run(frame.sample(fraction=1, shuffle=True, seed=seed).write_csv())) == expected
    counts = frame.group_by("actual", "predicted").len("people").write_csv()
    assert figures(project.run(counts, "columns: {count: people}")) == expected
    cut = 30 * seed + 1
    project.write("parts/part-0.csv", frame[:cut].select(PREDICTED="predicted", Actual="actual").write_csv())
    project.write("parts/day=2/part-1.parquet", written(frame[cut:].write_parquet))
    project.write("parts/part-2.csv", "")
    project.write("parts/_SUCCESS", "")
    project.write("parts/.part-0.csv.crc", b"\xff\0")
    assert figures(project.run(name="parts")) == expected
    assert figures(project.run(name="parts/**/part-*")) == expected


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "actual,predicted,text\na,a,x\nb,b\n", ["a.csv, line 3", "2 fields", "3"]),
        ("a.csv", 'text,actual,predicted\n"x\ny",a,a\n\nx,y,b,b\nb,b\n', ["line 5", "4 fields"]),
        ("a.csv", 'text,actual,predicted\n"x\ny",a,a\n\nz,b,b\nz,,b\n', ["line 6", "empty"]),
        pytest.param("a.csv", pairs("a,a*90000 b,b*90000 b,b,b"), ["line 180002"], id="late"),
        ("a.csv", 'text,actual,predicted\n"a, b",a,a\n"open,b,b\nx,b,b\n', ["line 3", "quote"]),
        ("a.csv", "actual,predicted\na,a\ncafé,café\n".encode("cp1252"), ["line 3", "`encoding`"]),
        ("a.csv", CLEAN.encode("utf-16"), ["`encoding`", "utf-16"]),
        ("a.csv", CLEAN + CLEAN, ["line 12", "header is repeated"]),
        ("a.csv", "actual,predicted,predicted\na,a,b\nb,b,a\n", ["2 columns named"]),
        ("a.csv", "label,target,prediction\na,a,b\n", ["`label` and `target`", "columns"]),
        ("a.csv", "foo,bar\na,b\n", ["actual", "`foo` and `bar`"]),
        ("a.csv", "", ["a.csv is empty"]),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], ["a.csv.gz", "cut short"]),
        ("a.csv.zst", zstd.compress(pairs("a,a*90000 b,b*90000").encode())[:-3], ["a.csv.zst", "cut short"]),
        ("a.parquet", "not parquet", ["a.parquet", "damaged"]),
        ("a.jsonl", '{"actual":"a","pred":"a"}\n\n{"actual":"b"}\n', ["line 3", "empty"]),
        pytest.param(
            "a.jsonl", '{"actual":"a","pred":"a"}\n' * 1500 + '{"actual":\n', ["line 1501", "JSON"], id="jsonl"
        ),
        ("a.json", '{"columns": ["actual", "pred"], "data": [[1, 1], [0]]}', ["record 2"]),
        (
            "a.xlsx",
            workbook(A=[["actual", "pred"], [1, 1]], B=[["actual", "pred"], [1, 0]]),
            ["“A” and “B”", "`sheet`"],
        ),
        ("a.xlsx", workbook(A=[[], ["actual", "pred"], [1, 1], [], [0, None]]), ["sheet “A”, row 5"]),
        ("a.npy", npy(np.array([{"a": 1}], object)), ["pickle"]),
        ("a.orc", b"ORC\n\x06", ["ORC", "Parquet"]),
        ("part-0", b"Obj\x01\x04", ["Avro"]),
        ("a.csv.bz2", bz2.compress(CLEAN.encode())[:-9], ["cut short"]),
        ("a.pkl", b"\x80\x04", ["pickle"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_bad_files_are_refused_with_place_and_cause(project, name, content, words):
    message = project.refusal(content, name=name)
    assert [word for word in words if word not in message] == [], message
