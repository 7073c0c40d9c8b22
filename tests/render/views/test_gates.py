from helpers import document, report_html, visible_text
from rendered import several


def test_an_experiment_that_failed_a_gate_never_looks_fine():
    results = several(
        [[95, 5], [5, 95]],
        [[70, 30], [30, 70]],
        [[72, 28], [30, 70]],
        gates=[{"metric": "accuracy", "min": 0.8}],
        baseline="none",
    )
    text = visible_text(report_html(results))
    assert results.verdict.title == "“m2” and “m3” failed a gate." and "Next: Do not release “m2” or “m3”" in text
    assert text.split("The gates that were met")[0].count("Accuracy must be at least 80.0%") == 1
    assert "m3 Gate failed" in text and text.count("It failed 1 gate.") == 2
    assert "| m2 | Gate failed |" in document(results, "markdown").content.decode()
