"""What a broken config still says about where its documents go, so that they can tell of the failure."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from unconfuse.config.document import from_values
from unconfuse.config.loading import Job, from_settings
from unconfuse.config.parsing import parse
from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_CONFIG_BYTES

_KEYS = ("title", "output", "formats", "history", "email", "branding", "templates")


def salvaged(config: Path | Mapping[str, Any]) -> Job | None:
    """With each of those keys that is valid on its own, and no experiments. None if it is no config at all."""
    given = from_values(config).plain() if isinstance(config, Mapping) else dict(_top_level(config))
    if isinstance(config, Path) and not given.keys() & {*_KEYS, "experiments"}:
        return None
    valid: dict[str, Any] = {"experiments": [{"name": "none"}]}
    for key in given.keys() & _KEYS:
        with suppress(UnconfuseError):
            from_settings(valid | {key: given[key]})
            valid[key] = given[key]
    settings = from_settings(valid).config.model_copy(update={"experiments": []})
    return Job(settings, config.parent, config.name) if isinstance(config, Path) else Job(settings, Path())


def _top_level(path: Path) -> Iterator[tuple[str, Any]]:
    """If the whole is not valid YAML, each key is parsed alone: with its block, or else its first line."""
    content = b""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                content = file.read(MAX_CONFIG_BYTES)
    if whole := _parsed(content):
        yield from whole.items()
        return
    for block in re.split(rb"(?m)^(?=\w+ *:)", content):
        yield from (_parsed(block) or _parsed(block.partition(b"\n")[0]) or {}).items()


def _parsed(content: bytes) -> dict[str, Any]:
    with suppress(UnconfuseError):
        tree = parse(content, "")
        if isinstance(tree.value, dict):
            return dict(tree.plain())
    return {}
