import datetime

import pytest
from helpers import visible_text
from nights import CONFIG, against, night

import unconfuse
from unconfuse import UnconfuseError


def index(project):
    return visible_text((project.folder / "history/index.html").read_text())


def test_a_trend_is_captioned_from_its_first_run_to_its_last(project):
    for found in (600, 60, 300):
        night(project, "headline: accuracy", a=found)
    assert "Accuracy, from 99.6% to 69.6% over 3 runs; 45.6% at worst" in index(project)


def test_an_experiment_that_fails_tonight_keeps_its_trend(project):
    other = "  - {name: other, predictions: other.csv, headline: accuracy}\n"
    project.write("other.csv", "actual,predicted\n" + "a,a\nb,b\n" * 20)
    night(project, other, {"date": datetime.date(2020, 3, 1)})
    project.write("other.csv", "")
    for _ in range(2):
        with pytest.raises(UnconfuseError):
            night(project, other)
    assert "Not evaluated 100% on 2020-03-01" in index(project)
    assert (project.folder / "history/index.html").read_text().count("<polyline") == 2


@pytest.mark.parametrize("nights_before", [0, 1])
def test_a_night_with_no_input_is_shown_and_never_compared_with(project, nights_before):
    earlier = [night(project).history.run for _ in range(nights_before)]
    project.write("tonight.csv", "")
    with pytest.raises(UnconfuseError):
        unconfuse.build(project.config(CONFIG), label="abc123")
    assert "abc123 Build failed No input could be read." in index(project)
    assert ("Not evaluated" in index(project)) == bool(earlier)
    results = night(project, a=481)
    assert [each.baseline_run.id for each in against(results).values()] == [run.id for run in earlier]
    assert "Build failed" in index(project) and "Not evaluated" not in index(project)


def test_an_edited_index_is_set_aside(project):
    night(project)
    path = project.folder / "history/index.html"
    path.write_text(path.read_text() + "my note")
    with pytest.warns(UserWarning, match="has changed since"):
        night(project)
    assert [each.read_text()[-7:] for each in project.folder.glob("history/set-aside/*")] == ["my note"]
