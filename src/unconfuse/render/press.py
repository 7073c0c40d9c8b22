"""What every format is given."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from unconfuse.render.document import Document
from unconfuse.render.templating import render_template
from unconfuse.results import Results


@dataclass(frozen=True)
class Press:
    results: Results
    overrides: Path | None = None  # the user's templates
    printed: dict[str, Document] = field(default_factory=dict)  # so that the email does not print the PDF again

    def page(self, template: str, **context: Any) -> str:
        results = self.results
        shared = {
            "title": results.title,
            "created": results.created,
            "version": results.tool_version,
            "look": results.presentation,
        }
        return render_template(template, self.overrides and self.overrides.resolve(), **shared | context)
