"""Delimited text and workbooks, both as sheets of numbered rows of text."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial, reduce
from io import StringIO
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from casewise.imports.decoding import SAMPLE, encoding_of, opened
from casewise.imports.options import Unreadable

Row = tuple[int, list[str]]
MAX_ROWS = 10_000_000
MAX_CELLS = 45_000_000
MAX_UNPACKED = 2 * 1024**3
BLOCK = 1024 * 1024
ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+[0-9]+:([A-Z]+)([0-9]+)"')


@dataclass
class Sheet:
    name: str
    rows: Callable[[], Generator[Row]]
    """Each call starts from the top."""
    length: int
    typed: bool
    """Its numbers and times came as values, and not as somebody spelt them."""


def sheets_of(path: Path, encoding: str | None, is_title: Callable[[str], bool]) -> Iterator[Sheet]:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic in (ZIP, OLE):
        yield from _workbook(path, zipped=magic == ZIP)
        return
    if magic == b"%PDF":
        raise Unreadable("This is a PDF. Records come as CSV, TSV, xlsx or xls; a PDF has `kind` document.", "kind")
    length, encoding = _count_lines(path), encoding or encoding_of(path)
    with opened(path, encoding) as text:
        head = text.read(SAMPLE)
    if head.lstrip().startswith("<"):
        raise Unreadable("This is a web page or XML. Open it in a spreadsheet program and save it as xlsx.")
    delimiter = max(",\t;|", key=lambda candidate: _fit(head, candidate, is_title))
    if delimiter not in head and _fit(head, " ", is_title)[0] > 2:
        delimiter = " "
    yield Sheet("", partial(_lines, path, encoding, delimiter), length, typed=False)


def _count_lines(path: Path) -> int:
    lines = 0
    with path.open("rb") as file:
        while block := file.read(BLOCK):
            ends = block.count(b"\n") or block.count(b"\r")
            lines += ends
            if not ends and len(block) == BLOCK:
                raise Unreadable("A line is longer than 1 MB, so this is not a table of records.")
            if lines > MAX_ROWS + 1:
                raise Unreadable(f"The file has more than {MAX_ROWS:,} rows. Split it; the parts may overlap.")
    return lines + 1


def _fit(head: str, delimiter: str, is_title: Callable[[str], bool]) -> tuple[int, int]:
    """The right delimiter shows the most known titles, or else the most rows of one width."""
    rows = list(csv.reader(StringIO(head, newline=""), delimiter=delimiter))[:100]
    titles = max((sum(map(is_title, row)) for row in rows if len(row) > 1), default=0)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return titles, max((width * count**2 for width, count in widths.items()), default=0)


def _lines(path: Path, encoding: str, delimiter: str) -> Generator[Row]:
    with opened(path, encoding) as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        number = extra = width = 0
        try:
            for number, cells in enumerate(reader, 1):
                if len(cells) > 16_384:
                    raise Unreadable(f"Row {number} has more cells than a spreadsheet can hold, so it is no record.")
                if reader.line_num == number + extra:
                    width = len(cells) or width
                else:
                    extra = reader.line_num - number
                    # A line break in a cell is fine. Whole rows inside a cell would vanish uncounted.
                    if any(_holds_rows(cell, delimiter, width) for cell in cells):
                        raise _open_quote(number)
                yield number, cells
        except csv.Error:
            raise _open_quote(number + 1) from None


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    return len(cell.splitlines()) > 1 and cell.count(delimiter) >= max(width - 1, 2) and bool(re.search(r"\d", cell))


def _open_quote(row: int) -> Unreadable:
    return Unreadable(f"Row {row} opens a quotation mark that swallows the rows after it. Close or remove it.")


def check_unpacked_size(archive: zipfile.ZipFile, limit: int) -> None:
    limit = min(limit, max(8 * BLOCK, 100 * sum(member.compress_size for member in archive.infolist())))
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise Unreadable(f"The file unpacks to more than {limit // BLOCK:,} MB. Split it.")


def _check_extent(path: Path) -> None:
    """A sheet is loaded as one rectangle, however few of its cells are filled."""
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(archive, MAX_UNPACKED)
        for name in archive.namelist():
            with archive.open(name) as member:
                extent = DIMENSION.search(member.read(4096))
            if extent and reduce(lambda n, letter: n * 26 + letter - 64, extent[1], 0) * int(extent[2]) > MAX_CELLS:
                raise Unreadable(f"A sheet spans more than {MAX_CELLS:,} cells. Remove stray cells, or save it as CSV.")


def _workbook(path: Path, *, zipped: bool) -> Iterator[Sheet]:
    try:
        if zipped:
            _check_extent(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for about in book.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet:
                    continue
                if (sheet := book.get_sheet_by_name(about.name, load_merged_cells=False)).end:
                    yield Sheet(about.name, partial(_cells, sheet), sheet.total_height + 1, typed=True)
    except (CalamineError, zipfile.BadZipFile, RuntimeError):
        raise Unreadable(
            "This is not a workbook that can be opened. It may be damaged, protected by a password, or an archive."
        ) from None


def _cells(sheet: CalamineSheet) -> Generator[Row]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, 1):
        yield number, [cell if type(cell) is str else _spelt(cell) for cell in row]


def _spelt(cell: object) -> str:
    if isinstance(cell, float | int):
        # A spreadsheet keeps 15 digits, so a longer number comes out as 6.2e+18 and is seen to have lost some.
        return f"{cell:.15g}"
    if isinstance(cell, CellError):
        return "#ERROR!"
    if isinstance(cell, datetime):
        return (cell + timedelta(milliseconds=5)).isoformat(" ", "seconds")
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        seconds = round(cell.total_seconds())
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return str(cell)
