"""Finding the parts of a user's templates that can have no effect, such as a mistyped name."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, TemplateError, meta, nodes

from unconfuse.errors import choices, did_you_mean
from unconfuse.render.templating import TEMPLATES

_ENDINGS = (".html", ".css", ".md", ".txt")
_BUILT_IN = "unconfuse/"


def _files(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.suffix in _ENDINGS}


def _parsed(path: Path) -> nodes.Template:
    with suppress(OSError, UnicodeError, TemplateError):  # Rendering reports these, with the line.
        return Environment().parse(path.read_text("utf-8"))
    return nodes.Template([])


def _blocks(tree: nodes.Template, own: dict[str, Path], built_in: dict[str, Path]) -> Iterator[str]:
    """Those of the templates that it extends."""
    for extends in tree.find_all(nodes.Extends):
        name = str(getattr(extends.template, "value", ""))
        if path := own.get(name) or built_in.get(name.removeprefix(_BUILT_IN)):
            parent = _parsed(path)
            yield from (block.name for block in parent.find_all(nodes.Block))
            yield from _blocks(parent, {key: each for key, each in own.items() if key != name}, built_in)


def idle_overrides(folder: Path) -> Iterator[str]:
    own, built_in = _files(folder), _files(TEMPLATES)
    trees = {name: _parsed(path) for name, path in own.items()}
    included = {name for tree in trees.values() for name in meta.find_referenced_templates(tree)}
    for name, tree in trees.items():
        if name not in built_in.keys() | included and not name.upper().startswith("README"):
            yield f"The template {name} replaces no built-in one, and is not used.{did_you_mean(name, built_in)}"
        elif known := sorted(set(_blocks(tree, own, built_in))):
            for block in tree.body:
                if isinstance(block, nodes.Block) and block.name not in known:
                    where = f"The template {name}, line {block.lineno}"
                    yield f"{where}: there is no block `{block.name}` to replace.{choices(block.name, known)}"
