"""JUnit XML, in which each gate is a test. Without gates, each experiment is one, and a critical finding fails it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from unconfuse.model.results import Results
from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer
from unconfuse.render.views.states import states
from unconfuse.wording.phrases import printable

ENDINGS = (".xml",)
_ELEMENTS = {"passed": "system-out", "inconclusive": "skipped", "failed": "failure"}


class _Test(NamedTuple):
    experiment: str
    name: str
    outcome: str  # the element that holds the message
    message: str


def _tests(results: Results) -> Iterator[_Test]:
    for gate in results.gates:
        yield _Test(gate.experiment, gate.gate, _ELEMENTS[gate.outcome], gate.message)
    for name, state in states(results).items():
        if not results.gates:
            critical = "\n".join(finding.message for finding in state.findings if finding.severity == "critical")
            outcome = "failure" if critical else "system-out"
            yield _Test(name, "There must be no critical finding", outcome, critical or state.decision.title)
        if state.blind_spots:
            yield _Test(name, "It can be compared", "skipped", "\n".join(each.message for each in state.blind_spots))
    for failure in results.failures:
        yield _Test(failure.name, "The predictions can be read", "error", failure.message)


def documents(renderer: Renderer) -> Iterator[Document]:
    results = renderer.results
    tests = list(_tests(results))
    tally = Counter(each.outcome for each in tests)
    counts = {"tests": len(tests), "failures": tally["failure"], "errors": tally["error"], "skipped": tally["skipped"]}
    totals = {name: str(number) for name, number in counts.items()}
    root = Element("testsuites", totals, name="unconfuse")
    suite = SubElement(
        root, "testsuite", totals, name=results.title, timestamp=f"{results.created:%Y-%m-%dT%H:%M:%S}", time="0"
    )
    properties, verdict = SubElement(suite, "properties"), results.verdict
    for name, value in (("status", verdict.status), ("verdict", verdict.title), ("next_step", verdict.next_step)):
        SubElement(properties, "property", name=name, value=value)
    for test in tests:
        case = SubElement(suite, "testcase", classname=test.experiment, name=test.name, time="0")
        attributes = {} if test.outcome == "system-out" else {"message": test.message}
        SubElement(case, test.outcome, attributes).text = test.message
    indent(root)
    yield Document(
        "junit.xml", f'<?xml version="1.0" encoding="UTF-8"?>\n{printable(tostring(root, "unicode"))}\n'.encode()
    )
