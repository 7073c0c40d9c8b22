"""From a file, file names or keywords to a validated config that can still say where each setting came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from unconfuse.config.complaints import complaints
from unconfuse.config.document import Node, from_values
from unconfuse.config.models import Config, Experiment
from unconfuse.errors import UnconfuseError, did_you_mean, similar_file
from unconfuse.format_names import FORMAT_NAMES
from unconfuse.model.limits import MAX_CONFIG_BYTES, MAX_EXPERIMENTS

# Experiment keys that read naturally at the top of a config, where they act as defaults.
REPORT_WIDE_KEYS = ("headline", "target", "quiz", "noun", "descriptions", "card")
_MOST_COMPLAINTS = 8


@dataclass(frozen=True)
class Job:
    config: Config
    folder: Path  # that relative paths start from
    name: str = ""
    tree: Node | None = None

    def path(self, typed: str) -> Path:
        return self.folder / Path(typed).expanduser()

    def explaining(self) -> "Job":
        """With `explain` on for every experiment that has rows."""
        experiments = [
            each if each.explain or each.matrix else each.model_copy(update={"explain": True})
            for each in self.config.experiments
        ]
        return replace(self, config=self.config.model_copy(update={"experiments": experiments}))

    def where(self, *path: str | int) -> str:
        """A prefix such as "nightly.yaml, line 7: ", or nothing when no file holds the settings."""
        return f"{self.name}, line {self.tree.find(path).line}: " if self.tree else ""


def from_file(path: Path) -> Job:
    from unconfuse.config.parsing import parse

    try:
        with path.open("rb") as file:
            content = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        hint = similar_file(path) if isinstance(error, FileNotFoundError) else ""
        raise UnconfuseError(f"Cannot read {path}: {error.strerror}.{hint}") from error
    if len(content) > MAX_CONFIG_BYTES:
        raise UnconfuseError(f"{path.name} is over the limit of 1 MB. Move long `classes` lists and matrices to files.")
    return _from_tree(parse(content, path.name), path.parent, path.name)


def from_mapping(config: Mapping[str, Any]) -> Job:
    """A config written as Python values. Paths are relative to the working folder."""
    return _from_tree(from_values(config), Path(), "")


def _from_tree(tree: Node, folder: Path, name: str) -> Job:
    tree = _with_defaults(tree, name or "config")
    lines = tree if name else None
    job = Job(_validated(tree.plain(), name, lines), folder, name, lines)
    for index, experiment in enumerate(job.config.experiments):
        if experiment.predictions is None and experiment.matrix is None:
            raise UnconfuseError(
                f"{job.where('experiments', index)}the experiment `{experiment.name}` needs `predictions` or `matrix`."
            )
    return job


def from_settings(settings: Mapping[str, Any]) -> Job:
    return Job(_validated(settings, "", None), Path())


def from_prediction_files(paths: Sequence[Path], shared: Mapping[str, Any]) -> Job:
    experiments = [
        {"name": name, "predictions": str(path), **shared} for name, path in zip(file_names(paths), paths, strict=True)
    ]
    return from_settings({"experiments": experiments})


def format_names(given: Sequence[str] | None) -> list[str]:
    """From the command line or Python, where each item may be a list with commas."""
    items = [given] if isinstance(given, str) else given or []
    names = [name.strip().lower() for item in items for name in item.split(",") if name.strip()]
    for name in names:
        if name not in FORMAT_NAMES:
            raise UnconfuseError(
                f"The formats are {', '.join(FORMAT_NAMES)}, not `{name}`.{did_you_mean(name, FORMAT_NAMES)}"
            )
    return names


def file_names(paths: Sequence[Path]) -> list[str]:
    """The shortest names that tell the files apart: the stem, else with its folder, else with its ending."""
    whole = [path.resolve() for path in paths]
    stems = [Path(re.sub(r"\.(gz|zst|bz2|xz)$", "", path.name)).stem for path in whole]
    endings = [path.name for path in whole]
    folders = [f"{path.parent.name}/{stem}" for path, stem in zip(whole, stems, strict=True)]
    for candidates in (stems, folders, endings):
        if len(set(candidates)) == len(paths):
            return candidates
    return [f"{stem} ({number})" for number, stem in enumerate(stems, 1)]


def _validated(settings: Any, name: str, tree: Node | None) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        found = {
            f"{name}, line {tree.find(path).line}: {text}" if tree else text[0].upper() + text[1:]: None
            for path, text in complaints(error, REPORT_WIDE_KEYS)
        }
        raise UnconfuseError("\n".join(list(found)[:_MOST_COMPLAINTS])) from None


def _with_defaults(tree: Node, name: str) -> Node:
    """Copy `defaults` into each experiment as nodes, so that a bad default is reported on its own line."""
    if not isinstance(tree.value, dict):
        raise UnconfuseError(f"{name}, line {tree.line}: a config is a block of keys, starting with `experiments:`.")
    top = dict(tree.value)
    block = top.pop("defaults", None)
    defaults = {key: top.pop(key) for key in REPORT_WIDE_KEYS if key in top}
    if block and not block.is_null:
        if not isinstance(block.value, dict):
            raise UnconfuseError(f"{name}, line {block.line}: `defaults` must be a block of experiment keys.")
        defaults |= block.value
    experiments = top.get("experiments")
    if experiments and isinstance(experiments.value, list):
        if len(experiments.value) > MAX_EXPERIMENTS:
            raise UnconfuseError(
                f"{name}, line {experiments.line}: {len(experiments.value):,} experiments are over the limit of "
                f"{MAX_EXPERIMENTS:,}. Split the config."
            )
        top["experiments"] = replace(experiments, value=[_inheriting(item, defaults) for item in experiments.value])
    return replace(tree, value=top)


def _inheriting(experiment: Node, defaults: dict[str, Node]) -> Node:
    own = experiment.value
    if not isinstance(own, dict):
        return experiment
    overruled = Experiment.FILE_KEYS if "matrix" in own else ("matrix",) if "predictions" in own else ()
    merged = {key: node for key, node in defaults.items() if key not in overruled} | own
    for block in {"columns", "card", "where"} & own.keys() & defaults.keys():
        inherited, given = defaults[block].value, own[block].value
        if isinstance(inherited, dict) and isinstance(given, dict):
            merged[block] = replace(own[block], value=inherited | given)
    return replace(experiment, value=merged)
