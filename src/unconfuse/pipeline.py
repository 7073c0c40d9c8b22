"""The stages in order. Each loads its libraries only when it runs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from unconfuse.errors import UnconfuseError, did_you_mean
from unconfuse.files import write_atomically
from unconfuse.results import FORMAT, Failure, Results
from unconfuse.version import __version__

if TYPE_CHECKING:
    from unconfuse.config.loading import Job
    from unconfuse.readers.table import Table


@dataclass
class Outcome:
    """What a run made, and what went wrong without stopping it."""

    results: Results
    written: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def compute(job: Job, table: Table | None = None) -> Outcome:
    """One unreadable experiment does not cost the others. `table` stands in for prediction files."""
    from unconfuse.compute.comparison import compare
    from unconfuse.compute.experiment import evaluate
    from unconfuse.compute.leaderboard import rank
    from unconfuse.compute.metrics import HEADLINE_CHOICES, METRICS
    from unconfuse.compute.overview import overall_verdict
    from unconfuse.compute.pairing import choose_baselines
    from unconfuse.readers.experiment import read_experiment

    config = job.config
    for index, settings in enumerate(config.experiments):
        if settings.headline not in (None, *HEADLINE_CHOICES):
            raise UnconfuseError(
                f"{job.where('experiments', index, 'headline')}`{settings.headline}` is not a metric."
                + (
                    did_you_mean(str(settings.headline), HEADLINE_CHOICES)
                    or f" Choose from {', '.join(HEADLINE_CHOICES)}."
                )
            )
    evaluated, failures, errors = [], [], []
    paired = len(config.experiments) > 1
    for index, settings in enumerate(config.experiments):
        try:
            evaluated.append(
                evaluate(read_experiment(settings, job.folder, paired=paired, table=table), settings, paired=paired)
            )
        except UnconfuseError as error:
            where = job.where("experiments", index, error.setting) if error.setting else ""
            failures.append(Failure(name=settings.name, message=where + error.message))
            errors.append((f"[{settings.name}] " if len(config.experiments) > 1 else "") + f"{where}{error}")
    if not evaluated:
        raise UnconfuseError("\n".join(errors))
    experiments = [each.result for each in evaluated]
    pairs = choose_baselines(evaluated, config.baseline)
    comparisons = compare(pairs)
    leaderboards = rank(evaluated, pairs, comparisons)
    used = {name for experiment in experiments for name in experiment.metrics} | {
        "precision",
        "recall",
        "f1",
        "specificity",
        "false_positive_rate",
        "false_negative_rate",
    }
    results = Results(
        format=FORMAT,
        tool_version=__version__,
        created=datetime.now(UTC).astimezone().replace(microsecond=0),
        title=config.title or (config.experiments[0].name if len(config.experiments) == 1 else "Classifier report"),
        verdict=overall_verdict(experiments, comparisons, leaderboards, failures),
        comparisons=comparisons,
        leaderboards=leaderboards,
        experiments=experiments,
        failures=failures,
        definitions={name: metric.definition for name, metric in METRICS.items() if name in used},
    )
    return Outcome(results, errors=errors)


def render(outcome: Outcome, folder: Path, formats: Sequence[str]) -> Outcome:
    """One format's failure does not cost the others."""
    from unconfuse.render.formats import FORMATS
    from unconfuse.render.tables import mistake_lists

    def write(name: str, content: bytes) -> None:
        write_atomically(folder / name, content)
        outcome.written.append(folder / name)

    write("results.json", outcome.results.to_json())
    for produce in [*(FORMATS[name] for name in dict.fromkeys(formats)), mistake_lists]:
        try:
            for document in produce(outcome.results):
                write(document.name, document.content)
                outcome.warnings += document.warnings
        except UnconfuseError as error:
            outcome.errors.append(str(error))
    return outcome


def build(job: Job, folder: Path | None = None, formats: Sequence[str] | None = None) -> Outcome:
    config = job.config
    return render(compute(job), folder or job.folder / Path(config.output).expanduser(), formats or config.formats)


def save(results: Results, path: Path) -> Outcome:
    """One document, under any name."""
    from unconfuse.render.formats import BY_FILE_ENDING, FORMATS

    ending = path.suffix.lower()
    if ending == ".json":
        write_atomically(path, results.to_json())
        return Outcome(results, [path])
    if ending not in BY_FILE_ENDING:
        raise UnconfuseError(
            f"Cannot tell the format of {path.name}. End its name in {', '.join(BY_FILE_ENDING)} or .json."
        )
    document = next(iter(FORMATS[BY_FILE_ENDING[ending]](results)))
    write_atomically(path, document.content)
    return Outcome(results, [path], warnings=list(document.warnings))


def page(results: Results) -> str:
    from unconfuse.render.report import report_html

    return report_html(results)


def starter_config(paths: Sequence[Path]) -> tuple[str, list[str]]:
    """A config for these files, and what must be fixed before it runs."""
    from unconfuse.config import starter
    from unconfuse.config.loading import from_prediction_files
    from unconfuse.readers.experiment import read_experiment

    job, files = from_prediction_files(paths, {}), []
    for path, settings in zip(paths, job.config.experiments, strict=True):
        try:
            seen = read_experiment(settings, job.folder, paired=False)
        except UnconfuseError as error:
            files.append(starter.Inspected(settings.name, path, problem=str(error)))
        else:
            positive = None if seen.positive is None else seen.classes[seen.positive]
            files.append(starter.Inspected(settings.name, path, seen.reading.columns, seen.classes, positive))
    return starter.starter_config(files), [file.problem for file in files if file.problem]


def config_schema() -> str:
    from unconfuse.compute.metrics import HEADLINE_CHOICES
    from unconfuse.config import schema

    return json.dumps(schema.config_schema(HEADLINE_CHOICES), indent=1, ensure_ascii=False) + "\n"
