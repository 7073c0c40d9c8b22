from datetime import date

import numpy as np
import polars as pl
import pytest
from explained import answered, rows
from helpers import report_html, severities, visible_text
from sklearn.metrics import accuracy_score

from unconfuse import evaluate

DAYS = np.random.default_rng(2).integers(84, size=6000)
FRAME = rows(6000, day=np.datetime64("2026-01-05") + DAYS, week=DAYS // 7)
WEEK = pl.col("week")


def over_time(frame, **settings):
    return evaluate(frame, columns={"time": "day"}, **settings).results


def test_a_lasting_fall_has_its_monday_and_each_week_its_figure():
    results = over_time(frame := answered(FRAME, WEEK >= 7, 0.2))
    (result,) = results.experiments
    assert (result.timeline.period, result.timeline.onset) == ("week", date(2026, 2, 23))
    weeks = frame.sort("week").partition_by("week")
    assert [(each.n, each.headline.value) for each in result.timeline.points] == [
        (len(each), pytest.approx(accuracy_score(each["actual"], each["predicted"]))) for each in weeks
    ]
    assert severities(result) == {"drift": "warning"}
    assert "worse in the week of 23 February 2026" in visible_text(report_html(results))


@pytest.mark.parametrize(
    ("bad", "onset", "low", "findings"),
    [
        (WEEK < 0, None, [], []),
        (WEEK == 8, None, [8], []),
        (WEEK.is_between(7, 10), None, [7, 8, 9, 10], []),
        (WEEK < 3, None, [0, 1, 2], []),
        (WEEK == 11, None, [11], ["recent-fall"]),
        (WEEK.is_in([1, 2, 3, 10, 11]), date(2026, 3, 16), [1, 2, 3, 10, 11], ["drift"]),
    ],
)
def test_only_a_fall_that_lasts_is_drift(bad, onset, low, findings):
    (result,) = over_time(answered(FRAME, bad, 0.3)).experiments
    assert (result.timeline.onset, list(severities(result))) == (onset, findings)
    assert [at for at, each in enumerate(result.timeline.points) if each.is_low] == low


def test_a_rare_class_is_watched_and_its_growth_is_no_fall():
    luck, is_rare = np.random.default_rng(3).random(6000), pl.col("actual") == 1
    growing = FRAME.with_columns(actual=(luck < np.where(DAYS >= 42, 0.3, 0.03)) * 1)
    assert over_time(answered(growing, is_rare, 0.5, 0.02)).experiments[0].timeline.fall is None
    missed = answered(FRAME.with_columns(actual=(luck < 0.02) * 1), is_rare & (WEEK >= 6), 0.8, 0.2)
    assert over_time(missed).experiments[0].timeline.fall.of_class == "1"


@pytest.mark.parametrize(("period", "points", "first"), [("day", 84, date(2026, 1, 5)), ("month", 3, date(2026, 1, 1))])
def test_other_periods(period, points, first):
    timeline = over_time(answered(FRAME), period=period).experiments[0].timeline
    assert (len(timeline.points), timeline.points[0].start) == (points, first)


def test_one_period_shows_no_trend():
    assert "no trend to show" in report_html(over_time(answered(FRAME.filter(WEEK == 0)), period="week"))
