"""Logs as one table, with the settings and classes that read it."""

from collections import Counter
from dataclasses import dataclass, replace

import polars as pl

from unconfuse.config.models import SWITCHED_OFF, Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Observations
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.logs import grading
from unconfuse.readers.logs.opening import read_logs
from unconfuse.readers.logs.samples import Log, Sample
from unconfuse.readers.sources import Source
from unconfuse.readers.table import Table, frame_part
from unconfuse.spelling import in_default_order
from unconfuse.wording.phrases import plural, quoted

_MOST_FIELDS = 200


@dataclass(frozen=True)
class Tabled:
    table: Table
    settings: Experiment
    classes: Classes | None
    notes: list[str]
    unscored: Counter[str | None]  # by experiment
    is_graded: bool  # by the tool, rather than by the config

    def completed(self, seen: Observations, experiment: str | None) -> Observations:
        unparsed = seen.reading.unparsed
        if self.is_graded and seen.no_answer is not None:
            unparsed = round(seen.amounts.rows[seen.predicted == seen.no_answer].sum())
        unscored = self.unscored[experiment] if experiment in self.unscored else self.unscored.total()
        notes = self.notes + [f"The tool did not score {plural(unscored, 'sample')}."] * bool(unscored)
        dropped = seen.reading.dropped + unscored
        reading = replace(seen.reading, notes=notes + seen.reading.notes, unparsed=unparsed, dropped=dropped)
        return replace(seen, reading=reading)


def tabled_logs(sources: list[Source], declared: Classes | None, settings: Experiment) -> Tabled | None:
    """None if the files are no logs, or if the config reads other fields of them as it would any JSON."""
    given = settings.columns
    is_usual = given.actual in (None, "target") and given.predicted in (None, "answer", "filtered_resps")
    if not is_usual or settings.truth or settings.task == "multilabel":
        if sources[0].suffix == ".eval":
            raise UnconfuseError(f"{sources[0].name} holds its own truths and answers. Remove what names others.")
        return None
    if not (logs := read_logs(sources)):
        return None
    name = sources[0].name if len(logs) == 1 else f"{logs[0].name} (and {plural(len(logs) - 1, 'more log')})"
    samples = _pooled([replace(log, samples=grading.with_option_names(log.samples, log.name)) for log in logs])
    for at, axis in enumerate(logs[0].axes):  # before grading, which a scorer that is not wanted could stop
        samples = [each for each in samples if each.variant[at] in settings.where.get(axis, ())] or samples
    if declared is None:
        grading.check_truths_are_classes(samples, name)
    notes = [f"It was read as a log of {logs[0].tool}.", *dict.fromkeys(note for log in logs for note in log.notes)]
    truths, answers = [each.truth for each in samples], [each.answer for each in samples]
    update: dict[str, object] = {}
    if is_graded := not (settings.extract or settings.answers):
        truths, answers = grading.graded(samples, declared, name)
        declared = declared or Classes(in_default_order({*truths, *filter(None, answers)}), declared=True)
        update["invalid"] = "wrong" if settings.invalid == "stop" else settings.invalid
    else:
        notes = [notes[0], "The answers were graded afresh, and not by the tool's marks."]

    experiments = _experiment_names([each.variant for each in samples])
    columns: dict[str, list[str | None]] = {"target": list(truths), "answer": answers, **_identities(samples)}
    columns |= {axis: [each.variant[at] for each in samples] for at, axis in enumerate(logs[0].axes)}
    fields = Counter(key for each in samples for key in each.fields).most_common(_MOST_FIELDS)
    columns |= {key: [each.fields.get(key) for each in samples] for key, _ in fields}
    if len(experiments) > 1:
        columns["experiment"] = [experiments[each.variant] for each in samples]
    roles = dict.fromkeys(("score", "confidence", "probabilities", "run", "fold", "count"), SWITCHED_OFF)
    roles |= {"group": "question"} if "question" in columns else {}
    roles["model"] = "experiment" if len(experiments) > 1 else SWITCHED_OFF
    roles = {role: column for role, column in roles.items() if getattr(given, role) is None}
    update["columns"] = given.model_copy(update=roles | {"actual": "target", "predicted": "answer", "id": "id"})

    frame, items = pl.LazyFrame(columns, dict.fromkeys(columns, pl.String)), [each.item for each in samples]
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items), 1)}
    part = frame_part(name, frame, lambda rows: [f"question {numbers[items[row]]}" for row in rows])
    unscored: Counter[str | None] = Counter(dict.fromkeys(experiments.values(), 0))
    unscored.update(experiments[variant] for log in logs for variant in log.unscored if variant in experiments)
    return Tabled(Table([part]), settings.model_copy(update=update), declared, notes, unscored, is_graded)


def _pooled(logs: list[Log]) -> list[Sample]:
    """Logs of one task are of several models; those of several tasks, such as MMLU's subjects, are one test set."""
    first_with: dict[tuple[str, tuple[str, ...]], Log] = {}
    truths = {each.truth for each in logs[0].samples}
    for log in logs:
        for variant in {each.variant for each in log.samples}:
            if (other := first_with.setdefault((log.task, variant), log)) is not log:
                raise UnconfuseError(
                    f"{other.name} and {log.name} are two runs of one task. Name one, or make each an experiment."
                )
        if truths.isdisjoint(each.truth for each in log.samples):
            raise UnconfuseError(
                f"The tasks {quoted(logs[0].task)} and {quoted(log.task)} share no class, so they are not one test "
                "set. Make each log an experiment."
            )
    if len({log.task for log in logs}) == 1:
        return [each for log in logs for each in log.samples]
    return [
        replace(each, item=f"{log.task}/{each.item}", fields={"task": log.task, **each.fields})
        for log in logs
        for each in log.samples
    ]


def _experiment_names(variants: list[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """By the parts in which they differ."""
    distinct = list(dict.fromkeys(variants))
    differs = [len(set(parts)) > 1 for parts in zip(*distinct, strict=True)]
    return {each: ", ".join(part for part, shown in zip(each, differs, strict=True) if shown) for each in distinct}


def _identities(samples: list[Sample]) -> dict[str, list[str | None]]:
    """Attempts at one question get an id each, for pairing, and are a group."""
    seen, attempts = Counter[tuple[str, tuple[str, ...]]](), []
    for each in samples:
        seen[each.item, each.variant] += 1
        attempts.append(seen[each.item, each.variant])
    if max(attempts) == 1:
        return {"id": [each.item for each in samples]}
    ids: list[str | None] = [f"{each.item}, attempt {number}" for each, number in zip(samples, attempts, strict=True)]
    return {"id": ids, "question": [each.item for each in samples]}
