"""One module for each output format, under the format's name, and loaded only when it is asked for.

Each has `documents(press)`. One that makes a single file lists its `ENDINGS`, by which `Report.save` finds it.
"""

from collections.abc import Collection, Iterator
from importlib import import_module

from unconfuse.format_names import FORMAT_NAMES
from unconfuse.render.document import Document
from unconfuse.render.press import Press
from unconfuse.render.report import begin_report


def documents(name: str, press: Press) -> Iterator[Document]:
    yield from import_module(f"{__name__}.{name}").documents(press)


def by_file_ending() -> dict[str, str]:
    modules = {name: import_module(f"{__name__}.{name}") for name in FORMAT_NAMES}
    return {ending: name for name, module in modules.items() for ending in getattr(module, "ENDINGS", ())}


def in_working_order(press: Press, wanted: Collection[str]) -> list[str]:
    """The PDF first, since a helper makes the pages of the others while it prints."""
    if {"pdf", "email"} & set(wanted) and press.results.presentation.audience != "stakeholder":
        begin_report(press, paper=True)
    if "html" in wanted:
        begin_report(press, paper=False)
    return sorted(dict.fromkeys(wanted), key=lambda name: name != "pdf")
