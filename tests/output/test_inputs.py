import pytest
from helpers import cli, pairs
from nights import contents, night

import unconfuse
from unconfuse import UnconfuseError

ROWS = pairs("a,a*30 a,b*5 b,b*40")
CONFIG = """
branding: {logo: logo.svg}
experiments:
  - {name: a, predictions: a.csv, classes: classes.txt}
  - {name: b, predictions: parts, truth: 't*.csv'}
"""


@pytest.mark.parametrize(
    "name", ["a.csv", "link", "config.yaml", "classes.txt", "parts/0.csv", "truth.csv", "logo.svg"]
)
def test_computing_never_overwrites_an_input(project, name):
    for each in ("a.csv", "classes.txt", "parts/0.csv", "truth.csv", "logo.svg"):
        project.write(each, ROWS)
    (project.folder / "link").symlink_to("a.csv")
    project.config(CONFIG)
    before = contents(project.folder)
    run = cli("compute", "config.yaml", "-o", name, cwd=project.folder)
    assert run.returncode == 2 and "is an input" in run.stderr and contents(project.folder) == before


def test_building_never_overwrites_or_moves_an_input(project):
    project.write("results.json", '[{"actual": 1, "predicted": 1}, {"actual": 0, "predicted": 1}]')
    project.write("tables/metrics.csv", ROWS)
    project.write("summary.md", "Our own template")
    before = contents(project.folder)
    assert cli("build", "results.json", "-o", ".", cwd=project.folder).returncode == 2
    assert contents(project.folder) == before
    config = "output: .\ntemplates: .\nformats: csv,markdown\nexperiments: [{name: m, predictions: tables/metrics.csv}]"
    del before[project.folder / "results.json"]
    (project.folder / "results.json").unlink()
    with pytest.raises(UnconfuseError, match=r"(?s)metrics.csv is an input.*summary.md is an input"):
        unconfuse.build(project.config(config))
    assert before.items() < contents(project.folder).items()


def test_nothing_writes_into_an_archived_run(project):
    night(project)
    (run,) = (project.folder / "history/runs").iterdir()
    (project.folder / "latest").symlink_to(run)
    before, report = contents(project.folder / "history"), unconfuse.load(run / "results.json")
    for arguments in (
        ("build", "config.yaml", "-o", run),
        ("build", "tonight.csv", "-o", "latest/more"),
        ("compute", "config.yaml", "-o", run),
        ("render", run / "results.json"),
    ):
        refused = cli(*arguments, cwd=project.folder)
        assert refused.returncode == 2 and "archived run" in refused.stderr
    for attempt in (
        lambda: report.save(run / "junit.xml"),
        lambda: report.save(project.folder / "latest/new.md"),
        lambda: unconfuse.build(project.config(f"history: '{run}'\nexperiments: [{{name: m, predictions: no.csv}}]")),
    ):
        with pytest.raises(UnconfuseError, match="archived run"):
            attempt()
    assert contents(project.folder / "history") == before
