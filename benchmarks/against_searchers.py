"""Time the search for weak spots beside its peers. Usage: against_searchers.py PYTHON_OF_THE_PEERS"""

import secrets
import sys
import tempfile
from pathlib import Path

import numpy as np
from measuring import UNCONFUSE, interleaved
from planted import World, planted_spot

seed, peers = secrets.randbelow(10**6), Path(__file__).with_name("peers")
random = np.random.default_rng(seed)

with tempfile.TemporaryDirectory() as scratch:
    files = {rows: Path(scratch, f"{rows}.csv") for rows in (200_000, 2_000_000)}
    for rows, path in files.items():
        world = World.of("plain", rows, random)
        world.chance[planted_spot(["value", "tail"], world.frame, np.random.default_rng(seed))] *= 3
        world.answered("plain", random).write_csv(path)
    small, large = files.values()
    costs = interleaved(
        {
            "unconfuse": [UNCONFUSE, "compute", small, "--explain"],
            "unconfuse, with the HTML report": [
                UNCONFUSE,
                "build",
                small,
                "--explain",
                "-o",
                Path(scratch, "report.html"),
            ],
            "pysubgroup": [sys.argv[1], peers / "pysubgroup_search.py", small],
            "SliceLine": [sys.argv[1], peers / "sliceline_search.py", small],
            "unconfuse, ten times the rows": [UNCONFUSE, "compute", large, "--explain"],
        }
    )

print(f"Seed {seed}.\n\n| 200,000 rows by 12 columns | Whole process | Over unconfuse |\n|---|--:|--:|")
for name, cost in costs.items():
    print(f"| {name} | {cost} | {cost.seconds / costs['unconfuse'].seconds:.1f} |")
