import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from helpers import ROOT, severities
from nights import CONFIG, against, assert_whole, contents, night, tonight

import unconfuse
from unconfuse import UnconfuseError


@pytest.mark.parametrize("victim", ["runs/*/results.json", "runs/*/summary.json", "runs/*/*.json", "outcomes/*"])
@pytest.mark.filterwarnings("ignore:.*damaged")
def test_one_damaged_run_costs_nothing_else(project, victim):
    night(project)
    latest = night(project, a=481).history.run.id
    for path in (project.folder / "history").glob(victim):
        if latest in str(path):
            path.write_bytes(path.read_bytes()[:50])
    before = contents(project.folder / "history/runs")
    assert severities(night(project, c=0).comparisons[0])["class-regression"] == "critical"
    assert before.items() <= contents(project.folder / "history/runs").items()


def test_a_newer_format_is_named_and_left_alone(project):
    night(project)
    (summary,) = (project.folder / "history").glob("runs/*/summary.json")
    summary.write_text('{"format": 99}')
    before = contents(project.folder / "history")
    with pytest.raises(UnconfuseError, match="Upgrade unconfuse"):
        night(project, a=500)
    assert contents(project.folder / "history") == before
    assert unconfuse.load(project.folder / "reports/results.json").per_class["a"].tp == 500


def test_someone_elses_index_is_not_overwritten(project):
    index = project.write("history/index.html", "my site")
    with pytest.raises(UnconfuseError, match="left alone"):
        night(project)
    assert index.read_text() == "my site" and assert_whole(project.folder / "history", 1)


@pytest.mark.filterwarnings("ignore:.*has changed since")
@pytest.mark.parametrize("writes", range(8))
def test_a_full_disk_at_any_write_loses_nothing(project, monkeypatch, writes):
    night(project)
    before, real, left = contents(project.folder / "history/runs"), os.fsync, iter(range(writes))

    def until_full(descriptor):
        if not os.path.isdir(descriptor) and next(left, None) is None:  # noqa: PTH112
            raise OSError(28, "No space left on device")
        real(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", until_full)
        with pytest.raises(UnconfuseError, match="No space"):
            night(project, a=490)
    assert before.items() <= contents(project.folder / "history/runs").items()
    assert not list(project.folder.rglob(".draft*")) and against(night(project))["previous"].paired
    assert_whole(project.folder / "history")


KILLED_AT_STEP = """
import os, signal, sys
from unconfuse.cli import main
steps = iter(range(int(sys.argv.pop())))
def count(event, arguments):
    changes_disk = event in ("os.rename", "os.mkdir", "os.remove") or (event == "open" and "x" in str(arguments[1]))
    if changes_disk and "history" in str(arguments[0]) and next(steps, None) is None:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
main()
"""


@pytest.mark.filterwarnings("ignore:.*has changed since")
@pytest.mark.parametrize("half", [0, 1])
def test_a_kill_before_any_change_to_the_disk_leaves_the_archive_whole(project, half):
    night(project)
    night(project)
    for step in range(half, 100, 2):
        before = contents(project.folder / "history/runs")
        command = [sys.executable, "-c", KILLED_AT_STEP, "build", "config.yaml", "-f", "junit", str(step)]
        status = subprocess.run(command, cwd=project.folder, capture_output=True, check=False).returncode
        assert before.items() <= contents(project.folder / "history/runs").items()
        assert_whole(project.folder / "history")
        assert all(each.paired for each in night(project).comparisons)
        if status != -signal.SIGKILL:
            break
    assert status == 0 and step > 15 and not list((project.folder / "history").rglob(".[du]*"))


def test_builds_at_once_take_turns(project):
    tonight(project)
    command = [sys.executable, "-m", "unconfuse", "build", project.config(CONFIG)]
    builds = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(4)]
    assert [each.wait() for each in builds] == [0] * 4
    archive = assert_whole(project.folder / "history", 4)
    assert [archive.results(each.run.id).history.previous for each in archive.runs] == [
        None,
        *(each.run for each in archive.runs[:-1]),
    ]
    assert "4 runs" in (project.folder / "history/index.html").read_text()


@pytest.mark.parametrize("version", [1, 2])
def test_an_archive_of_every_format_opens_whole(project, version):
    shutil.copytree(ROOT / f"tests/format-{version}", project.folder, dirs_exist_ok=True)
    for path in (project.folder / "history").glob("runs/*/results.json"):
        report = unconfuse.load(path)
        assert holds(json.loads(report.results.to_json()), json.loads(path.read_bytes()))
        assert report.save(project.folder / "again.html").stat().st_size
    results = unconfuse.build(project.folder / "config.yaml").results
    earlier = [each for each in results.comparisons if each.baseline_run]
    assert len({each.candidate for each in earlier}) == 3 and all(each.paired_by == "id" for each in earlier)


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return all(map(holds, whole, part)) and len(whole) == len(part) if isinstance(part, list) else whole == part
