import gzip
import io
import json

import numpy as np
import polars as pl
import pytest
import xlsxwriter
import zstandard
from helpers import named_cells, pairs, random_labels

from unconfuse.model.observations import matching_order
from unconfuse.readers.formats import shape

CLEAN = pairs("cat,cat*4 cat,dog*2 dog,cat dog,dog*3")
CELLS = {("cat", "cat"): 4, ("cat", "dog"): 2, ("dog", "cat"): 1, ("dog", "dog"): 3}
LINES = CLEAN.splitlines()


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


WRITERS = {
    "a.csv": lambda frame: frame.write_csv(),
    "a.tsv": lambda frame: frame.write_csv(separator="\t"),
    "a.csv.gz": lambda frame: gzip.compress(frame.write_csv().encode()),
    "a.csv.zst": lambda frame: zstandard.compress(frame.write_csv().encode()),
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


HABITS = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr only": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", " "),
    "title": "Results, final\nTarget:,pets\n\n" + CLEAN,
    "blank rows": "\n\n" + CLEAN.replace("dog,cat\n", '\n,\n  \n"",""\ndog,cat\n') + ",,,\n\n",
    "no final newline": CLEAN.rstrip(),
    "header spelling": CLEAN.replace("actual,predicted", " True Label ,Y-PRED"),
    "quoted after a space": "\n".join(", ".join(f'"{cell}"' for cell in line.split(",")) for line in LINES),
    "index": "\n".join(f"{number - 1 if number else ''},{line}" for number, line in enumerate(LINES)),
    "r row names": "\n".join(f'"{number}",{line}' if number else line for number, line in enumerate(LINES)),
    "trailing commas": "\n".join(f"{line}," if number else line for number, line in enumerate(LINES)),
    "all quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in [*LINES[:3], ",", *LINES[3:]]),
    "quoted text": "\n".join(f'"a, ""b""\nc",{line}' for line in LINES),
    "inch marks": "\n".join(f'5" disk,{line}' for line in LINES),
    "inch marks beside quotes": "\n".join(f'5" disk,"a, b",{line}' for line in LINES),
    "tweets": "\n".join(
        f'"so she said\t{line.replace(",", chr(9))}' if number else "text\tactual\tpredicted"
        for number, line in enumerate(LINES)
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_spreadsheet_habits_give_the_clean_result(project, habit):
    assert named_cells(project.run(HABITS[habit])) == CELLS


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
        ("a.csv.zst", zstandard.compress(pairs("a,a*90000 b,b*90000").encode())[:-3], ["a.csv.zst", "cut short"]),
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
        ("a.pkl", b"\x80\x04", ["pickle"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_bad_files_are_refused_with_place_and_cause(project, name, content, words):
    message = project.refusal(content, name=name)
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_declared_encoding(project, encoding):
    assert project.run(pairs("café,café thé,thé").encode(encoding), f"encoding: {encoding}").classes == ["café", "thé"]


def test_json_types_that_change_late_are_not_truncated(project):
    lines = [{"actual": 1, "pred": 1, "sample_weight": 1}] * 1200 + [{"actual": "0", "pred": 0.0, "sample_weight": 0.5}]
    assert named_cells(project.run("\n".join(map(json.dumps, lines)), name="a.jsonl")) == {
        ("1", "1"): 1200,
        ("0", "0"): 0.5,
    }


def test_pythons_nan_in_another_field_is_no_obstacle(project):
    assert project.run('{"y_true":1,"y_pred":1,"age":NaN}\n{"y_true":0,"y_pred":1,"age":3}\n', name="a.jsonl").n == 2


@pytest.mark.parametrize(
    "header",
    [
        "truth,.pred_class",
        "obs,pred",
        "label,prediction",
        "target,predict",
        "target,prediction_label",
        "species,species_predictions",
        "target,outputs",
    ],
)
def test_other_tools_column_names(project, header):
    result = project.run(CLEAN.replace("actual,predicted", header))
    assert named_cells(result) == CELLS and list(result.method.columns.values()) == header.split(",")


@pytest.mark.parametrize(
    ("counts", "separator", "n"),
    [
        ('"1,200" 3', ",", 1203),
        ("1.200 3", ";", 1203),
        ("12.0 0", ",", 12),
        ("1.000 3", ";", None),
        ("2.5 3", ",", None),
        ("-1 3", ",", None),
    ],
)
def test_counts_as_spreadsheets_write_them(project, counts, separator, n):
    rows = [
        ("actual", "predicted", "n"),
        *((label, label, count) for label, count in zip("ab", counts.split(), strict=True)),
    ]
    content = "\n".join(map(separator.join, rows))
    if n:
        assert project.run(content, "columns: {count: n}").n == n
    else:
        assert "line 2: the count column" in project.refusal(content, "columns: {count: n}")


def test_weights_with_decimal_commas(project):
    assert project.run("actual;predicted;sample_weight\na;a;0,5\nb;b;1,250\n").total == 1.75


@pytest.mark.parametrize("weight", ["1,500.5", "1.500,5", "1 500,5", "1'500.5"])
def test_weights_with_thousands_separators(project, weight):
    assert project.run(f"actual;predicted;sample_weight\na;a;2\nb;b;{weight}\n").total == 1502.5


def test_a_feature_named_weight_or_count_is_left_alone(project):
    assert project.run(pairs("a,a,70,2*2 b,b,80,3", "actual,predicted,weight,count")).total == 3


def test_a_count_table_must_be_declared(project):
    table = pairs("a,a,70 a,b,2 b,b,80", "actual,predicted,count")
    assert "columns: {count: count}" in project.refusal(table)
    assert project.run(table, "columns: {count: none}").n == 3


def test_a_file_named_twice_is_not_counted_twice(project):
    project.write("a.csv", CLEAN)
    assert "twice" in project.config_refusal("experiments: [{name: m, predictions: [a.csv, '*.csv']}]")


@pytest.mark.parametrize(
    ("truth", "predictions", "name"),
    [
        ("id,label\n1,a\n2,b\n3,b\n", "ID,prediction\n3.0,a\n1,a\n2,b\n", "p.csv"),
        ("PassengerId,Survived\n1,a\n2,b\n3,b\n", "PassengerId,Survived\n3,a\n1,a\n2,b\n", "p.csv"),
        ("label\na\nb\nb\n", "index\tprediction\n0\ta\n1\tb\n2\ta\n", "p.txt"),
        ("0\na\nb\nb\n", "a\r\nb\r\na\r\n\r\n", "p.txt"),
        ("label\na\nb\nb\n", npy(np.array(["a", "b", "a"])), "p.npy"),
        (
            "label\na\nb\nb\n",
            '[{"label":"a","score":0.9},{"label":"b","score":0.8},{"label":"a","score":0.7}]',
            "p.json",
        ),
    ],
)
def test_truth_in_another_file(project, truth, predictions, name):
    project.write("t.csv", truth)
    assert named_cells(project.run(predictions, "truth: t.csv", name)) == {("a", "a"): 1, ("b", "b"): 1, ("b", "a"): 1}


@pytest.mark.parametrize("probabilities", [[[0.1, 0.2, 0.7], [0.6, 0.3, 0.1]], [[-1, 0.5, 4], [3, 2, -2]]])
def test_npy_rows_give_their_largest(project, probabilities):
    project.write("t.npy", npy(np.eye(3)[[2, 1]]))
    assert named_cells(project.run(npy(np.array(probabilities)), "truth: t.npy", "p.npy")) == {
        ("2", "2"): 1,
        ("1", "0"): 1,
    }


@pytest.mark.parametrize(
    ("truth", "predictions", "words"),
    [
        ("id,label\n1,a\n2,b\n", "id,pred\n1,a\n1,b\n", ["input.csv, line 3", "Repeated: 1"]),
        ("id,label\n1,a\n2,b\n", "id,pred\n1,a\n02,b\n", ["With no prediction: 2", "With no truth: 02"]),
        ("id,label\n1,a\n,b\n", "id,pred\n1,a\n,b\n", ["line 3", "id is empty"]),
        ("label\na\nb\nb\n", "pred\na\nb\n", ["2 rows", "has 3"]),
        ("label\na\n\nb\n", "pred\na\nb\nb\n", ["t.csv, line 3", "empty"]),
        ("file,label\nx,a\ny,b\n", "file,pred\ny,b\nx,a\n", ["different orders", "id: file"]),
        ("image,label\nx,a\ny,b\n", "file,pred\ny,b\nx,a\n", ["different orders", "`file`", "`image`"]),
        ("0\n1\n0\n", "0\n1\n1\n", ["`header: true`"]),
        ("label\n0\n1\n", "label,score\n0,0.2\n1,0.7\n", ["copy"]),
    ],
)
def test_joins_that_could_misalign_are_refused(project, truth, predictions, words):
    project.write("t.csv", truth)
    message = project.refusal(predictions, "truth: t.csv")
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize("seed", range(4))
def test_ids_pair_up_even_when_their_hashes_nearly_collide(seed):
    random = np.random.default_rng(seed)
    ids = np.unique(random.integers(5000, size=2000).astype(np.uint64) << np.uint64(seed * 4))
    wanted, given = random.permutation(ids), random.permutation(ids)
    assert np.array_equal(given[matching_order(wanted, given)], wanted)
    assert matching_order(np.append(wanted, wanted[0]), np.append(given, wanted[0])) is None
    assert matching_order(wanted[1:], given[given != wanted[1]]) is None


def test_probabilities_are_read_whole_across_pieces(project, monkeypatch):
    monkeypatch.setattr(shape, "_BLOCKS_IN_A_PIECE", 1)
    rows = pairs('a,0.9,0.1,"x|y"*20000 ,,,*2 b,0.2,0.8,z*30000', "actual,p_a,p_b,text").replace("|", "\n")
    assert named_cells(project.run(rows)) == {("a", "a"): 20000, ("b", "b"): 30000}
