import os
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np

from unconfuse import evaluate


def test_saving_from_several_threads_changes_neither_the_settings_nor_the_bytes(tmp_path):
    score = np.random.default_rng(0).random(200)
    report = evaluate(actual=score + np.resize([0.2, -0.2], 200) > 0.5, score=score)
    paths = [tmp_path / f"{number}.{'html' if number % 4 else 'pdf'}" for number in range(8)]
    alone = {ending: report.save(tmp_path / f"alone{ending}").read_bytes() for ending in (".html", ".pdf")}

    def settings():
        return dict(matplotlib.rcParams.copy()), list(warnings.filters), dict(os.environ), sys.stdout, sys.stderr

    with matplotlib.rc_context({"font.size": 30, "svg.fonttype": "path"}), ThreadPoolExecutor(8) as pool:
        matplotlib.use("agg")
        before = settings()
        saved = list(pool.map(report.save, paths))
        assert settings() == before
    assert [path for path in saved if path.read_bytes() != alone[path.suffix]] == []
