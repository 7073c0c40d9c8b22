"""SliceLine's search over values and deciles. It is let off with two conditions."""

import sys

import pandas as pd
from sliceline.slicefinder import Slicefinder

frame = pd.read_csv(sys.argv[1])
wrong = (frame.pop("actual") != frame.pop("predicted")).to_numpy(float)
for name, column in frame.items():
    is_number = pd.api.types.is_numeric_dtype(column)
    frame[name] = pd.qcut(column, 10, labels=False, duplicates="drop") if is_number else pd.factorize(column)[0]
print(Slicefinder(alpha=0.99, k=5, max_l=2, min_sup=20, verbose=False).fit(frame, wrong).top_slices_[:1])
