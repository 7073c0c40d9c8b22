"""The confusion matrix: a table up to 15 classes, a heatmap beyond."""

from dataclasses import dataclass
from heapq import nlargest
from string import ascii_uppercase

from markupsafe import Markup

from unconfuse.model.results import ClassResult, ExperimentResult
from unconfuse.render import palette
from unconfuse.render.charts.shading import depth
from unconfuse.render.text.fitting import brief_count, display_names, text_width
from unconfuse.wording.numbers import count, percent

MOST_CLASSES_IN_A_TABLE = 15
MOST_CLASSES_DRAWN_WHOLE = 40
_CLASSES_DRAWN_OF_MORE = 20
_EMS_FOR_CELLS = 46  # of the table's width on paper, at its smallest type
_KINDS = {
    (True, True): "true positives (TP)",
    (True, False): "false negatives (FN, Type II)",
    (False, True): "false positives (FP, Type I)",
    (False, False): "true negatives (TN)",
}


@dataclass(frozen=True)
class Cell:
    count: str
    share: str
    right: bool
    level: int
    kind: str

    @property
    def style(self) -> str:
        return f"{'r' if self.right else 'w'}{self.level}"


@dataclass(frozen=True)
class Row:
    name: str
    cells: list[Cell]
    total: str


@dataclass(frozen=True)
class MatrixTable:
    density: str  # "pair", "roomy" or "dense"
    names: list[str]  # of the columns
    lettered: bool  # names do not fit above the columns, so both axes carry letters
    rounded: bool
    rows: list[Row]
    totals: list[str]
    total: str

    @property
    def headings(self) -> list[str]:
        return list(ascii_uppercase[: len(self.names)]) if self.lettered else self.names

    @property
    def has_long_names(self) -> bool:
        """The names then take more of the width, if the cells can spare it."""
        return self.lettered and len(self.rows) <= 5 and any(len(row.name) > 30 for row in self.rows)


@dataclass(frozen=True)
class MatrixPicture:
    svg: Markup
    has_counts: bool
    shown: int
    left_out: int
    of_parents: bool = False


def column_headings(classes: list[str]) -> tuple[str, list[str], bool, float]:
    """The table's density, the names, whether letters must stand in for them, and a cell's width in ems."""
    size = len(classes)
    density = "pair" if size == 2 else "roomy" if size <= 7 else "dense"
    ems = _EMS_FOR_CELLS / size / (1 if density == "dense" else 1.3)
    names = display_names(classes, 120 if size <= 5 else 60 if size <= 7 else 40)
    lettered = size > 2 and any(
        text_width(name) > 3 * ems or text_width(max(name.split(), key=len, default="")) > ems - 0.5 for name in names
    )
    return density, names, lettered, ems


def matrix_table(
    experiment: ExperimentResult, *, in_plain_words: bool = False, names_cells: bool = True
) -> MatrixTable:
    """The class for no answer has a column, and no row."""
    size = len(experiment.real_classes)
    density, names, lettered, ems = column_headings(experiment.classes)
    if size == 2:
        density, lettered = "pair", False
    amounts = {(actual, predicted): amount for actual, predicted, amount in experiment.cells}
    results = [experiment.per_class[name] for name in experiment.classes]
    totals = [result.tp + result.fp for result in results]
    room = int(ems / 0.66)

    def cell(actual: int, predicted: int) -> Cell:
        amount, support = amounts.get((actual, predicted), 0), results[actual].support
        share = amount / support if support else 0
        is_positive = (
            experiment.classes[actual] == experiment.positive,
            experiment.classes[predicted] == experiment.positive,
        )
        brief = "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else percent(share, 0)
        outcome = "right" if actual == predicted else "wrong"
        kind = outcome if in_plain_words or experiment.positive is None or predicted >= size else _KINDS[is_positive]
        is_aside = experiment.classes[predicted] == experiment.abstention
        return Cell(
            count=brief_count(amount, room),
            share=(brief if density == "dense" else percent(share)) if support and (amount or size == 2) else "",
            right=actual == predicted or is_aside,
            level=palette.level(depth(experiment, actual, predicted, share)),
            kind=("abstained" if is_aside else kind) if size == 2 and names_cells else "",
        )

    return MatrixTable(
        density=density,
        names=names,
        lettered=lettered,
        rounded=any(len(count(amount)) > room for amount in [*amounts.values(), *totals]),
        rows=[
            Row(names[row], [cell(row, column) for column in range(len(names))], count(results[row].support))
            for row in range(size)
        ],
        totals=[brief_count(total, room) for total in totals],
        total=count(experiment.total),
    )


def matrix_picture(experiment: ExperimentResult, key: str) -> MatrixPicture:
    from unconfuse.render.charts.heatmap import heatmap

    shown = list(range(len(experiment.real_classes)))
    if len(shown) > MOST_CLASSES_DRAWN_WHOLE:
        # Confused pairs sit side by side, so that each shows as a block on the diagonal.
        mistakes = nlargest(200, (cell for cell in experiment.cells if cell[0] != cell[1]), key=lambda cell: cell[2])
        confused = [index for pair in experiment.confusions for index in (pair.actual, pair.predicted)]
        confused += [index for cell in mistakes for index in cell[:2]]
        shown = [index for index in dict.fromkeys([*confused, *shown]) if index < len(shown)][:_CLASSES_DRAWN_OF_MORE]
    shown = sorted(shown) if experiment.grading else shown
    return MatrixPicture(*heatmap(experiment, shown, key), len(shown), len(experiment.real_classes) - len(shown))


def label_cells(result: ClassResult) -> list[Cell]:
    """One label's 2×2 table, row by row."""
    absent = result.fp + result.tn
    parts = [
        (result.tp, result.support, "TP"),
        (result.fn, result.support, "FN"),
        (result.fp, absent, "FP"),
        (result.tn, absent, "TN"),
    ]
    return [
        Cell(
            brief_count(amount, 9),
            percent(amount / whole) if whole else "",
            kind[0] == "T",
            palette.level(amount / (whole or 1)),
            kind,
        )
        for amount, whole, kind in parts
    ]
