import os
import subprocess
import sys
import time

import pytest

from unconfuse.threads import in_threads


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    taken = []

    def items():
        for number in range(30):
            taken.append(number)
            yield number

    results = in_threads(lambda number: time.sleep(0.002 * (number % 3 == 0)) or -number, items())
    assert next(results) == 0
    assert len(taken) < 10
    assert list(results) == [-number for number in range(1, 30)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_worker_raises_at_once_and_names_spawn():
    script = """
import multiprocessing, unconfuse
def accuracy(_):
    return unconfuse.evaluate([0, 1, 1, 0], [0, 1, 0, 0]).metrics["accuracy"].value
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(accuracy, [0]))
accuracy(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.map(accuracy, [0])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=False)
    assert done.stdout == "[0.75]\n" and "`spawn`" in done.stderr
