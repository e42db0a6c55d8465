"""The one xlsx writer. Text stays text, whatever it looks like."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from casewise.db.parties import parties_in
from casewise.db.scope import CaseScope
from casewise.domain.errors import TooLarge
from casewise.domain.facts import Column, Table, Value
from casewise.domain.handles import HANDLE, Party, mask
from casewise.imports.storage import offer_download

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHEET_ROWS = 1_048_575
"""Below the titles."""
CELL_CHARACTERS = 32_767
EXACT_DIGITS = 15
DATE = r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)"
NUMBER = re.compile(rf"({DATE})|\d(?:(?:(?:[ -]|\) ?|\.(?=\d{{3}}))(?!{DATE}))?\d){{6,}}")
Cell = Value | Decimal


@dataclass(frozen=True)
class Sheet:
    name: str
    titles: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def masked(text: str) -> str:
    """Hides the middle of whatever could be a phone, card or ID number. Dates stay."""
    return NUMBER.sub(lambda match: match[1] or mask(re.sub(r"\D", "", match[0])), text)


def table_sheet(case: CaseScope, name: str, tables: Iterable[Table], *, full_numbers: bool) -> Sheet:
    """One table, which comes in at least one piece, with names and numbers in place of its handles."""
    pieces = iter(tables)
    first = next(pieces)

    def rows() -> Iterator[list[Cell]]:
        for table in chain([first], pieces):
            parties = parties_in(case, [table])
            for row in table.rows:
                yield [_shown(column, row.cells.get(column.name), parties, full_numbers) for column in first.columns]

    units = {"percent": " (%)", "seconds": " (s)"}
    return Sheet(name, [c.label.say(case.language) + units.get(c.unit, "") for c in first.columns], rows())


def _shown(column: Column, value: Value, parties: dict[str, Party], full_numbers: bool) -> Cell:
    if not isinstance(value, str):
        return value
    if column.unit == "money":
        return Decimal(value)
    if column.unit == "party":
        found = (parties.get(match[0]) or Party(handle=match[0]) for match in HANDLE.finditer(value))
        return ", ".join(_party(party, full_numbers) for party in found)
    return masked(value) if column.unit == "text" and not full_numbers else value


def _party(party: Party, full_numbers: bool) -> str:
    if full_numbers:
        return party.number or party.shown()
    # A name as imported can hold a number.
    return party.shown() if party.number else masked(party.shown())


def write(path: Path, sheets: Iterable[Sheet]) -> None:
    """Rows past a sheet's limit continue on further sheets. Only one row is in memory at a time."""
    import xlsxwriter  # type: ignore[import-untyped]

    with xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": path.parent}) as book:
        bold = book.add_format({"bold": True})
        for sheet in sheets:
            page, at = _page(book, sheet, bold), 0
            for row in sheet.rows:
                if at == SHEET_ROWS:
                    page, at = _page(book, sheet, bold), 0
                at += 1
                for column, cell in enumerate(row):
                    _put(page, at, column, cell)


def _page(book: Any, sheet: Sheet, bold: Any) -> Any:
    name = base = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", sheet.name)[:25].strip() or "Sheet"
    taken = {page.name.lower() for page in book.worksheets()}
    for n in range(2, len(taken) + 2):
        if name.lower() in taken:
            name = f"{base} ({n})"
    page = book.add_worksheet(name)
    page.freeze_panes(1, 0)
    page.set_column(0, max(len(sheet.titles) - 1, 0), 20)
    page.set_row(0, None, bold)
    for column, title in enumerate(sheet.titles):
        _put(page, 0, column, title)
    return page


def _put(page: Any, row: int, column: int, cell: Cell) -> None:
    if isinstance(cell, Decimal | int) and len(Decimal(cell).as_tuple().digits) > EXACT_DIGITS:
        cell = f"{Decimal(cell):f}"  # Excel would round it.
    if cell is None:
        return
    if not isinstance(cell, str):
        page.write_number(row, column, cell)
    elif len(cell) > CELL_CHARACTERS:
        raise TooLarge(f"Row {row + 1} holds a text of more than {CELL_CHARACTERS:,} characters, Excel's limit.")
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup and would write it unescaped.
        page.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    else:
        page.write_string(row, column, cell)


def offer(case: CaseScope, filename: str, sheets: Iterable[Sheet]) -> str:
    """The URL that downloads the workbook."""
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "book.xlsx"), sheets)
        return offer_download(case, filename, Path(folder, "book.xlsx"), XLSX)
