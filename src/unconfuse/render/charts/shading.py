"""How deep a cell of the matrix is shaded."""

from unconfuse.model.results import ExperimentResult

_STEPS = 4  # A longer scale is shaded as if it had this many.


def depth(experiment: ExperimentResult, actual: int, predicted: int | None, share: float) -> float:
    """Its share of the row. Between grades, that is weighted by the squared distance, as in the headline.

    Abstaining is neither right nor wrong, and has no shade.
    """
    if predicted is not None and experiment.classes[predicted] == experiment.abstention:
        return 0
    if experiment.grading is None or predicted is None or predicted == actual:
        return share
    size = len(experiment.real_classes)
    distance = abs(predicted - actual) * min(1, _STEPS / (size - 1))
    return min(share * distance**2 / 2, 1) if predicted < size else share
