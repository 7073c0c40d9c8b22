"""Telling unconfuse's files from other people's where no ledger lists them."""

import re
from pathlib import Path, PurePosixPath

_USUAL_NAMES = (
    *("results.json", "report.html", "report.pdf", "summary.md", "junit.xml", "email.eml", "tables/*.csv"),
    *("cards/*/README.md", "cards/*/card.html", "cards/*/card.pdf"),
)
_SIGNATURES = (
    rb'\A\{\s*"format": ?\d+,\s*"tool_version"',
    rb'<meta name="generator" content="unconfuse',
    rb'<testsuites [^>]*name="unconfuse"',
    rb'boundary="=_unconfuse_',
    rb"\| Experiment \| Verdict \| (Tested on \| )?Judged by \||<!-- unconfuse -->",
    rb'\A\xef\xbb\xbf"(experiment|actual|actual \(rows\)[^"]*|baseline|row)","',
)
_BYTES_SEARCHED = 200_000


def is_usual_name(name: str) -> bool:
    return any(PurePosixPath("/", name).match(f"/{pattern}") for pattern in _USUAL_NAMES)


def with_usual_names(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for pattern in _USUAL_NAMES for path in sorted(folder.glob(pattern))]


def is_signed(path: Path) -> bool:
    """Whether unconfuse made it. Someone may have edited it since."""
    if not path.is_file():
        return False
    if path.name == "README.md" and is_signed(path.with_name("card.html")):
        return True
    with path.open("rb") as file:
        start = file.read(_BYTES_SEARCHED)
    return _is_our_pdf(path) if start.startswith(b"%PDF") else any(re.search(each, start) for each in _SIGNATURES)


def _is_our_pdf(path: Path) -> bool:
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    try:
        about = PdfReader(path, strict=True).metadata
    except (PyPdfError, ValueError, LookupError):
        return False
    return bool(about and str(about.creator).startswith("unconfuse"))
