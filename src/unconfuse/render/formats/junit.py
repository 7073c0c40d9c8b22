"""JUnit XML, in which each gate is a test. Without gates, each experiment is one, and a critical finding fails it."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from unconfuse.model.results import GateResult, Results
from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer
from unconfuse.wording.phrases import printable

ENDINGS = (".xml",)


def _as_gates(results: Results) -> Iterator[GateResult]:
    for each in results.experiments:
        changes = (finding for one in results.comparisons if one.candidate == each.name for finding in one.findings)
        critical = [finding.message for finding in (*changes, *each.findings) if finding.severity == "critical"]
        message = "\n".join(critical) or each.verdict.title
        yield GateResult(
            gate="There must be no critical finding", experiment=each.name, passed=not critical, message=message
        )


def documents(renderer: Renderer) -> Iterator[Document]:
    results = renderer.results
    gates = results.gates or list(_as_gates(results))
    counts = {
        "tests": str(len(gates) + len(results.failures)),
        "failures": str(sum(not gate.passed for gate in gates)),
        "errors": str(len(results.failures)),
    }
    root = Element("testsuites", counts, name="unconfuse")
    suite = SubElement(
        root, "testsuite", counts, name=results.title, timestamp=f"{results.created:%Y-%m-%dT%H:%M:%S}", time="0"
    )
    for gate in gates:
        case = SubElement(suite, "testcase", classname=gate.experiment, name=gate.gate, time="0")
        detail = SubElement(case, "system-out") if gate.passed else SubElement(case, "failure", message=gate.message)
        detail.text = gate.message
    for failure in results.failures:
        case = SubElement(suite, "testcase", classname=failure.name, name="The predictions can be read", time="0")
        SubElement(case, "error", message=failure.message).text = failure.message
    indent(root)
    yield Document(
        "junit.xml", f'<?xml version="1.0" encoding="UTF-8"?>\n{printable(tostring(root, "unicode"))}\n'.encode()
    )
