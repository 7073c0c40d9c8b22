"""Checking that every record of a delimited file has the header's number of fields.

polars pads a short row and, when only some columns are read, passes over a long one. Either can shift labels into
the wrong column, so the separators are counted here first, a block at a time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from unconfuse.errors import UnconfuseError
from unconfuse.model.observations import Flags, Ints
from unconfuse.readers.formats.bitmaps import NEWLINE, QUOTE, RETURN, ordinary_records
from unconfuse.readers.formats.text import check_blank_lines, decoded, line_blocks
from unconfuse.readers.sources import Source
from unconfuse.threads import in_threads
from unconfuse.wording.phrases import plural

_BLOCKS_IN_ONE_FIELD = 16
_BLOCKS_IN_A_PIECE = 12


class StrayQuoteError(Exception):
    """A quote that neither opens nor closes a field."""


@dataclass(frozen=True)
class Shape:
    source: Source
    separator: str
    width: int
    first_line: int  # how many lines precede the data
    quoted: bool = True

    def check(self) -> "Checked":
        """Of the whole file."""
        blanks = np.arange(0)
        row, line = 0, self.first_line

        def checked(block: bytes) -> tuple[bytes, tuple[int, int] | None]:
            return block, ordinary_records(block, ord(self.separator), self.width, self.quoted)

        for block, ordinary in in_threads(checked, self._blocks()):
            if not block.isascii():
                decoded(block, self.source.name, lines_before=line)
            if ordinary:
                rows, lines = ordinary
            else:
                starts, fields, blank = self._records(block)
                if (ragged := np.flatnonzero((fields != self.width) & ~blank)).size:
                    raise self._ragged(line + int(starts[ragged[0]]) + 1, int(fields[ragged[0]]))
                blanks = np.append(blanks, row + np.flatnonzero(blank))
                check_blank_lines(len(blanks), self.source.name)
                rows, lines = len(fields), block.count(b"\n")
            row, line = row + rows, line + lines
        return Checked(self, blanks, line - self.first_line - row)

    def locate(self, rows: Sequence[int]) -> list[str]:
        """The line that each record starts on, which a quoted line break sets apart from its number."""
        found: dict[int, int] = {}
        waiting = sorted(set(rows), reverse=True)
        first_row, line = 0, self.first_line
        for block in self._blocks():
            starts = self._records(block)[0]
            while waiting and waiting[-1] < first_row + len(starts):
                row = waiting.pop()
                found[row] = line + int(starts[row - first_row]) + 1
            if not waiting:
                break
            first_row, line = first_row + len(starts), line + block.count(b"\n")
        return [f"line {found[row]}" for row in rows]

    def pieces(self) -> Iterator["Shape"]:
        """The records, some megabytes at a time."""
        blocks = self._blocks()
        while content := b"".join(islice(blocks, _BLOCKS_IN_A_PIECE)):
            yield replace(self, source=replace(self.source, content=content), first_line=0)

    def _ragged(self, line: int, fields: int) -> UnconfuseError:
        fix = (
            f"Put double quotes around any value that holds {self.separator!r}."
            if fields > self.width
            else "Complete or remove the row; the file may have been cut short."
        )
        return UnconfuseError(
            f"{self.source.name}, line {line}: {plural(fields, 'field')} where the header has {self.width}. {fix}"
        )

    def _blocks(self) -> Iterator[bytes]:
        """Blocks of whole records."""
        with self.source.open() as file:
            for _ in range(self.first_line):
                file.readline()
            blocks = line_blocks(file, self.source.name)
            for block in blocks:
                pieces = [block]
                if self.quoted and b'"' in block and _quotes_in(block) % 2:
                    for piece in islice(blocks, _BLOCKS_IN_ONE_FIELD):
                        pieces.append(piece)
                        if _quotes_in(piece) % 2:
                            break
                    else:
                        raise StrayQuoteError
                yield b"".join(pieces)

    def _records(self, block: bytes) -> tuple[Ints, Ints, Flags]:
        """For each record: its first line within the block, its number of fields, and whether it is blank."""
        data, separator = np.frombuffer(block, np.uint8), ord(self.separator)
        is_quote = data == QUOTE
        marks = np.flatnonzero((data == separator) | (data == NEWLINE) | (is_quote & self.quoted))
        kinds = data[marks]
        quotes = marks[kinds == QUOTE]
        before, after = data[quotes[::2] - 1], data[quotes[1::2] + 1]
        if not (_among(before, separator, NEWLINE, QUOTE) and _among(after, separator, NEWLINE, RETURN, QUOTE)):
            raise StrayQuoteError
        outside = ~np.logical_xor.accumulate(kinds == QUOTE) & (kinds != QUOTE)
        last_fields = np.flatnonzero(kinds[outside] == NEWLINE)
        last_lines = np.flatnonzero(outside[kinds == NEWLINE])
        starts = np.append(0, marks[outside][last_fields[:-1]] + 1)
        filled = np.logical_or.reduceat((data > ord(" ")) & (data != separator) & ~(is_quote & self.quoted), starts)
        return np.append(0, last_lines[:-1] + 1), np.diff(last_fields, prepend=-1), ~filled


@dataclass(frozen=True)
class Checked:
    shape: Shape
    blanks: Ints  # the numbers of the records that hold nothing
    quoted_breaks: int  # line breaks inside values


def _quotes_in(block: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == QUOTE))  # far faster than bytes.count


def _among(values: Ints, *allowed: int) -> bool:
    return bool(np.logical_or.reduce([values == byte for byte in allowed]).all())
