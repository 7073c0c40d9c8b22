import json
import re
import shutil

import pytest
from helpers import cli, pairs, report_html, severities, visible_text
from nights import CONFIG, against, contents, night, tonight

import unconfuse
from unconfuse import UnconfuseError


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


def test_a_trend_reaches_back_to_the_run_that_tonight_is_compared_with(project, monkeypatch):
    monkeypatch.setattr("unconfuse.history.since._RUNS_IN_A_TREND", 6)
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


@pytest.mark.parametrize("is_of_format_1", [False, True])
def test_costs_at_other_prices_or_rates_are_not_the_usual_level(project, is_of_format_1):
    def build(misses, settings):
        project.write("a.csv", pairs(f"0,0*900 0,1*100 1,1*{500 - misses} 1,0*{misses}"))
        experiment = f"{{name: m, predictions: a.csv, costs: {{false_negative: 9, false_positive: 1}}, {settings}}}"
        return unconfuse.build(project.config(f"history: history\nformats: []\nexperiments: [{experiment}]")).results

    for misses in (50, 52, 49, 51, 48, 53):
        build(misses, "")
    for path in (project.folder / "history").glob("runs/*/summary.json") if is_of_format_1 else ():
        summary = json.loads(path.read_text())
        for key in ("meanings", "values", "restarts"):
            del summary["experiments"]["m"][key]
        path.write_text(json.dumps(summary | {"format": 1}))
    build(50, "prevalence: 5%")
    results = build(150, "prevalence: 5%")
    assert against(results)["previous"].usual is None and results.verdict.status == "critical"
    assert [bool(point.headline) for point in results.history.experiments["m"].trend] == [False] * 6 + [True] * 2
