"""What a format produces, and what it may call its files."""

import re
import unicodedata
from dataclasses import dataclass

from unconfuse.model.results import Results

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    name: str  # within the output folder
    content: bytes
    warnings: tuple[str, ...] = ()
    pages: int = 0


def file_names(results: Results) -> list[str]:
    """A name for each experiment that is safe on any file system, and distinct even where case is ignored."""
    names: dict[str, str] = {}
    for experiment in results.experiments:
        stem = re.sub(r"[^\w.-]+", "-", unicodedata.normalize("NFC", experiment.name))[:50].strip(".-") or "experiment"
        stem = f"_{stem}" if _RESERVED_ON_WINDOWS.match(stem) else stem
        name, number = stem, 1
        while name.casefold() in names:
            number += 1
            name = f"{stem}-{number}"
        names[name.casefold()] = name
    return list(names.values())
