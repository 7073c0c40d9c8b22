"""What the history holds for one experiment."""

from dataclasses import dataclass, field

from unconfuse.compute.comparison.figure import Figure
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.compute.inference.nights import Band, Night
from unconfuse.model.results import Difference


@dataclass(frozen=True)
class Lookback:
    pairs: list[Pair] = field(default_factory=list)  # with the previous run first, even where the tasks differ
    nights: list[Night] = field(default_factory=list)  # oldest first
    is_unreadable: bool = False  # There may be earlier runs, and none could be read.
    is_accepted: bool = False  # The user says that tonight is the new standard.
    is_pinned: bool = False  # The user chose the reference.

    def band(self, figure: Figure) -> Band | None:
        return Band.of(self.nights, figure.key, figure.metric.direction)

    @property
    def reference(self) -> Pair | None:
        return next(
            (each for each in self.pairs if each.run and each.run.role == "reference"), next(iter(self.pairs), None)
        )

    def stands_for_the_usual(self, pair: Pair) -> bool:
        """On the same test set, the reference's luck can be taken out by measuring from the usual level."""
        return pair is self.reference and not self.is_pinned and pair.same_class_sizes and not pair.shifted_column

    def allowing_for_nights(
        self, figure: Figure, pair: Pair, change: Difference, tests: int, row_tests: int = 0
    ) -> Difference:
        """`row_tests` is given for a figure that may be measured from its usual level."""
        band = self.band(figure) if pair.run and (row_tests or change.beyond_noise) else None
        if band is None:
            return change
        if row_tests and self.stands_for_the_usual(pair):
            return band.from_the_level(change, tests, row_tests)
        tonight, then = (figure.value(side) for side in (pair.new, pair.old))
        return band.tempered(
            change,
            change.after or 0 if tonight is None else tonight,
            change.before or 0 if then is None else then,
            tests,
        )
