"""Opening a stored results.json, on its own or inside a card's PDF."""

import io
import json
from pathlib import Path

from pydantic import ValidationError

from unconfuse.errors import UnconfuseError
from unconfuse.model.results import FORMAT, Results


class NewerFormatError(UnconfuseError):
    pass


def refuse_newer(version: object, name: str) -> None:
    if isinstance(version, int) and version > FORMAT:
        raise NewerFormatError(
            f"{name} has format {version}, and this release reads up to {FORMAT}. Upgrade unconfuse."
        )


def read_results(path: Path) -> Results:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UnconfuseError(f"Cannot read {path}: {error.strerror}.") from error
    return _parsed(_embedded(content, path.name) if content.startswith(b"%PDF") else content, path.name)


def _embedded(pdf: bytes, name: str) -> bytes:
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    try:
        return PdfReader(io.BytesIO(pdf)).attachments["results.json"][0]
    except (LookupError, PyPdfError) as error:
        raise UnconfuseError(f"{name} holds no results.json. Of the PDFs, only an intact card.pdf does.") from error


def _parsed(content: bytes, name: str) -> Results:
    again = "Use a file that `unconfuse compute` or `unconfuse build` wrote."
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise UnconfuseError(f"{name}, line {getattr(error, 'lineno', 1)}: not valid JSON. {again}") from error
    version = data.get("format") if isinstance(data, dict) else None
    refuse_newer(version, name)
    try:
        return Results.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        raise UnconfuseError(
            f"{name} is damaged or not a results file (at {where}: {first['msg']}). {again}"
        ) from error
