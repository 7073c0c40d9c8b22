"""Nothing in an output folder is stale, and nothing is lost."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import cli, pairs
from nights import contents

import unconfuse
from unconfuse import UnconfuseError
from unconfuse.format_names import FORMAT_NAMES

ROWS = pairs("a,a*30 a,b*5 b,b*40")
LEDGER = ".written-by-unconfuse"


def build(project, formats="junit", names="one", right=40):
    experiments = ", ".join(f"{{name: {name}, predictions: {name}.csv, mistakes: 3}}" for name in names.split())
    for name in names.split():
        project.write(f"{name}.csv", ROWS + "b,b\n" * right)
    return unconfuse.build(project.config(f"experiments: [{experiments}]"), formats=[formats])


def files(folder):
    found = {path.relative_to(folder).as_posix(): content for path, content in contents(folder).items()}
    return {name: content for name, content in found.items() if name != LEDGER}


def current(folder):
    return {name for name in files(folder) if not name.startswith("set-aside/")}


@pytest.fixture(scope="module")
def every_format(tmp_path_factory):
    folder = tmp_path_factory.mktemp("every-format")
    (folder / "a.csv").write_text(ROWS)
    experiment = {"name": "gone", "predictions": folder / "a.csv", "mistakes": 3, "slices": ["predicted"]}
    unconfuse.build({"experiments": [experiment]}, folder / "reports", FORMAT_NAMES)
    return folder / "reports"


@pytest.mark.parametrize("has_ledger", [True, False])
@pytest.mark.filterwarnings("error::UserWarning")
def test_fewer_formats_and_experiments_leave_nothing_of_the_last_run(project, every_format, has_ledger):
    folder = shutil.copytree(every_format, project.folder / "reports")
    if not has_ledger:
        (folder / LEDGER).unlink()
    before = files(folder)
    theirs = {"notes.txt": "mine", "tables/mine.csv": "a,b\n", "cards/mine/README.md": "# Mine"}
    for name, text in theirs.items():
        project.write(f"reports/{name}", text)
    build(project)
    assert current(folder) == {"results.json", "junit.xml", "tables/one-mistakes.csv", *theirs}
    replaced = {"results.json", "junit.xml"} if has_ledger else set()
    assert {content for name, content in before.items() if name not in replaced} <= set(files(folder).values())
    assert all(name.endswith(".old") for name in files(folder).keys() - current(folder))


@pytest.mark.parametrize("has_ledger", [True, False])
def test_failed_builds_keep_the_last_good_documents(project, every_format, has_ledger):
    folder = shutil.copytree(every_format, project.folder / "reports")
    if not has_ledger:
        (folder / LEDGER).unlink()
    before = files(folder)
    for _ in range(3):
        with pytest.raises(UnconfuseError, match="no such file"):
            unconfuse.build(project.config("experiments: [{name: m, predictions: no.csv}]"), formats=FORMAT_NAMES)
    assert current(folder) == {"email.eml", "summary.md", "junit.xml"}
    assert sorted(before.values()) == sorted(files(folder / "set-aside").values())


def test_a_nightly_job_does_not_fill_the_folder(project):
    for night in range(6):
        build(project, "markdown,csv" if night % 2 else "junit", "one two" if night % 3 else "one", right=night)
        if night % 2:
            with pytest.raises(UnconfuseError):
                unconfuse.build(project.config("formats: junit\nexperiments: [{name: m, predictions: no.csv}]"))
    build(project, "markdown,csv,junit", "one two")
    assert not (project.folder / "reports/set-aside").exists()


def test_documents_of_the_same_results_stay(project):
    build(project)
    folder = project.folder / "reports"
    stored = project.write("reports/results.json", json.dumps(json.loads((folder / "results.json").read_bytes())))
    before = files(folder)
    assert cli("render", stored, "-f", "markdown").returncode == 0
    assert before.items() < files(folder).items() and current(folder) == {*before, "summary.md"}


def test_computing_into_a_folder_sets_its_documents_aside(project):
    build(project)
    project.write("one.csv", ROWS)
    assert cli("compute", "config.yaml", "-o", "reports", cwd=project.folder).returncode == 0
    assert current(project.folder / "reports") == {"results.json"}


@pytest.mark.parametrize("name", ["summary.md", "junit.xml", "results.json", "tables/metrics.csv"])
@pytest.mark.parametrize("was_ours", [True, False])
def test_what_someone_else_wrote_or_edited_is_kept_for_good(project, name, was_ours):
    if was_ours:
        build(project, "markdown,junit,csv")
    path = project.folder / "reports" / name
    mine = (path.read_bytes() if was_ours else b"") + b"my words"
    project.write(f"reports/{name}", mine)
    with pytest.warns(UserWarning, match="has changed since" if was_ours else "was not written by unconfuse"):
        build(project, "markdown,junit,csv")
    assert b"my words" not in path.read_bytes()
    for formats in ("html", "markdown,junit,csv"):
        build(project, formats, right=3)
    assert mine in files(project.folder / "reports").values()


def test_another_tools_junit_file_stays_if_it_is_not_in_the_way(project):
    theirs = project.write("reports/junit.xml", '<testsuites name="pytest tests"/>')
    build(project, "markdown")
    assert theirs.exists()


def test_modes_and_links_outlast_a_failed_build(project):
    build(project, "markdown,junit")
    summary, mistakes = (project.folder / "reports" / name for name in ("summary.md", "tables/one-mistakes.csv"))
    published = summary.rename(project.folder / "published.md")
    summary.symlink_to(published)
    for path in (published, mistakes):
        path.chmod(0o600)
    with pytest.raises(UnconfuseError):
        unconfuse.build(project.config("formats: junit\nexperiments: [{name: m, predictions: no.csv}]"))
    assert not published.exists()
    build(project, "markdown", right=1)
    assert summary.is_symlink() and {path.stat().st_mode & 0o777 for path in (published, mistakes)} == {0o600}


def test_a_ledger_cannot_name_files_outside_its_folder(project):
    outside = project.write("mine.txt", "mine")
    entry = {"sha256": "", "results": "other"}
    project.write(f"reports/{LEDGER}", json.dumps({"files": {"../mine.txt": entry, str(outside): entry}}))
    build(project)
    assert outside.read_text() == "mine"


def test_saving_by_name_replaces_only_unconfuses_own_file(project):
    report = unconfuse.evaluate([0, 1, 1], [0, 1, 0])
    path = project.write("README.md", "my project")
    with pytest.warns(UserWarning, match="was not written by unconfuse"):
        report.save(path)
    unconfuse.evaluate([0, 1, 1], [0, 1, 1]).save(path)
    assert list(files(project.folder / "set-aside").values()) == [b"my project"]
    assert {each.name for each in project.folder.iterdir()} == {"README.md", "set-aside"}


@pytest.mark.parametrize(("name", "start"), [("out.html", b"<!doctype"), ("out.md", b"##"), ("out.json", b"{")])
def test_an_output_that_is_named_like_a_document_is_that_file(project, name, start):
    config = {"experiments": [{"name": "m", "predictions": project.write("a.csv", ROWS), "mistakes": 2}]}
    unconfuse.build(config, project.folder / "new" / name)
    assert list(contents(project.folder / "new")) == [Path(project.folder, "new", name)]
    assert start in (project.folder / "new" / name).read_bytes()[:40]
    with pytest.raises(UnconfuseError, match="one file"):
        unconfuse.build(config, project.folder / name, ["pdf"])
    (project.folder / "a.csv").unlink()
    with pytest.raises(UnconfuseError):
        unconfuse.build(config, project.folder / "new" / name)
    assert files(project.folder / "new/set-aside") and (name == "out.md") == (project.folder / "new" / name).exists()
