"""Status 1 means a failed gate, and nothing else."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

MATRIX = "formats: junit\nexperiments: [{name: m, matrix: [[9, 1], [1, 9]]}]\n"
PANIC = "class Panic(BaseException): pass\ndef fail(*_): raise Panic"
CTRL_C = "def fail(*_): os.kill(os.getpid(), signal.SIGINT); time.sleep(5)"
CTRL_C_IN_A_LIBRARY = """
def fail(*_):
    try: os.kill(os.getpid(), signal.SIGINT); time.sleep(5)
    except KeyboardInterrupt: raise ImportError("initialization failed") from None
"""


def run(*arguments, code="", **streams):
    start = "import os, signal, sys, time\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    patch = f"{code}\nimport unconfuse.pipeline\nunconfuse.pipeline._evaluate = fail" if code else ""
    command = [sys.executable, "-c", f"{start}\n{patch}\nfrom unconfuse.cli import main\nmain()", *arguments]
    return subprocess.run(command, text=True, check=False, **{"stderr": subprocess.PIPE} | streams)


@pytest.mark.parametrize(
    ("code", "status", "is_a_fault"),
    [
        (PANIC, 2, True),
        ("def fail(*_): sys.exit(1)", 2, False),
        (CTRL_C, 130, False),
        (CTRL_C_IN_A_LIBRARY, 130, False),
    ],
)
def test_a_build_that_stops(project, code, status, is_a_fault):
    stopped = run("build", project.config(MATRIX), code=code)
    assert (stopped.returncode, "fault in unconfuse" in stopped.stderr) == (status, is_a_fault)


@pytest.mark.parametrize("arguments", [("compute", "config.yaml"), ("schema",), ("--help",), ("--version",)])
def test_a_closed_pipe(project, arguments):
    project.config(MATRIX)
    reader, writer = os.pipe()
    os.close(reader)
    closed = run(*arguments, stdout=writer, cwd=project.folder)
    os.close(writer)
    assert closed.returncode == 2 and "Traceback" not in closed.stderr and "Exception" not in closed.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(("rest", "status"), [("", 0), ("gates: [{metric: accuracy, min: 1}]", 1), ("typo: 1", 2)])
def test_a_full_log_changes_nothing(project, rest, status):
    with Path("/dev/full").open("w") as full:
        assert run("build", project.config(MATRIX + rest), stderr=full).returncode == status
    assert (project.folder / "reports/junit.xml").exists()
