"""Predictions in memory. Each table takes the place of a file, under a made-up name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from unconfuse.config.loading import Job
from unconfuse.config.models import Columns
from unconfuse.errors import UnconfuseError

if TYPE_CHECKING:
    from unconfuse.readers.memory import InMemory
    from unconfuse.readers.table import Table

ANSWERS = ("predicted", "score", "confidence", "probabilities")


def by_model(given: Mapping[str, Any], name: str, is_multilabel: bool) -> dict[str, dict[str, Any]]:
    """Each model's arguments. A dict holds models, except where it may hold a column for each class, and does."""

    def holds_models(role: str, value: Any) -> bool:
        if role not in ANSWERS or not isinstance(value, Mapping) or not value:
            return False
        return (role != "probabilities" and not is_multilabel) or all(map(_is_two_dimensional, value.values()))

    several = [role for role, value in given.items() if holds_models(role, value)]
    if not several:
        return {name: dict(given)}
    if shared := [role for role in ANSWERS if role in given and role not in several]:
        raise UnconfuseError(f"`{several[0]}` has several models, so give `{shared[0]}` as a dict by model too.")
    common = {role: read_once(value) for role, value in given.items() if role not in several}
    return {
        str(model): {role: given[role][model] for role in several if model in given[role]} | common
        for model in dict.fromkeys(model for role in several for model in given[role])
    }


def read_once(values: Any) -> Any:
    """So that every model gets the values of a generator."""
    if isinstance(values, Mapping):
        return {name: read_once(column) for name, column in values.items()}
    return list(values) if isinstance(values, Iterator) else values


def _is_two_dimensional(values: Any) -> bool:
    if isinstance(values, Mapping) or len(getattr(values, "shape", ())) == 2:
        return True
    return isinstance(values, list | tuple) and bool(values) and isinstance(values[0], list | tuple | set)


@dataclass
class Frames:
    held: dict[str, InMemory] = field(default_factory=dict)

    def add(self, memory: InMemory) -> str:
        name = f"(frame {len(self.held) + 1})"
        self.held[name] = memory
        return name

    def taken_from(self, config: Mapping[str, Any]) -> Mapping[str, Any]:
        """The config, with a name in place of each frame."""
        experiments = config.get("experiments")
        replaced = {"defaults": self._named(config["defaults"])} if "defaults" in config else {}
        if isinstance(experiments, list | tuple | Iterator):
            replaced["experiments"] = list(map(self._named, experiments))
        return {**config, **replaced}

    def _named(self, settings: Any) -> Any:
        if not isinstance(settings, Mapping):
            return settings
        return {
            key: self._name(value) if key in ("predictions", "truth") and is_table(value) else value
            for key, value in settings.items()
        }

    def _name(self, frame: Any) -> str:
        from unconfuse.readers.memory import InMemory

        return self.add(InMemory(frame))

    def opened(self, job: Job) -> tuple[Job, dict[str, Table]]:
        """An engine's frame is counted there, for each experiment, whose `columns` then name the counts."""
        if not self.held:
            return job, {}
        from unconfuse.readers.memory import is_in_an_engine

        tables = {name: memory.table() for name, memory in self.held.items() if not is_in_an_engine(memory.data)}
        experiments = list(job.config.experiments)
        for index, settings in enumerate(experiments):
            names = [*(settings.predictions or ()), *(settings.truth or ())]
            if memory := next((self.held[name] for name in names if name in self.held and name not in tables), None):
                from unconfuse.readers.engines import counted_in_engine

                if memory.columns or settings.truth:
                    raise UnconfuseError("With a Spark or DuckDB frame, pass column names and not arrays or `truth`.")
                name = f"(counts {index + 1})"
                tables[name], columns = counted_in_engine(memory.data, settings)
                update = {"predictions": [name], "columns": Columns.model_validate(columns)}
                experiments[index] = settings.model_copy(update=update)
        return replace(job, config=job.config.model_copy(update={"experiments": experiments})), tables


def is_table(value: Any) -> bool:
    # By its class, since asking a lazy frame for its columns runs part of its query.
    return isinstance(value, Mapping) or hasattr(type(value), "columns")
