"""What `init` and `schema` print, to help with writing a config."""

import json
from collections.abc import Sequence
from pathlib import Path

from unconfuse.config import schema, starter
from unconfuse.config.loading import from_prediction_files
from unconfuse.errors import UnconfuseError


def starter_config(paths: Sequence[Path]) -> tuple[str, list[str]]:
    """A config for these files, and what must be fixed before it runs."""
    from unconfuse.readers.experiment import open_experiments

    job, files = from_prediction_files(paths, {}), []
    for path, settings in zip(paths, job.config.experiments, strict=True):
        models = list(open_experiments([settings], job.folder))
        try:
            seen = models[0].read(False)
        except UnconfuseError as error:
            files.append(starter.Inspected(settings.name, path, problem=str(error)))
        else:
            positive = None if seen.positive is None else seen.classes[seen.positive]
            counts = {
                "model": len(models),
                "run": len(seen.runs),
                "fold": len(seen.folds.values) if seen.folds else 0,
                "group": seen.groups.size if seen.groups else 0,
            }
            files.append(
                starter.Inspected(
                    settings.name,
                    path,
                    seen.reading.columns,
                    seen.classes,
                    positive,
                    counts,
                    seen.reading.unused_columns,
                )
            )
    return starter.starter_config(files), [file.problem for file in files if file.problem]


def config_schema() -> str:
    from unconfuse.compute.metrics.catalogue import HEADLINE_CHOICES

    return json.dumps(schema.config_schema(HEADLINE_CHOICES), indent=1, ensure_ascii=False) + "\n"
