"""The words for ratios between groups. They say what was measured, and pass no judgement on it."""

from unconfuse.model.results import ExperimentResult
from unconfuse.wording.phrases import quoted, shortened


def ratios_title(column: str, reference: str) -> str:
    return f"By {shortened(column)}, against {quoted(reference)}"


def about_ratios(result: ExperimentResult) -> str:
    positive = quoted(result.positive or "")
    return (
        f"The base rate is the share of a group that is {positive}, and selected the share that the model calls so. "
        "Each ratio is the rate before it over the reference group's, with its 95% range. Where base rates differ, "
        "no useful model can make all three ratios 1. These figures do not show that a model is fair, or lawful."
    )
