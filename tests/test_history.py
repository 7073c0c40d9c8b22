import json
import os
import re
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, cli, report_html, severities, visible_text

import unconfuse
from unconfuse import UnconfuseError
from unconfuse.history.archive import Archive

ACTUAL = np.repeat(["a", "b", "c"], [600, 360, 40])
CONFIG = "history: history\nformats: [html]\nexperiments:\n  - {name: model, predictions: tonight.csv}\n"


def tonight(project, a=480, b=360, c=36, first_id=0):
    """Predictions that find this many of each class."""
    found = np.concatenate([np.arange(600) < a, np.arange(360) < b, np.arange(40) < c])
    predicted = np.where(found, ACTUAL, np.where(ACTUAL == "a", "b", "a"))
    rows = (
        f"user-{first_id + row},{truth},{answer}\n"
        for row, (truth, answer) in enumerate(zip(ACTUAL, predicted, strict=True))
    )
    project.write("tonight.csv", "id,actual,predicted\n" + "".join(rows))


def night(project, extra="", options=None, **found):
    tonight(project, **found)
    return unconfuse.build(project.config(CONFIG + extra), formats=["junit"], **options or {}).results


def against(results):
    return {each.baseline_run.role: each for each in results.comparisons}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_whole(folder, runs=None):
    archive = Archive.read(folder)
    assert not archive.damaged and runs in (None, len(archive.runs))
    for each in archive.runs:
        assert archive.results(each.run.id).history.run == each.run
        assert all(
            (folder / "runs" / each.run.id / name).read_text().rstrip().endswith("</html>") for name in each.documents
        )
    return archive


def test_a_collapse_under_rising_accuracy_leads_the_page_and_fails_the_gate(project):
    night(project)
    tonight(project, a=580, c=0)
    run = cli("build", project.config(CONFIG + "gates: [{finding: critical}]"), "--label", "abc123")
    text = visible_text((project.folder / "reports/report.html").read_text())
    assert run.returncode == 1 and "gate failed" in run.stderr
    assert 0 < text.index("Accuracy rose, but “model” stopped finding “c”") < 400 and "paired by id" in text
    links = re.findall(r'href="(runs/[^"]+)"', (project.folder / "history/index.html").read_text())
    assert len(links) == 3 and all((project.folder / "history" / link).exists() for link in links)


def test_running_again_does_not_make_a_regression_normal_but_accepting_does(project):
    night(project, c=0)
    night(project, a=380)  # better on c, worse on a
    night(project, a=380, options={"accept": True})
    night(project, a=380, c=0)
    again = night(project, a=380, c=0)
    assert against(again)["previous"].findings == [] and again.verdict.title.endswith("stopped finding “c”.")
    assert severities(again.experiments[0])["stale-input"] == "warning"
    night(project, a=380, c=0, options={"accept": True})
    assert all(each.findings == [] for each in night(project, a=380, c=0).comparisons)


def test_a_gain_that_never_became_the_reference_is_still_defended(project):
    for found in (30, 33, 36, 26):
        night(project, c=found)
    assert against(night(project, c=26))["last accepted"].verdict.status == "critical"


def test_a_slow_decline_is_caught(project):
    nights = [night(project, a=480 - 4 * number) for number in range(6)]
    assert all(against(each)["previous"].findings == [] for each in nights[1:])
    assert against(nights[-1])["reference"].paired and "class-regression" in severities(
        against(nights[-1])["reference"]
    )


def test_row_records_hold_no_text_and_are_kept_only_for_references(project):
    project.write("history/outcomes/mine.npz", "not ours")
    project.write("history/runs/notes.txt", "not ours")
    for number in range(6):
        night(project, a=480 + number % 2, options={"label": f"v{number}"})
    records = list((project.folder / "history/outcomes").glob("2*.npz"))
    assert len(records) == 2 and not any(
        b"user-" in content for content in contents(project.folder / "history").values()
    )
    pinned = against(night(project, "reference: v2"))["reference"]
    assert (pinned.baseline_run.label, pinned.paired) == ("v2", False)
    assert (project.folder / "history/outcomes/mine.npz").exists() and (
        project.folder / "history/runs/notes.txt"
    ).exists()


