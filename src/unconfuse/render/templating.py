"""The Jinja environment."""

import sys
from base64 import b64encode
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from traceback import extract_tb
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup
from pydantic import BaseModel

from unconfuse.errors import UnconfuseError
from unconfuse.render import palette
from unconfuse.render.text.fitting import without_endless_words
from unconfuse.render.text.markup import as_markdown, breakable, markdown_prose, prose
from unconfuse.render.views.tables.figures import span
from unconfuse.version import __version__
from unconfuse.wording import explanations, numbers, phrases
from unconfuse.wording.documents import report as words

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the templates inside the package; a checkout holds them at its top.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent / "templates"

_WORDING = """
    amount bare_p change count exactly figure in_a_sentence listed long_date names p_value percent plural
    quoted shortened
"""


@cache
def _fonts() -> dict[int, str]:
    files = {400: "Inter-Regular.woff", 700: "Inter-SemiBold.woff"}
    return {weight: b64encode((TEMPLATES / "fonts" / name).read_bytes()).decode() for weight, name in files.items()}


def script(*names: str) -> dict[str, str]:
    """The page's policy lets this one script run, by its hash."""
    source = "".join((TEMPLATES / name).read_text("utf-8") for name in ("tables.js", *names))
    return {"source": Markup(source), "hash": b64encode(sha256(source.encode()).digest()).decode()}


class _Sandbox(ImmutableSandboxedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # pydantic's own methods can read files, and even unpickle them.
        is_pydantic = isinstance(obj, BaseModel) and hasattr(BaseModel, attr)
        return not is_pydantic and super().is_safe_attribute(obj, attr, value)


class _Compiled(FileSystemBytecodeCache):
    """The built-in templates, kept compiled beside Python's own bytecode. Compiling takes a sixth of a small build."""

    def __init__(self, ending: str) -> None:
        super().__init__(str(Path(__file__).with_name("__pycache__")), f"template-{__version__}{ending}-%s.cache")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # The installation may be read-only.
            if not sys.dont_write_bytecode:
                super().dump_bytecode(bucket)


@cache
def _environment(ending: str, overrides: Path | None) -> Environment:
    """An override can extend the template that it replaces, as `unconfuse/NAME`."""
    built_in = FileSystemLoader(TEMPLATES)
    layers = [*([FileSystemLoader(overrides)] if overrides else []), built_in, PrefixLoader({"unconfuse": built_in})]
    environment = (_Sandbox if overrides else Environment)(
        loader=ChoiceLoader(layers),
        autoescape=ending == ".html",
        finalize=as_markdown if ending == ".md" else None,
        keep_trailing_newline=ending != ".html",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=overrides is not None,
        bytecode_cache=None if overrides else _Compiled(ending),
    )
    environment.filters |= {name: (vars(phrases) | vars(numbers))[name] for name in _WORDING.split()}
    environment.filters |= {
        "prose": markdown_prose if ending == ".md" else prose,
        "span": span,
        "conditions": explanations.conditions,
        "without_endless_words": without_endless_words,
        "breakable": breakable,
        "status_word": words.status_word,
        "test_set": words.test_set,
        "test_set_size": words.size,
        "amounts": words.amounts,
        "what_cells_hold": words.what_cells_hold,
        "what_ranges_cover": words.what_ranges_cover,
        "what_would_narrow": words.what_would_narrow,
    }
    environment.globals |= {
        "fonts": _fonts(),
        "script": script(),
        "shades": palette.shades,
        "readable": palette.readable,
        "in_the_dark": palette.in_the_dark,
    }
    return environment


def compile_ahead() -> None:
    sections = ("navigation", "failures", "matrix", "metrics", "classes", "formulas", "advice", "guide", "method")
    names = ["report.html", "base.html", "parts.html", *(f"sections/{name}.html" for name in sections)]
    names += [f"style/{name}.css" for name in ("common", "screen", "paper")]
    for name in names:
        _environment(".html", None).get_template(name)


def render_template(name: str, overrides: Path | None = None, **context: Any) -> str:
    try:
        return phrases.printable(_environment(Path(name).suffix, overrides).get_template(name).render(context))
    except Exception as error:
        # Jinja puts template lines in the traceback. If one is the user's, so is the mistake.
        frames = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        theirs = [
            (Path(file).name, line) for file, line in frames if overrides and Path(file).is_relative_to(overrides)
        ]
        if not theirs:
            raise
        cause = f"it includes or extends itself; write unconfuse/{name}" if isinstance(error, RecursionError) else error
        raise UnconfuseError(f"The template {theirs[-1][0]}, line {theirs[-1][1]}: {cause}") from error
