import numpy as np
from helpers import documents, report_html, visible_text

from unconfuse import evaluate

random = np.random.default_rng(0)
ACTUAL = np.repeat(np.arange(60), 100)
STRAY = np.where(random.random(6000) < 0.1, random.integers(60, size=6000), ACTUAL)


def test_classes_that_are_taken_for_each_other_form_groups_and_a_catch_all_joins_none():
    predicted = np.where(random.random(6000) < 0.1, 59, STRAY)
    for group in ([3, 17, 40, 41], [5, 6, 7]):
        predicted = np.where(
            np.isin(ACTUAL, group) & (random.random(6000) < 0.5), random.choice(group, 6000), predicted
        )
    results = evaluate(ACTUAL, predicted).results
    first, second, *rest = results.experiments[0].confused_groups
    assert (first.classes, second.classes) == ([3, 17, 40, 41], [5, 6, 7]) and all(
        len(each.classes) == 2 for each in rest
    )
    wrong = np.isin(ACTUAL, first.classes) & (predicted != ACTUAL)
    assert (first.count, first.share) == ((within := np.isin(predicted[wrong], first.classes)).sum(), within.mean())
    assert "among themselves Classes Mix-ups Share of their mistakes 3 · 17 · 40 · 41" in visible_text(
        report_html(results)
    )


def test_mistakes_at_random_form_no_group():
    assert evaluate(ACTUAL, STRAY).results.experiments[0].confused_groups == []


def test_every_class_says_what_it_is_taken_for():
    predicted = ACTUAL.copy()
    predicted[:7], predicted[7:10], predicted[900:904] = 30, 31, 0
    results = evaluate(ACTUAL, predicted).results
    text = visible_text(report_html(results))
    assert "0 taken for 30 (7) 90 of 100" in text and "92.8% 30 (7), 31 (3) 9 (4)" in text
    (table,) = (each for each in documents(results, "csv") if each.name == "tables/classes.csv")
    assert table.content.decode().splitlines()[1].endswith('"30",7,"9",4')
