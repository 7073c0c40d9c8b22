from helpers import cli, pairs


def test_init_writes_a_config_that_runs(project):
    project.write("my #1: run.csv", pairs("no,no yes,no yes,yes", "Y True,Y Pred"))
    project.write("b.csv", pairs('"a,_b",null"x" null"x",null"x" "a,_b","a,_b"'))
    run = cli("init", "my #1: run.csv", "b.csv", cwd=project.folder)
    assert run.returncode == 0, run.stderr
    first, second = project.results(run.stdout.replace("# classes", "classes")).experiments
    assert (first.name, first.positive, second.classes) == ("my #1: run", "yes", ["a, b", 'null"x"'])
