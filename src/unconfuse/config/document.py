"""A config as a tree of text that remembers its lines.

Nothing is converted here, so `yes`, `010` and `1.10` stay as typed until a setting asks for a number.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Node:
    value: str | list[Node] | dict[str, Node]
    line: int
    size: int = 1
    depth: int = 0
    is_null: bool = False

    def plain(self, holds_labels: bool = False) -> Any:
        """Python values. A null setting counts as not given, but `null` may be the name of a class."""
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        kept = {
            key: item
            for key, item in self.value.items()
            if holds_labels or not item.is_null or item.is_a_lost_colour(key)
        }
        return {key: item.plain(key in ("classes", "answers", "where")) for key, item in kept.items()}

    def is_a_lost_colour(self, key: str) -> bool:
        """In `accent: #7a1fa2` the value is a comment, which must not pass for leaving it unset."""
        return key == "accent" and self.value == ""

    def find(self, path: Sequence[str | int]) -> Node:
        """The deepest node along a path; steps that lead nowhere are passed over."""
        node = self
        for step in path:
            if isinstance(node.value, dict):
                node = node.value.get(str(step), node)
            elif isinstance(node.value, list) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
        return node


def from_values(value: Any) -> Node:
    if isinstance(value, Mapping):
        return Node({str(key): from_values(item) for key, item in value.items()}, 1)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return Node([from_values(item) for item in value], 1)
    return Node(str(value), 1, is_null=value is None)
