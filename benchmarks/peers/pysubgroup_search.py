"""pysubgroup's beam search for up to three conditions, over values and decile tails."""

import sys

import numpy as np
import pandas as pd
import pysubgroup as ps

frame = pd.read_csv(sys.argv[1])
frame["wrong"] = frame.pop("actual") != frame.pop("predicted")
selectors = []
for name in frame.columns.drop("wrong"):
    if pd.api.types.is_numeric_dtype(frame[name]):
        for cut in np.unique(frame[name].quantile(np.arange(1, 10) / 10)):
            selectors += [ps.IntervalSelector(name, -np.inf, cut), ps.IntervalSelector(name, cut, np.inf)]
    else:
        frame[name], values = pd.factorize(frame[name])  # It searches numbers far faster than text.
        selectors += [ps.EqualitySelector(name, code) for code in range(len(values))]
target = ps.BinaryTarget("wrong", True)
task = ps.SubgroupDiscoveryTask(frame, target, selectors, result_set_size=5, depth=3, qf=ps.StandardQF(0.5))
print(ps.BeamSearch().execute(task).to_descriptions()[0])
