"""One module for each output format, under the format's name, and loaded only when it is asked for.

Each has `documents(renderer)`. One that makes a single file lists its `ENDINGS`, by which `Report.save` finds it.
"""

from collections.abc import Collection, Iterator
from importlib import import_module

from unconfuse.format_names import FORMAT_NAMES
from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer
from unconfuse.render.report_page import begin_report


def documents(name: str, renderer: Renderer) -> Iterator[Document]:
    yield from import_module(f"{__name__}.{name}").documents(renderer)


def by_file_ending() -> dict[str, str]:
    modules = {name: import_module(f"{__name__}.{name}") for name in FORMAT_NAMES}
    return {ending: name for name, module in modules.items() for ending in getattr(module, "ENDINGS", ())}


def in_working_order(renderer: Renderer, wanted: Collection[str]) -> list[str]:
    """The PDF first, since a second process makes the pages of the others while it prints."""
    if {"pdf", "email"} & set(wanted) and renderer.results.presentation.audience != "stakeholder":
        begin_report(renderer, paper=True)
    if "html" in wanted:
        begin_report(renderer, paper=False)
    return sorted(dict.fromkeys(wanted), key=lambda name: name != "pdf")
