"""`hierarchy`, as each class's ancestor at each level."""

import csv
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_LABEL_LENGTH, MAX_LEVELS
from unconfuse.model.observations import Parents
from unconfuse.readers.formats.text import as_utf8, decoded
from unconfuse.readers.labels.classes import Classes
from unconfuse.readers.sources import Source, find_sources
from unconfuse.spelling import cleaned
from unconfuse.wording.phrases import names, quoted

Edges = list[tuple[str, str]]  # child, parent
_FORM = "Write each parent with its children, as {animal: [cat, dog]}."


def _refusal(problem: str, private: str = "") -> UnconfuseError:
    return UnconfuseError(f"`hierarchy` {problem}", private=private, setting="hierarchy")


def hierarchy_files(settings: Experiment, folder: Path) -> list[Source]:
    return find_sources([settings.hierarchy], folder, "hierarchy")[:1] if isinstance(settings.hierarchy, str) else []


def _edges_of(tree: Any, parent: str | None = None) -> Iterator[tuple[str, str]]:
    """A child may be a name, or a block with children of its own."""
    if isinstance(tree, dict):
        for name, children in tree.items():
            yield from _edges_of(name, parent) if parent is not None else ()
            yield from _edges_of(children, cleaned(str(name)))
    elif parent is None:
        raise _refusal(f"must be a map. {_FORM}")
    elif isinstance(tree, list | tuple):
        for child in tree:
            yield from _edges_of(child, parent)
    elif tree is not None:
        yield cleaned(str(tree)), parent


def _edges_in(source: Source, encoding: str, classes: Classes) -> Edges:
    """YAML or JSON like the setting, or a child and its parent on each line, in either order."""
    text = decoded(as_utf8(source, encoding).read(), source.name)
    if source.name.lower().endswith((".yaml", ".yml", ".json")):
        from unconfuse.config.parsing import parse

        return list(_edges_of(parse(text.encode(), source.name).plain()))
    separator = next((mark for mark in "\t,;" if mark in text.lstrip().partition("\n")[0]), "\t")
    pairs = []
    for number, row in enumerate(csv.reader(text.splitlines(), delimiter=separator), 1):
        if len(fields := [cleaned(each) for each in row if cleaned(each)]) not in (0, 2):
            raise UnconfuseError(f"{source.name}, line {number}: each line needs a class and its parent, and no more.")
        pairs += [(fields[0], fields[1])] if fields else []
    first, second = (len({classes.find(pair[side]) for pair in pairs} - {None}) for side in (0, 1))
    return pairs if first >= second else [(child, parent) for parent, child in pairs]


def resolve_hierarchy(settings: Experiment, files: list[Source], classes: Classes) -> list[Parents]:
    """The nearest level first. A branch that ends early keeps its top name in the levels above."""
    if settings.hierarchy is None:
        return []
    edges = _edges_in(files[0], settings.encoding, classes) if files else list(_edges_of(settings.hierarchy))
    if any(not 0 < len(parent) <= MAX_LABEL_LENGTH for _, parent in edges):
        raise _refusal(f"needs a name of 1 to {MAX_LABEL_LENGTH:,} characters for each parent.")
    above: dict[str | int, str] = {}  # by the number of a class, or the name of a parent
    parents = {parent: None for _, parent in edges}
    for child, parent in edges:
        number = classes.find(child)
        # A class under a parent of its own name is not that parent.
        keys = [child] if child in parents and child != parent else [] if number is None else [number]
        for key in keys:
            if above.setdefault(key, parent) != parent:
                raise _refusal(f"puts {quoted(child)} under both {quoted(above[key])} and {quoted(parent)}. Keep one.")
    named = {number: parent for parent in parents if (number := classes.find(parent)) is not None}
    ancestors = [above.get(number) or named.get(number, "") for number in range(len(classes.names))]
    if orphans := [name for name, parent in zip(classes.names, ancestors, strict=True) if not parent]:
        raise _refusal(
            f"gives no parent for {len(orphans):,} of the {len(ancestors):,} classes. List each under one, or under "
            "its own name.",
            f"They are {names(orphans, 8)}.",
        )
    fingerprint = hashlib.sha256(json.dumps(sorted(set(edges))).encode()).hexdigest()[:16]
    levels: list[Parents] = []
    while len(used := set(ancestors)) > 1:
        if len(levels) == MAX_LEVELS:
            raise _refusal(f"has a loop, or more than {MAX_LEVELS} levels.")
        index = {name: at for at, name in enumerate(name for name in parents if name in used)}
        levels.append(Parents(list(index), tuple(index[name] for name in ancestors), fingerprint))
        if used.isdisjoint(above):
            break
        ancestors = [above.get(name, name) for name in ancestors]
    if not levels:
        raise _refusal(f"puts every class under one parent, which tells nothing. {_FORM}")
    return levels
