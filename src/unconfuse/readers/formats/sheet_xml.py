"""What a sheet's cell values do not show: merged cells, and formulas that were never calculated."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from functools import reduce
from xml.etree import ElementTree

_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*)><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?')
_MERGE = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')


@dataclass(frozen=True)
class Hidden:
    """Rows and columns are numbered from 0."""

    merged: list[tuple[range, range]] = field(default_factory=list)  # rows and columns
    uncalculated: dict[int, int] = field(default_factory=dict)  # for each such column, its first row with a formula


def hidden_in(content: bytes, sheet: str, first_row: int) -> Hidden:
    """Only .xlsx is looked into."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return Hidden()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        try:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
            link = next(value for key, value in entry.items() if key.endswith("}id"))
            target = next(each.get("Target", "") for each in links if each.get("Id") == link)
            xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        except (KeyError, StopIteration, ElementTree.ParseError):
            return Hidden()
    # Libraries that write formulas store 0 or nothing, and ask the spreadsheet to calculate them when it opens.
    is_pending = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind(".//{*}calcPr"))
    first: dict[int, int] = {}
    calculated = set()
    for column, row, attributes, value in _FORMULA.findall(xml) if b"<f" in xml else ():
        if int(row) > first_row:
            first.setdefault(_number(column), int(row) - 1)
            is_blank = not value and b't="str"' not in attributes
            if not (is_blank or (is_pending and value in (b"", b"0"))):
                calculated.add(_number(column))
    merged = [
        (range(int(top) - 1, int(bottom)), range(_number(left), _number(right) + 1))
        for left, top, right, bottom in _MERGE.findall(xml, max(0, xml.find(b"<mergeCells")))
    ]
    return Hidden(merged, {column: row for column, row in first.items() if column not in calculated})


def _number(letters: bytes) -> int:
    return reduce(lambda total, letter: total * 26 + letter - ord("A") + 1, letters, 0) - 1
