"""Generated predictions, and whole-process time and memory."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

UNCONFUSE = str(Path(sys.executable).with_name("unconfuse"))
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "EVIDENTLY_DISABLE_TELEMETRY": "1"}


def predictions(rows, classes, random):
    """Two classes: 5% positives, with a score. More: a long tail, about 80% right."""
    if classes == 2:
        truth = random.binomial(1, 0.05, rows)
        score = (1 / (1 + np.exp(-random.normal(3 * truth - 3, 1.3)))).astype(np.float32)
        names, answers, scores = ["normal", "suspect"], (score >= 0.5).astype(int), {"score": score}
    else:
        sizes = 1 / np.arange(1, classes + 1) ** 0.7
        truth, others = (random.choice(classes, rows, p=sizes / sizes.sum()) for _ in range(2))
        names, answers, scores = (
            [f"class_{number}" for number in range(classes)],
            np.where(random.random(rows) < 0.2, others, truth),
            {},
        )
    return pl.DataFrame(
        {"id": np.arange(rows), "y_true": pl.Series(names)[truth], "y_pred": pl.Series(names)[answers], **scores}
    )


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float  # peak resident memory
    own_megabytes: float  # the same without mapped file pages
    finished: bool = True

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB" if self.finished else f"over {self.seconds:.0f} s"


def measured(command, limit=100):
    """Memory comes from /proc, so it is 0 except on Linux."""
    peaks = {"VmHWM": 0, "RssAnon": 0}
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | NO_TELEMETRY
    )

    def watch():
        while process.returncode is None:
            with suppress(OSError):
                for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                    if (key := line.split(":")[0]) in peaks:
                        peaks[key] = max(peaks[key], int(line.split()[1]) / 1000)
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    timer = threading.Timer(limit, process.kill)
    timer.start()
    errors = process.communicate()[1]
    seconds = time.perf_counter() - start
    timer.cancel()
    if process.returncode and seconds < limit:
        raise RuntimeError(f"{command} failed: {errors.decode()[-2000:]}")
    return Cost(seconds, *peaks.values(), finished=seconds < limit)


def interleaved(commands, rounds=3, patience=12, limit=100):
    """The median of each command, taking turns so that drift hits all alike. A slow one runs once."""
    costs = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            if not costs[name] or costs[name][0].seconds < patience:
                costs[name].append(measured(command, limit))
    return {name: sorted(each)[len(each) // 2] for name, each in costs.items()}
