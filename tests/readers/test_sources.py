from sample_files import CLEAN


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
