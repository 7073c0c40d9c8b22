"""The commands. Imports wait inside them, so that --help is instant."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unconfuse.cli import terminal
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
Folder = Annotated[Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
Formats = Annotated[
    list[str] | None, typer.Option("--format", "-f", metavar="html,pdf,...", help="The documents to write.")
]
Positive = Annotated[str | None, typer.Option(metavar="CLASS", help="The positive class.")]
Actual = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of true classes.")]
Predicted = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of the model's answers.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"unconfuse {__version__}")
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
    label: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Name this run in the history, as by a commit.")
    ] = None,
    date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="File this run under an earlier date.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Make this run the new normal for later ones.")] = False,
) -> None:
    """Compute the results and write the documents."""
    from unconfuse import pipeline
    from unconfuse.config.loading import format_names
    from unconfuse.render.second_process import second_process

    chosen = format_names(formats)
    job = _job(inputs, positive, actual, predicted)
    files = [job.path(name) for each in job.config.experiments for name in each.predictions or ()]
    with second_process(chosen or job.config.formats, files) as second, terminal.progress() as show:
        run = Run(label, run_time(date), accept, show, second)
        results = pipeline.build(job, run, output, chosen)
    terminal.summarise(results, run.written)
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
) -> None:
    """Compute results.json, and write no documents."""
    from unconfuse import pipeline
    from unconfuse.output.files import write_atomically

    job = _job(inputs, positive, actual, predicted)
    target = output / "results.json" if output and output.is_dir() else output
    if target and target.exists() and any(target.samefile(path) for path in inputs if path.exists()):
        raise UnconfuseError(f"{target} is an input, and would be overwritten. Choose another name for -o.")
    with terminal.progress() as show:
        run = Run(progress=show)
        results = pipeline.compute(job, run)
    if target and str(target) != "-":
        write_atomically(target, results.to_json())
    else:
        sys.stdout.buffer.write(results.to_json())
        sys.stdout.flush()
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
    from unconfuse.output.stored_results import read_results
    from unconfuse.render.second_process import second_process

    chosen = format_names(formats)
    loaded = read_results(results)
    beside = results.parent / "results.json"
    if output is None and beside.exists() and not beside.samefile(results):
        raise UnconfuseError(f"{beside} holds another run, and would be overwritten. Choose a folder with -o.")
    with second_process(chosen or loaded.presentation.formats) as second, terminal.progress() as show:
        run = Run(progress=show, second=second)
        pipeline.render(loaded, run, output or results.parent, chosen, templates)
    terminal.summarise(loaded, run.written)
    _finish(run, passed=True)


@app.command()
def init(files: Annotated[list[Path], typer.Argument(metavar="FILE...", show_default=False)]) -> None:
    """Print a commented config for these prediction files."""
    from unconfuse.cli.config_help import starter_config

    text, errors = starter_config(files)
    sys.stdout.buffer.write(text.encode())
    for error in errors:
        terminal.say(f"error: {error}")
    raise typer.Exit(2 if errors else 0)


@app.command()
def schema() -> None:
    """Print the config's JSON Schema, for editors."""
    from unconfuse.cli.config_help import config_schema

    sys.stdout.buffer.write(config_schema().encode())


def _job(inputs: list[Path], positive: str | None, actual: str | None, predicted: str | None) -> Job:
    from unconfuse.config import loading

    columns = {role: name for role, name in (("actual", actual), ("predicted", predicted)) if name}
    shared = {key: value for key, value in (("positive", positive), ("columns", columns)) if value}
    if not any(path.suffix.lower() in (".yaml", ".yml") for path in inputs):
        return loading.from_prediction_files(inputs, shared)
    if len(inputs) > 1:
        raise UnconfuseError("Give one config, or only prediction files.")
    if shared:
        raise UnconfuseError("--positive, --actual and --predicted are for prediction files. Set them in the config.")
    return loading.from_file(inputs[0])


def _finish(run: Run, passed: bool) -> None:
    for kind, messages in (("warning", run.warnings), ("error", run.errors)):
        for message in dict.fromkeys(messages):
            terminal.say(f"{kind}: {message}")
    raise typer.Exit(2 if run.errors else 0 if passed else 1)
