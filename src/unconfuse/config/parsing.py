"""YAML to a tree of text, within limits on aliases and nesting."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from unconfuse.config.document import Node
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_CONFIG_DEPTH, MAX_CONFIG_VALUES

_NULLS = {"", "~", "null", "Null", "NULL"}


class _Builder:
    def __init__(self, events: Iterator[Any], name: str) -> None:
        self.events = events
        self.name = name
        self.anchors: dict[str, Node] = {}

    def refusal(self, line: int, problem: str) -> UnconfuseError:
        return UnconfuseError(f"{self.name}, line {line}: {problem}")

    def node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refusal(
                    line,
                    f"the alias *{event.anchor} refers to itself or to no anchor above it. "
                    "If it is meant as text, put it in quotes.",
                )
            return self.anchors[str(event.anchor)]
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self.refusal(line, f"YAML tags such as {event.tag} are not used here. Put the text in quotes.")
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, line, is_null=not event.style and event.value in _NULLS)
        else:
            node = self.collection(event, line, depth)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def collection(self, start: Any, line: int, depth: int) -> Node:
        children: list[Node] = []
        size, height = 1, 0
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            if depth + height > MAX_CONFIG_DEPTH:
                raise self.refusal(line, f"this is nested more than {MAX_CONFIG_DEPTH} levels deep, the limit.")
            child = self.node(event, depth + 1)
            children.append(child)
            size, height = size + child.size, max(height, child.depth + 1)
            if size > MAX_CONFIG_VALUES:
                raise self.refusal(
                    line, f"aliases expand to more than {MAX_CONFIG_VALUES:,} values, the limit. Use `defaults`."
                )
        is_list = isinstance(start, yaml.SequenceStartEvent)
        return Node(children if is_list else self.mapping(children), line, size, height)

    def mapping(self, children: list[Node]) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self.refusal(key.line, "a key must be plain text. Put it in quotes.")
            name = key.value.strip()
            if name in entries:
                raise self.refusal(
                    key.line, f"`{name}` is repeated; it is also on line {entries[name].line}. Keep one."
                )
            entries[name] = replace(value, line=key.line)
        if merged := entries.pop("<<", None):
            for source in merged.value if isinstance(merged.value, list) else [merged]:
                if not isinstance(source.value, dict):
                    raise self.refusal(merged.line, "`<<` must refer to a block of keys.")
                entries = {**source.value, **entries}
        return entries


def parse(content: bytes, name: str) -> Node:
    # Text copied from a web page has no-break spaces where YAML needs plain ones.
    content = re.sub(
        rb"(?m)(?:^ *|(?<=[:-]))(?:\xc2\xa0 *)+", lambda found: found[0].replace(b"\xc2\xa0", b" "), content
    )
    events = yaml.parse(content, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    builder = _Builder(events, name)
    try:
        nodes = (builder.node(event, 0) for event in events if isinstance(event, yaml.NodeEvent))
        documents = [node for node in nodes if not node.is_null]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        begun = f" ({error.context} on line {error.context_mark.line + 1})" if error.context_mark else ""
        raise builder.refusal(
            line,
            f"not valid YAML: {error.problem}{begun}. Indent with spaces, not tabs, and put 'single quotes' around "
            "text that holds : # * [ or a backslash.",
        ) from error
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise builder.refusal(line, "this is not UTF-8 text. Save the config with the encoding UTF-8.") from error
    if len(documents) > 1:
        raise builder.refusal(documents[1].line, "a second YAML document starts here. Remove the `---` above it.")
    return documents[0] if documents else Node({}, 1)
