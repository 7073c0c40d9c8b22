"""A build that has no results says so wherever a job would pass on its verdict."""

import email.policy
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import pairs

import unconfuse
from unconfuse import UnconfuseError, pipeline

TOP = "title: Routing\noutput: out\nformats: [markdown, junit, email]\nemail: {to: team@example.com}\n"
EXPERIMENTS = "experiments:\n  - {name: m, predictions: a.csv}\n"


@pytest.fixture
def folder(project):
    project.write("a.csv", pairs("a,a*30 a,b*5 b,b*40"))
    unconfuse.build(project.config(TOP + EXPERIMENTS), formats=["markdown", "junit", "html"])
    return project.folder / "out"


def assert_told(folder, cause):
    message = email.message_from_bytes((folder / "email.eml").read_bytes(), policy=email.policy.default)
    assert (message["To"], message["Subject"]) == ("team@example.com", f"[Build failed] Routing: {cause}")
    texts = message.get_body().get_content(), (folder / "summary.md").read_text(), (folder / "junit.xml").read_text()
    assert cause in texts[0] and cause in texts[1] and ElementTree.fromstring(texts[2]).get("errors") == "1"
    assert not (folder / "report.html").exists() and str(folder.parent) not in "".join(texts)
    return texts


def test_no_input(project, folder):
    (project.folder / "a.csv").unlink()
    with pytest.raises(UnconfuseError, match="no such file"):
        unconfuse.build(project.folder / "config.yaml")
    assert all("a.csv: no such file" in text for text in assert_told(folder, "No input could be read."))


@pytest.mark.parametrize(
    ("rest", "options"),
    [
        (EXPERIMENTS + "gate: []", {}),
        (EXPERIMENTS + "  - {name: [unclosed\n", {}),
        (EXPERIMENTS + "<<<<<<< HEAD\n", {}),
        (EXPERIMENTS + "branding: {logo: gone.png}", {}),
        (EXPERIMENTS + "gates: [{metric: nothing, min: 1}]", {}),
        (EXPERIMENTS, {"date": "soon"}),
        ("", {}),
    ],
)
def test_a_wrong_setting(project, folder, rest, options):
    with pytest.raises(UnconfuseError):
        unconfuse.build(project.config(TOP + rest), **options)
    assert_told(folder, "A setting is wrong.")


def test_a_crash(project, folder, monkeypatch):
    monkeypatch.setattr(pipeline, "_evaluate", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        unconfuse.build(project.folder / "config.yaml")
    assert_told(folder, "It stopped before it had results.")


def test_a_killed_build_leaves_nothing_to_send(project, folder):
    code = "import os, unconfuse.api as a; a.pipeline._evaluate = lambda *_: os._exit(9); a.build('config.yaml')"
    assert subprocess.run([sys.executable, "-c", code], cwd=project.folder, check=False).returncode == 9
    assert not (folder / "summary.md").exists() and not (folder / "junit.xml").exists()


def test_a_first_build_that_fails_makes_no_folder(project):
    with pytest.raises(UnconfuseError):
        unconfuse.build(project.config(EXPERIMENTS))
    assert [path.name for path in project.folder.iterdir()] == ["config.yaml"]
