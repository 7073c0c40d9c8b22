import re
import runpy
import shlex
from pathlib import Path

import pytest
import yaml
from helpers import ROOT, cli

from unconfuse.config import loading

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_pages_are_current():
    for name, text in runpy.run_path(ROOT / "docs/make_reference.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "run make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]+)(?:#([^)]+))?\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            assert anchor in re.findall(
                r"^#+-(.*)", (page.parent / target).read_text("utf-8").lower().replace(" ", "-"), re.MULTILINE
            )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(python|yaml)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path, monkeypatch):
    """Python and commands run in order, in one folder. A config that starts with its file's name is saved as that."""
    monkeypatch.chdir(tmp_path)
    for name in ("predictions", "old", "new"):
        Path(f"{name}.csv").write_text("actual,predicted\n" + "a,a\nb,b\nb,a\n" * 9)
    variables = {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(code, variables)
        elif language == "yaml" and "jobs" not in yaml.safe_load(code):
            path = Path((re.findall(r"\A# (\w+\.yaml)", code) or ["example.yaml"])[0])
            path.write_text(code)
            assert loading.from_file(path).config.experiments
        elif language == "sh":
            for line in re.findall(r"^unconfuse ([^>#\n]*)", code, re.MULTILINE):
                run = cli(*shlex.split(line))
                assert run.returncode == 0, run.stderr
