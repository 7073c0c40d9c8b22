import runpy
from pathlib import Path

import pytest
from helpers import compared, from_config, joint, severities

SITUATIONS = runpy.run_path(Path(__file__).with_name("situations.py"))["SITUATIONS"]


def outcome(project, name):
    files, config, *_ = SITUATIONS[name]
    return compared(project, config, **files)


@pytest.mark.parametrize("name", SITUATIONS)
def test_the_decision_fits_the_situation(project, name):
    results = outcome(project, name)
    assert (results.comparisons[0].decision, results.verdict.status) == SITUATIONS[name][2:]
    assert results.verdict.next_step


def test_a_trade_off_names_its_price(project):
    results = outcome(project, "more found, more alarms")
    assert results.comparisons[0].break_even == pytest.approx(4)
    assert results.verdict.next_step == "Switch to “new” only if one missed “1” case costs more than 4 false alarms."


def test_the_margin_is_a_twentieth_of_the_error(project):
    assert outcome(project, "the same answers").comparisons[0].margin == pytest.approx(0.005)


@pytest.mark.parametrize(
    ("name", "code", "severity"),
    [
        ("better but for one site", "slice-regression", "critical"),
        ("the scores rank worse", "score-regression", "critical"),
        ("the mix got harder", "mix-shift", "warning"),
        ("costs favour the alarms", "class-regression", "warning"),
    ],
)
def test_findings(project, name, code, severity):
    assert severities(outcome(project, name).comparisons[0])[code] == severity


def test_that_many_rows_settle_it(project):
    rows = {"0,0,0": 130, "0,1,0": 10, "0,0,1": 5, "0,1,1": 5, "1,1,1": 135, "1,0,0": 15}

    def on(times):
        return compared(project, **joint(" ".join(f"{key}*{round(n * times)}" for key, n in rows.items()))).comparisons[
            0
        ]

    needed = on(1).rows_needed
    assert on(needed / 300).decision == "better" and on(needed / 900).decision == "inconclusive"


@pytest.mark.parametrize(
    ("gate", "expected"),
    [
        ("max_drop: 0.02", "inconclusive"),
        ("max_drop: 0.15", "passed"),
        ("max_drop: 0.15, strict: true", "failed"),
        ("min: 0.8", "passed"),
        ("min: 0.8, strict: true", "failed"),
        ("min: 0.6, strict: true", "passed"),
    ],
)
def test_a_gate_has_three_outcomes(project, gate, expected):
    files = SITUATIONS["a loss past a gate's limit"][0]
    results = compared(project, f"gates: [{{metric: recall, experiment: new, {gate}}}]", **files)
    assert (results.gates[0].outcome, results.passed) == (expected, expected != "failed")


def contest(rights, **config):
    matrices = ([[right, 1000 - right], [1000 - right, right]] for right in rights)
    return from_config(
        experiments=[{"name": name, "matrix": each} for name, each in zip("abcd", matrices, strict=False)], **config
    )


def test_a_contest_names_the_best_and_its_losers_are_no_incident():
    results = contest([900, 500, 905, 910])
    assert results.verdict.status == "good" and results.verdict.title == "“d”, “c” and “a” are level at the top."
    assert 0.9 < results.leaderboards[0].expected < 0.91 and "not to use “b”" in results.verdict.text
    assert contest([900, 800, 950]).verdict.next_step == "Choose “c”."
    assert contest([900, 800, 950], baseline="a").verdict.status == "critical"


def test_a_contest_on_few_rows_does_not_say_that_any_will_do():
    experiments = [{"name": str(right), "matrix": [[right, 40 - right], [40 - right, right]]} for right in (32, 34, 35)]
    assert from_config(experiments=experiments).verdict.next_step.endswith("test on more cases.")


@pytest.mark.parametrize("right", range(916, 926))
def test_a_contests_ranking_and_its_comparisons_agree(right):
    results = contest([900, 905, right])
    is_level = next(each.level_with_leader for each in results.leaderboards[0].standings if each.name == "a")
    assert is_level == (results.comparisons[1].decision != "better")
