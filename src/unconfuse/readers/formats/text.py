"""Bytes that are known to be UTF-8 with ordinary line ends, which is all that polars reads."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from unconfuse.errors import UnconfuseError
from unconfuse.model.limits import MAX_BLANK_LINES, MAX_LINE_BYTES
from unconfuse.readers.sources import Source

BLOCK_BYTES = 1 << 20


def decoded(content: bytes, name: str, encoding: str = "utf-8", lines_before: int = 0) -> str:
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = lines_before + content[: getattr(error, "start", 0)].count(b"\n") + 1
        raise _wrong_encoding(name, line, encoding) from error
    if not lines_before and "\0" in text[:8]:  # UTF-16 without a BOM is also valid UTF-8
        raise _wrong_encoding(name, 1, encoding)
    return text.removeprefix("\ufeff")


def _wrong_encoding(name: str, line: int, encoding: str) -> UnconfuseError:
    return UnconfuseError(
        f"{name}, line {line}: this is not {encoding.upper()} text. Save the file as UTF-8, or set `encoding`: "
        "cp1252 for Excel's CSV on Western Windows, utf-16 for its Unicode Text and for PowerShell."
    )


def as_utf8(source: Source, encoding: str) -> Source:
    with source.open() as file:
        start = file.read(BLOCK_BYTES)
    odd_line_ends = b"\r\r\n" in start or (b"\r" in start and b"\n" not in start.rstrip())
    if encoding in ("utf-8", "utf-8-sig") and not odd_line_ends:
        return source
    text = decoded(source.read(), source.name, encoding)
    return replace(source, content=text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").encode())


def line_blocks(file: IO[bytes], name: str) -> Iterator[bytes]:
    """Blocks of whole lines, each ending in a line break."""
    while block := file.read(BLOCK_BYTES):
        block += rest_of_line(file, name, len(block) - 1 - block.rfind(b"\n"))
        yield block if block.endswith(b"\n") else block + b"\n"


def rest_of_line(file: IO[bytes], name: str, bytes_read: int = 0) -> bytes:
    rest = file.readline(MAX_LINE_BYTES + 1 - bytes_read)
    if bytes_read + len(rest) > MAX_LINE_BYTES:
        raise UnconfuseError(
            f"{name} has a line of more than {MAX_LINE_BYTES // 10**6} MB, the limit. Write each row on a line of its "
            "own. For a JSON document, end the file's name in .json."
        )
    return rest


def check_blank_lines(seen: int, name: str) -> None:
    if seen > MAX_BLANK_LINES:
        raise UnconfuseError(f"{name} has more than {MAX_BLANK_LINES:,} blank lines, the limit. Remove them.")
