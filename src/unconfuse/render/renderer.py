"""What every format is given: the results, the templates, and what an earlier format has already made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from unconfuse.model.results import Results
from unconfuse.render.document import Document

if TYPE_CHECKING:
    from unconfuse.render.second_process import SecondProcess

T = TypeVar("T")


@dataclass(frozen=True)
class Renderer:
    results: Results
    overrides: Path | None = None  # the user's templates
    second: SecondProcess | None = None
    pages: dict[bool, Callable[[], str]] = field(default_factory=dict)  # the report as begun, for paper or not
    printed: dict[str, Document] = field(default_factory=dict)  # so that the email does not print the PDF again

    def page(self, template: str, **context: Any) -> str:
        from unconfuse.render.templating import render_template

        results = self.results
        shared = {
            "title": results.title,
            "created": results.created,
            "version": results.tool_version,
            "look": results.presentation,
        }
        return render_template(template, self.overrides and self.overrides.resolve(), **shared | context)

    @cached_property
    def json(self) -> bytes:
        return self.results.to_json()

    def begin(self, work: Callable[..., T], *arguments: Any) -> Callable[[], T]:
        """Start work(renderer, *arguments) in the second process, if any. Call what is returned for its result."""
        if self.second is None:
            return partial(work, self, *arguments)
        return self.second.start(_with_a_renderer, work, self.json, self.overrides, *arguments)


def _with_a_renderer(work: Callable[..., T], json: bytes, overrides: Path | None, *arguments: Any) -> T:
    return work(Renderer(Results.model_validate_json(json), overrides), *arguments)
