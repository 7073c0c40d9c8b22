from sample_files import CLEAN


def test_a_file_named_twice_is_not_counted_twice(project):
    project.write("a.csv", CLEAN)
    assert "twice" in project.config_refusal("experiments: [{name: m, predictions: [a.csv, '*.csv']}]")