def test_a_backfilled_run_sees_only_its_own_past(project):
    night(project, options={"date": "2020-03-01", "label": "march"})
    night(project, options={"label": "today"})
    backfilled = night(project, options={"date": "2020-04-01"})
    assert backfilled.history.previous.label == "march" and backfilled.created.month == 4
    assert night(project).history.previous.label == "today"
    with pytest.raises(UnconfuseError, match="future"):
        night(project, options={"date": "2999-01-01"})


def test_experiments_classes_findings_and_test_sets_come_and_go(project):
    night(project, "  - {name: gone, matrix: [[5, 1], [1, 5]]}", c=0)
    tonight(project, first_id=5000)
    project.write("tonight.csv", (project.folder / "tonight.csv").read_text() + "x,d,d\n")
    results = unconfuse.build(project.config(CONFIG + "  - {name: fresh, matrix: [[5, 1], [1, 5]]}")).results
    since = results.history.experiments
    assert (results.history.experiments_gone, since["fresh"].previous, since["model"].classes_added) == (
        ["gone"],
        None,
        ["d"],
    )
    assert [each.code for each in (*since["model"].new_findings, *since["model"].resolved_findings)] == [
        "small-sample",
        "class-never-found",
    ]
    assert [point.new_test_set for point in since["model"].trend] == [False, True]
    assert "marks a change of test set" in (project.folder / "reports/report.html").read_text()


@pytest.mark.parametrize(
    ("content", "settings", "metric"),
    [
        ("actual,score,sample_weight\n" + "1,0.9,2\n0,0.6,1\n1,0.4,1\n0,0.1,3\n" * 20, "headline: roc_auc", "roc_auc"),
        ("actual,pred\n" + "1,1\n0,1\n0,0\n" * 20, "costs: {false_negative: 5, false_positive: 1}", "cost_per_row"),
        ("actual,pred\n" + "a;b,a\nb,b\n,a\n" * 20, "task: multilabel", "macro_f1"),
    ],
    ids=["scores", "costs", "labels"],
)
def test_every_kind_of_task_compares_with_and_without_its_record(project, content, settings, metric):
    project.write("a.csv", content)
    config = project.config(
        f"history: history\nformats: []\nexperiments: [{{name: m, predictions: a.csv, {settings}}}]"
    )
    unconfuse.build(config)
    (paired,) = unconfuse.build(config).results.comparisons
    shutil.rmtree(project.folder / "history/outcomes")
    unpaired = unconfuse.build(config).results.comparisons[0]
    assert (paired.paired, unpaired.paired, paired.headline) == (True, False, metric)
    assert paired.headline_test.value == unpaired.headline_test.value == pytest.approx(0)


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
    summary.write_text('{"format": 2}')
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


@pytest.mark.parametrize("writes", range(7))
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


def test_a_format_1_archive_opens_whole(project):
    shutil.copytree(ROOT / "tests/format-1", project.folder, dirs_exist_ok=True)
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


def test_a_trend_reaches_back_to_the_run_that_tonight_is_compared_with(project, monkeypatch):
    monkeypatch.setattr("unconfuse.history.past._RUNS_IN_A_TREND", 6)
    for day in range(1, 13):
        results = night(project, a=480 - day % 2, options={"date": f"2020-01-{day:02}"})
    trend = results.history.experiments["model"].trend
    assert against(results)["reference"].baseline_run.created == trend[0].created
    assert [(point.created.day, point.runs_ago) for point in trend] == [
        (1, 11),
        (4, 8),
        (7, 5),
        (10, 2),
        (11, 1),
        (12, 0),
    ]
    assert "6 of the last 12 runs" in visible_text(report_html(results))
