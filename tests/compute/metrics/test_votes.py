from collections import Counter

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

import unconfuse
from unconfuse import evaluate

VOTE = "majority_vote_accuracy"


def table(**groups):
    """Each group as "truth: answers", in which ? is no answer."""
    rows = [(name, text[0], answer) for name, text in groups.items() for answer in text[3:]]
    group, actual, predicted = zip(*rows, strict=True)
    return {"g": group, "actual": actual, "predicted": [None if each == "?" else each for each in predicted]}


def metrics(data):
    return evaluate(data, columns={"group": "g"}, invalid="wrong").metrics


def test_each_group_counts_once_a_tie_is_shared_and_no_answer_has_no_vote():
    data = table(won="a: aaaaaab", lost="b: aab", tied="c: abc", silent="a: ???", lone="b: ??b")
    assert metrics(data)[VOTE].value == pytest.approx((1 + 0 + 1 / 3 + 0 + 1) / 5)


@pytest.mark.parametrize(
    "data", [table(x="a: ab", y="b: bb", z="a: aa"), table(x="a: aab", y="b: bbb") | {"actual": list("aabbbb")}]
)
def test_it_needs_three_answers_to_one_question(data):
    assert VOTE not in metrics(data)


def test_it_is_a_share_of_the_groups_and_compares_like_any_metric(tmp_path):
    random = np.random.default_rng(0)
    actual, group = np.repeat(random.integers(2, size=150), 5), np.repeat(np.arange(150), 5)
    right, experiments = {}, []
    for name, skill in {"old": 0.6, "new": 0.8}.items():
        answers = np.where(random.random(750) < skill, actual, 1 - actual)
        right[name] = sum(Counter(row).most_common(1)[0][0] for row in (answers == actual).reshape(-1, 5))
        frame = {"id": np.arange(750), "question_id": group, "actual": actual, "predicted": answers}
        experiments.append({"name": name, "predictions": frame})
    config = {"experiments": experiments, "history": tmp_path / "history", "gates": [{"metric": VOTE, "min": 0.85}]}
    for _ in range(2):
        report = unconfuse.build(config, tmp_path, ["junit"])
    estimate = report.experiments["old"].metrics[VOTE]
    assert estimate.value == pytest.approx(right["old"] / 150)
    assert (estimate.low, estimate.high) == pytest.approx(
        proportion_confint(right["old"], 150, method="wilson"), abs=0.01
    )
    change = next(each for each in report.results.comparisons if not each.baseline_run).differences[VOTE]
    assert change.value == pytest.approx((right["new"] - right["old"]) / 150) and change.low > 0
    assert [gate.passed for gate in report.results.gates] == [False, True]
