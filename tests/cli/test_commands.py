import hashlib
import json
import os

import pytest
from helpers import cli, pairs, visible_text

ROWS = pairs("a,a*30 a,b*5 b,b*40")


def test_files_alone_are_named_after_themselves(project):
    project.write("v1/preds.csv", ROWS)
    path = project.write("v2/preds.csv", ROWS)
    run = cli("compute", "v1/preds.csv", path, "--positive", "b", cwd=project.folder)
    first, second = json.loads(run.stdout)["experiments"]
    assert (first["name"], second["name"], second["positive"]) == ("v1/preds", "v2/preds", "b")
    digest = hashlib.sha256(ROWS.encode()).hexdigest()
    assert second["method"]["inputs"] == [
        {"name": "preds.csv", "role": "predictions", "size": len(ROWS), "sha256": digest}
    ]
    assert str(project.folder) not in run.stdout


def test_rendering_again_gives_the_same_bytes_without_the_data(project):
    data = project.write("a.csv", pairs(" ".join(f"{row % 20},{row * row % 20}" for row in range(200))))
    assert cli("build", data, "-o", project.folder / "one").returncode == 0
    data.unlink()
    assert cli("render", project.folder / "one/results.json", "-o", project.folder / "two").returncode == 0
    for name in ("results.json", "report.html", "report.pdf"):
        assert (project.folder / "one" / name).read_bytes() == (project.folder / "two" / name).read_bytes(), name


def test_one_bad_experiment_does_not_cost_the_others_or_leak_ids(project):
    project.write("good.csv", ROWS)
    project.write("bad.csv", "id,pred\nalice,a\nalice,b\n")
    project.write("truth.csv", "id,label\nalice,a\nbob,b\n")
    config = project.config("""
        formats: [html]
        experiments:
          - {name: bad, predictions: bad.csv, truth: truth.csv}
          - {name: gone, predictions: gone.csv}
          - {name: good, predictions: good.csv}
    """)
    run = cli("build", config)
    text = visible_text((project.folder / "reports/report.html").read_text())
    assert run.returncode == 2 and "alice" in run.stderr and "Traceback" not in run.stderr
    assert text.index("could not be read") < text.index("70 of 75")
    assert text.index("bad.csv, line 3") < text.index("What it got right")
    assert "alice" not in text and str(project.folder) not in text


def test_without_pango_the_rest_is_written(project):
    project.write("fake/weasyprint.py", "print('advice')\nraise OSError('cannot load library libpango')")
    environment = os.environ | {"PYTHONPATH": str(project.folder / "fake")}
    run = cli("build", project.write("a.csv", ROWS), "-f", "pdf,html", cwd=project.folder, env=environment)
    assert run.returncode == 2 and "install" in run.stderr and "Pango" in run.stderr and not run.stdout
    assert (project.folder / "reports/report.html").exists()


@pytest.mark.parametrize(
    ("content", "words"), [('{"format": 99}', "Upgrade"), ("{", "not valid JSON"), ('{"format": 1}', "damaged")]
)
def test_unusable_results(project, content, words):
    run = cli("render", project.write("results.json", content))
    assert run.returncode == 2 and words in run.stderr


def test_the_command_line_points_to_the_right_file_or_command(project):
    project.write("own.csv", ROWS)
    project.config("history: history\nformats: [junit]\nexperiments: [{name: m, predictions: own.csv}]")

    def said(*arguments):
        return cli("build", *arguments, cwd=project.folder).stderr

    assert "Did you mean `config.yaml`?" in said("confg.yaml") and "Did you mean" not in said("predictions.csv")
    assert "accepted: later runs" in said("config.yaml", "--accept")
    assert "`unconfuse render`" in said("reports/results.json")
