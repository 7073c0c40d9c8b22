import polars as pl
import pytest
from sample_files import CLEAN, cases, observed


def test_a_file_named_twice_is_not_counted_twice(project):
    project.write("a.csv", CLEAN)
    assert "twice" in project.config_refusal("experiments: [{name: m, predictions: [a.csv, '*.csv']}]")


def test_more_parts_than_polars_has_threads(project):
    for number in range(600):
        project.write(f"parts/part-{number}.csv", f"id,actual,score\n{number}a,1,0.9\n{number}b,0,{number / 1000}\n")
    result = project.run(name="parts", settings="mistakes: 1")
    assert (result.n, result.metrics["accuracy"].value) == (1200, 1100 / 1200)
    project.write("parts/part-555.csv", "id,actual,score\nx,1,0.9\ny,,0.1\n")
    assert "part-555.csv, line 3" in project.refusal(name="parts")


@pytest.mark.parametrize("last", [7, 80])
def test_an_id_is_watched_across_many_parts(project, last):
    files = {
        f"p{part}.csv": "id,actual,pred\n" + "".join(f"{part * 30 + row},{row % 2},1\n" for row in range(30))
        for part in range(40)
    }
    seen = observed(project, files | {"z.csv": f"id,actual,pred\n{last * last},1,1\n"})["m"]
    assert seen.reading.repeated_ids == (last == 7)


@pytest.mark.parametrize(
    ("marker", "kind"),
    [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/x", "Hudi")],
)
@pytest.mark.parametrize("path", ["lake/t", "lake/t/data", "lake/t/**/*.csv", "lake"])
def test_a_table_that_keeps_removed_files_is_refused_by_name(project, marker, kind, path):
    project.write(f"lake/t/{marker}", "{}")
    project.write("lake/t/data/day=1/part-0.csv", CLEAN)
    assert kind in project.refusal(name=path)
    assert project.run(name="lake/t/data/day=1/part-0.csv").n == 10


def test_a_glob_skips_bookkeeping_folders_unless_it_names_them(project):
    for folder in ("day=1", "_temporary/0", "day=1/.staging"):
        project.write(f"_out/{folder}/part-0.csv", CLEAN)
    assert project.run(None, "slices: [day]", "_out/**/*.csv").slices["day"]["1"].n == 10


def test_a_partitions_column_may_also_be_in_its_files(project):
    cases().with_columns(site=pl.col("actual") > 0).write_parquet(project.folder / "out", partition_by="site")
    assert sum(each.n for each in project.run(None, "slices: [site]", "out").slices["site"].values()) == 60
