"""What stands in for the results of a build that has none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from unconfuse.config.loading import Job
from unconfuse.config.presentation import presentation
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import FORMAT, Failure, Presentation, Results, Verdict
from unconfuse.version import __version__


class NothingReadError(UnconfuseError):
    def __init__(self, message: str, failures: Sequence[Failure] = ()) -> None:
        super().__init__(message)
        self.failures = list(failures)


def failed_results(job: Job, error: BaseException, created: datetime) -> Results:
    """Only the readers' messages are known to be safe to forward, so any other stays in the log."""
    experiments = job.config.experiments
    title = job.config.title or (experiments[0].name if len(experiments) == 1 else "Classifier report")
    if isinstance(error, NothingReadError):
        cause, failures = "No input could be read.", error.failures
    else:
        is_a_mistake = isinstance(error, UnconfuseError)
        cause = "A setting is wrong." if is_a_mistake else "It stopped before it had results."
        failures = [Failure(name=job.name or title, message="The build's log says what went wrong.")]
    text = "Nothing was measured and no gate was checked, so it is not known how the model is doing."
    return Results(
        format=FORMAT,
        tool_version=__version__,
        created=created,
        title=title,
        verdict=Verdict(status="critical", code="no-results", title=cause, text=text),
        experiments=[],
        comparisons=[],
        leaderboards=[],
        gates=[],
        history=None,
        failures=failures,
        definitions={},
        presentation=_look(job),
    )


def _look(job: Job) -> Presentation:
    with suppress(UnconfuseError):
        return presentation(job)
    branding = job.config.branding.model_copy(update={"logo": None})  # which may be what stopped the build
    return presentation(replace(job, config=job.config.model_copy(update={"branding": branding})))
