"""Checking that every record of a delimited file has the header's number of fields.

polars pads a short row and, when only some columns are read, passes over a long one. Either can shift labels into
the wrong column, so the separators are counted here first, a block at a time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from unconfuse.errors import UnconfuseError
from unconfuse.observations import Flags, Ints
from unconfuse.readers.formats.text import decoded, line_blocks
from unconfuse.readers.sources import Source
from unconfuse.wording import plural

_NEWLINE, _RETURN, _QUOTE = b'\n\r"'
_BLOCKS_IN_ONE_FIELD = 64
_BLOCKS_IN_A_PIECE = 96


class StrayQuoteError(Exception):
    """A quote that neither opens nor closes a field."""


@dataclass(frozen=True)
class Shape:
    source: Source
    separator: str
    width: int
    first_line: int  # how many lines precede the data
    quoted: bool = True

    def blank_rows(self) -> list[int]:
        """Check the whole file, and return the numbers of the records that hold nothing."""
        blanks: list[int] = []
        row, line = 0, self.first_line
        marks = self.separator.encode() + b'\n"'
        others = bytes(set(range(256)) - set(marks))
        one_row = marks[:1] * (self.width - 1) + b"\n"
        for block in self._blocks():
            if not block.isascii():
                decoded(block, self.source.name, lines_before=line)
            skeleton = block.translate(None, others)
            first = skeleton[: skeleton.index(b"\n") + 1]
            rows = lines = len(skeleton) // len(first)
            is_regular = first.replace(b'""', b"") == one_row and skeleton == first * rows
            if (
                not is_regular
                or self._may_hold_blanks(block)
                or (first != one_row and not self._quotes_are_plain(block))
            ):
                starts, fields, blank = self._records(block)
                if (ragged := np.flatnonzero((fields != self.width) & ~blank)).size:
                    raise self._ragged(line + int(starts[ragged[0]]) + 1, int(fields[ragged[0]]))
                blanks += (row + np.flatnonzero(blank)).tolist()
                rows, lines = len(fields), skeleton.count(b"\n")
            row, line = row + rows, line + lines
        return blanks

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
            blocks = line_blocks(file)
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

    def _may_hold_blanks(self, block: bytes) -> bool:
        data = np.frombuffer(block, np.uint8)
        if b" " not in block and (self.separator == "\t" or b"\t" not in block):
            # Then one can only start with the separator, and looking for two bytes at a time is far quicker.
            pairs = (np.frombuffer(block, "<u2", (len(block) - offset) // 2, offset) for offset in (0, 1))
            return data[0] == ord(self.separator) or any(
                (each == _NEWLINE + 256 * ord(self.separator)).any() for each in pairs
            )
        filler = (data <= ord(" ")) | (data == ord(self.separator))
        return bool(filler[0] or ((data[:-1] == _NEWLINE) & filler[1:]).any())

    def _quotes_are_plain(self, block: bytes) -> bool:
        """Whether each quote starts or ends a field, and no line starts with an empty one."""
        data = np.frombuffer(block, np.uint8)
        quote, line_end = data == _QUOTE, data == _NEWLINE
        edge = (data == ord(self.separator)) | line_end | (data == _RETURN)
        at_edges = quote[0] + np.count_nonzero(quote[1:] & edge[:-1]) + np.count_nonzero(quote[:-1] & edge[1:])
        starts_empty = block.startswith(b'""') or (line_end[:-2] & quote[1:-1] & quote[2:]).any()
        return bool(at_edges == np.count_nonzero(quote) and not starts_empty)

    def _records(self, block: bytes) -> tuple[Ints, Ints, Flags]:
        """For each record: its first line within the block, its number of fields, and whether it is blank."""
        data, separator = np.frombuffer(block, np.uint8), ord(self.separator)
        is_quote = data == _QUOTE
        marks = np.flatnonzero((data == separator) | (data == _NEWLINE) | (is_quote & self.quoted))
        kinds = data[marks]
        quotes = marks[kinds == _QUOTE]
        before, after = data[quotes[::2] - 1], data[quotes[1::2] + 1]
        if not (_among(before, separator, _NEWLINE, _QUOTE) and _among(after, separator, _NEWLINE, _RETURN, _QUOTE)):
            raise StrayQuoteError
        outside = ~np.logical_xor.accumulate(kinds == _QUOTE) & (kinds != _QUOTE)
        last_fields = np.flatnonzero(kinds[outside] == _NEWLINE)
        last_lines = np.flatnonzero(outside[kinds == _NEWLINE])
        starts = np.append(0, marks[outside][last_fields[:-1]] + 1)
        filled = np.logical_or.reduceat((data > ord(" ")) & (data != separator) & ~is_quote, starts)
        return np.append(0, last_lines[:-1] + 1), np.diff(last_fields, prepend=-1), ~filled


def _quotes_in(block: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == _QUOTE))  # far faster than bytes.count


def _among(values: Ints, *allowed: int) -> bool:
    return bool(np.logical_or.reduce([values == byte for byte in allowed]).all())
