"""What a format produces."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    name: str  # within the output folder
    content: bytes
    warnings: tuple[str, ...] = ()
