"""The stages in order. Each loads its libraries only when it runs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unconfuse.config.loading import format_names
from unconfuse.errors import UnconfuseError, choices
from unconfuse.model.results import FORMAT, Failure, Results, RunStamp
from unconfuse.output.documents import (
    SENT_ON_UNREAD,
    Destination,
    linked,
    withdraw,
    without_rows,
    write_documents,
    write_notices,
)
from unconfuse.output.failure import NothingReadError, failed_results
from unconfuse.output.files import refuse_archived
from unconfuse.output.inputs import inputs_of, protect
from unconfuse.run import Run, now
from unconfuse.version import __version__

if TYPE_CHECKING:
    from unconfuse.compute.analysis.evaluated import Evaluated
    from unconfuse.config.loading import Job
    from unconfuse.history.past import Past
    from unconfuse.history.summary import ExperimentSummary
    from unconfuse.readers.table import Table


def compute(job: Job, run: Run, tables: Mapping[str, Table] = {}) -> Results:
    """It compares with the history, if there is one, and adds nothing to it. `tables` stand in for files, by name."""
    evaluated, failures = _evaluate(job, run, tables)
    return _conclude(job, run, evaluated, failures, _past(job, run))[0]


def build(
    job: Job, run: Run, output: Path | None = None, formats: Sequence[str] = (), tables: Mapping[str, Table] = {}
) -> Results:
    config, to = job.config, _destination(job, run, output, formats)
    withdraw(to, run, () if to.file else SENT_ON_UNREAD)
    try:
        if not config.history and (run.label or run.date or run.accept):
            raise UnconfuseError(
                "A label, a date and accepting apply to a run in the history. Set `history` in the config."
            )
        templates = job.path(config.templates) if config.templates else None
        if templates and not templates.is_dir():
            raise UnconfuseError(f"{job.where('templates')}there is no folder {config.templates}.")
        return _build(job, run, to, templates, tables)
    except BaseException as error:
        if not run.written:
            _tell_of_failure(job, run, to, error)
        raise


def _build(job: Job, run: Run, to: Destination, templates: Path | None, tables: Mapping[str, Table]) -> Results:
    config = job.config
    evaluated, failures = _evaluate(job, run, tables)
    with ExitStack() as held:
        is_locked = False
        if config.history:
            from unconfuse.history.archive import locked

            run.progress("Opening the history")
            with run.carrying_on():
                held.enter_context(locked(job.path(config.history)))
                is_locked = True
        past = _past(job, run)  # A history that cannot be added to can still be compared with.
        results, summaries = _conclude(job, run, evaluated, failures, past)
        links = b""
        if past:
            from unconfuse.history.links import links_from

            links = links_from(to.folder, past.archive, results)
        documents = write_documents(results, run, to, templates, links)
        if to.file and not run.written:
            withdraw(to, run, [to.file])
        if past and is_locked:
            _archive(past, results, summaries, evaluated, documents, job, run)
    return results


@contextmanager
def preparing(
    config: Path | Mapping[str, Any], run: Run, output: Path | None, formats: Sequence[str] | None
) -> Iterator[None]:
    """Around the reading of a build's settings. If they are wrong, the last build's documents must not pass for its."""
    try:
        yield
    except UnconfuseError as error:
        from unconfuse.config.salvage import salvaged

        chosen = []
        with suppress(UnconfuseError):
            chosen = format_names(formats)
        if job := salvaged(config) or (output and salvaged({})):
            with suppress(UnconfuseError):
                _tell_of_failure(job, run, _destination(job, run, output, chosen), error)
        raise


def _destination(job: Job, run: Run, output: Path | None, formats: Sequence[str]) -> Destination:
    protect(inputs_of(job), run)
    to = Destination.of(output or job.path(job.config.output), formats, job.config.formats)
    to.check(run)
    return to


def _tell_of_failure(job: Job, run: Run, to: Destination, error: BaseException) -> None:
    failed = failed_results(job, error, run.date or now())
    write_notices(failed, run, to)
    if job.config.history and not isinstance(error, KeyboardInterrupt):
        from unconfuse.history.archive import Archive, locked
        from unconfuse.history.index import index_page

        with run.carrying_on(), locked(job.path(job.config.history)):
            archive = Archive.read(job.path(job.config.history))
            archive.add_failure(failed, run.label)
            archive.write_index(index_page(archive, failed), run)


def render(results: Results, run: Run, to: Destination, templates: Path | None = None) -> None:
    protect(templates.rglob("*") if templates else (), run)
    refuse_archived(to.path)
    write_documents(results, run, to, templates)


def _evaluate(job: Job, run: Run, tables: Mapping[str, Table]) -> tuple[list[Evaluated], list[Failure]]:
    from unconfuse.compute.analysis.experiment import evaluate
    from unconfuse.readers.experiment import open_experiments

    _check_names(job)
    experiments = job.config.experiments
    paired = len(experiments) > 1 or job.config.history is not None
    evaluated: list[Evaluated] = []
    failures, errors = [], []
    for opened in open_experiments(experiments, job.folder, tables):
        index, settings, paired = opened.index, opened.settings, paired or opened.is_a_model
        run.progress(f"Evaluating {settings.name} ({index + 1} of {len(experiments)})")
        try:
            observations = opened.read(paired)
            if run.second and observations.scores.score is not None and not evaluated:
                run.second.expect_charts()
            evaluated.append(evaluate(observations, settings, paired=paired))
            del observations  # before the next experiment's are read
        except UnconfuseError as error:
            where = job.where("experiments", index, error.setting) if error.setting else ""
            failures.append(Failure(name=settings.name, message=where + error.message))
            errors.append(
                (f"[{settings.name}] " if len(experiments) > 1 or opened.is_a_model else "") + f"{where}{error}"
            )
    if not evaluated:
        raise NothingReadError("\n".join(errors), failures)
    if not failures and (unknown := job.config.unknown_experiment({each.result.name for each in evaluated})):
        raise UnconfuseError(job.where(*unknown[1]) + unknown[0])
    run.errors += errors
    return evaluated, failures


def _check_names(job: Job) -> None:
    """Metrics and findings are named by the compute stage, so the config could not check them."""
    from unconfuse.compute.metrics.catalogue import HEADLINE_CHOICES

    for index, settings in enumerate(job.config.experiments):
        if settings.headline not in (None, *HEADLINE_CHOICES):
            hint = choices(str(settings.headline), HEADLINE_CHOICES)
            where = job.where("experiments", index, "headline")
            raise UnconfuseError(f"{where}`{settings.headline}` is not a metric.{hint}")
    for index, gate in enumerate(job.config.gates):
        from unconfuse.compute.judgement.gates import fault_in

        if fault := fault_in(gate, {column for each in job.config.experiments for column in each.slicings}):
            raise UnconfuseError(job.where("gates", index) + fault)


def _past(job: Job, run: Run) -> Past | None:
    if not job.config.history:
        return None
    from unconfuse.history.archive import Archive, new_run_id
    from unconfuse.history.past import Past

    created = run.date or now()
    stamp = RunStamp(id=new_run_id(created), created=created, label=run.label)
    past = None
    with run.carrying_on():
        past = Past(Archive.read(job.path(job.config.history)), stamp, job.config.reference, run.accept, run.warnings)
        if past.pin_is_missing:
            raise UnconfuseError(
                f"{job.where('reference')}no archived run has the label, id or date `{past.pin}`, so the usual "
                "reference was used. index.html in the history folder lists the runs."
            )
    return past


def _conclude(
    job: Job, run: Run, evaluated: list[Evaluated], failures: list[Failure], past: Past | None
) -> tuple[Results, dict[str, ExperimentSummary]]:
    from unconfuse.compute.comparison.lookback import Lookback
    from unconfuse.compute.conclusion import conclude
    from unconfuse.config.presentation import presentation

    config = job.config
    run.progress("Comparing")
    unreadable = Lookback(is_unreadable=True)
    lookbacks = {each.result.name: past.lookback(each) if past else unreadable for each in evaluated if config.history}
    conclusion = conclude(config, evaluated, failures, lookbacks)
    for index, (first, *_) in enumerate(conclusion.gates):
        if first.code == "no-match":
            run.errors.append(
                f"{job.where('gates', index)}the gate “{first.gate}” matches nothing. Check that an experiment "
                "has its class, slice and metric (precision, recall and F1 need `positive` or a `class`; a ratio needs "
                "`fairness`), and that "
                "`max_drop` has a baseline or `history`."
            )
    experiments, summaries, since = [each.result for each in conclusion.experiments], {}, None
    if past:
        from unconfuse.history.since import history
        from unconfuse.history.summary import summaries_of

        summaries = summaries_of(conclusion)
        since = history(
            past,
            experiments,
            conclusion.comparisons,
            summaries,
            [each.name for each in experiments] + [each.name for each in failures],
        )
    results = Results(
        format=FORMAT,
        tool_version=__version__,
        created=past.run.created if past else now(),
        title=config.title or (config.experiments[0].name if len(config.experiments) == 1 else "Classifier report"),
        verdict=conclusion.verdict,
        experiments=experiments,
        comparisons=conclusion.comparisons,
        leaderboards=conclusion.leaderboards,
        gates=[each for own in conclusion.gates for each in own],
        history=since,
        failures=failures,
        set_aside=conclusion.set_aside,
        definitions=conclusion.definitions,
        presentation=presentation(job),
    )
    return results, summaries


def _archive(
    past: Past,
    results: Results,
    summaries: dict[str, ExperimentSummary],
    evaluated: list[Evaluated],
    documents: dict[str, bytes],
    job: Job,
    run: Run,
) -> None:
    from unconfuse.history.index import index_page
    from unconfuse.history.links import links_from
    from unconfuse.history.summary import summarise

    archive = past.archive
    sequence = archive.last_sequence + 1
    summary = summarise(results, sequence, summaries, [name for name in documents if name.startswith("report.")])
    with run.carrying_on():
        records = past.records(evaluated, [gate.metric for gate in job.config.gates])
        links = links_from(archive.folder / "runs" / summary.run.id, archive, results)
        documents = without_rows(documents, results, job.path(job.config.templates) if job.config.templates else None)
        copies = {name: linked(name, content, links) for name, content in documents.items()}
        run.written.append(archive.add(summary, copies, records))
        run.archived = True
        archive.tidy(past.needed_records())
        past.migrate_records()
        archive.write_index(index_page(archive, results), run)
