"""Time unconfuse beside its peers, on files from a fresh seed, and print Markdown."""

import argparse
import secrets
import tempfile
from pathlib import Path

import numpy as np
from measuring import UNCONFUSE, interleaved, predictions

WORKLOADS = {  # rows, classes
    "binary-10k": (10**4, 2),
    "ten-10k": (10**4, 10),
    "hundred-50k": (50_000, 100),
    "thousand-50k": (50_000, 1000),
    "binary-1m": (10**6, 2),
    "ten-10m": (10**7, 10),
    "binary-10m": (10**7, 2),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("python", help="of the environment that holds the peers")
parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
parser.add_argument("--scripts", type=Path, default=Path(__file__).with_name("peers"))
parser.add_argument("--skip", action="append", default=[], help="a column to leave out")
options = parser.parse_args()
seed = secrets.randbelow(10**6)
table = {}

with tempfile.TemporaryDirectory() as scratch:
    data, page = Path(scratch, "predictions.csv"), Path(scratch, "peer.html")

    def peer(script, *output):
        return [options.python, options.scripts / f"{script}.py", data, *output]

    commands = {
        "floor": peer("floor"),
        "compute": [UNCONFUSE, "compute", data],
        "HTML": [UNCONFUSE, "build", data, "-o", scratch, "-f", "html"],
        "scikit-learn": peer("sklearn_report", page),
        "PDF": [UNCONFUSE, "build", data, "-o", scratch, "-f", "pdf"],
        "scikit-learn to PDF": peer("sklearn_report", page.with_suffix(".pdf")),
        "PyCM": peer("pycm_report", page),
        "Evidently": peer("evidently_report", page),
    }
    for name in options.workloads:
        predictions(*WORKLOADS[name], np.random.default_rng(seed)).write_csv(data)
        skipped = [*options.skip, *(["scikit-learn to PDF"] if WORKLOADS[name][0] > 10**6 else [])]
        table[name] = interleaved(
            {key: each for key, each in commands.items() if key not in skipped}, rounds=5, patience=5, limit=40
        )

print(f"Seed {seed}.\n\n| Workload | {' | '.join(commands)} |\n|---|{'--:|' * len(commands)}")
for name, costs in table.items():
    print(f"| {name} | {' | '.join(str(costs.get(key, '')) for key in commands)} |")

RATIOS = {
    "scikit-learn ÷ HTML": ("scikit-learn", "HTML"),
    "scikit-learn ÷ PDF": ("scikit-learn to PDF", "PDF"),
    "Evidently ÷ HTML": ("Evidently", "HTML"),
    "PyCM ÷ HTML": ("PyCM", "HTML"),
    "compute ÷ floor": ("compute", "floor"),
}
print(f"\n| Workload | {' | '.join(RATIOS)} |\n|---|{'--:|' * len(RATIOS)}")
for name, costs in table.items():
    cells = (
        f"{'' if costs[top].finished else 'over '}{costs[top].seconds / costs[bottom].seconds:.1f}"
        if {top, bottom} <= costs.keys()
        else ""
        for top, bottom in RATIOS.values()
    )
    print(f"| {name} | {' | '.join(cells)} |")
print(f"\n`--help`: {interleaved({'help': [UNCONFUSE, '--help']})['help']}")
