"""The commands. Imports wait inside them, so that --help is instant."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unconfuse.cli import FAILED, GateFailedError, terminal
from unconfuse.errors import UnconfuseError
from unconfuse.run import Run, run_time
from unconfuse.version import __version__

if TYPE_CHECKING:
    from unconfuse.config.loading import Job

app = typer.Typer(
    help="Classifier reports that say what the numbers mean, whether a change is real, and what to do.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Inputs = Annotated[list[Path], typer.Argument(metavar="CONFIG.yaml | FILE...", show_default=False, readable=False)]
Folder = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="DIR | FILE", help="The folder to write to, or one file, such as out.html."),
]
Formats = Annotated[
    list[str] | None, typer.Option("--format", "-f", metavar="html,pdf,...", help="The documents to write.")
]
Positive = Annotated[str | None, typer.Option(metavar="CLASS", help="The positive class.")]
Actual = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of true classes.")]
Predicted = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of the model's answers.")]
Explain = Annotated[bool, typer.Option("--explain", help="Search the other columns for weak spots.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        terminal.output(f"unconfuse {__version__}\n".encode())
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
def build(
    inputs: Inputs,
    output: Folder = None,
    formats: Formats = None,
    positive: Positive = None,
    actual: Actual = None,
    predicted: Predicted = None,
    explain: Explain = False,
    label: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Name this run in the history, as by a commit.")
    ] = None,
    date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="File this run under an earlier date.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Make this run the new normal for later ones.")] = False,
) -> None:
    """Compute the results and write the documents."""
    from unconfuse import pipeline
    from unconfuse.config.loading import format_names
    from unconfuse.output.inputs import protect
    from unconfuse.render.second_process import second_process

    run = Run(label, accept=accept)
    protect(inputs, run)
    with _reporting(run):
        with pipeline.preparing(next(filter(_is_config, inputs), {}), run, output, formats):
            run.date, chosen = run_time(date), format_names(formats)
            job = _job(inputs, positive, actual, predicted, explain)
        files = [job.path(name) for each in job.config.experiments for name in each.predictions or ()]
        with second_process(chosen or job.config.formats, files) as run.second, terminal.progress() as run.progress:
            results = pipeline.build(job, run, output, chosen)
        terminal.summarise(results)
    if accept and run.archived:
        terminal.say("accepted: later runs will be compared with this one")
    _finish(run, results.passed)


@app.command()
def compute(
    inputs: Inputs,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    positive: Positive = None,
    actual: Actual = None,
    predicted: Predicted = None,
    explain: Explain = False,
) -> None:
    """Compute results.json, and write no documents."""
    from unconfuse import pipeline
    from unconfuse.output.documents import RESULTS, Destination, write_documents
    from unconfuse.output.inputs import inputs_of, protect

    job, run, to = _job(inputs, positive, actual, predicted, explain), Run(), None
    if output and str(output) != "-":
        to = Destination(output, (), RESULTS) if output.is_dir() else Destination(output.parent, (), output.name)
        protect(inputs_of(job), run)
        to.check(run)
    with _reporting(run):
        with terminal.progress() as run.progress:
            results = pipeline.compute(job, run)
        if to:
            write_documents(results, run, to)
            run.written.clear()  # The command line has named it.
        else:
            terminal.output(results.to_json())
        terminal.list_failed_gates(results)
    _finish(run, results.passed)


@app.command()
def render(
    results: Annotated[Path, typer.Argument(metavar="results.json | card.pdf", show_default=False)],
    output: Folder = None,
    formats: Formats = None,
    templates: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="Templates that override the built-in ones."),
    ] = None,
) -> None:
    """Write the documents from results.json, beside it by default."""
    from unconfuse import pipeline
    from unconfuse.config.loading import format_names
    from unconfuse.output.documents import Destination
    from unconfuse.output.inputs import protect
    from unconfuse.output.stored_results import read_results
    from unconfuse.render.second_process import second_process

    chosen = format_names(formats)
    loaded = read_results(results)
    beside = results.parent / "results.json"
    if output is None and beside.exists() and not beside.samefile(results):
        raise UnconfuseError(f"{beside} holds another run, and would be overwritten. Choose a folder with -o.")
    run, to = Run(), Destination.of(output or results.parent, chosen, loaded.presentation.formats)
    protect([results], run)
    with _reporting(run):
        with second_process(to.formats) as run.second, terminal.progress() as run.progress:
            pipeline.render(loaded, run, to, templates)
        terminal.summarise(loaded)
    _finish(run, passed=True)


@app.command()
def init(files: Annotated[list[Path], typer.Argument(metavar="FILE...", show_default=False)]) -> None:
    """Print a commented config for these prediction files."""
    from unconfuse.cli.config_help import starter_config

    text, errors = starter_config(files)
    terminal.output(text.encode())
    for error in errors:
        terminal.say(f"error: {error}")
    raise typer.Exit(FAILED if errors else 0)


@app.command()
def schema() -> None:
    """Print the config's JSON Schema, for editors."""
    from unconfuse.cli.config_help import config_schema

    terminal.output(config_schema().encode())


def _job(inputs: list[Path], positive: str | None, actual: str | None, predicted: str | None, explain: bool) -> Job:
    from unconfuse.config import loading

    columns = {role: name for role, name in (("actual", actual), ("predicted", predicted)) if name}
    shared = {key: value for key, value in (("positive", positive), ("columns", columns)) if value}
    if not any(map(_is_config, inputs)):
        return loading.from_prediction_files(inputs, shared | ({"explain": True} if explain else {}))
    if len(inputs) > 1:
        raise UnconfuseError("Give one config, or only prediction files.")
    if shared:
        raise UnconfuseError("--positive, --actual and --predicted are for prediction files. Set them in the config.")
    job = loading.from_file(inputs[0])
    return job.explaining() if explain else job


def _is_config(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


@contextmanager
def _reporting(run: Run) -> Iterator[None]:
    """What was written, moved and met, even if the run then failed."""
    try:
        yield
    finally:
        terminal.list_files(run)
        for kind, messages in (("warning", run.warnings), ("error", run.errors)):
            for message in dict.fromkeys(messages):
                terminal.say(f"{kind}: {message}")


def _finish(run: Run, passed: bool) -> None:
    if run.errors:
        raise typer.Exit(FAILED)
    if not passed:
        raise GateFailedError
