"""What the history holds for one experiment."""

from dataclasses import dataclass, field

from unconfuse.compute.comparison.pairing import Pair


@dataclass(frozen=True)
class Lookback:
    pairs: list[Pair] = field(default_factory=list)  # with the previous run first, even where the tasks differ
    is_unreadable: bool = False  # There may be earlier runs, and none could be read.
    is_accepted: bool = False  # The user says that tonight is the new standard.
