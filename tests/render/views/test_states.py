from xml.etree import ElementTree

import pytest
from helpers import compared, document, from_config, pairs, report_html, visible_text
from rendered import everything, several

from unconfuse.model.results import Failure, GateResult, Verdict


def strangers(**config):
    """The second has other classes than its baseline."""
    experiments = [
        {"name": name, "classes": classes, "matrix": [[95, 5], [5, 95]]}
        for name, classes in (("m1", ["a", "b"]), ("m2", ["x", "y"]))
    ]
    return from_config(experiments=experiments, baseline="m1", **config)


def outcomes(results):
    cases = ElementTree.fromstring(document(results, "junit").content).iter("testcase")
    return [(case.get("classname"), case[0].tag) for case in cases]


@pytest.mark.parametrize("gates", [[], [{"metric": "accuracy", "min": 0.5}]])
def test_what_was_not_compared_is_green_in_no_format(gates):
    results = strangers(gates=gates)
    (finding,) = results.experiments[1].findings
    seen = everything(results)
    assert [name for name, text in seen.items() if finding.title[1:] not in text] == []
    assert seen["html"].count("No serious problem") == 2 and "m2 Needs attention" in seen["markdown"]
    assert "m2: needs attention" in seen["email text"] and "No serious problem" not in seen["card"]
    assert '"m2","warning"' in seen["csv"] and ("m2", "skipped") in outcomes(results)


def test_a_gate_that_could_not_be_checked_fails_in_every_format():
    results = strangers(gates=[{"metric": "accuracy", "max_drop": 0.01}])
    (gate,) = results.gates
    for name, text in everything(results).items():
        assert gate.message in text and "Every gate was met" not in text and "fail" in text.lower(), name


def test_the_gates_of_an_unread_experiment_were_not_met():
    results = several([[9, 1], [1, 9]], gates=[{"metric": "accuracy", "min": 0.5}])
    assert "Every gate was met" in everything(results)["markdown"]
    seen = everything(results.model_copy(update={"failures": [Failure(name="m2", message="There is no file.")]}))
    assert not any("Every gate was met" in text for text in seen.values())
    assert "No gate could be checked for “m2”" in seen["html"]


@pytest.mark.parametrize(
    "gates", [[], [GateResult(gate="G", experiment="m", passed=False, outcome="failed", message="Unchecked.")]]
)
def test_every_format_says_so_when_nothing_could_be_read(gates):
    verdict = Verdict(status="critical", title="Nothing could be read.", text="")
    nothing = {"experiments": [], "verdict": verdict, "failures": [Failure(name="m", message="It could not be read.")]}
    results = several([[9, 1], [1, 9]]).model_copy(update=nothing | {"gates": gates})
    assert [name for name, text in everything(results).items() if "could not be read" not in text] == []
    assert ("m", "error") in outcomes(results)


def test_an_inconclusive_gate_is_green_in_no_format(project):
    gates = "gates: [{metric: accuracy, max_drop: 0.005}]"
    results = compared(project, gates, m1=pairs("a,a*100 b,b*100"), m2=pairs("a,a*100 b,b*97 b,a*3"))
    assert results.passed and outcomes(results) == [("m2", "skipped")]
    seen = everything(results)
    assert [name for name, text in seen.items() if name != "junit" and "inconclusive" not in text.lower()] == []
    assert not any("Every gate was met" in text or "Gate met" in text for text in seen.values())
    assert "No serious problem" not in seen["card"] and "m2 No serious problem" not in seen["markdown"]


def test_a_gate_with_nothing_to_compare_is_not_called_met(project):
    results = several([[9, 1], [1, 9]], history=project.folder, gates=[{"metric": "accuracy", "max_drop": 0.01}])
    assert "No gate failed, though 1 has no earlier run" in visible_text(report_html(results))
