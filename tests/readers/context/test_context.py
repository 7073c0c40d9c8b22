from datetime import date

import numpy as np
import polars as pl
import pytest
from explained import answered, conditions, explained, rows

TABLET, WRONG = pl.col("device") == "tablet", pl.col("actual") != pl.col("predicted")


def test_ids_and_columns_that_give_the_game_away_are_left_out():
    frame = answered(rows()).with_row_index("serial")
    frame = frame.with_columns(
        ok=~WRONG,
        said=pl.format("class {}", "predicted"),
        kind=pl.format("class {}", "actual"),
        gap=WRONG + pl.col("amount") / 1e4,
        store_id=pl.col("age"),
        old_pred_name=pl.col("age") % 2,
        credit_score=pl.col("age") * 7,
        breed=pl.format("{}{}", "actual", "device"),
    )
    result = explained(frame)
    assert result.searched == ["device", "age", "amount", "credit_score", "breed"] and not result.weak_spots
    assert "left out `ok`, `said`, `kind` and `gap`" in " ".join(result.method.notes)
    assert explained(frame, explain=["store_id"]).searched == ["store_id"]


def test_the_columns_of_classes_and_labels_are_not_searched():
    frame = answered(rows()).with_columns(p0=0.8 - 0.6 * pl.col("predicted"), p1=0.2 + 0.6 * pl.col("predicted"))
    assert explained(frame).searched == ["device", "age", "amount"]
    labels = frame.select("device", true_a="actual", pred_a="predicted", true_b="predicted", pred_b="actual")
    assert explained(labels, task="multilabel").searched == ["device"]


def test_what_few_rows_or_one_group_share_is_never_printed(project):
    number = np.arange(3000)
    frame = rows(
        city=np.where(number < 19, "SECRET", "Rome"),
        text=[f"note {each} {'secret' if each < 19 else 'public'}" for each in number],
    )
    assert "secret" not in explained(answered(frame, pl.col("city") == "SECRET", 1.0, 0.01)).model_dump_json().lower()
    people = rows(patient=number // 100, mail=[f"secret{each}" for each in number // 100])
    people = answered(people, pl.col("patient").is_in([1, 3, 7, 11, 13, 17, 19, 23]), 1.0, 0.01)
    assert "secret" not in explained(people, explain=["mail"]).model_dump_json()
    assert "record" not in explained(people.with_columns(record=pl.col("patient") * 7 + 1000)).searched
    assert "is the group column" in project.refusal(people.write_csv(), "explain: [patient]")
    assert "no column `colour`" in project.refusal(settings="explain: colour")


def test_the_ends_of_a_range_are_round_and_inclusive():
    frame = answered(rows(6000), pl.col("amount").is_between(31.234, 47.891), 0.9)
    (spot,) = explained(frame).weak_spots
    low, high = spot.conditions[0].low, spot.conditions[0].high
    assert (round(low, 1), round(high, 2)) == (low, high) and spot.n == frame["amount"].is_between(low, high).sum()


def test_columns_come_from_either_file_after_a_join_and_dropped_rows(project):
    frame = answered(rows(), TABLET & (pl.col("age") >= 60), 0.9).with_row_index("id")
    project.write("truth.csv", frame.select("id", "actual", "device").reverse().write_csv(separator=";"))
    answers = frame.select("id", "age", predicted=pl.when(pl.col("id") % 50 > 0).then("predicted"))
    result = project.run(answers.write_csv(), "truth: truth.csv, invalid: drop, explain: yes")
    assert conditions(result) == [
        [{"column": "age", "low": 60, "high": None}, {"column": "device", "values": ["tablet"]}]
    ]


@pytest.mark.parametrize("form", ["{} kg", "${}", "{}€", " {}.0"])
def test_a_measurement_may_carry_its_unit(form):
    frame = answered(rows(), pl.col("age") >= 80, 0.9).with_columns(age=pl.format(form, "age"))
    assert conditions(explained(frame)) == [[{"column": "age", "low": 80, "high": None}]]


def test_odd_columns_do_no_harm():
    number = np.arange(3000)
    odd = {
        "empty": pl.Series([None] * 3000, dtype=pl.String),
        "nothing": [np.nan] * 3000,
        "same": ["x"] * 3000,
        "huge": np.where(number % 3, 1e300 * np.sin(number), np.inf),
        "tiny": 1e-300 * np.sin(number),
        "lists": [[1, 2]] * 3000,
        "marks": [f"{'!' * (each % 70)} ?" for each in number],
        "unclear": [f"0{1 + each % 9}/0{1 + each % 7}/2026" for each in number],
        "broken": [f"2026-{each % 20:02}-{each % 41:02}" for each in number],
        "wait": number.astype("timedelta64[ms]"),
        "flag": number % 2 == 0,
    }
    assert conditions(explained(answered(rows(**odd), TABLET))) == [[{"column": "device", "values": ["tablet"]}]]
    assert explained(answered(rows(12))).weak_spots == explained(answered(rows(), elsewhere=0)).weak_spots == []


def timed(*times):
    return "actual,predicted,at\n" + "".join(f'{at % 2},1,"{time}"\n' for at, time in enumerate(times))


@pytest.mark.parametrize(
    "times",
    [
        ("2026-03-04", "2026-03-14T23:59:59.5-08:00"),
        ("2026/3/4 1:00", " 2026/03/14 11:30 PM"),
        ("04/03/2026", "14/03/2026 10:00"),
        ("3/4/26", "3/14/26"),
        ("4.3.2026", "14.3.2026"),
        ("4 Mar 2026", "Saturday, March 14th, 2026 9:00 PM"),
        ("04-MAR-26", "14-Mar-26"),
        ("20260304", "20260314"),
        ("1772625600", "1773489600.5"),
        ("1772625600000", "1773489600000"),
    ],
)
def test_times_as_people_write_them(project, times):
    result = project.run(timed(*times, "", "NA"), "columns: {time: at}")
    assert [each.start for each in result.timeline.points] == [date(2026, 3, 4), date(2026, 3, 14)]
    assert "The timeline leaves out 2 rows with no time." in result.method.notes


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (("03/04/2026", "05/04/2026"), "the day or the month first"),
        (("2026-03-04", "2026-03-05", "2026-02-30"), "line 4: `at` holds no time"),
        (("1", "2"), "line 2: `at` holds no time"),
        (("", ""), "`at` is empty"),
    ],
)
def test_times_that_cannot_be_read(project, times, cause):
    assert cause in project.refusal(timed(*times), "columns: {time: at}")


def test_a_period_needs_times(project):
    assert "needs a column of times" in project.refusal(timed("2026-03-04", "2026-03-05"), "period: week")
